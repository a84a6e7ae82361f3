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
	seesWrongIndex := func(check checks.Check) bool { return dependsOn(c.request.Config, check, usesGit) }
	needsCopy := func(job runner.Job) bool { return seesWrongIndex(job.Check) }

	jobs := slices.DeleteFunc(slices.Clone(c.request.Jobs), needsCopy)
	if len(jobs) == 0 {
		return nil, c.request.Jobs
	}
	results, sound := c.runInTree(ctx, c.withJobs(jobs))
	if !sound {
		return nil, c.request.Jobs
	}
	for _, result := range results {
		usesGit[result.Check.Name] = result.UsedGit && c.index.IsTemporary()
	}
	results = slices.DeleteFunc(results, func(result runner.Result) bool { return seesWrongIndex(result.Check) })
	remaining = slices.DeleteFunc(slices.Clone(c.request.Jobs), func(job runner.Job) bool { return !needsCopy(job) })
	return results, remaining
}

// dependsOn says whether a check is one of the named, or needs one.
func dependsOn(config checks.Config, check checks.Check, named map[string]bool) bool {
	return named[check.Name] || slices.ContainsFunc(check.Needs, func(name string) bool {
		need, _ := config.Check(name) // validated when the config was read
		return dependsOn(config, need, named)
	})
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
	meanwhile := runner.Result{Disturbed: before.Disturbed(after, nil)}
	return results, !meanwhile.FilesDisturbed()
}
