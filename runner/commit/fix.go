package commit

import (
	"context"
	"errors"
	"slices"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/report"
)

// fix runs the fix commands and restages what they changed, and returns notes on what it did.
func (c commit) fix(ctx context.Context) (notes []string, err error) {
	fixable := slices.DeleteFunc(slices.Clone(c.selected), func(check checks.Check) bool {
		return check.Fix == "" || slices.Contains(c.request.Skip, check.Name)
	})
	if len(fixable) == 0 {
		return nil, nil
	}
	whole, partly := c.index.SplitStaged()
	c.request.Jobs = runner.Narrowed(fixable, whole)
	var fixed, withheld []string
	if c.request.Config.Commit.Tree == checks.TreeWorking {
		notes = report.FixNotes(runner.Fix(ctx, c.request))
		fixed, err = c.index.Rewritten(ctx)
	} else {
		// Always in the copy: a command without {files} rewrites whatever it likes.
		private, request, openErr := c.openCopy(ctx)
		if openErr != nil {
			return nil, openErr
		}
		defer private.Close()
		if _, err := private.Verify(ctx); err != nil {
			return nil, err
		}
		notes = report.FixNotes(runner.Fix(ctx, request))
		fixed, withheld, err = private.Deliver(ctx)
	}
	if err = errors.Join(err, c.index.Restage(ctx, fixed)); err != nil {
		return nil, err
	}
	for _, name := range partly {
		if slices.ContainsFunc(fixable, func(check checks.Check) bool { return check.Covers(name) }) {
			withheld = append(withheld, name)
		}
	}
	slices.Sort(withheld)
	notes = appendNote(notes, "fixed and restaged: ", fixed)
	return appendNote(notes, "not fixed, as they have unstaged changes or are not part of this commit: ", slices.Compact(withheld)), nil
}
