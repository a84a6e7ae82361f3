// Package commit judges the index that git is about to commit, in the working tree or in a copy of the index.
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
	"turngate/runner/report"
	"turngate/runner/staged"
	"turngate/runner/tree"
)

// Options are what a commit's run takes beyond its request.
type Options struct {
	Names       []string                 // the checks to run; empty for those that are on for a commit
	Fix         bool                     // run the fix commands first, and restage what they change
	Environment func(name string) string // the hook's variables, in which git and hook managers say what to check
	Unmentioned []string                 // ignored files that no check misses, such as the clients' settings
	Waiting     func()                   // called if another commit from this worktree has the copy
}

// An Outcome is what a commit's run has to show.
type Outcome struct {
	Results []runner.Result
	Notes   []string
}

// A commit is one index on its way to a verdict.
type commit struct {
	index    *staged.Index
	request  runner.Request
	selected []checks.Check
	options  Options
}

// Run judges the index that git is about to commit.
func Run(ctx context.Context, request runner.Request, options Options) (Outcome, error) {
	if !request.Checkout.InGit() {
		return Outcome{}, fmt.Errorf("nothing is staged in %s: it is not a git repository; leave out --staged", request.Checkout.Top)
	}
	// The lists of a large tree are short-lived, and collecting them as often as usual slows a commit.
	debug.SetGCPercent(250)
	const attempts = 3
	var fixes []string
	for attempt := range attempts {
		c, err := surveyCommit(ctx, request, options)
		if errors.Is(err, errNoConfig{}) {
			return Outcome{Notes: []string{err.Error()}}, nil
		} else if err != nil || len(c.selected) == 0 {
			return Outcome{}, err
		}
		if options.Fix && attempt == 0 {
			if fixes, err = c.fix(ctx); err != nil {
				return Outcome{}, err
			}
			if c, err = surveyCommit(ctx, request, options); err != nil {
				return Outcome{}, err
			}
		}
		run, err := c.judge(ctx)
		if err != nil || ctx.Err() != nil || !c.index.Moved(ctx) {
			run.Notes = append(fixes, run.Notes...)
			return run, err
		}
	}
	return Outcome{}, errors.New("the index kept changing while the checks ran; commit again when nothing else is staging files")
}

type errNoConfig struct{}

func (errNoConfig) Error() string {
	return `there is no checks.toml, so nothing was checked; "turngate init" writes one`
}

func surveyCommit(ctx context.Context, request runner.Request, options Options) (c commit, err error) {
	c.options = options
	if c.index, err = staged.Survey(ctx, request.Checkout, options.Environment("GIT_INDEX_FILE")); err != nil {
		return c, err
	}
	if request.Config, err = c.index.Config(ctx); errors.Is(err, fs.ErrNotExist) {
		return c, errNoConfig{}
	} else if err != nil {
		return c, err
	}
	c.selected, err = request.Config.Select(options.Names, checks.OnCommit)
	request.Jobs = runner.Narrowed(c.selected, c.index.Staged())
	c.request = request
	return c, err
}

func (c commit) judge(ctx context.Context) (run Outcome, err error) {
	if c.request.Config.Commit.Tree == checks.TreeWorking {
		run.Results = runner.Run(ctx, c.request)
	} else if results, sound := c.runInPlace(ctx); sound {
		run.Results = results
	} else {
		run, err = c.runInCopy(ctx)
	}
	run.Notes = appendNote(run.Notes, "not checked, as they are outside the sparse checkout: ", c.index.OutsideSparseCheckout())
	return run, err
}

// runInPlace is sound only if the working tree equalled the index from start to end. Agents edit meanwhile.
func (c commit) runInPlace(ctx context.Context) (results []runner.Result, sound bool) {
	if !c.index.MatchesTree() || !c.index.AsCheckedOut(ctx) {
		return nil, false
	}
	before, err := tree.Scan(ctx, c.request.Checkout)
	if err != nil || !c.index.StillMatches(ctx, before) {
		return nil, false
	}
	if !c.request.NoCache {
		c.request.Snapshot = before
	}
	results = runner.Run(ctx, c.request)
	if ctx.Err() != nil || confirmed(results) {
		return results, true
	}
	after, err := tree.Scan(ctx, c.request.Checkout)
	return results, err == nil && !runner.Result{Disturbed: before.Disturbed(after, nil)}.FilesDisturbed()
}

// confirmed says that no verdict can have been swayed by a change of files: the runner scans again after each pass.
func confirmed(results []runner.Result) bool {
	return !slices.ContainsFunc(results, func(r runner.Result) bool { return fails(r) || r.Unconfirmed || r.FilesDisturbed() })
}

func fails(r runner.Result) bool { return r.Status == runner.Failed || r.Status == runner.Broken }

// openCopy also returns the request that runs in it.
func (c commit) openCopy(ctx context.Context) (*staged.Copy, runner.Request, error) {
	request := c.request
	private, err := staged.Open(ctx, c.index, request.Config.Checks, c.options.Waiting)
	if err == nil {
		request.Copy, request.Env, request.Prepare = private.Checkout, private.Env, private.Furnish
	}
	return private, request, err
}

func (c commit) runInCopy(ctx context.Context) (run Outcome, err error) {
	private, request, err := c.openCopy(ctx)
	if err != nil {
		return run, err
	}
	defer private.Close()
	// A pass that may rest on unstaged code must not be kept for the staged code.
	if request.NoCache = request.NoCache || len(private.Doubts) > 0; request.NoCache {
		if _, err := private.Verify(ctx); err != nil {
			return run, err
		}
	}
	for again := true; again; {
		if !request.NoCache {
			request.Snapshot = private.Snapshot
		}
		if run.Results = runner.Run(ctx, request); ctx.Err() != nil || confirmed(run.Results) {
			break
		}
		if again, err = private.Verify(ctx); err != nil {
			return run, err
		}
	}
	for _, doubt := range private.Doubts {
		run.Notes = append(run.Notes, string(doubt))
	}
	if slices.ContainsFunc(run.Results, fails) {
		run.Notes = append(run.Notes, "the checks ran on a copy of what is staged")
		_, partly := c.index.SplitStaged()
		run.Notes = appendNote(run.Notes, "these have changes that are not staged; git add them if they hold the fix: ", partly)
		run.Notes = appendNote(run.Notes, "these are not in the commit; git add any that it needs: ", c.index.Untracked())
		run.Notes = appendNote(run.Notes, "these ignored files are not in the copy; if a check needs one, name it in inputs or build it in needs: ",
			slices.DeleteFunc(private.LeftOut(), c.isUnmentioned))
	}
	return run, nil
}

func (c commit) isUnmentioned(name string) bool { return slices.Contains(c.options.Unmentioned, name) }

func appendNote(notes []string, lead string, files []string) []string {
	if len(files) == 0 {
		return notes
	}
	return append(notes, lead+report.Names(files))
}
