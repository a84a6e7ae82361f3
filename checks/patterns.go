package checks

import (
	"slices"
	"strings"
)

// Patterns is a compiled list of patterns. The zero value matches nothing.
//
// Its methods take clean slash paths: relative to the top, with "../" for what is outside, or absolute.
// A caller that has both spellings of an outside path tries both.
type Patterns struct {
	lines []string
	list  []pattern
}

// Lines returns the patterns as the user wrote them.
func (s Patterns) Lines() []string { return s.lines }

// Empty says that there are no patterns.
func (s Patterns) Empty() bool { return len(s.list) == 0 }

// Match says whether a file matches, by itself or through a folder above it.
func (s Patterns) Match(path string) bool { return s.covers(path, false) }

// MatchDir is Match for a folder.
func (s Patterns) MatchDir(path string) bool { return s.covers(path, true) }

// Which returns the line by which a path matches, or "" if it does not.
func (s Patterns) Which(path string, isDir bool) string {
	if p := s.covering(path, isDir); p != nil {
		return s.lines[p.line]
	}
	return ""
}

func (s Patterns) covers(path string, isDir bool) bool { return s.covering(path, isDir) != nil }

// covering tries each folder on the way to a path, and then the path.
func (s Patterns) covering(path string, isDir bool) *pattern {
	if len(s.list) == 0 || path == "" || path == "." {
		return nil
	}
	for end := 1; end <= len(path); end++ {
		if end < len(path) && path[end] != '/' {
			continue
		}
		if p := s.selecting(path[:end], isDir || end < len(path)); p != nil {
			return p
		}
	}
	return nil
}

// Matcher returns a Match that is quick on many paths in order, as it judges a folder once for all the
// files in it. It is not safe for concurrent use.
func (s Patterns) Matcher() func(path string) bool {
	folder, covered := "", false
	return func(path string) bool {
		if dir := path[:max(strings.LastIndexByte(path, '/'), 0)]; dir != folder {
			folder, covered = dir, s.MatchDir(dir)
		}
		return covered || s.selecting(path, false) != nil
	}
}

// selecting lets the last pattern that matches decide. It returns that one, unless it is negated.
func (s Patterns) selecting(path string, isDir bool) *pattern {
	for i := len(s.list) - 1; i >= 0; i-- {
		switch p := &s.list[i]; {
		case !p.matches(path, isDir) || !p.reaches(path):
		case p.negated:
			return nil
		default:
			return p
		}
	}
	return nil
}

// MayMatchUnder says whether something inside a folder could match. The top is "" or ".".
func (s Patterns) MayMatchUnder(dir string) bool {
	if s.MatchDir(dir) {
		return true
	}
	var names []string
	if dir != "" && dir != "." {
		names = strings.Split(strings.TrimSuffix(dir, "/"), "/")
	}
	return slices.ContainsFunc(s.list, func(p pattern) bool {
		if p.negated || !p.reaches(strings.Join(append(names, "x"), "/")) {
			return false
		}
		for i, name := range names {
			if !p.anchored || p.segments[i] == "**" {
				return true
			}
			if i == len(p.segments)-1 || !matchSegment(p.segments[i], name) {
				return false
			}
		}
		return true
	})
}

// Roots lists the files and folders under which every match lies: each pattern's part before its first
// wildcard. The top is "", and an absolute root stands beside the relative one that the same line gives.
func (s Patterns) Roots() []string {
	var roots []string
	for _, p := range s.list {
		n := 0
		for p.anchored && n < len(p.segments) && plain(p.segments[n]) {
			n++
		}
		if root := strings.Join(p.segments[:n], "/"); !p.negated && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// LeaveTop says whether a pattern can name a file outside the top.
func (s Patterns) LeaveTop() bool {
	return slices.ContainsFunc(s.list, func(p pattern) bool {
		return !p.negated && (p.absolute || p.segments[0] == "..")
	})
}

// Inside drops the absolute reading of a line that starts with "/", which then only anchors at the top.
func (s Patterns) Inside() Patterns {
	var list []pattern
	for i, p := range s.list {
		isSecondReading := i > 0 && p.absolute && slices.Equal(p.segments[1:], s.list[i-1].segments)
		if !isSecondReading {
			list = append(list, p)
		}
	}
	s.list = list
	return s
}

// Fold returns the patterns in lower case, for paths in lower case from a file system that ignores it.
func (s Patterns) Fold() Patterns {
	s.list = slices.Clone(s.list)
	for i := range s.list {
		s.list[i].suffix = strings.ToLower(s.list[i].suffix)
		s.list[i].segments = strings.Split(strings.ToLower(strings.Join(s.list[i].segments, "/")), "/")
	}
	return s
}
