package runner

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
	"turngate/runner/state"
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
	if !state.Exists(filepath.Join(c.GitDir, "MERGE_HEAD")) {
		return nil
	}
	brought, err := git.Run(ctx, c.Top, "diff-tree", "-r", "-z", "--name-only", "HEAD", "MERGE_HEAD", "--")
	if err != nil {
		return nil
	}
	// The plumbing would list files whose stamps alone differ, and git diff would write the index.
	differing, err := git.Run(ctx, c.Top,
		"-c", "diff.autoRefreshIndex=false", "diff", "-z", "--numstat", "--no-renames", "MERGE_HEAD", "--")
	if err != nil {
		return nil
	}
	theirs := map[string]bool{}
	for _, path := range git.Fields(brought) {
		theirs[path] = true
	}
	for _, row := range git.Fields(differing) {
		if columns := strings.SplitN(row, "\t", 3); len(columns) == 3 {
			delete(theirs, columns[2])
		}
	}
	return theirs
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
	jobs := Narrowed(list, changed)
	for i, job := range jobs {
		if job.Check.Run.TakesFiles() {
			jobs[i].Changed = own
		}
	}
	return jobs, nil
}
