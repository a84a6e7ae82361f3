package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

func (sh shell) andOr(last *syntax.BinaryCmd) []outcome {
	links := chain(last)
	outcomes := sh.stmt(links[0].X)
	for _, link := range links {
		outcomes = sh.then(outcomes, func(next shell, left outcome) []outcome {
			if link.Op == syntax.AndStmt {
				return next.and(left, link.Y)
			}
			return next.or(left, link.Y)
		})
	}
	return outcomes
}

// and takes the left side to pass unless it is known to fail. Otherwise "cd there && ls && cd back"
// would leave every later command in two places.
func (sh shell) and(left outcome, right *syntax.Stmt) []outcome {
	if left.status == failed {
		if left.intended != "" {
			sh.dir, sh.out = left.intended, nil
			sh.tentatively(func() { left.intended = sh.stmt(right)[0].dir })
		}
		return []outcome{left}
	}
	outcomes := sh.stmt(right)
	if left.status == passed {
		return outcomes
	}
	for i := range outcomes {
		if outcomes[i].status == passed {
			outcomes[i].status = unsure
		}
		outcomes[i].failedAt = cmp.Or(left.failedAt, left.state)
	}
	if !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.jump == noJump }) {
		outcomes = append(outcomes, left)
	}
	return outcomes
}

func (sh shell) or(left outcome, right *syntax.Stmt) []outcome {
	switch left.status {
	case passed:
		return []outcome{left}
	case failed:
		if left.failedAt == (state{}) {
			return sh.stmt(right)
		}
	}
	var branches fork
	branches.try(sh, func() []outcome { return sh.stmt(right) })
	sh.fromFailure(left, func(early shell) []outcome { return early.stmt(right) })
	if left.status == failed {
		return branches.join(sh)
	}
	return append([]outcome{{state: left.state}}, branches.join(sh)...)
}

// fromFailure notes what a fallback would do if the && list before it stopped early. Later commands do not go on from there.
func (sh shell) fromFailure(o outcome, fallback func(shell) []outcome) {
	if o.failedAt != (state{}) && o.failedAt != o.state {
		sh.state, sh.out = o.failedAt, nil
		sh.tentatively(func() { fallback(sh) })
	}
}

func (sh shell) ifClause(c *syntax.IfClause) []outcome {
	sh.enter()
	defer sh.leave()
	return sh.then(sh.list(c.Cond), func(next shell, cond outcome) []outcome {
		taken := func() []outcome { return next.list(c.Then) }
		otherwise := func(from shell) []outcome {
			if c.Else == nil {
				return from.ends(passed)
			}
			return from.ifClause(c.Else)
		}
		next.fromFailure(cond, otherwise)
		switch cond.status {
		case passed:
			return taken()
		case failed:
			return otherwise(next)
		}
		var branches fork
		branches.try(next, taken)
		branches.try(next, func() []outcome { return otherwise(next) })
		return branches.join(next)
	})
}

func (sh shell) caseClause(c *syntax.CaseClause) []outcome {
	subject := sh.text(c.Word)
	var branches fork
	for i, arm := range c.Items {
		fits := failed
		for _, word := range arm.Patterns {
			if fit := sh.fits(sh.pattern(word), subject); fits != passed && fit != failed {
				fits = fit
			}
		}
		if fits == failed {
			continue
		}
		if fits == passed && branches.outcomes == nil {
			return sh.arms(c.Items[i:])
		}
		if branches.try(sh, func() []outcome { return sh.arms(c.Items[i:]) }); fits == passed {
			return branches.join(sh)
		}
	}
	return append(branches.join(sh), sh.ends(passed)...)
}

// arms runs the first arm of a case, and those that it falls into with ;& or ;;&.
func (sh shell) arms(arms []*syntax.CaseItem) []outcome {
	outcomes := sh.ends(passed)
	for _, arm := range arms {
		outcomes = sh.then(outcomes, func(next shell, _ outcome) []outcome { return next.list(arm.Stmts) })
		if sh.spend(1, 0); arm.Op == syntax.Break {
			break
		}
	}
	return outcomes
}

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
