package shell

import (
	"slices"

	"turngate/guard/paths"
)

// A change is one entry of the journal: what was at a path, and what took its place.
type change struct {
	path       string
	old, fresh *paths.Node
}

// putOnDisk lets later commands see a change to the disk.
func (sh *shell) putOnDisk(path string, node *paths.Node) {
	_, old := sh.resolve(path, false)
	if old.Kind == paths.Missing {
		if node.Kind == paths.Missing {
			return
		}
		// The folders above it get entries of their own, so that they can be taken back too.
		if parent := sh.Disk.Parent(path); sh.kind(parent, false) == paths.Missing {
			sh.putOnDisk(parent, &paths.Node{Kind: paths.Dir})
		}
	}
	sh.journal = append(sh.journal, change{path: path, old: old, fresh: node})
	sh.Disk.Put(path, node)
}

// tentatively runs something that may not happen, takes its changes to the disk back, and returns them.
func (sh *shell) tentatively(run func()) []change {
	start := len(sh.journal)
	run()
	changes := slices.Clone(sh.journal[start:])
	sh.spend(len(changes), 0)
	for _, c := range slices.Backward(changes) {
		sh.Disk.Put(c.path, c.old)
	}
	sh.journal = sh.journal[:start]
	return changes
}

// A branchSet holds branches of which any one may be the one that runs. Each starts from the same disk.
type branchSet struct {
	outcomes []outcome
	changes  []change
}

// try runs one branch, and sets its outcomes and its changes to the disk aside for join.
func (f *branchSet) try(sh shell, branch func() []outcome) {
	changes := sh.tentatively(func() {
		outcomes := branch()
		f.outcomes = sh.merge(append(f.outcomes, outcomes...))
	})
	f.changes = append(f.changes, changes...)
}

// join leaves on the disk all that any branch may leave there: what one makes, and what one does not remove.
func (f *branchSet) join(sh shell) []outcome {
	for _, c := range f.changes {
		sh.diskUncertain = true
		path, now := sh.Disk.Resolve(c.path, false)
		// A folder or a symlink that is there stays, since later commands may lead through it.
		replaceable := path == c.path && (now.Kind == paths.Missing || now.Kind == paths.File)
		if replaceable && c.fresh.Kind != paths.Missing {
			sh.putOnDisk(path, c.fresh)
		}
	}
	return f.outcomes
}
