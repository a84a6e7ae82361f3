package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// ChangedSinceHead lists the paths that differ from HEAD, with untracked and deleted ones.
func ChangedSinceHead(ctx context.Context, c checkout.Checkout) ([]string, error) {
	out, err := git.Run(ctx, c.Top,
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	entries := git.Fields(out)
	for i, entry := range entries {
		entries[i] = strings.TrimSuffix(entry[len("XY "):], "/")
	}
	return entries, err
}

// Theirs is the set of paths that a merge in progress has brought, and that are still as the other side has them.
// It is empty if there is no merge, or if git cannot tell.
func Theirs(ctx context.Context, c checkout.Checkout) map[string]bool {
	if !fspath.Lexists(filepath.Join(c.GitDir, "MERGE_HEAD")) {
		return nil
	}
	brought, err := git.Run(ctx, c.Top, "diff-tree", "-r", "-z", "--name-only", "HEAD", "MERGE_HEAD", "--")
	if err != nil {
		return nil
	}
	differing, err := differingFrom(ctx, c, "MERGE_HEAD")
	if err != nil {
		return nil
	}
	theirs := map[string]bool{}
	for _, path := range git.Fields(brought) {
		theirs[path] = true
	}
	for _, path := range differing {
		delete(theirs, path)
	}
	return theirs
}

// differingFrom lists the tracked paths at which the working tree differs from a commit.
func differingFrom(ctx context.Context, c checkout.Checkout, commit string) ([]string, error) {
	// The plumbing would list files whose stamps alone differ, and git diff would write the index.
	out, err := git.Run(ctx, c.Top, "-c", "diff.autoRefreshIndex=false",
		"diff", "-z", "--numstat", "--no-renames", "--ignore-submodules=none", commit, "--")
	var paths []string
	for _, row := range git.Fields(out) {
		if columns := strings.SplitN(row, "\t", 3); len(columns) == 3 {
			paths = append(paths, columns[2])
		}
	}
	return paths, err
}

// Uncommitted makes jobs that look at what differs from HEAD. In a merge, {files} holds only what differs
// from both sides.
func Uncommitted(ctx context.Context, c checkout.Checkout, list []checks.Check) ([]Job, error) {
	changed, err := ChangedSinceHead(ctx, c)
	if err != nil {
		return nil, err
	}
	theirs := Theirs(ctx, c)
	own := slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return theirs[path] })
	return NarrowedInMerge(list, changed, own), nil
}

// Since makes jobs that look at what differs from a commit, whether that is committed or not.
func Since(ctx context.Context, c checkout.Checkout, list []checks.Check, base string) ([]Job, error) {
	changed, err := differingFrom(ctx, c, base)
	if err != nil {
		return nil, err
	}
	untracked, err := git.Run(ctx, c.Top, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range git.Fields(untracked) {
		changed = append(changed, strings.TrimSuffix(path, "/"))
	}
	return Narrowed(list, changed), err
}

// MergeBase finds the commit at which HEAD parted from a ref. Its error says how to get one.
func MergeBase(ctx context.Context, c checkout.Checkout, ref string) (string, error) {
	if !c.InGit() {
		return "", errors.New("this is no git repository; leave the flag out to check every file")
	}
	out, err := git.Run(ctx, c.Top, "merge-base", "--end-of-options", ref, "HEAD")
	if err == nil {
		return strings.TrimSpace(string(out)), nil
	}
	exists := func(name string) bool {
		_, err := git.Run(ctx, c.Top, "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
		return err == nil
	}
	const everyBranch = "origin '+refs/heads/*:refs/remotes/origin/*'"
	switch {
	case !exists("HEAD"):
		return "", fmt.Errorf("HEAD is no commit (%w); leave the flag out to check every file", err)
	case !exists(ref) && exists("origin/"+ref):
		return "", fmt.Errorf("no commit is named %q here; did you mean %q?", ref, "origin/"+ref)
	case fspath.Lexists(filepath.Join(c.CommonDir, "shallow")):
		return "", fmt.Errorf("this shallow clone has no merge base with %q; "+
			"give actions/checkout fetch-depth: 0, or run git fetch --unshallow %s", ref, everyBranch)
	case !exists(ref):
		return "", fmt.Errorf("no commit is named %q here; correct the name, or run git fetch %s", ref, everyBranch)
	}
	return "", fmt.Errorf("HEAD and %q have no commit in common; name the branch that this one started from", ref)
}
