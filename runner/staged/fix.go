package staged

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// SplitStaged divides the Authored paths by whether their files have unstaged changes too.
func (x *Index) SplitStaged() (whole, partly []string) {
	differing := setOf(slices.Concat(x.unstaged, x.Untracked()))
	for _, name := range x.Authored() {
		if differing.covers(name) {
			partly = append(partly, name)
		} else {
			whole = append(whole, name)
		}
	}
	return whole, partly
}

// Deliver writes what fix commands changed in the copy to the working tree, but only into files that are
// staged and have no unstaged changes, even now. withheld lists the other tracked files that they changed.
func (c *Copy) Deliver(ctx context.Context) (delivered, withheld []string, err error) {
	fixed, err := tree.Scan(ctx, c.Checkout)
	if err != nil {
		return nil, nil, err
	}
	changed := fixed.Diff(c.Snapshot)
	if len(changed) == 0 {
		return nil, nil, nil
	}
	user := c.index.user
	// Taken before the index is read, these show an edit that comes after it.
	stamps := make([]tree.Stamp, len(changed))
	for i, name := range changed {
		stamps[i], _ = tree.StampOf(fspath.Under(user.Top, name))
	}
	now, err := ReadIndex(ctx, user, c.index.file)
	if err != nil {
		return nil, nil, err
	}
	now.merged = c.index.merged
	whole, _ := now.SplitStaged()
	whollyStaged := setOf(whole)
	for i, name := range changed {
		entryThen, tracked := c.index.entries.find(name)
		if !tracked {
			continue
		}
		entryNow, _ := now.entries.find(name)
		stamp, _ := tree.StampOf(fspath.Under(user.Top, name))
		info, err := os.Lstat(fspath.Under(c.Checkout.Top, name))
		untouchedByUser := whollyStaged[name] && entryNow == entryThen && stamp == stamps[i]
		staysRegular := entryNow.isRegular() && err == nil && info.Mode().IsRegular()
		if !untouchedByUser || !staysRegular {
			withheld = append(withheld, name)
			continue
		}
		if err := c.overwrite(name, info.Mode()); err != nil {
			return delivered, withheld, fmt.Errorf("cannot write the fixed %q: %w", name, err)
		}
		delivered = append(delivered, name)
	}
	return delivered, withheld, nil
}

// overwrite replaces the user's file in one step, by way of a folder where a kill leaves nothing in sight.
func (c *Copy) overwrite(name string, fixedMode os.FileMode) error {
	target := fspath.Under(c.index.user.Top, name)
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(fspath.Under(c.Checkout.Top, name))
	if err != nil {
		return err
	}
	const executable = 0o111
	perm := info.Mode().Perm()
	if (perm^fixedMode)&0o100 != 0 {
		perm = perm&^executable | fixedMode&executable
	}
	draft := filepath.Join(c.index.user.StateDir(), "fixed")
	err = state.WriteFile(draft, content, perm)
	if err == nil {
		err = os.Rename(draft, target)
	}
	if err != nil {
		return state.WriteFile(target, content, perm) // a linked worktree may be on another file system
	}
	return nil
}

// Restage is git add for files that a fix rewrote.
func (x *Index) Restage(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	files := []string{x.file}
	// Under git commit PATH, the index that stays afterwards waits in index.lock, and would undo the fix.
	pending := filepath.Join(x.user.GitDir, "index.lock")
	if strings.HasPrefix(filepath.Base(x.file), "next-index-") && fspath.Lexists(pending) {
		files = append(files, pending)
	}
	for _, file := range files {
		cmd := x.command(ctx, "update-index", "--add", "-z", "--stdin")
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+file)
		cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
		if _, err := git.Output(cmd); err != nil {
			return fmt.Errorf("the files are fixed but not staged; git add them: %w", err)
		}
	}
	return nil
}

// Rewritten lists the staged files that had no unstaged changes when it was read, and have some now.
func (x *Index) Rewritten(ctx context.Context) ([]string, error) {
	now, err := ReadIndex(ctx, x.user, x.file)
	if err != nil {
		return nil, err
	}
	whole, _ := x.SplitStaged()
	changed, vanished := setOf(now.unstaged), setOf(now.vanished)
	return slices.DeleteFunc(whole, func(name string) bool { return !changed[name] || vanished[name] }), nil
}
