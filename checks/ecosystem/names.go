// Package ecosystem knows the names that languages, package managers and tools give their files.
//
// Its lists overlap and still differ, because each answers another question. Each is named for that question.
package ecosystem

import (
	"path"
	"slices"
	"strings"
)

// matchesAny says whether a file's name fits one of the patterns, which are those of path.Match.
func matchesAny(patterns []string, name string) bool {
	return name != "" && slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// matches compares the plain ends of a pattern first. It is asked about every file of a tree, and
// path.Match alone would be most of a scan.
func matches(pattern, name string) bool {
	first, last := pattern[0], pattern[len(pattern)-1]
	if first != name[0] && first != '*' && first != '[' {
		return false
	}
	if last != name[len(name)-1] && last != '*' && last != '?' && last != ']' {
		return false
	}
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok && !strings.ContainsAny(suffix, "*?[") {
		return strings.HasSuffix(name, suffix)
	}
	if middle := strings.Trim(pattern, "*"); !strings.ContainsAny(middle, "*?[") && !strings.Contains(name, middle) {
		return false
	}
	matched, _ := path.Match(pattern, name) // the patterns are constants
	return matched
}

// baseName is path.Base for a clean path, which may be a folder's and end in a slash.
func baseName(name string) string {
	name = strings.TrimSuffix(name, "/")
	return name[strings.LastIndexByte(name, '/')+1:]
}
