package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/git"
	"turngate/runner/staged"
)

// A Push is what git tells a pre-push hook. A hook manager may withhold either part.
type Push struct {
	Remote string // a name or a URL
	Refs   string // the hook's stdin
}

// RunPush judges each commit at the end of a pushed ref. It stops at the first that does not pass, since git then
// pushes nothing.
func RunPush(ctx context.Context, request runner.Request, push Push, options Options) (Outcome, error) {
	if !request.Checkout.InGit() {
		return Outcome{}, fmt.Errorf("%s is no git checkout, so there is nowhere to run the checks; "+
			"push from a worktree", request.Checkout.Top)
	}
	var all Outcome
	updates, err := parseUpdates(push.Refs)
	if err != nil {
		return all, err
	}
	if len(updates) == 0 {
		u, told := updateFromManager(options.Env)
		if !told {
			u = update{ref: "HEAD", new: "HEAD"}
			all.Notes = append(all.Notes, "no refs came on stdin, so HEAD is taken for what is pushed")
		}
		updates = []update{u}
	}
	top := request.Checkout.Top
	remote := cmp.Or(push.Remote, cache.Getenv(options.Env, "PRE_COMMIT_REMOTE_NAME"))
	tips, err := findTips(ctx, top, remoteName(ctx, top, remote), updates)
	if err != nil {
		return all, err
	}
	if len(tips) == 0 {
		all.Notes = append(all.Notes, "the push brings no new commit, so nothing was checked")
	}
	for _, t := range tips {
		if ctx.Err() != nil {
			return Outcome{}, fmt.Errorf("interrupted before %v was checked", t)
		}
		outcome, err := commit{request: request, options: options, pushed: &t}.judgePushed(ctx)
		if err != nil {
			return Outcome{}, fmt.Errorf("%w\nthat is in %v, which is being pushed", err, t)
		}
		if slices.ContainsFunc(outcome.Results, isAdverse) {
			all.Notes, all.Base = append(all.Notes, fmt.Sprintf("not all checks passed on %v", t)), t.base
		}
		all.Results = worstOf(all.Results, outcome.Results)
		all.Notes = append(all.Notes, outcome.Notes...)
		if slices.ContainsFunc(outcome.Results, blocks) {
			break
		}
	}
	return all, nil
}

// remoteName is empty for a URL. If no remote is given, a repository's only one is meant.
func remoteName(ctx context.Context, top, given string) string {
	out, _ := git.Run(ctx, top, "remote") // without a name, more is checked
	names := strings.Fields(string(out))
	switch {
	case slices.Contains(names, given):
		return given
	case given == "" && len(names) == 1:
		return names[0]
	}
	return ""
}

func (c commit) judgePushed(ctx context.Context) (Outcome, error) {
	t := c.pushed
	config, err := staged.ConfigOf(ctx, c.request.Checkout, t.commit)
	if errors.Is(err, fs.ErrNotExist) {
		return Outcome{Notes: []string{fmt.Sprintf("%v has no checks.toml, so it was not checked", t)}}, nil
	}
	if err != nil {
		return Outcome{}, err
	}
	config.Commit.Tree = checks.TreeStaged // the working tree may be another branch's
	c.request.Config = config
	c.request.Jobs = runner.Whole(config.On(checks.OnPush))
	if len(c.request.Jobs) == 0 {
		return Outcome{}, nil
	}
	if t.base != "" {
		c.request.Jobs = runner.NarrowedInMerge(config.On(checks.OnPush), t.changed, t.authored)
	}
	setup, ran := runner.SetUp(ctx, c.request)
	if ran && setup.Status != runner.Passed {
		return Outcome{Results: runner.WithoutSetup(setup, c.request.Jobs)}, nil
	}
	scratch, err := os.MkdirTemp("", "turngate-push-")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(scratch)
	c.index, err = staged.ReadCommit(ctx, c.request.Checkout, t.commit, t.authored, scratch)
	if err != nil {
		return Outcome{}, err
	}
	c.request.IndexFile = c.index.File()
	if c.index.IsTemporary() {
		c.request.Commit = t.commit
	}
	return c.judge(ctx)
}

func isAdverse(r runner.Result) bool { return r.Status.IsAdverse() }

func blocks(r runner.Result) bool { return isAdverse(r) && !r.Check.Advisory }

// worstOf gives each check the result that says most against the push.
func worstOf(earlier, later []runner.Result) []runner.Result {
	for _, result := range later {
		i := slices.IndexFunc(earlier, func(r runner.Result) bool { return r.Check.Name == result.Check.Name })
		switch {
		case i < 0:
			earlier = append(earlier, result)
		case isAdverse(result) || earlier[i].Status == runner.Skipped:
			earlier[i] = result
		}
	}
	return earlier
}
