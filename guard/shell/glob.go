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

// An entry is something that a search found.
type entry struct {
	*paths.Node
	rel   string // from where the search began
	path  string // resolved
	depth int    // 1 for what the first folder holds
}

// search shows visit everything under a folder, nearest first, and enters the folders for which it
// returns true. In a large tree it goes on into guarded folders only, and reports that it skipped some.
func (sh *shell) search(start string, visit func(entry) bool) (skipped bool) {
	path, node := sh.resolve(start, true)
	seen := 0
	for queue := []entry{{Node: node, path: path}}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if seen > sampleVisits && !sh.Guarded(dir.path, true) {
			skipped = true
			continue
		}
		children := dir.List()
		seen += len(children)
		sh.visit(len(children) + 1)
		for _, child := range children {
			e := entry{child, paths.Join(dir.rel, child.Name()), paths.Join(dir.path, child.Name()), dir.depth + 1}
			if visit(e) && child.Kind == paths.Dir {
				queue = append(queue, e)
			}
		}
	}
	return skipped
}

// guardedUnder is a search that sees only guarded paths, and stops after a sample of the files that visit accepts.
func (sh *shell) guardedUnder(start string, visit func(entry) bool) {
	if path, node := sh.resolve(start, true); node.Kind != paths.Dir || !sh.Guarded(path, true) {
		return
	}
	// Each of the first folder's entries gets its own sample, so that a large one hides no other.
	found := map[string]int{}
	sh.search(start, func(e entry) bool {
		branch, _, _ := strings.Cut(e.rel, "/")
		if found[branch] >= sampleGuarded || !sh.Guarded(e.path, e.Kind == paths.Dir) || !visit(e) {
			return false
		}
		if e.Kind != paths.Dir {
			found[branch]++
		}
		return true
	})
}
