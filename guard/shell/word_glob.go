package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// glob returns the names that a pattern matches, or the pattern itself if there are none.
func (sh *shell) glob(pattern string) []string {
	if matches := sh.matches(pattern); len(matches) > 0 {
		return matches
	}
	return []string{unescape(pattern)}
}

// matches reads ** as zsh does, which covers what bash matches.
func (sh *shell) matches(pattern string) []string {
	if !known(pattern) || !known(sh.dir) && !sh.Disk.IsAbs(pattern) {
		return nil
	}
	names := []string{""}
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		last := i == len(segments)-1
		var next []string
		for _, prefix := range names {
			sh.spend(1, len(prefix))
			for _, name := range sh.matchSegment(prefix, segment, last) {
				if !last && (name != "" || segment != "**") {
					name += "/"
				}
				next = append(next, prefix+name)
			}
		}
		names = next
	}
	slices.Sort(names)
	return names
}

// matchSegment lists what one segment of a pattern matches in the folder spelled by prefix.
func (sh *shell) matchSegment(prefix, segment string, last bool) (names []string) {
	switch {
	case !known(prefix): // under a folder that the search skipped
		return []string{strings.ReplaceAll(unescape(segment), "*", unknownName)}
	case !hasWildcard(segment) && !last:
		return []string{unescape(segment)}
	case !hasWildcard(segment):
		if _, node := sh.resolve(prefix+unescape(segment), false); node.Kind == paths.Missing || segment == "" && node.Kind != paths.Dir {
			return nil
		}
		return []string{unescape(segment)}
	}
	dotted := strings.HasPrefix(unescape(segment), ".") || sh.binding(dotGlobKey) != nil
	if segment == "**" {
		if !last {
			names = []string{""}
		}
		skipped := sh.search(prefix+".", func(e entry) bool {
			visible := dotted || e.Name()[0] != '.'
			if visible && (last || e.Kind == paths.Dir) && (len(names) < sampleMatches || sh.Guarded(e.path, e.Kind == paths.Dir)) {
				names = append(names, e.rel)
			}
			return visible
		})
		if skipped || len(names) >= sampleMatches {
			names = append(names, unknownName)
		}
		return names
	}
	path, dir := sh.resolve(prefix+".", true)
	children := dir.List()
	sh.visit(len(children))
	skipped := false
	for _, child := range children {
		switch {
		case !dotted && child.Name()[0] == '.' || !sh.match(segment, child.Name()):
		case len(names) < sampleMatches || child.Kind == paths.Link || sh.Guarded(paths.Join(path, child.Name()), child.Kind == paths.Dir):
			names = append(names, child.Name())
		default:
			skipped = true
		}
	}
	if skipped {
		names = append(names, unknownName)
	}
	return names
}
