package staged

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

const (
	// originFile names the worktree that a copy is of. Its time is that of the last use.
	originFile      = "origin"
	discardedPrefix = "discarded-"
	unusedFor       = 14 * 24 * time.Hour
)

func copiesDir() string { return filepath.Join(checkout.CacheDir(), "staged") }

// locate settles the copy's paths, which have their links resolved like any checkout's.
func (c *Copy) locate(dir string) error {
	copies, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	c.home = filepath.Join(copies, c.index.user.ID())
	top := c.mirrored(c.index.user.Top)
	c.Checkout = checkout.Checkout{Top: top, GitDir: filepath.Join(c.home, "scans"), CommonDir: filepath.Join(top, ".git")}
	return nil
}

// claim locks the worktree's place in the cache or, if there is none or a sandbox forbids it, in the temp folder.
func (c *Copy) claim(ctx context.Context, waiting func()) error {
	_, err := os.UserCacheDir()
	if err == nil {
		if err = c.claimIn(ctx, copiesDir(), waiting); err == nil || ctx.Err() != nil {
			return err
		}
	}
	spare := filepath.Join(os.TempDir(), "turngate-staged-"+strconv.Itoa(os.Getuid()))
	_ = os.Mkdir(spare, 0o700)
	// Anybody could have made a folder of that name.
	if isPrivateFolder(spare) && c.claimIn(ctx, spare, waiting) == nil {
		return nil
	}
	return err
}

func (c *Copy) claimIn(ctx context.Context, dir string, waiting func()) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := c.locate(dir); err != nil {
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
	_ = removeOthers(c.home, func(name string) bool { return !strings.HasPrefix(name, discardedPrefix) })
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
