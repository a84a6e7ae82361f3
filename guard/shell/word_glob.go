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

// matches returns the names that a pattern matches, sorted. It reads ** as zsh does, which covers what bash matches.
func (sh *shell) matches(pattern string) []string {
	hasStart := known(sh.dir) || sh.Disk.IsAbs(pattern)
	if !known(pattern) || !hasStart {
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
				isNoFolder := name == "" && segment == "**" // as when a/**/b matches a/b
				if !last && !isNoFolder {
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
func (sh *shell) matchSegment(prefix, segment string, last bool) []string {
	switch {
	case !known(prefix): // under a folder that the search skipped
		return []string{strings.ReplaceAll(unescape(segment), "*", unknownName)}
	case !hasWildcard(segment) && !last:
		return []string{unescape(segment)}
	case !hasWildcard(segment):
		_, node := sh.resolve(prefix+unescape(segment), false)
		wantsFolder := segment == "" // the pattern ends in a slash
		if node.Kind == paths.Missing || wantsFolder && node.Kind != paths.Dir {
			return nil
		}
		return []string{unescape(segment)}
	}
	withHidden := strings.HasPrefix(unescape(segment), ".") || sh.binding(dotGlobKey) != nil
	if segment == "**" {
		return sh.matchAnyDepth(prefix, last, withHidden)
	}
	return sh.matchChildren(prefix, segment, withHidden)
}

// matchAnyDepth lists what ** matches: the folders at any depth, and the files too if it ends the pattern. Past a
// sample it lists only guarded paths, and one unknown name for the rest.
func (sh *shell) matchAnyDepth(prefix string, last, withHidden bool) (names []string) {
	if !last {
		names = []string{""}
	}
	skipped := sh.search(prefix+".", func(e entry) bool {
		visible := withHidden || e.Name()[0] != '.'
		isDir := e.Kind == paths.Dir
		matches := visible && (last || isDir)
		if matches && (len(names) < sampleMatches || sh.Guarded(e.path, isDir)) {
			names = append(names, e.rel)
		}
		return visible
	})
	if skipped || len(names) >= sampleMatches {
		names = append(names, unknownName)
	}
	return names
}

// matchChildren lists the entries of one folder that a segment matches. Past a sample it lists only guarded paths
// and symlinks, which may lead to one, and one unknown name for the rest.
func (sh *shell) matchChildren(prefix, segment string, withHidden bool) (names []string) {
	path, dir := sh.resolve(prefix+".", true)
	children := dir.List()
	sh.countVisits(len(children))
	skipped := false
	for _, child := range children {
		visible := withHidden || child.Name()[0] != '.'
		if !visible || !sh.match(segment, child.Name()) {
			continue
		}
		alwaysListed := len(names) < sampleMatches || child.Kind == paths.Link
		if alwaysListed || sh.Guarded(paths.Join(path, child.Name()), child.Kind == paths.Dir) {
			names = append(names, child.Name())
		} else {
			skipped = true
		}
	}
	if skipped {
		names = append(names, unknownName)
	}
	return names
}
