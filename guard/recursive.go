package guard

import (
	"slices"
	"strings"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/guard/shell"
)

// maxFollowed bounds how far a command is followed in a checkout where the user has not installed turngate.
// Otherwise the patterns of a stranger's large clone could take any search past the guard's limits.
const maxFollowed = 2000

// guarded tells the analysis which paths a recursive command must be followed into: those that may be
// judged otherwise than the folder that holds them. Elsewhere a sample is enough.
func (j *judge) guarded(name string, isDir bool) bool {
	j.detectCase()
	at := j.locate(name, isDir)
	return j.guards(name, isDir, at) || j.neighboursGuard(name, isDir, at)
}

// guards is guarded for the root's own rules.
func (j *judge) guards(name string, isDir bool, at location) bool {
	switch {
	case j.isRuled(name, at, isDir) && !j.isDependency(at):
		return true
	case !isDir:
		return j.gateAt(shell.Effect{Path: name}, at) != nil || j.inNestedWorktree(at)
	case j.mayHoldRuled(name, at):
		return true
	case j.inNestedWorktree(at) && !j.isDependency(at):
		return true
	}
	holdsWorktree := func(w worktree) bool { return j.style.Holds(name, w.top) }
	overlapsGate := func(g gate) bool { return j.style.Holds(name, g.path) || j.style.Holds(g.path, name) }
	return slices.ContainsFunc(j.listWorktrees(), holdsWorktree) || slices.ContainsFunc(j.listGates(), overlapsGate)
}

func (j *judge) inNestedWorktree(at location) bool {
	return at.zone == otherWorktree && j.style.Holds(j.top, at.top)
}

// anyPaths says whether the paths of one of the project's rules pass a test.
func (j *judge) anyPaths(test func(checks.Patterns) bool) bool {
	return slices.ContainsFunc(j.Rules.Rules, func(rule checks.Rule) bool {
		return !rule.Paths.Empty() && test(rule.Paths)
	})
}

// isRuled says whether one of the project's rules names a path.
func (j *judge) isRuled(name string, at location, isDir bool) bool {
	return j.anyPaths(func(patterns checks.Patterns) bool { return j.matchPath(patterns, name, at, isDir) != "" })
}

func (j *judge) mayHoldRuled(dir string, at location) bool {
	mayMatchUnder := func(spelling string) bool {
		return j.anyPaths(func(patterns checks.Patterns) bool { return patterns.MayMatchUnder(j.folded(spelling)) })
	}
	if at.zone == outside {
		return mayMatchUnder(dir) || mayMatchUnder(j.style.Between(j.top, dir))
	}
	return mayMatchUnder(at.rel) && !j.isDependency(at)
}

// isDependency says whether a path lies in a folder of installed packages that no pattern names. A
// pattern such as "*.lock" is not meant for those, and must not stop "rm -rf node_modules".
func (j *judge) isDependency(at location) bool {
	end := 0
	for name := range strings.SplitSeq(at.rel, "/") {
		end += len(name) + 1
		if ecosystem.IsHandledWhole(name) {
			return !j.rulesName(j.folded(at.rel[:end-1]))
		}
	}
	return false
}

// rulesName says whether a rule's pattern matches a folder, or spells out a path inside it.
func (j *judge) rulesName(dir string) bool {
	inDir := func(root string) bool { return j.style.Holds(dir, root) }
	return j.anyPaths(func(patterns checks.Patterns) bool {
		return patterns.MatchDir(dir) || slices.ContainsFunc(patterns.Roots(), inDir)
	})
}

// neighboursGuard is guarded for the rules of the neighbours that hold a path, or that lie under it.
func (j *judge) neighboursGuard(name string, isDir bool, at location) bool {
	if len(at.neighbours) == 0 {
		return isDir && j.mayHoldCheckouts(name, at) && j.holdsCheckouts(name)
	}
	if !j.isOpen(name, at) {
		return false
	}
	for _, n := range at.neighbours {
		rules := j.rulesOf(n)
		worthFollowing := n.gated && (n.followed < maxFollowed || n.isInstalled())
		if worthFollowing && rules.guards(name, isDir, j.locateIn(n, name)) {
			n.followed++
			return true
		}
	}
	return false
}

// isOpen says whether the root's rules let the session write in a place. Elsewhere, no neighbour can refuse more.
func (j *judge) isOpen(name string, at location) bool {
	if at.inRoot() || j.allows(shell.Effect{Path: name, IsDir: true}) {
		return true
	}
	if at.zone != outside {
		return j.isGranted(name, at)
	}
	return j.isTemporary(name) || j.outsideRoot().Decision != Deny || j.isGranted(name, at) || j.isInAddedDir(name)
}

// holdsCheckouts looks a few folders deep, for a limited time in each call.
func (j *judge) holdsCheckouts(name string) bool {
	if !j.underAny(j.below.searched, name) && j.below.spent < checkout.BelowLimit {
		start := time.Now()
		for _, c := range checkout.Below(j.native(name)) {
			j.below.tops = append(j.below.tops, j.style.Slash(c.Top))
		}
		j.below.searched = append(j.below.searched, name)
		j.below.spent += time.Since(start)
	}
	return slices.ContainsFunc(j.below.tops, func(top string) bool { return j.style.Holds(name, top) })
}

// A search is what looking for checkouts below folders has found, and cost, during one call.
type search struct {
	searched []string
	tops     []string
	spent    time.Duration
}

// mayHoldCheckouts says whether a folder is worth a search. Most of a project is not, and a search would
// slow every "rm -rf dist". But people keep their repositories in plain folders, and jj's workspaces are in no list.
func (j *judge) mayHoldCheckouts(dir string, at location) bool {
	switch {
	case j.isDependency(at):
		return false
	case at.zone == outside:
		return !j.isTemporary(dir) && j.isOpen(dir, at)
	}
	return !j.Root.InGit() || j.usesJJ()
}
