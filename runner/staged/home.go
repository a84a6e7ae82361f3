package staged

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

const (
	// originFile names the worktree that a copy is of. Its time is that of the last use.
	originFile = "origin"
	unusedFor  = 14 * 24 * time.Hour
)

func copiesDir() string { return filepath.Join(checkout.CacheDir(), "staged") }

// locate settles the copy's paths, which have their links resolved like any checkout's.
func (c *Copy) locate() error {
	copies, err := filepath.EvalSymlinks(copiesDir())
	if err != nil {
		return err
	}
	c.home = filepath.Join(copies, c.index.user.ID())
	top := c.mirrored(c.index.user.Top)
	c.Checkout = checkout.Checkout{Top: top, GitDir: filepath.Join(c.home, "scans"), CommonDir: filepath.Join(top, ".git")}
	return nil
}

// claim locks the worktree's place in the cache.
func (c *Copy) claim(ctx context.Context, waiting func()) (err error) {
	if err := errors.Join(os.MkdirAll(copiesDir(), 0o700), c.locate()); err != nil {
		return err
	}
	if c.unlock, err = state.Lock(ctx, c.home+".lock", waiting); err != nil {
		return err
	}
	origin, now := filepath.Join(c.home, originFile), time.Now()
	if err := errors.Join(ensureFile(origin, []byte(c.index.user.Top)), os.Chtimes(origin, now, now)); err != nil {
		c.unlock()
		return err
	}
	trim(ctx, filepath.Dir(c.home))
	return nil
}

func tryLock(ctx context.Context, home string) (unlock func(), free bool) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	unlock, err := state.Lock(ctx, home+".lock", giveUp)
	return unlock, err == nil
}

// root stands for the root of the file system. The copy lies as deep in it as the checkout does in
// the real one, so that it has the same name and there is room for whatever "../" leads to.
func (c *Copy) root() string { return filepath.Join(c.home, "root") }

func (c *Copy) mirrored(absolute string) string {
	return filepath.Join(c.root(), strings.TrimPrefix(absolute, filepath.VolumeName(absolute)))
}

// trim removes the copies of worktrees that are gone or long unused. The empty lock files stay:
// removing one would let two runs lock different files of the same name.
func trim(ctx context.Context, copies string) {
	items, _ := os.ReadDir(copies)
	for _, item := range items {
		home := filepath.Join(copies, item.Name())
		if !item.IsDir() || !abandoned(home) {
			continue
		}
		if unlock, free := tryLock(ctx, home); free {
			_ = os.Remove(filepath.Join(home, recordName))
			_ = removeAll(home)
			unlock()
		}
	}
}

func abandoned(home string) bool {
	origin := filepath.Join(home, originFile)
	info, err := os.Stat(origin)
	if err != nil || time.Since(info.ModTime()) > unusedFor {
		return true
	}
	top, err := os.ReadFile(origin)
	return err != nil || !exists(string(top))
}
