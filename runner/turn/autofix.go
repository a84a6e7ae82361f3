package turn

import (
	"context"
	"slices"

	"turngate/runner"
	"turngate/runner/report"
)

// autofix runs the fix commands of the checks that ask for it, on the files that the turn itself changed. If that
// rewrote any, it returns a new inspection of the checkout, with a note that names them.
func (in *inspection) autofix(ctx context.Context) *inspection {
	request := runner.Request{Checkout: in.checkout, Config: in.config}
	var given []string
	for _, c := range in.checks {
		// Without a record of the turn's start, nothing tells the agent's files from the user's.
		if !c.Result.Check.Autofix || c.Action != Run || c.Record.Start.Time.IsZero() {
			continue
		}
		// Work that is owed from earlier turns is left alone, as the user may have edited since.
		prompt := in.record.Audit.Moment
		prompt.Tree = in.record.Tree
		if own := in.changesSince(ctx, prompt).own; len(own) > 0 {
			request.Jobs = append(request.Jobs, runner.Job{Check: c.Result.Check, Narrow: true, Changed: own})
			given = append(given, own...)
		}
	}
	// Whether a fix succeeded is for its check to say.
	if len(request.Jobs) == 0 || len(runner.Fix(ctx, request)) == 0 {
		return in
	}
	after := inspect(ctx, in.checkout, in.record, in.skip)
	if after.project != nil {
		rewritten := after.project.Tree.Diff(in.project.Tree)
		rewritten = slices.DeleteFunc(rewritten, func(file string) bool { return !slices.Contains(given, file) })
		after.notePaths(report.Rewritten, rewritten)
	}
	return after
}
