package commit

import (
	"context"
	"slices"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/tree"
)

// runInPlace gives the results that hold for the commit although they come from the working tree,
// and the jobs that are left for the copy.
//
// Under git commit -a or git commit PATH, a check that starts git would see another index than the one being
// committed. Giving it GIT_INDEX_FILE would let a test with repositories of its own write into that index.
func (c *commit) runInPlace(ctx context.Context) (results []runner.Result, remaining []runner.Job) {
	usesGit := map[string]bool{}
	if c.index.IsTemporary() {
		for _, check := range c.request.Config.Checks {
			usesGit[check.Name] = runner.UsesGit(c.request.Checkout, check)
		}
	}
	startsGit := func(check checks.Check) bool { return usesGit[check.Name] }
	needsCopy := c.request.Config.WithDependents(startsGit)
	jobs := slices.DeleteFunc(slices.Clone(c.request.Jobs), func(job runner.Job) bool {
		return needsCopy[job.Check.Name]
	})
	if len(jobs) == 0 {
		return nil, c.request.Jobs
	}
	results, sound := c.runInTree(ctx, c.withJobs(jobs))
	if !sound {
		return nil, c.request.Jobs
	}

	// A check's first run is how it is found to start git.
	for _, result := range results {
		usesGit[result.Check.Name] = result.UsedGit && c.index.IsTemporary()
	}
	needsCopy = c.request.Config.WithDependents(startsGit)
	results = slices.DeleteFunc(results, func(result runner.Result) bool { return needsCopy[result.Check.Name] })
	remaining = slices.DeleteFunc(slices.Clone(c.request.Jobs), func(job runner.Job) bool {
		return !needsCopy[job.Check.Name]
	})
	return results, remaining
}

// runInTree is sound if the working tree equalled the index from start to end, or the config asks for that tree.
// Agents edit meanwhile.
func (c *commit) runInTree(ctx context.Context, request runner.Request) (results []runner.Result, sound bool) {
	if request.Config.Commit.Tree == checks.TreeWorking {
		return runner.Run(ctx, request), true
	}
	if !c.index.MatchesTree() || !c.index.AsCheckedOut(ctx) {
		return nil, false
	}
	before, err := tree.Scan(ctx, request.Checkout)
	if err != nil || !c.index.StillMatches(ctx, before) {
		return nil, false
	}
	if !request.NoCache {
		request.Snapshot = before
	}
	results = runner.Run(ctx, request)
	if ctx.Err() != nil || confirmed(results) {
		return results, true
	}
	after, err := tree.Scan(ctx, request.Checkout)
	if err != nil {
		return nil, false
	}
	return results, !tree.AnyFile(before.Disturbed(after, nil))
}
