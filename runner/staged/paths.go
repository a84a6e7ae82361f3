package staged

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"turngate/checks/fspath"
	"turngate/runner/state"
)

// A pathSet holds slash paths, without a folder's final slash.
type pathSet map[string]bool

func setOf(paths []string) pathSet {
	set := make(pathSet, len(paths))
	for _, name := range paths {
		set[strings.TrimSuffix(name, "/")] = true
	}
	return set
}

// covers says whether the set has a path or a folder above it.
func (s pathSet) covers(name string) bool {
	for name = strings.TrimSuffix(name, "/"); name != "." && name != "/"; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}

// addFoldersAbove adds the folders that lead to a path, the top aside.
func (s pathSet) addFoldersAbove(name string) {
	for dir := path.Dir(name); dir != "." && !s[dir]; dir = path.Dir(dir) {
		s[dir] = true
	}
}

// ensureFile leaves a file that is right alone, so that its stamp stays.
func ensureFile(name string, data []byte) error {
	if old, err := os.ReadFile(name); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return state.WriteFile(name, data, 0o600)
}

func ensureLink(name, target string) error {
	if old, err := os.Readlink(name); err == nil && old == target {
		return nil
	}
	if err := removeAll(name); err != nil {
		return err
	}
	return os.Symlink(target, name)
}

// ensureFolder makes top/name of real folders. A link that a check left on the way would lead
// what is written next out of the copy.
func ensureFolder(top, name string) error {
	for part := range strings.SplitSeq(name, "/") {
		top = filepath.Join(top, part)
		if info, err := os.Lstat(top); err == nil && info.IsDir() {
			continue
		}
		_ = os.Remove(top)
		if err := os.Mkdir(top, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// removeAll also removes read-only folders, as tools make them for their caches.
func removeAll(name string) error {
	if err := os.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(name, func(dir string, item fs.DirEntry, err error) error {
		if err == nil && item.IsDir() {
			_ = os.Chmod(dir, 0o700)
		}
		return nil
	})
	return os.RemoveAll(name)
}

// isRealFolder says whether top/name is a folder, with no link on the way to it.
func isRealFolder(top, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if info, err := os.Lstat(fspath.Under(top, name)); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// removeAlone removes top/name. It follows no link.
func removeAlone(top, name string) error {
	if !isRealFolder(top, path.Dir(name)) {
		return nil
	}
	return removeAll(fspath.Under(top, name))
}

// removeInside removes top/name and the folders that this leaves empty. It follows no link.
func removeInside(top, name string) error {
	if !isRealFolder(top, path.Dir(name)) {
		return nil
	}
	if err := removeAll(fspath.Under(top, name)); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if err := os.Remove(fspath.Under(top, dir)); err != nil {
			break // it holds something else
		}
	}
	return nil
}

// removeOthers empties a folder of all that keep does not accept.
func removeOthers(dir string, keep func(name string) bool) error {
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		if !keep(item.Name()) {
			if err := removeAll(filepath.Join(dir, item.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
