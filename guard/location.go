package guard

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// A zone is whose a path is.
type zone uint8

const (
	outside zone = iota
	root
	ownWorktree // one that the session added
	otherWorktree
)

// A location is the innermost worktree of the repository that holds a path.
type location struct {
	zone     zone
	top, rel string // empty outside
	// neighbours are the checkouts of any repository that hold the path, other than the root.
	neighbours []*neighbour
}

func (at location) inRoot() bool { return at.zone == root || at.zone == ownWorktree }

type worktree struct{ top, gitDir string }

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
	switch {
	case at.zone != otherWorktree:
	case j.style.Same(at.top, j.top):
		at.zone = root
	case slices.ContainsFunc(j.own.get(j.resolved(j.OwnWorktrees)), func(top string) bool { return j.style.Same(top, at.top) }):
		at.zone = ownWorktree
	}
	return at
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
	return j.worktrees.get(func() (list []worktree) {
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

// isOurs says whether a checkout belongs to the root's repository.
func (j *judge) isOurs(top string) bool {
	at := j.locate(top, true)
	return at.zone != outside && at.rel == "" || j.style.Same(top, j.style.Slash(j.Root.CommonDir))
}

// settleCase waits for the first comparison, since finding out takes a system call.
func (j *judge) settleCase() {
	if j.caseSettled {
		return
	}
	j.caseSettled = true
	if j.style.Fold = j.IgnoresCase != nil && j.IgnoresCase(); j.style.Fold {
		j.Rules.Protect, j.Rules.Allow = j.Rules.Protect.Fold(), j.Rules.Allow.Fold()
	}
}

func (j *judge) realDisk() *paths.Disk {
	return j.disk.get(func() *paths.Disk {
		disk := &paths.Disk{Style: j.style}
		disk.Trust(j.top)
		return disk
	})
}

func (j *judge) real(name string) string { return j.realDisk().Real(name) }

// native spells a path as the rest of turngate does.
func (j *judge) native(name string) string {
	if j.Windows {
		return strings.ReplaceAll(name, "/", `\`)
	}
	return name
}

// resolved wraps a list of places so that it gives them with their symlinks resolved.
func (j *judge) resolved(list func() []string) func() []string {
	return func() (found []string) {
		if list == nil {
			return nil
		}
		for _, name := range list() {
			if j.style.IsAbs(j.style.Slash(name)) {
				found = append(found, j.real(name))
			}
		}
		return found
	}
}

func (j *judge) under(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return j.style.Holds(dir, name) })
}

func (j *judge) clientPlaces() Places { return j.places.get(j.Places) }

func (j *judge) isInAddedDir(name string) bool {
	return j.under(j.addedDirs.get(j.resolved(j.AddedDirs)), name)
}

func (j *judge) isTemporary(name string) bool {
	if j.Windows && (strings.EqualFold(path.Base(name), "nul") || j.style.Holds("/tmp", name)) { // Git Bash's own /tmp
		return true
	}
	return j.temporaryDir(name) != ""
}

// temporaryDir returns the temp folder that holds a path, or "".
func (j *judge) temporaryDir(name string) string {
	dirs := j.temporary.get(j.resolved(j.Temporary))
	if i := slices.IndexFunc(dirs, func(dir string) bool { return j.style.Holds(dir, name) }); i >= 0 {
		return dirs[i]
	}
	return ""
}

// isScratch does not count a place that holds the whole checkout, as a plan folder set to "." would.
func (j *judge) isScratch(name string, at location) bool {
	places := j.scratch.get(j.resolved(func() []string { return slices.Concat(j.clientPlaces().Plans, j.clientPlaces().Scratch) }))
	return slices.ContainsFunc(places, func(place string) bool { return j.style.Holds(place, name) && !j.style.Holds(place, at.top) })
}

// isInstructions does not count a folder that holds the root: the user started the session there.
func (j *judge) isInstructions(name string) bool {
	places := j.instructions.get(j.resolved(func() []string { return j.clientPlaces().Instructions }))
	return slices.ContainsFunc(places, func(place string) bool { return j.style.Holds(place, name) && !j.style.Holds(place, j.top) })
}
