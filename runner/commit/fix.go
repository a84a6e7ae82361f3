package commit

import (
	"context"
	"errors"
	"slices"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/report"
)

// A fixing is what the fix commands did.
type fixing struct {
	results  []runner.Result
	fixed    []string // rewritten in the working tree
	withheld []string // rewritten only in the copy
}

// fix runs the fix commands and restages what they changed, and returns notes on what it did.
func (c *commit) fix(ctx context.Context) ([]string, error) {
	var fixable []checks.Check
	for _, job := range c.request.Jobs {
		if job.Check.Fix != "" && !slices.Contains(c.request.Skip, job.Check.Name) {
			fixable = append(fixable, job.Check)
		}
	}
	if len(fixable) == 0 {
		return nil, nil
	}
	run := c.fixInCopy
	if c.request.Config.Commit.Tree == checks.TreeWorking {
		run = c.fixInPlace
	}
	whole, partly := c.index.SplitStaged()
	done, err := run(ctx, runner.Narrowed(fixable, whole))
	// What was written before an error is restaged too.
	if err := errors.Join(err, c.index.Restage(ctx, done.fixed)); err != nil {
		return nil, err
	}
	for _, name := range partly {
		if slices.ContainsFunc(fixable, func(check checks.Check) bool { return check.Covers(name) }) {
			done.withheld = append(done.withheld, name)
		}
	}
	slices.Sort(done.withheld)
	notes := appendNote(report.FixNotes(done.results), "fixed and restaged: ", done.fixed)
	const lead = "not fixed, as they have unstaged changes or are not part of this commit: "
	return appendNote(notes, lead, slices.Compact(done.withheld)), nil
}

func (c *commit) fixInPlace(ctx context.Context, jobs []runner.Job) (done fixing, err error) {
	done.results = runner.Fix(ctx, c.withJobs(jobs))
	done.fixed, err = c.index.Rewritten(ctx)
	return done, err
}

// fixInCopy serves even where the tree equals the index: a command without {files} rewrites whatever it likes.
func (c *commit) fixInCopy(ctx context.Context, jobs []runner.Job) (done fixing, err error) {
	private, request, err := c.openCopy(ctx, jobs)
	if err != nil {
		return done, err
	}
	defer private.Close()
	if _, err := private.Verify(ctx); err != nil {
		return done, err
	}
	done.results = runner.Fix(ctx, request)
	done.fixed, done.withheld, err = private.Deliver(ctx)
	return done, err
}
