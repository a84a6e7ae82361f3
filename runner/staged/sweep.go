package staged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// sweep removes all from the copy that could be a secret. What stays is dependencies and build caches, and
// the files that git's history holds in the clear.
func (c *Copy) sweep() error {
	var failures []error
	for _, file := range c.secrets {
		failures = append(failures, removeAll(file))
	}
	if c.used {
		failures = append(failures, c.sweepAfterChecks())
	}
	// The rules for ignoring and the settings, with a remote's token, are in the git directories.
	var gitDirs []string
	for _, r := range c.repositories {
		gitDirs = append(gitDirs, path.Join(r.folder, ".git"))
	}
	for _, name := range slices.Concat(c.ignored.inputs, c.copiedLate, c.transient, gitDirs) {
		failures = append(failures, removeAlone(c.Checkout.Top, name))
	}
	return errors.Join(failures...)
}

// findTransient lists the tracked files that must not stay: the staged ones, which may never be committed,
// those that a filter decrypts, and those named like secrets.
func (c *Copy) findTransient(ctx context.Context) ([]string, error) {
	var names []string
	for _, name := range c.index.staged {
		if e, _ := c.index.entries.find(name); e.isRegular() {
			names = append(names, name)
		}
	}
	for _, r := range c.repositories {
		for _, e := range r.entries {
			if e.isRegular() && ecosystem.MayHoldSecret(e.path) {
				names = append(names, path.Join(r.folder, e.path))
			}
		}
		filtered := r.filterPathspecs()
		if len(filtered) == 0 || len(r.entries) == 0 {
			continue
		}
		out, err := git.Output(c.command(ctx, r, append([]string{"ls-files", "-z", "--"}, filtered...)...))
		if err != nil {
			return nil, err
		}
		for _, name := range git.Fields(out) {
			if e, _ := r.entries.find(name); e.isRegular() {
				names = append(names, path.Join(r.folder, name))
			}
		}
	}
	return names, nil
}

// A sweeper removes the untracked files of a copy in which checks have run.
type sweeper struct {
	copy      *Copy
	folders   pathSet // those that lead to tracked files or to dependencies
	installed pathSet
	caches    []string // the build caches that it met
	built     bool     // it removed output that the checks wrote
}

// sweepAfterChecks removes the output that was copied, and what the checks wrote, which may derive from a secret.
func (c *Copy) sweepAfterChecks() error {
	s := sweeper{copy: c, folders: pathSet{".": true}, installed: setOf(c.ignored.installed())}
	for name := range s.installed {
		s.folders.addFoldersAbove(name)
		s.caches = append(s.caches, name+"/.cache", name+"/.tmp")
	}
	for _, r := range c.repositories {
		last := ""
		for _, e := range r.entries {
			if dir := e.path[:strings.LastIndexByte(e.path, '/')+1]; dir != last {
				s.folders.addFoldersAbove(path.Join(r.folder, e.path))
				last = dir
			}
		}
		s.folders[r.folder] = true
	}
	// Only the folders that changed are listed. Not every file system tells, so those with output are listed anyway.
	suspects := pathSet{".": true}
	for _, name := range c.ignored.outputRoots {
		suspects.addFoldersAbove(name)
	}
	var failures []error
	for dir := range s.folders {
		info, err := os.Lstat(fspath.Under(c.Checkout.Top, dir))
		if err == nil && (suspects[dir] || c.writtenInThisRun(info)) {
			failures = append(failures, s.sweepFolder(dir))
		}
	}
	return errors.Join(append(failures, s.sweepCaches())...)
}

func (c *Copy) writtenInThisRun(info fs.FileInfo) bool { return !info.ModTime().Before(c.opened) }

func (s *sweeper) sweepFolder(dir string) error {
	top := s.copy.Checkout.Top
	if !isRealFolder(top, dir) {
		return nil
	}
	items, err := os.ReadDir(fspath.Under(top, dir))
	for _, found := range items {
		name := path.Join(dir, found.Name())
		tracker, _ := s.copy.lookUp(name)
		switch {
		case tracker != nil, s.folders[name], s.installed[name]:
		case found.Name() == ".git", slices.Contains(s.copy.ignored.inputs, name):
			err = errors.Join(err, removeAll(fspath.Under(top, name)))
		case found.IsDir() && (found.Name() == "node_modules" || ecosystem.IsVirtualEnv(fspath.Under(top, name))):
		case ecosystem.IsBuildCache(found.Name()):
			s.caches = append(s.caches, name)
		default:
			s.built = s.built || s.holdsNewOutput(fspath.Under(top, name))
			err = errors.Join(err, removeAll(fspath.Under(top, name)))
		}
	}
	return err
}

func (s *sweeper) holdsNewOutput(root string) (found bool) {
	_ = filepath.WalkDir(root, func(_ string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || ecosystem.IsLitter(file.Name(), false) {
			return nil //nolint:nilerr // it is about to be removed
		}
		if info, err := file.Info(); err == nil && s.copy.writtenInThisRun(info) {
			found = true
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

// sweepCaches removes from the build caches the copies that a build made of the user's secrets, and the
// records that would tell a build tool that the output which was just removed is still there.
func (s *sweeper) sweepCaches() error {
	secrets := pathSet{}
	for _, name := range slices.Concat(s.copy.ignored.inputs, s.copy.ignored.outputRoots) {
		if ecosystem.MayHoldSecret(name) {
			secrets[path.Base(name)] = true
		}
	}
	if len(secrets) == 0 && !s.built {
		return nil
	}
	var failures []error
	for _, cache := range s.caches {
		if !isRealFolder(s.copy.Checkout.Top, path.Dir(cache)) {
			continue
		}
		_ = filepath.WalkDir(fspath.Under(s.copy.Checkout.Top, cache), func(name string, file fs.DirEntry, err error) error {
			if err == nil && (secrets[file.Name()] || s.built && ecosystem.VouchesForOutput(file.Name())) {
				failures = append(failures, removeAll(name))
			}
			return nil
		})
	}
	return errors.Join(failures...)
}
