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
	originFile = "origin"
	// sweptMark follows that name while the copy holds nothing private. Whoever claims the copy removes it,
	// and so do the releases that never swept.
	sweptMark = "\x00swept"
)

func copiesDir() string { return filepath.Join(checkout.CacheDir(), "staged") }

// spareDir takes the copies where there is no cache folder, or a sandbox forbids it.
func spareDir() string {
	return filepath.Join(os.TempDir(), "turngate-staged-"+strconv.Itoa(os.Getuid()))
}

// claim locks the worktree's place among the copies.
func (c *Copy) claim(ctx context.Context, waiting func()) error {
	_, err := os.UserCacheDir()
	if err == nil {
		err = c.claimIn(ctx, copiesDir(), waiting)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	_ = os.Mkdir(spareDir(), 0o700)
	// Anybody could have made a folder of that name.
	if !isPrivateFolder(spareDir()) {
		return err
	}
	if spareErr := c.claimIn(ctx, spareDir(), waiting); spareErr != nil {
		return err // the usual place is the one to put right
	}
	return nil
}

func (c *Copy) claimIn(ctx context.Context, dir string, waiting func()) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The copy's paths have their links resolved, like any checkout's.
	copies, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	c.home = filepath.Join(copies, c.index.user.ID())
	top := c.mirrored(c.index.user.Top)
	c.Checkout = checkout.Checkout{
		Top:       top,
		GitDir:    filepath.Join(c.home, "scans"),
		CommonDir: filepath.Join(top, ".git"),
	}
	c.unlock, err = state.Lock(ctx, c.home+".lock", waiting)
	if err != nil {
		return err
	}
	if !readOrigin(c.home).swept {
		err = discard(c.home, patience)
	}
	err = errors.Join(err, c.writeOrigin(""))
	if err != nil {
		c.unlock()
	}
	return err
}

// An origin is what a copy's originFile says.
type origin struct {
	top   string // empty if there is no such file
	swept bool
	used  time.Time
}

func readOrigin(home string) origin {
	file := filepath.Join(home, originFile)
	info, err := os.Stat(file)
	if err != nil {
		return origin{}
	}
	text, _ := os.ReadFile(file)
	top, swept := strings.CutSuffix(string(text), sweptMark)
	return origin{top: top, swept: swept, used: info.ModTime()}
}

func (c *Copy) writeOrigin(mark string) error {
	file := filepath.Join(c.home, originFile)
	_ = os.Remove(file) // ext4 waits for the disk when a file is replaced
	return state.WriteFile(file, []byte(c.index.user.Top+mark), 0o600)
}

// root stands for the root of the file system. The copy lies as deep in it as the checkout does in
// the real one, so that it has the same name and there is room for whatever "../" leads to.
func (c *Copy) root() string { return filepath.Join(c.home, "root") }

func (c *Copy) mirrored(absolute string) string {
	return filepath.Join(c.root(), strings.TrimPrefix(absolute, filepath.VolumeName(absolute)))
}
