package shell

import (
	"strings"

	"turngate/guard/paths"
)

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
	queue := []entry{{Node: node, path: path}}
	for len(queue) > 0 {
		dir := queue[0]
		queue = queue[1:]
		if seen > sampleVisits && !sh.Guarded(dir.path, true) {
			skipped = true
			continue
		}
		children := dir.List()
		seen += len(children)
		sh.countVisits(len(children) + 1)
		for _, child := range children {
			e := entry{
				Node:  child,
				rel:   paths.Join(dir.rel, child.Name()),
				path:  paths.Join(dir.path, child.Name()),
				depth: dir.depth + 1,
			}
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

// isCheckout says whether an entry is git's own folder, or the top of another checkout.
func (sh *shell) isCheckout(e entry) bool {
	return e.Name() == ".git" || sh.Disk.Child(e.Node, ".git").Kind != paths.Missing
}

// sampleFiles stands for the files under a folder that a search would list: the guarded ones that accepts
// lets through, and one unknown name for all the others, which are judged alike.
func (sh *shell) sampleFiles(dir string, accepts func(entry) bool) []string {
	names := []string{paths.Join(dir, unknownName)}
	sh.guardedUnder(dir, func(e entry) bool {
		if !accepts(e) {
			return false
		}
		if e.Kind != paths.Dir {
			prefix := strings.TrimPrefix(paths.Join(dir, ""), "./")
			names = append(names, paths.Join(prefix, e.rel))
		}
		return true
	})
	return names
}
