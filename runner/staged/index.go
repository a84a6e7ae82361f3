// Package staged shows checks exactly what git is about to commit. ReadIndex compares the index with the
// working tree; where they differ, Open gives a private copy of the index to run in. Only Deliver and
// Restage write the user's files or index.
package staged

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/pool"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/tree"
)

// An Index is what git is about to commit, and how the working tree differed from it when it was read.
// Its paths are slash paths relative to the top.
type Index struct {
	user    checkout.Checkout
	file    string
	stamp   tree.Stamp // of file, from before it was read
	readAt  time.Time
	listing string  // as git gave it
	entries entries // flagged plain or sparse, without those of git add --intent-to-add
	amended bool    // entries is no longer just what listing says
	merged  pathSet // the staged paths that another parent has as they are
	// committed says that it stands for a commit that exists already; see ReadCommit.
	committed bool
	status
}

// ReadIndex reads an index without locking or refreshing it. file is the GIT_INDEX_FILE that git gave
// its hook, which under git commit -a or git commit PATH is a temporary one; empty means the usual one.
func ReadIndex(ctx context.Context, user checkout.Checkout, file string) (*Index, error) {
	file = cmp.Or(file, filepath.Join(user.GitDir, "index"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(user.Top, file)
	}
	x := &Index{user: user, file: file, readAt: time.Now()}
	x.stamp, _ = tree.StampOf(file) // there is no file before the first git add

	reads := pool.New().WithErrors().WithFirstError()
	reads.Go(func() error {
		// With laxer settings, git overlooks an edit that keeps a file's size and time.
		out, err := x.git(ctx, "-c", "core.trustctime=true", "-c", "core.checkStat=default",
			"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
			"--untracked-files=normal", "--ignored=matching", "--ignore-submodules=none")
		if err == nil {
			x.status, err = parseStatus(out)
		}
		return err
	})
	reads.Go(func() (err error) {
		x.listing, err = x.list(ctx)
		if err == nil {
			x.entries, err = parseEntries(x.listing)
		}
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	if len(x.conflicted) > 0 {
		return nil, fmt.Errorf("the index has unresolved conflicts in %q; resolve them and git add the files",
			x.conflicted[0])
	}
	if err := x.dropIntentToAdd(ctx); err != nil {
		return nil, err
	}
	return x, x.compareUnwatched(ctx)
}

func (x *Index) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := git.Command(ctx, x.user.Top, args...)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+x.file)
	return cmd
}

func (x *Index) git(ctx context.Context, args ...string) ([]byte, error) {
	return git.Output(x.command(ctx, args...))
}

func (x *Index) list(ctx context.Context) (string, error) {
	out, err := x.git(ctx, "ls-files", "-z", "--stage", "-v")
	return string(out), err
}

// dropIntentToAdd takes out the entries of git add --intent-to-add, which no commit includes.
func (x *Index) dropIntentToAdd(ctx context.Context) error {
	intentToAdd := setOf(x.intentToAdd)
	if len(x.vanished) > 0 && x.anyEmpty(x.vanished) {
		// Once its file is deleted, status shows such an entry like a committed empty file.
		out, err := x.git(ctx, "diff", "--cached", "--ita-visible-in-index", "--diff-filter=A",
			"--no-renames", "--name-only", "-z")
		if err != nil {
			return err
		}
		staged := setOf(x.staged)
		for _, path := range git.Fields(out) {
			intentToAdd[path] = !staged[path]
		}
	}
	if len(intentToAdd) > 0 {
		x.amended = true
		x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return intentToAdd[e.path] })
	}
	return nil
}

func (x *Index) anyEmpty(paths []string) bool {
	const emptySHA1, emptySHA256 = "e69de29bb2d1d643", "473a0f4c3be8a936"
	return slices.ContainsFunc(paths, func(path string) bool {
		e, _ := x.entries.find(path)
		return strings.HasPrefix(e.object, emptySHA1) || strings.HasPrefix(e.object, emptySHA256)
	})
}

// File is the index's absolute path.
func (x *Index) File() string { return x.file }

// IsTemporary says whether git, started in the working tree, would read another index than this one.
func (x *Index) IsTemporary() bool {
	usual := filepath.Join(x.user.GitDir, "index")
	return !slices.Contains(spellings(filepath.Clean(x.file)), usual)
}

// Staged lists the paths that the commit adds, changes or deletes.
func (x *Index) Staged() []string { return x.staged }

// Untracked lists the files and folders that are in the working tree, not ignored, and not in the commit.
func (x *Index) Untracked() []string { return slices.Concat(x.intentToAdd, x.untracked) }

// MatchesTree says whether checks that run in place see just what is committed.
func (x *Index) MatchesTree() bool { return len(x.unstaged)+len(x.intentToAdd)+len(x.untracked) == 0 }

// StillMatches says whether a tree that matched when it was read did so too when a later snapshot was taken.
func (x *Index) StillMatches(ctx context.Context, later *tree.Snapshot) bool {
	if !later.ChangedSince(x.readAt) {
		return true
	}
	again, err := ReadIndex(ctx, x.user, x.file)
	return err == nil && again.MatchesTree()
}

// OutsideSparseCheckout lists the staged files that neither the working tree nor the copy holds.
func (x *Index) OutsideSparseCheckout() []string {
	return slices.DeleteFunc(slices.Clone(x.staged), func(path string) bool {
		e, _ := x.entries.find(path)
		return e.flag != flagSparse
	})
}

// Moved says whether something was staged since it was read. A plain git commit leaves the index
// unlocked while its hook runs, and commits whatever it holds afterwards.
func (x *Index) Moved(ctx context.Context) bool {
	if stamp, _ := tree.StampOf(x.file); stamp == x.stamp {
		return false
	}
	listing, err := x.list(ctx)
	return err != nil || listing != x.listing
}

// Config gives the checks that are being committed or, if the index has none, the checkout's usual ones.
func (x *Index) Config(ctx context.Context) (checks.Config, error) {
	e, _ := x.entries.find(checkout.ConfigName)
	sameInTree := e.flag == flagPlain && !slices.Contains(x.unstaged, e.path)
	if !e.isRegular() || sameInTree {
		return checks.Load(x.user.ConfigPath())
	}
	text, err := x.git(ctx, "cat-file", "blob", e.object)
	if err != nil {
		return checks.Config{}, err
	}
	config, err := checks.Parse(fspath.Under(x.user.Top, e.path), string(text))
	if err != nil {
		err = fmt.Errorf("%w\nthat is in the staged %s, which differs from the one in the working tree; "+
			"git add the mended file", err, e.path)
	}
	return config, err
}
