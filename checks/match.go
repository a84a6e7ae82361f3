package checks

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// matches tests the path itself, and not the folders above it.
func (p *pattern) matches(path string, isDir bool) bool {
	switch {
	case p.dirOnly && !isDir:
		return false
	case p.suffix != "":
		return strings.HasSuffix(path, p.suffix)
	case p.anchored:
		return matchSegments(p.segments, path)
	default:
		return matchSegment(p.segments[0], path[strings.LastIndexByte(path, '/')+1:])
	}
}

// reaches says whether a pattern and a path are both inside the top, or outside it in the same way.
// That keeps wildcards from leaving the top.
func (p *pattern) reaches(path string) bool {
	if path[0] == '/' || hasDrive(path) {
		return p.absolute
	}
	return !p.absolute && (p.segments[0] == "..") == (path == ".." || strings.HasPrefix(path, "../"))
}

// matchSegments matches a whole path.
// It backs up only to the latest "**", which is enough and keeps it from going exponential.
func matchSegments(segments []string, path string) bool {
	i, at := 0, 0
	star, starAt := -1, 0
	for at <= len(path) {
		name, _, _ := strings.Cut(path[at:], "/")
		switch {
		case i < len(segments) && segments[i] == "**":
			if i == len(segments)-1 {
				return true
			}
			star, starAt = i, at
			i++
		case i < len(segments) && matchSegment(segments[i], name):
			i, at = i+1, at+len(name)+1
		case star >= 0:
			skipped, _, _ := strings.Cut(path[starAt:], "/")
			starAt += len(skipped) + 1
			i, at = star+1, starAt
		default:
			return false
		}
	}
	return i == len(segments)
}

func matchSegment(glob, name string) bool {
	switch {
	case glob == name: // so that app/[id] also names the folder that web frameworks call so
		return true
	case name == ".." || plain(glob):
		return false
	case glob[0] == '*' && plain(glob[1:]):
		return strings.HasSuffix(name, glob[1:])
	default:
		return doublestar.MatchUnvalidated(glob, name)
	}
}

// plain says whether a glob has no wildcards.
// It runs for every folder of every file, where strings.ContainsAny is several times slower.
func plain(glob string) bool {
	for i := range len(glob) {
		switch glob[i] {
		case '*', '?', '[', '{', '\\':
			return false
		}
	}
	return true
}

// A ToolGlob is a tool's name, with wildcards.
type ToolGlob string

// Match ignores letter case, as clients spell the same server's tools differently.
func (g ToolGlob) Match(tool string) bool {
	return doublestar.MatchUnvalidated(strings.ToLower(string(g)), strings.ToLower(tool))
}
