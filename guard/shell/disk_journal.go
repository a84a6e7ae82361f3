package shell

import (
	"slices"

	"turngate/guard/paths"
)

// A change is one entry of the journal.
type change struct {
	path       string
	old, fresh *paths.Node
}

// keep lets later commands see a change to the disk.
func (sh *shell) keep(path string, node *paths.Node) {
	_, old := sh.resolve(path, false)
	if old.Kind == paths.Missing {
		if node.Kind == paths.Missing {
			return
		}
		// The folders above it get entries of their own, so that they can be taken back too.
		if parent := sh.Disk.Parent(path); sh.kind(parent, false) == paths.Missing {
			sh.keep(parent, &paths.Node{Kind: paths.Dir})
		}
	}
	sh.journal = append(sh.journal, change{path, old, node})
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

// A fork is a choice between branches that cannot be made. Each starts from the same disk.
type fork struct {
	outcomes []outcome
	changes  []change
}

func (f *fork) try(sh shell, branch func() []outcome) {
	f.changes = append(f.changes, sh.tentatively(func() { f.outcomes = sh.merge(append(f.outcomes, branch()...)) })...)
}

// join leaves on the disk all that any branch may leave there: what one makes, and what one does not remove.
func (f *fork) join(sh shell) []outcome {
	for _, c := range f.changes {
		sh.doubtful = true
		path, now := sh.Disk.Resolve(c.path, false)
		if path == c.path && c.fresh.Kind != paths.Missing && (now.Kind == paths.Missing || now.Kind == paths.File) {
			sh.keep(path, c.fresh)
		}
	}
	return f.outcomes
}
