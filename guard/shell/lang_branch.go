package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// andOr runs a list such as a && b || c, from left to right.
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

// and runs the right side of &&. It takes the left side to pass unless it is known to fail. Otherwise "cd there &&
// ls && cd back" would leave every later command in two places.
func (sh shell) and(left outcome, right *syntax.Stmt) []outcome {
	if left.status == failed {
		// The right side does not run, but what it was meant to do is still judged.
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
	// After "test && exit", later commands run only if the test failed.
	goesOn := slices.ContainsFunc(outcomes, func(o outcome) bool { return o.jump == noJump })
	if !goesOn {
		outcomes = append(outcomes, left)
	}
	return outcomes
}

// or runs the right side of ||. Where the left side may pass or fail, both outcomes go on.
func (sh shell) or(left outcome, right *syntax.Stmt) []outcome {
	switch left.status {
	case passed:
		return []outcome{left}
	case failed:
		if left.failedAt == (state{}) {
			return sh.stmt(right)
		}
	}
	var branches branchSet
	branches.try(sh, func() []outcome { return sh.stmt(right) })
	sh.fromFailure(left, func(early shell) []outcome { return early.stmt(right) })
	if left.status == failed {
		return branches.join(sh)
	}
	return append([]outcome{{state: left.state}}, branches.join(sh)...)
}

// fromFailure notes what a fallback would do if the && list before it stopped early. Later commands do not go on
// from there.
func (sh shell) fromFailure(o outcome, fallback func(shell) []outcome) {
	if o.failedAt != (state{}) && o.failedAt != o.state {
		sh.state, sh.out = o.failedAt, nil
		sh.tentatively(func() { fallback(sh) })
	}
}

// ifClause runs the branch that the condition picks, or both if its status is not known. An elif or an else is a
// clause of its own, the latter with no condition.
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
		var branches branchSet
		branches.try(next, taken)
		branches.try(next, func() []outcome { return otherwise(next) })
		return branches.join(next)
	})
}

// caseClause runs every arm that may match, up to the first that is known to.
func (sh shell) caseClause(c *syntax.CaseClause) []outcome {
	subject := sh.text(c.Word)
	var branches branchSet
	for i, arm := range c.Items {
		matches := sh.armStatus(arm, subject)
		if matches == failed {
			continue
		}
		if matches == passed && branches.outcomes == nil {
			return sh.arms(c.Items[i:])
		}
		branches.try(sh, func() []outcome { return sh.arms(c.Items[i:]) })
		if matches == passed {
			return branches.join(sh)
		}
	}
	return append(branches.join(sh), sh.ends(passed)...)
}

// armStatus says whether any pattern of an arm matches. All of them are expanded, for their substitutions.
func (sh *shell) armStatus(arm *syntax.CaseItem, subject string) status {
	result := failed
	for _, word := range arm.Patterns {
		match := sh.matchStatus(sh.pattern(word), subject)
		if result != passed && match != failed {
			result = match
		}
	}
	return result
}

// arms runs the first arm of a case, and those that it falls into with ;& or ;;&.
func (sh shell) arms(arms []*syntax.CaseItem) []outcome {
	outcomes := sh.ends(passed)
	for _, arm := range arms {
		outcomes = sh.then(outcomes, func(next shell, _ outcome) []outcome { return next.list(arm.Stmts) })
		sh.spend(1, 0)
		if arm.Op == syntax.Break {
			break
		}
	}
	return outcomes
}
