package staged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// ReadCommit gives the Index of a commit that exists already, with changed as its staged paths. scratch is a folder
// for an index file, which must last as long as the Index is in use.
func ReadCommit(ctx context.Context, user checkout.Checkout, commit string, changed []string, scratch string) (
	*Index, error,
) {
	// Under the usual index, a check that starts git can run in place.
	x, err := ReadIndex(ctx, user, "")
	if err != nil || x.commit != commit || len(x.staged) > 0 {
		file := filepath.Join(scratch, "commit-index")
		if err := writeIndexOf(ctx, user, commit, file); err != nil {
			return nil, err
		}
		x, err = ReadIndex(ctx, user, file)
	}
	if err != nil {
		return nil, err
	}
	if x.commit != commit {
		x.commit, x.branch = commit, ""
	}
	x.staged, x.committed = changed, true
	return x, nil
}

// writeIndexOf starts from a copy of the user's index, whose stamps spare git from reading the files that are
// the same, and which knows what a sparse checkout leaves out.
func writeIndexOf(ctx context.Context, user checkout.Checkout, commit, file string) error {
	usual := filepath.Join(user.GitDir, "index")
	info, statErr := os.Stat(usual)
	content, readErr := os.ReadFile(usual)
	if statErr == nil && readErr == nil {
		// Git distrusts the stamps that are as late as the index's own time, so that is kept.
		err := errors.Join(os.WriteFile(file, content, 0o600), os.Chtimes(file, info.ModTime(), info.ModTime()))
		if err != nil {
			return err
		}
	}
	x := Index{user: user, file: file}
	_, err := x.git(ctx, "-c", "core.splitIndex=false", "-c", "core.hooksPath="+os.DevNull,
		"read-tree", "--reset", "--no-recurse-submodules", commit)
	return err
}

// ConfigOf gives a commit's checks. A commit without any takes the checkout's if those are kept out of git. Otherwise
// it is older than them, or on a branch of another kind, and the error is fs.ErrNotExist.
func ConfigOf(ctx context.Context, user checkout.Checkout, commit string) (checks.Config, error) {
	listing, err := git.Run(ctx, user.Top, "ls-tree", "-z", commit, "--", checkout.ConfigName)
	if err != nil {
		return checks.Config{}, err
	}
	found, err := parseEntries(string(listing))
	if err != nil {
		return checks.Config{}, err
	}
	if slices.ContainsFunc(found, entry.isRegular) {
		text, err := git.Run(ctx, user.Top, "cat-file", "blob", found[0].object)
		if err != nil {
			return checks.Config{}, err
		}
		return checks.Parse(fspath.Under(user.Top, checkout.ConfigName), string(text))
	}
	inHead, _ := git.Run(ctx, user.Top, "ls-tree", "HEAD", "--", checkout.ConfigName) // there may be no HEAD yet
	if len(found) == 0 && strings.TrimSpace(string(inHead)) != "" {
		return checks.Config{}, fs.ErrNotExist
	}
	return checks.Load(user.ConfigPath())
}
