package guard

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// A zone says which worktree of the root's repository holds a path, if any does.
type zone uint8

const (
	outside zone = iota
	root
	ownWorktree // one that the session added
	otherWorktree
)

// A location is the innermost worktree of the root's repository that holds a path.
type location struct {
	zone     zone
	top, rel string // the worktree's top, and the path from there; empty outside
	// neighbours are the checkouts of any repository that hold the path, other than the root.
	neighbours []*neighbour
}

// inRoot says whether the path is the session's to work in.
func (at location) inRoot() bool { return at.zone == root || at.zone == ownWorktree }

// isTop says whether the path is a worktree itself.
func (at location) isTop() bool { return at.zone != outside && at.rel == "" }

// A worktree is one of the root's repository. gitDir is empty for the main one.
type worktree struct{ top, gitDir string }

// locate finds whose a resolved path is.
func (j *judge) locate(name string, isDir bool) location {
	if name == "" {
		return location{}
	}
	var at location
	consider := func(top string, z zone) {
		if rel, inside := j.style.Rel(top, name); inside && len(top) > len(at.top) {
			at.zone, at.top, at.rel = z, top, rel
		}
	}
	consider(j.top, root)
	at.neighbours = j.neighboursOf(name, isDir, at.zone == root)
	for _, n := range at.neighbours {
		if j.isOtherWorkspace(n) {
			consider(n.top, otherWorktree)
		}
	}
	if j.mayBeInAnother(name, at) {
		for _, w := range j.listWorktrees() {
			consider(w.top, otherWorktree)
		}
		// A linked worktree's index and HEAD lie in the main checkout's folder, but are its own.
		for _, w := range j.listWorktrees() {
			if rel, inside := j.style.Rel(w.gitDir, name); inside {
				at = location{zone: otherWorktree, top: w.top, rel: paths.Join(".git", rel)}
			}
		}
	}
	for _, top := range j.added {
		consider(top, ownWorktree)
	}
	if at.zone == otherWorktree {
		at.zone = j.zoneOf(at.top)
	}
	return at
}

// zoneOf tells the root and the session's own worktrees from the repository's others.
func (j *judge) zoneOf(top string) zone {
	isTop := func(other string) bool { return j.style.Same(other, top) }
	wasAdded := func(added string) bool { return isTop(added) || matchesWord(withRandomPart(added), top) }
	switch {
	case isTop(j.top):
		return root
	case slices.ContainsFunc(j.ownWorktrees.get(j.resolved(j.OwnWorktrees)), wasAdded):
		return ownWorktree
	}
	return otherWorktree
}

// withRandomPart turns the name that the analysis made up for mktemp's into a pattern. Any other path gives "".
func withRandomPart(name string) string {
	before, after, found := strings.Cut(name, "XXXXXX")
	if !found {
		return ""
	}
	return before + "???*" + strings.TrimLeft(after, "0123456789")
}

// mayBeInAnother says whether a path could be in another of the repository's worktrees. Reading their
// list takes several system calls for each, which an ordinary edit must not wait for.
func (j *judge) mayBeInAnother(name string, at location) bool {
	switch {
	case !j.Root.InGit():
		return false
	case j.worktrees.done || len(at.neighbours) > 0 || j.style.Holds(j.style.Slash(j.Root.CommonDir), name):
		return true
	}
	return at.zone == outside && !j.isTemporary(name)
}

func (j *judge) listWorktrees() []worktree {
	return j.worktrees.get(func() []worktree {
		var list []worktree
		for _, c := range j.Root.Worktrees() {
			w := worktree{top: j.style.Slash(c.Top)}
			if c.Linked() {
				w.gitDir = j.style.Slash(c.GitDir)
			}
			list = append(list, w)
		}
		return list
	})
}

// isOfRepository says whether a folder is a worktree, or the git directory, of the root's repository.
func (j *judge) isOfRepository(dir string) bool {
	return j.locate(dir, true).isTop() || j.style.Same(dir, j.style.Slash(j.Root.CommonDir))
}

// realDisk is the disk as it is before the call.
func (j *judge) realDisk() *paths.Disk { return j.disk.get(j.newDisk) }

func (j *judge) newDisk() *paths.Disk {
	disk := &paths.Disk{Style: j.style}
	disk.Trust(j.top)
	return disk
}

// real resolves the symlinks in a path.
func (j *judge) real(name string) string { return j.realDisk().Real(name) }

// native spells a path as the rest of turngate does.
func (j *judge) native(name string) string {
	if j.Windows {
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}
