package staged

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// stateFile names a file that the copy keeps about a repository, out of the checks' way.
func (c *Copy) stateFile(r *repository, kind string) string {
	return filepath.Join(c.home, c.stateFolder, kind+"-"+checkout.Checkout{Top: r.folder}.ID())
}

// update brings a repository's files from what was last checked out, less the missing ones, to what it
// should hold. It adds the paths that it wrote or removed to touched.
func (c *Copy) update(ctx context.Context, r *repository, missing []string, touched pathSet) error {
	older, err := c.checkedOut(r)
	if err != nil {
		return err
	}
	changed, removed := r.entries.since(older)
	sameEntries := len(changed)+len(removed) == 0
	for _, e := range slices.Concat(changed, removed) {
		touched[path.Join(r.folder, e.path)] = true
	}
	for _, name := range missing {
		if tracker, e := c.lookUp(name); tracker == r && !touched[name] {
			changed = append(changed, e)
			touched[name] = true
		}
	}
	if len(changed)+len(removed) == 0 {
		return nil
	}
	if err := c.checkOut(ctx, r, changed, removed); err != nil || sameEntries {
		return err
	}
	_ = os.Remove(c.stateFile(r, "entries")) // ext4 waits for the disk when a file is written over
	return os.WriteFile(c.stateFile(r, "entries"), []byte(r.listing), 0o600)
}

func (c *Copy) checkedOut(r *repository) (entries, error) {
	saved, err := os.ReadFile(c.stateFile(r, "entries"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if string(saved) == r.listing {
		return r.entries, nil
	}
	return parseEntries(string(saved))
}

func (c *Copy) checkOut(ctx context.Context, r *repository, changed, removed entries) error {
	var info, present, sparse []byte
	for _, e := range removed {
		e.mode = modeNone
		info = e.appendIndexInfo(info)
		if err := c.remove(path.Join(r.folder, e.path)); err != nil {
			return err
		}
	}
	for _, e := range changed {
		info = e.appendIndexInfo(info)
		if e.flag == flagSparse {
			sparse = append(append(sparse, e.path...), 0)
		} else {
			present = append(append(present, e.path...), 0)
		}
		// Git would leave a file that happens to be right already, and not record its stamp.
		if e.mode != modeSubmodule || e.flag == flagSparse {
			if err := c.remove(path.Join(r.folder, e.path)); err != nil {
				return err
			}
		}
	}
	if err := ensureFolder(c.Checkout.Top, r.folder); err != nil {
		return err
	}
	// Git reads again every file that is as new as its index, which after a first checkout is most of
	// them. The copy is verified by its snapshot instead.
	soon := time.Now().Add(time.Second)
	_ = os.Chtimes(c.stateFile(r, "index"), soon, soon)

	if err := c.feed(ctx, r, info, "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if err := c.feed(ctx, r, sparse, "update-index", "--skip-worktree", "-z", "--stdin"); err != nil {
		return err
	}
	return c.feed(ctx, r, present, "checkout-index", "--force", "--index", "-z", "--stdin")
}

func (c *Copy) remove(name string) error {
	c.forgetBytecode(name)
	return removeInside(c.Checkout.Top, name)
}

// forgetBytecode keeps Python from running a file's old bytecode, which it trusts as long as
// the source has the same size and was written in the same second.
func (c *Copy) forgetBytecode(name string) {
	if strings.HasSuffix(name, ".py") {
		if cache := path.Join(path.Dir(name), "__pycache__"); fspath.Lexists(fspath.Under(c.Checkout.Top, cache)) {
			_ = removeInside(c.Checkout.Top, cache)
		}
	}
}

// command prepares git to run on the copy's files and index, but as the user's repository: only there does
// a partial clone find its remote. None of its uses writes an object or a ref.
func (c *Copy) command(ctx context.Context, r *repository, args ...string) *exec.Cmd {
	var options []string
	for _, option := range []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.splitIndex=false", "core.untrackedCache=false",
		"core.sparseCheckout=false", "index.sparse=false", "core.ignoreStat=false", "checkout.workers=0",
	} {
		options = append(options, "-c", option)
	}
	for _, s := range r.settings {
		if wrapped := r.asUser(s); wrapped != s && s.converts() {
			options = append(options, "-c", s.key+"="+wrapped.value)
		}
	}
	cmd := git.Command(ctx, fspath.Under(c.Checkout.Top, r.folder), append(options, args...)...)
	cmd.Env = append(cmd.Env, "GIT_DIR="+r.source.GitDir, "GIT_WORK_TREE=.", "GIT_INDEX_FILE="+c.stateFile(r, "index"),
		"GIT_LITERAL_PATHSPECS=0")
	return cmd
}

// feed runs a command on a list of paths or entries, unless that is empty.
func (c *Copy) feed(ctx context.Context, r *repository, input []byte, args ...string) error {
	if len(input) == 0 {
		return nil
	}
	cmd := c.command(ctx, r, args...)
	cmd.Stdin = bytes.NewReader(input)
	_, err := git.Output(cmd)
	return err
}

// restore puts back the paths that a check changed, added or deleted.
func (c *Copy) restore(ctx context.Context, damaged []string) error {
	wanted := map[*repository]entries{}
	for _, name := range damaged {
		if r, e := c.lookUp(name); r != nil {
			wanted[r] = append(wanted[r], e)
		} else if err := c.remove(name); err != nil {
			return err
		}
		if err := c.removeStrayRepositories(name); err != nil {
			return err
		}
	}
	for r, list := range wanted {
		if err := c.checkOut(ctx, r, list, nil); err != nil {
			return err
		}
	}
	return nil
}

// removeStrayRepositories removes a .git that a check made in a folder above a path.
func (c *Copy) removeStrayRepositories(name string) error {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, e := c.lookUp(dir); e.mode != modeSubmodule && fspath.Lexists(fspath.Under(c.Checkout.Top, dir+"/.git")) {
			if err := removeInside(c.Checkout.Top, dir+"/.git"); err != nil {
				return err
			}
		}
	}
	return nil
}

// lookUp finds the repository that tracks a path, or gives nil.
func (c *Copy) lookUp(name string) (*repository, entry) {
	for _, r := range c.repositories {
		if own, ok := r.own(name); ok {
			if e, found := r.entries.find(own); found {
				return r, e
			}
		}
	}
	return nil, entry{}
}
