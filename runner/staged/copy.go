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
	"time"

	"github.com/sourcegraph/conc"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/tree"
)

// A Copy is an index as a folder: a repository of its own in the user's cache, at the same path
// for every commit from one worktree. It is locked until Close.
type Copy struct {
	// Checkout is for scans. Its GitDir is not the copy's .git but a folder out of the checks' reach, whose
	// "index" changes only with the tracked names. That spares a scan asking git about them after every edit.
	Checkout checkout.Checkout
	Snapshot *tree.Snapshot // of the copy, before anything ran in it
	Env      []string       // NAME=value entries that checks need there
	Doubts   []Doubt        // empty if the copy is faithful

	index        *Index
	home         string // holds the copy and what is kept about it
	ledgers      string // the folder in home that says what is checked out
	repositories []*repository
	ignored      ignoredFiles
	checks       []checks.Check
	presumed     bool // Snapshot takes some files on trust; see Verify
	unlock       func()
}

// A Doubt is a way in which checks in the copy may see something other than the commit.
type Doubt string

// Open brings the worktree's copy up to date with the index, for the given checks. Call Furnish before running one.
// waiting is called if another run has the copy.
func Open(ctx context.Context, x *Index, list []checks.Check, waiting func()) (*Copy, error) {
	c := &Copy{index: x, checks: list}
	if err := c.claim(ctx, waiting); err != nil {
		return nil, c.explain(err)
	}
	if err := c.prepare(ctx); err != nil {
		c.Close()
		return nil, c.explain(err)
	}
	return c, nil
}

// Close lets the next commit use the copy.
func (c *Copy) Close() { c.unlock() }

func (c *Copy) explain(err error) error {
	return fmt.Errorf("cannot copy the staged files to %s: %w\nmend that, or set tree = \"working\" under [commit] in %s to check the working tree",
		copiesDir(), err, checkout.ConfigName)
}

func (c *Copy) prepare(ctx context.Context) error {
	repositories, missing, err := c.index.repositories(ctx)
	if err != nil {
		return err
	}
	c.repositories = repositories
	for _, folder := range missing {
		c.doubt("submodule %q lacks its staged commit and is empty in the copy; run git submodule update", folder)
	}
	c.ignored = c.sortIgnored(c.checks)

	last, intact := c.loadRecord()
	if err := c.dropRecord(); err != nil {
		return err
	}
	if !intact || last.Conversion != c.conversion() || c.refresh(ctx, last) != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.rebuild(ctx); err != nil {
			return err
		}
	}
	relinked, err := c.linkNeighbours()
	if err == nil && relinked {
		err = c.scan(ctx, nil) // a tracked link may lead somewhere now
	}
	if err != nil {
		return err
	}
	c.Env = c.environment(ctx, os.Environ())
	return c.remember(last.Snapshot)
}

func (c *Copy) conversion() tree.Digest {
	hash := sha256.New()
	for _, r := range c.repositories {
		_, _ = io.WriteString(hash, r.conversion())
	}
	return tree.Digest(hash.Sum(nil))
}

// rebuild starts from nothing. The git of a killed run may still be at work, so the old files are moved
// away with it before they are deleted, and the ledgers get a name that it does not know.
func (c *Copy) rebuild(ctx context.Context) error {
	c.presumed = false
	generation := strconv.FormatInt(time.Now().UnixNano(), 36)
	if err := os.Rename(c.root(), filepath.Join(c.home, discardedPrefix+generation)); err != nil && exists(c.root()) {
		return err
	}
	items, _ := os.ReadDir(c.home)
	for _, item := range items {
		if item.Name() != originFile {
			_ = removeAll(filepath.Join(c.home, item.Name())) // what is still being written goes next time
		}
	}
	c.ledgers = "ledgers-" + generation
	if err := errors.Join(os.Mkdir(filepath.Join(c.home, c.ledgers), 0o700), os.MkdirAll(c.Checkout.Top, 0o700)); err != nil {
		return err
	}
	if err := c.updateAll(ctx, pathSet{}); err != nil {
		return err
	}
	return c.scan(ctx, nil)
}

// refresh applies what was staged since the last run. Any other difference from that run's snapshot
// is something that a check left behind, and is undone.
func (c *Copy) refresh(ctx context.Context, last record) error {
	carried := setOf(c.ignored.carried())
	for _, name := range last.Carried {
		if !carried[name] {
			if err := c.remove(name); err != nil {
				return err
			}
		}
	}
	var before *tree.Snapshot
	var loadErr error
	var loading conc.WaitGroup
	loading.Go(func() { before, loadErr = tree.Load(c.Checkout, last.Snapshot) })
	touched := setOf(last.Ahead)
	err := c.updateAll(ctx, touched)
	loading.Wait()
	if err = errors.Join(err, loadErr); err != nil {
		return err
	}
	c.presumed = len(c.index.entries) >= largeTree
	_, err = c.mend(ctx, before, touched)
	return err
}

func (c *Copy) updateAll(ctx context.Context, touched pathSet) error {
	for _, r := range c.repositories {
		if err := c.update(ctx, r, touched); err != nil {
			return err
		}
	}
	return c.carry(ctx, c.ignored.inputs, "inputs")
}

func (c *Copy) doubt(format string, names ...any) {
	if doubt := Doubt(fmt.Sprintf(format, names...)); !slices.Contains(c.Doubts, doubt) {
		c.Doubts = append(c.Doubts, doubt)
	}
}
