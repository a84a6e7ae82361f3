package hookio

import (
	"path/filepath"
	"strings"
	"unicode"
)

// patchPaths returns the files that an apply_patch text writes and removes. A move does one of each.
// It reads headers only, so it names the files of a patch that would fail to apply as well.
func patchPaths(patch string) (writes, removes []string) {
	var updating string // the file whose hunks are being read
	for line := range strings.Lines(patch) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		// Among hunks, an indented header is a line of context. Anywhere else it counts.
		if updating == "" {
			line = strings.TrimLeftFunc(line, unicode.IsSpace)
		}
		header, path, _ := strings.Cut(line, ": ")
		if !strings.HasPrefix(header, "*** ") || !isPath(path) {
			continue
		}
		path = filepath.Clean(path) // Codex folds ".." as text, even after a symlink
		switch header {
		case "*** Add File":
			writes, updating = append(writes, path), ""
		case "*** Delete File":
			removes, updating = append(removes, path), ""
		case "*** Update File":
			writes, updating = append(writes, path), path
		case "*** Move to":
			if updating != "" {
				writes[len(writes)-1], removes = path, append(removes, writes[len(writes)-1])
			}
		}
	}
	return writes, removes
}

// withTrimmedPaths puts one blank before each header's path, for a client that takes any number, or none.
func withTrimmedPaths(patch string) string {
	var headers strings.Builder
	for line := range strings.Lines(patch) {
		header, path, found := strings.Cut(line, ":")
		if found && strings.HasPrefix(header, "*** ") {
			headers.WriteString(header + ": " + strings.TrimSpace(path) + "\n")
		}
	}
	return headers.String()
}
