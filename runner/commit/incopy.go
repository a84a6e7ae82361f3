package commit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"turngate/runner"
	"turngate/runner/report"
	"turngate/runner/staged"
)

// openCopy also returns the request that runs the jobs in it.
func (c *commit) openCopy(ctx context.Context, jobs []runner.Job) (*staged.Copy, runner.Request, error) {
	request := c.withJobs(jobs)
	private, err := staged.Open(ctx, c.index, request.Config.Checks, c.options.Waiting)
	if err != nil {
		return nil, request, err
	}
	request.Copy = private.Checkout
	request.Env = private.Env
	request.Prepare = private.CopyDependencies
	return private, request, nil
}

func (c *commit) runInCopy(ctx context.Context, jobs []runner.Job) (Outcome, error) {
	private, request, err := c.openCopy(ctx, jobs)
	if err != nil {
		return Outcome{}, err
	}
	defer private.Close()

	// A pass that may rest on unstaged code must not be kept for the staged code.
	request.NoCache = request.NoCache || len(private.Warnings) > 0
	var contained []string
	if !c.index.MatchesTree() {
		contained = uncacheContainers(&request)
	}
	results, err := runVerified(ctx, private, request)
	if err == nil && ctx.Err() == nil && slices.ContainsFunc(results, fails) {
		results, err = retryWithDeferred(ctx, private, request, results)
	}
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Results: results, Notes: c.notesOnCopy(private, results, contained)}, nil
}

// uncacheContainers turns the cache off for the checks that go through a container, and names them.
// The container may have the working tree mounted, wherever the command starts.
func uncacheContainers(request *runner.Request) (names []string) {
	request.Config.Checks = slices.Clone(request.Config.Checks)
	request.Jobs = slices.Clone(request.Jobs)
	for i, check := range request.Config.Checks {
		if entersContainer(check, request.Copy.Top, request.Checkout.Top) {
			request.Config.Checks[i].Cache = false
			names = append(names, check.Name)
		}
	}
	for i, job := range request.Jobs {
		request.Jobs[i].Check, _ = request.Config.Check(job.Check.Name)
	}
	return names
}

// runVerified runs the checks again if the copy turns out to have been damaged.
func runVerified(ctx context.Context, private *staged.Copy, request runner.Request) ([]runner.Result, error) {
	request.LeftOut = private.LeftOut()
	if request.NoCache {
		// The runner will not scan the copy, and so would not notice.
		if _, err := private.Verify(ctx); err != nil {
			return nil, err
		}
	}
	for {
		if !request.NoCache {
			request.Snapshot = private.Snapshot
		}
		results := runner.Run(ctx, request)
		if ctx.Err() != nil || confirmed(results) {
			return results, nil
		}
		repaired, err := private.Verify(ctx)
		if err != nil || !repaired {
			return results, err
		}
	}
}

// retryWithDeferred runs again the checks that did not pass, if the copy lacked ignored files that they may need.
func retryWithDeferred(
	ctx context.Context, private *staged.Copy, request runner.Request, results []runner.Result,
) ([]runner.Result, error) {
	const enough = 20_000
	var output strings.Builder
	again := map[string]bool{}
	for _, result := range results {
		again[result.Check.Name] = fails(result) || result.Unmet != ""
		if result.Output != nil {
			output.WriteString(result.Output.Text(enough))
		}
	}
	brought, err := private.CopyDeferred(ctx, output.String())
	if err != nil || !brought {
		return results, err
	}
	request.Jobs = slices.DeleteFunc(slices.Clone(request.Jobs), func(job runner.Job) bool {
		return !again[job.Check.Name]
	})
	request.LeftOut = private.LeftOut()
	second := runner.Run(ctx, request)
	// A first result gives way only to a second one of the same check.
	first := slices.DeleteFunc(results, func(result runner.Result) bool {
		isSameCheck := func(later runner.Result) bool { return later.Check.Name == result.Check.Name }
		return slices.ContainsFunc(second, isSameCheck)
	})
	return runner.Latest(request.Config, slices.Concat(first, second)), nil
}

// notesOnCopy says how the copy may have differed from the commit and, after a failure, from the working tree.
func (c *commit) notesOnCopy(private *staged.Copy, results []runner.Result, contained []string) []string {
	var notes []string
	for _, warning := range private.Warnings {
		notes = append(notes, string(warning))
	}
	for _, result := range results {
		if result.Status != runner.Skipped && slices.Contains(contained, result.Check.Name) {
			notes = append(notes, result.Check.Name+" goes through a container, which may have the working tree "+
				"mounted, so it may have seen unstaged changes; no pass is kept")
		}
	}
	if !slices.ContainsFunc(results, fails) {
		return notes
	}
	if c.pushed != nil {
		notes = append(notes, "the checks ran on a copy of the pushed commit, so a fix counts once it is committed")
	} else {
		_, partly := c.index.SplitStaged()
		notes = append(notes, "the checks ran on a copy of what is staged")
		notes = appendNote(notes, "these have changes that are not staged; git add them if they hold the fix: ", partly)
		notes = appendNote(notes, "these are not in the commit; git add any that it needs: ", c.index.Untracked())
	}
	if generated, sources := private.Tainted(); len(generated) > 0 {
		lead := fmt.Sprintf("these ignored files are not in the copy, as they may be built from unstaged work (%s); "+
			"if a check needs one, build it in needs, name it in inputs or stage that work: ", report.Names(sources))
		notes = appendNote(notes, lead, generated)
	}
	isUnmentioned := func(name string) bool { return slices.Contains(c.options.Unmentioned, name) }
	return appendNote(notes,
		"these ignored files are not in the copy; if a check needs one, name it in inputs or build it in needs: ",
		slices.DeleteFunc(private.Deferred(), isUnmentioned))
}
