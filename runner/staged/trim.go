package staged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/state"
)

const (
	discardedPrefix = "discarded-"
	unusedFor       = 14 * 24 * time.Hour
	// patience is how long a run waits for the deletion of copies that may hold secrets. The rest goes on without it.
	patience = 500 * time.Millisecond
)

// placesOfCopies lists the folders that may hold the user's copies.
func placesOfCopies() []string {
	if isPrivateFolder(spareDir()) {
		return []string{copiesDir(), spareDir()}
	}
	return []string{copiesDir()}
}

// Trim deletes, in the background, the copies that a killed run or an earlier release left unswept, and those
// of worktrees that are gone or long unused. The empty lock files stay: removing one would let two runs lock
// different files of the same name.
func Trim(ctx context.Context) {
	deadline := time.Now().Add(patience)
	for _, copies := range placesOfCopies() {
		items, _ := os.ReadDir(copies)
		for _, found := range items {
			home := filepath.Join(copies, found.Name())
			switch {
			case !found.IsDir():
			case strings.HasPrefix(found.Name(), discardedPrefix):
				startDeleting(home, 0) // the process that began may have been ended
			case !readOrigin(home).worthKeeping():
				trimCopy(ctx, home, time.Until(deadline))
			}
		}
	}
}

func (o origin) worthKeeping() bool {
	return o.swept && time.Since(o.used) < unusedFor && fspath.Lexists(o.top)
}

// trimCopy discards a copy unless a run has it, or has just finished with it.
func trimCopy(ctx context.Context, home string, wait time.Duration) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	unlock, err := state.Lock(ctx, home+".lock", giveUp)
	if err != nil {
		return
	}
	defer unlock()
	found := readOrigin(home)
	if found.swept {
		wait = 0
	}
	if !found.worthKeeping() {
		_ = discard(home, wait) // the next run tries again
	}
}

// discard moves a locked copy out of the way, and has it deleted. It waits for that up to the given time.
func discard(home string, wait time.Duration) error {
	name := discardedPrefix + filepath.Base(home) + "-" + strconv.FormatInt(time.Now().UnixNano(), 36)
	discarded := filepath.Join(filepath.Dir(home), name)
	err := os.Rename(home, discarded)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return removeAll(home) // Windows moves no folder in which a file is open
	}
	startDeleting(discarded, wait)
	return nil
}

func startDeleting(discarded string, wait time.Duration) {
	cmd := deleteCommand(filepath.Base(discarded))
	cmd.Dir = filepath.Dir(discarded)
	if cmd.Start() != nil {
		_ = removeAll(discarded)
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait() // what it leaves is left to the next run
	}()
	select {
	case <-done:
	case <-time.After(wait):
	}
}

// Copies lists the folders that hold copies of a repository's worktrees.
func Copies(repository checkout.Checkout) []string {
	var homes []string
	for _, copies := range placesOfCopies() {
		for _, worktree := range repository.Worktrees() {
			if home := filepath.Join(copies, worktree.ID()); fspath.Lexists(home) {
				homes = append(homes, home)
			}
		}
	}
	return homes
}

// Remove deletes one of Copies, once no commit is using it.
func Remove(ctx context.Context, home string) error {
	unlock, err := state.Lock(ctx, home+".lock", nil)
	if err != nil {
		return err
	}
	defer unlock()
	_ = os.Remove(filepath.Join(home, originFile)) // so that Trim finishes the job if this is interrupted
	return removeAll(home)
}
