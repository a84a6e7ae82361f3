package staged

import (
	"context"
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

// claim locks the worktree's place in the cache.
func (c *Copy) claim(ctx context.Context, waiting func()) error {
	user := c.index.user
	if err := os.MkdirAll(copiesDir(), 0o700); err != nil {
		return err
	}
	copies, err := filepath.EvalSymlinks(copiesDir())
	if err != nil {
		return err
	}
	c.home = filepath.Join(copies, user.ID())
	top := c.mirrored(user.Top)
	gitDir := filepath.Join(top, ".git")
	c.Checkout = checkout.Checkout{Top: top, GitDir: gitDir, CommonDir: gitDir}
	if c.unlock, err = state.Lock(ctx, c.home+".lock", waiting); err != nil {
		return err
	}
	if err := state.WriteFile(filepath.Join(c.home, originFile), []byte(user.Top), 0o600); err != nil {
		c.unlock()
		return err
	}
	trim(ctx, copies)
	return nil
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
		attempt, giveUp := context.WithCancel(ctx)
		if unlock, err := state.Lock(attempt, home+".lock", giveUp); err == nil {
			_ = os.Remove(filepath.Join(home, "record"))
			_ = removeAll(home)
			unlock()
		}
		giveUp()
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
