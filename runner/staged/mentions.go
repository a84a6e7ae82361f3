package staged

import (
	"iter"
	"path/filepath"
	"strings"
)

// separators end a path in a script, a manifest or a list of folders.
const separators = " \t\r\n\"'`:;,=()[]{}<>|&"

// absolutePaths yields the start and end of each absolute path in a text of any format.
// A path ends at a space, unless that is part of one of the known folders.
func absolutePaths(text string, known ...string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			if !startsAbsolutePath(text, start) {
				continue
			}
			end := start + len(filepath.VolumeName(text[start:min(start+2, len(text))]))
			for _, folder := range known {
				if strings.HasPrefix(text[start:], folder) {
					end = max(end, start+len(folder))
				}
			}
			end = wordEnd(text, end)
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

func startsAbsolutePath(text string, at int) bool {
	before := text[:at]
	startsWord := at == 0 || strings.Contains(separators, before[at-1:])
	if !startsWord && !strings.HasSuffix(before, "#!") && !strings.HasSuffix(before, "file://") {
		return false
	}
	return filepath.IsAbs(text[at:min(at+len(`C:\`), len(text))]) && !strings.HasPrefix(text[at:], "//")
}

func wordEnd(text string, from int) int {
	if length := strings.IndexAny(text[from:], separators); length >= 0 {
		return from + length
	}
	return len(text)
}

// unescapePath undoes the doubling of backslashes in a Windows path that stands in a string literal.
func unescapePath(written string) string { return strings.ReplaceAll(written, `\\`, `\`) }

// climbingPaths lists the relative paths in a text that start by going up.
func climbingPaths(text string) (found []string) {
	for at := 0; ; {
		next := strings.Index(text[at:], "../")
		if next < 0 {
			return found
		}
		start := at + next
		at = wordEnd(text, start)
		if start > 0 && (text[start-1] == '"' || text[start-1] == '\'') {
			// Between quotes, a name may hold spaces.
			if length := strings.IndexAny(text[start:], "\"'\n"); length >= 0 && start+length > at {
				found = append(found, text[start:at])
				at = start + length
			}
		}
		found = append(found, text[start:at])
	}
}
