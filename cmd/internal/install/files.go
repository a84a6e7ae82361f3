package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/state"
)

// writeText replaces the file that path leads to, keeping its mode, or removes it if text is nil.
func writeText(path string, text *string, newMode fs.FileMode) error {
	path = followLinks(path)
	if text == nil {
		return os.Remove(path)
	}
	if info, err := os.Stat(path); err == nil {
		newMode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return state.WriteFile(path, []byte(*text), newMode)
}

// followLinks returns the file that a path leads to, even one that does not exist yet.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		path = filepath.Join(fspath.Resolve(filepath.Dir(path)), filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// sameText compares the texts of two files, where nil is no file.
func sameText(a, b *string) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// Display shortens a path for a message: relative to the top, or to the home folder.
func Display(top, path string) string {
	if rel, ok := checkout.Within(top, path); ok {
		return rel
	}
	if home, err := os.UserHomeDir(); err == nil {
		if rel, ok := checkout.Within(home, path); ok {
			return "~/" + rel
		}
	}
	return path
}

// SameFile says whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// FirstFew names the first few of a list.
func FirstFew(names []string) string {
	const most = 5
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
