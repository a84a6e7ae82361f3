package hookio

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

func isPath(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.Contains(text, "\x00")
}

// firstDir returns the first candidate that is set, as an absolute path, or else the process's own directory.
func firstDir(candidates ...string) string {
	// This fails only in a deleted directory, where "" is all there is to say.
	dir, _ := filepath.Abs(cmp.Or(candidates...))
	return dir
}

// resolve reads path as a settings file or a Node.js client would: "~" is home, and ".." is folded as text.
func resolve(base, path string) string {
	rest, hasTilde := strings.CutPrefix(path, "~")
	if hasTilde && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(home(), rest)
	}
	return joinUnlessAbs(base, path)
}

func joinUnlessAbs(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if path != "" && os.IsPathSeparator(path[0]) { // on Windows, the top of the current drive
		base = filepath.VolumeName(base)
	}
	return filepath.Join(base, path)
}

func home() string {
	dir, _ := os.UserHomeDir() // without one, the paths built on it are relative and get dropped
	return dir
}

// absolute returns path cleaned, or "" if it is not absolute.
func absolute(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

// selfAndParents yields a directory and each one above it.
// It yields nothing for a path longer than any system allows, which would cost quadratic time.
func selfAndParents(start string) iter.Seq[string] {
	const longestPath = 4096
	return func(yield func(string) bool) {
		if len(start) > longestPath {
			return
		}
		dir := start
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}
