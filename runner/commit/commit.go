// Package commit judges what git is about to commit or push, in the working tree or in a copy.
package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/staged"
)

// Options are what a commit's run takes beyond its request.
type Options struct {
	Names       []string // the checks to run; empty for those that are on for a commit
	Fix         bool     // run the fix commands first, and restage what they change
	Env         []string // the hook's variables, in which git and hook managers say what to check
	Unmentioned []string // ignored files that no check misses, such as the clients' settings
	Waiting     func()   // called if another commit from this worktree has the copy
}

// An Outcome is what a commit's run has to show.
type Outcome struct {
	Results []runner.Result
	Notes   []string
	Base    string // of a pushed commit that did not pass
}

// A commit is one index on its way to a verdict.
type commit struct {
	index   *staged.Index
	request runner.Request
	options Options
	pushed  *tip // nil unless the commit exists already
}

const noConfig = `there is no checks.toml, so nothing was checked; "turngate init" writes one`

// Run judges the index that git is about to commit. It fills in the request's config and jobs.
func Run(ctx context.Context, request runner.Request, options Options) (Outcome, error) {
	if !request.Checkout.InGit() {
		return Outcome{}, fmt.Errorf("nothing is staged in %s: it is not a git repository; leave out --staged",
			request.Checkout.Top)
	}
	if asksBeyondIndex(ctx, options.Env) {
		return runForManager(ctx, request, options)
	}
	// The lists of a large tree are short-lived, and collecting them as often as usual slows a commit.
	debug.SetGCPercent(250)

	c := commit{request: request, options: options}
	hasConfig, err := c.read(ctx)
	switch {
	case err != nil:
		return Outcome{}, err
	case !hasConfig:
		return Outcome{Notes: []string{noConfig}}, nil
	case len(c.request.Jobs) == 0:
		return Outcome{}, nil
	}

	// The copy takes its dependencies from the worktree, so they are installed first.
	setup, ran := runner.SetUp(ctx, c.request)
	if ran {
		if setup.Status != runner.Passed {
			return Outcome{Results: runner.WithoutSetup(setup, c.request.Jobs)}, nil
		}
		if _, err := c.read(ctx); err != nil {
			return Outcome{}, err
		}
	}
	var fixNotes []string
	if options.Fix {
		fixNotes, err = c.fix(ctx)
		if err != nil {
			return Outcome{}, err
		}
		if _, err := c.read(ctx); err != nil {
			return Outcome{}, err
		}
	}
	outcome, err := c.judgeLatest(ctx)
	outcome.Notes = append(fixNotes, outcome.Notes...)
	return outcome, err
}

// judgeLatest judges the index, and does so again if something is staged meanwhile.
func (c *commit) judgeLatest(ctx context.Context) (Outcome, error) {
	const attempts = 3
	for range attempts {
		outcome, err := c.judge(ctx)
		if err != nil || ctx.Err() != nil || !c.index.Moved(ctx) {
			return outcome, err
		}
		if _, err := c.read(ctx); err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{}, errors.New(
		"the index kept changing while the checks ran; commit again when nothing else is staging files")
}

// read takes in the index as it is now, and its checks. It is false if there is no checks.toml.
func (c *commit) read(ctx context.Context) (hasConfig bool, err error) {
	c.index, err = staged.ReadIndex(ctx, c.request.Checkout, cache.Getenv(c.options.Env, "GIT_INDEX_FILE"))
	if err != nil {
		return false, err
	}
	c.index.NoteMerge(ctx, c.options.Env)
	c.request.IndexFile = c.index.File()
	c.request.Jobs = nil
	c.request.Config, err = c.index.Config(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	selected, err := c.request.Config.Select(c.options.Names, checks.OnCommit)
	c.request.Jobs = runner.NarrowedInMerge(selected, c.index.Staged(), c.index.Authored())
	return true, err
}

// judge runs in place the checks for which that is sound, and the others in the copy.
func (c *commit) judge(ctx context.Context) (Outcome, error) {
	results, remaining := c.runInPlace(ctx)
	var outcome Outcome
	var err error
	switch {
	case len(remaining) == 0:
	case ctx.Err() != nil:
		outcome.Results = runner.Run(ctx, c.withJobs(remaining)) // which reports them as interrupted
	default:
		outcome, err = c.runInCopy(ctx, remaining)
	}
	outcome.Results = runner.Latest(c.request.Config, slices.Concat(results, outcome.Results))
	outcome.Notes = appendNote(outcome.Notes,
		"not checked, as they are outside the sparse checkout: ", c.index.OutsideSparseCheckout())
	return outcome, err
}

func (c *commit) withJobs(jobs []runner.Job) runner.Request {
	request := c.request
	request.Jobs = jobs
	return request
}

// confirmed says that no verdict can have been swayed by a change of files: the runner scans again after each pass.
func confirmed(results []runner.Result) bool {
	return !slices.ContainsFunc(results, func(r runner.Result) bool {
		return fails(r) || r.Unconfirmed || r.FilesDisturbed()
	})
}

func fails(r runner.Result) bool { return r.Status == runner.Failed || r.Status == runner.Broken }

func appendNote(notes []string, lead string, files []string) []string {
	if len(files) == 0 {
		return notes
	}
	return append(notes, lead+report.Names(files))
}
