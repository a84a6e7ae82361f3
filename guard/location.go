package guard

import (
	"os"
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
			at = location{z, top, rel}
		}
	}
	consider(j.top, root)
	if j.mayBeInAnother(name, isDir, at) {
		for _, w := range j.listWorktrees() {
			consider(w.top, otherWorktree)
		}
		// A linked worktree's index and HEAD lie in the main checkout's folder, but are its own.
		for _, w := range j.listWorktrees() {
			if rel, inside := j.style.Rel(w.gitDir, name); inside {
				at = location{otherWorktree, w.top, paths.Join(".git", rel)}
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

// mayBeInAnother looks for a checkout between a path and the root or temp folder that holds it.
// A few system calls are cheaper than the list of worktrees; past those, the list is.
func (j *judge) mayBeInAnother(name string, isDir bool, at location) bool {
	const maxProbes = 8
	if !j.Root.InGit() {
		return false
	}
	if j.worktrees.done || j.style.Holds(j.style.Slash(j.Root.CommonDir), name) {
		return true
	}
	if !isDir && (at.zone == outside || at.rel != "") {
		name = j.style.Parent(name)
	}
	end := j.top
	if at.zone == outside {
		if end = j.style.Parent(j.temporaryDir(name)); !j.isTemporary(name) {
			return true
		}
	}
	for ; !j.style.Same(name, end); name = j.style.Parent(name) {
		if j.probes++; j.probes > maxProbes {
			return true
		}
		if _, err := os.Lstat(name + "/.git"); err == nil {
			return true
		}
	}
	return false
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
