package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
)

// readFolder takes what cannot be read for empty, as it is for a check too.
func readFolder(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

// matches is filepath.Glob below a folder whose own name is no pattern.
func matches(dir, pattern string) []string {
	found := []string{dir}
	for part := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, parent := range found {
			if !strings.ContainsAny(part, "*?[") {
				next = append(next, filepath.Join(parent, part))
				continue
			}
			for _, entry := range readFolder(parent) {
				if matched, _ := filepath.Match(part, entry.Name()); matched {
					next = append(next, filepath.Join(parent, entry.Name()))
				}
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, func(name string) bool { return !fspath.Exists(name) })
}

// readText gives a manifest or a script without its byte order mark, or "" if there is none.
func readText(name string) string {
	const largest = 4 << 20
	text, _ := checkout.ReadSmall(name, largest)
	return strings.TrimPrefix(text, "\ufeff")
}

// nearest finds a name in a folder or above it, as tools find their manifests. It returns "" if there is none.
func nearest(dir, name string) string {
	for _, above := range fspath.Upwards(dir) {
		if found := filepath.Join(above, name); fspath.Exists(found) {
			return found
		}
	}
	return ""
}

// appendNew adds the items that a list does not have yet.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
