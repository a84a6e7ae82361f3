package staged

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/tree"
)

// largeTree is the number of files from which Open takes most of a copy on trust.
const largeTree = 2000

// A Copy is an index as a folder: a repository of its own in the user's cache, at the same path
// for every commit from one worktree. It is locked until Close.
type Copy struct {
	// Checkout is for scans. Its GitDir is not the copy's .git but a folder out of the checks' reach, whose
	// "index" changes only with the tracked names. That spares a scan asking git about them after every edit.
	Checkout checkout.Checkout
	Snapshot *tree.Snapshot // of the copy, before anything ran in it
	Env      []string       // NAME=value entries that checks need there
	Warnings []Warning      // empty if the copy is faithful

	index         *Index
	home          string // holds the copy and what is kept about it
	stateFolder   string // the folder in home that says what is checked out
	repositories  []*repository
	edited        edits // the tracked files with unstaged changes
	ignored       ignoredFiles
	checks        []checks.Check
	partlyScanned bool // Snapshot takes some files on trust; see Verify
	unlock        func()

	// What Close needs to sweep the copy.
	opened     time.Time // by the clock of the copy's file system
	used       bool      // a command may have run in it
	transient  []string  // tracked files that must not stay
	copiedLate []string  // what CopyDeferred brought
	secrets    []string  // absolute paths among the dependencies
}

// A Warning is a way in which checks in the copy may see something other than the commit.
type Warning string

// Open brings the worktree's copy up to date with the index, for the given checks. Call CopyDependencies before
// running one. waiting is called if another run has the copy.
func Open(ctx context.Context, x *Index, list []checks.Check, waiting func()) (*Copy, error) {
	c := &Copy{index: x, checks: list}
	if err := c.claim(ctx, waiting); err != nil {
		return nil, c.explain(err)
	}
	c.opened = readOrigin(c.home).used
	if err := c.prepare(ctx); err != nil {
		_ = discard(c.home, patience) // it is not marked as swept, so the next run tries again
		c.unlock()
		return nil, c.explain(err)
	}
	return c, nil
}

// Close removes what may be secret from the copy, and lets the next commit use the rest.
func (c *Copy) Close() {
	defer c.unlock()
	err := c.sweep()
	if err == nil {
		err = c.writeOrigin(sweptMark)
	}
	if err != nil {
		_ = discard(c.home, patience) // it is not marked as swept, so the next run tries again
	}
}

// explain adds to an error what the user can do about it.
func (c *Copy) explain(err error) error {
	if c.index.committed {
		const advice = "mend that, or check out the commit with no other changes and push again"
		return fmt.Errorf("cannot copy the pushed files to %s: %w\n"+advice, copiesDir(), err)
	}
	const advice = `mend that, or set tree = "working" under [commit] in %s to check the working tree`
	return fmt.Errorf("cannot copy the staged files to %s: %w\n"+advice, copiesDir(), err, checkout.ConfigName)
}

// prepare makes the copy equal to the index, and records that.
func (c *Copy) prepare(ctx context.Context) error {
	repositories, missing, err := c.index.repositories(ctx)
	if err != nil {
		return err
	}
	c.repositories = repositories
	for _, folder := range missing {
		c.warn("submodule %q lacks its staged commit and is empty in the copy; run git submodule update", folder)
	}
	last, intact := c.loadRecord()
	c.edited = c.editedFiles(last.Edited)
	c.sortIgnored(ctx)
	if err := c.dropRecord(); err != nil {
		return err
	}
	if err := c.refreshOrRebuild(ctx, last, intact); err != nil {
		return err
	}
	relinked, err := c.linkOutside()
	if err == nil && relinked {
		err = c.scan(ctx, nil) // a tracked link may lead somewhere now
	}
	if err != nil {
		return err
	}
	c.transient, err = c.findTransient(ctx)
	if err != nil {
		return err
	}
	c.Env = c.environment(ctx, os.Environ())
	return c.remember(last.Snapshot)
}

// refreshOrRebuild starts from the last run's files, unless they are damaged or were converted by other rules.
func (c *Copy) refreshOrRebuild(ctx context.Context, last record, intact bool) error {
	if intact && last.Conversion == c.conversion() {
		err := c.refresh(ctx, last)
		if err == nil {
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.rebuild(ctx)
}

// conversion is a digest of all that decides which bytes a blob becomes.
func (c *Copy) conversion() tree.Digest {
	hash := sha256.New()
	for _, r := range c.repositories {
		_, _ = io.WriteString(hash, r.conversion())
	}
	return tree.Digest(hash.Sum(nil))
}

// rebuild starts from nothing. The git of a killed run may still be at work, so the state files get a name
// that it does not know.
func (c *Copy) rebuild(ctx context.Context) error {
	c.partlyScanned = false
	if fspath.Lexists(c.root()) {
		if err := errors.Join(discard(c.home, patience), c.writeOrigin("")); err != nil {
			return err
		}
	}
	generation := strconv.FormatInt(time.Now().UnixNano(), 36)
	c.stateFolder = "state-" + generation
	if err := os.Mkdir(filepath.Join(c.home, c.stateFolder), 0o700); err != nil {
		return err
	}
	if err := os.MkdirAll(c.Checkout.Top, 0o700); err != nil {
		return err
	}
	if err := c.updateAll(ctx, nil, pathSet{}); err != nil {
		return err
	}
	return c.scan(ctx, nil)
}

// refresh applies what was staged since the last run. Any other difference from that run's snapshot
// is something that a check left behind, and is undone.
func (c *Copy) refresh(ctx context.Context, last record) error {
	installed := setOf(c.ignored.installed())
	for _, name := range last.Installed {
		if !installed[name] {
			if err := c.remove(name); err != nil {
				return err
			}
		}
	}
	var before *tree.Snapshot
	var loadErr error
	var loading conc.WaitGroup
	loading.Go(func() { before, loadErr = tree.Load(c.Checkout, last.Snapshot) })
	touched := pathSet{}
	err := c.updateAll(ctx, strings.Split(string(last.Transient), "\x00"), touched)
	loading.Wait()
	if err := errors.Join(err, loadErr); err != nil {
		return err
	}
	c.partlyScanned = len(c.index.entries) >= largeTree
	_, err = c.repair(ctx, before, touched)
	return err
}

// updateAll is update for every repository, followed by the ignored inputs.
func (c *Copy) updateAll(ctx context.Context, missing []string, touched pathSet) error {
	for _, r := range c.repositories {
		if err := c.update(ctx, r, missing, touched); err != nil {
			return err
		}
	}
	return c.copyInputs(ctx)
}

// warn adds a Warning, once.
func (c *Copy) warn(format string, names ...any) {
	warning := Warning(fmt.Sprintf(format, names...))
	if !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}
