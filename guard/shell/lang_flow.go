package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A status is a command's exit status, so far as it can be told.
type status uint8

const (
	unsure status = iota // it may pass or fail
	passed
	failed
)

// statusOf is the status of a test whose answer is known.
func statusOf(ok bool) status {
	if ok {
		return passed
	}
	return failed
}

// not is the status after "!". One that is not known stays so.
func (s status) not() status { return [...]status{unsure: unsure, passed: failed, failed: passed}[s] }

// A jump leaves the enclosing loop, function or shell.
type jump uint8

const (
	noJump jump = iota
	continues
	breaks
	returns
	exits
)

// An outcome is one way in which a command may end.
type outcome struct {
	state
	status status
	jump   jump
	// intended is where a failed cd or redirection meant to go on. What follows its && is judged from there.
	intended string
	// failedAt is where an && list may have stopped early, and so where a || after it may start.
	failedAt state
}

// ends is the single outcome of a command that leaves the shell as it is now.
func (sh shell) ends(s status) []outcome { return []outcome{{state: sh.state, status: s}} }

// at returns the shell as an outcome left it.
func (sh shell) at(o outcome) shell {
	sh.state = o.state
	return sh
}

// then goes on from each outcome that has not jumped.
func (sh shell) then(outcomes []outcome, next func(shell, outcome) []outcome) []outcome {
	if len(outcomes) == 1 && outcomes[0].jump == noJump {
		return sh.merge(next(sh.at(outcomes[0]), outcomes[0]))
	}
	var all []outcome
	for _, o := range outcomes {
		if o.jump == noJump {
			all = append(all, next(sh.at(o), o)...)
		} else {
			all = append(all, o)
		}
	}
	return sh.merge(all)
}

// merge drops repeats, and keeps branches from multiplying without end.
func (sh shell) merge(outcomes []outcome) []outcome {
	kept := outcomes[:0]
	for _, o := range outcomes {
		// With too many states, those in the same folder become one, at the cost of the variables that differ.
		tooMany := len(kept) >= sampleBranches
		i := slices.IndexFunc(kept, func(k outcome) bool {
			samePlace := k.jump == o.jump && k.dir == o.dir
			return samePlace && (tooMany || sh.sameVars(k.vars, o.vars))
		})
		if i < 0 {
			sh.spend(len(kept), 0)
			kept = append(kept, o)
			continue
		}
		if kept[i].status != o.status {
			kept[i].status = unsure
		}
		if tooMany {
			kept[i].state = sh.at(kept[i]).forgetDifferences(sh.at(o))
		}
	}
	return kept
}

// sameVars compares two lists up to the tail that they share.
func (a *analysis) sameVars(x, y *binding) bool {
	for ; x != y; x, y = x.next, y.next {
		a.spend(0, 4)
		if x == nil || y == nil || x.name != y.name || !x.same(y) {
			return false
		}
	}
	return true
}

// forgetDifferences forgets the variables on which two shells disagree.
func (sh shell) forgetDifferences(other shell) state {
	for b := other.vars; b != nil; b = b.next {
		if own := sh.binding(b.name); own == nil || b.body != nil {
			sh.bind(*b)
		} else if !slices.Equal(own.values, b.values) {
			sh.set(b.name, unknown)
		}
	}
	return sh.state
}

// list runs statements one after another, each from every outcome of the one before.
func (sh shell) list(stmts []*syntax.Stmt) []outcome {
	outcomes := sh.ends(passed)
	for _, stmt := range stmts {
		outcomes = sh.then(outcomes, func(next shell, _ outcome) []outcome { return next.stmt(stmt) })
	}
	return outcomes
}

// finish ends a shell process that began as sh: it runs the traps set since, and returns the exit status.
func (sh shell) finish(outcomes []outcome) status {
	inherited := len(sh.values(trapKey))
	result := unsure
	for i, o := range outcomes {
		last := sh.at(o)
		traps := last.values(trapKey)
		for _, trap := range traps[min(inherited, len(traps)):] {
			last.script(trap)
		}
		if i == 0 {
			result = o.status
		} else if o.status != result {
			result = unsure
		}
	}
	return result
}

// stmt runs a command with its redirections, its "!" and its "&".
func (sh shell) stmt(stmt *syntax.Stmt) []outcome {
	sh.enter()
	defer sh.leave()
	inner, blocked := sh, false
	for _, redirect := range stmt.Redirs {
		if !inner.redirect(redirect) {
			blocked = true
		}
	}
	if blocked && !stmt.Negated && !stmt.Background {
		// The command does not run, but what it was meant to do is still judged.
		sh.tentatively(func() { inner.command(stmt.Cmd) })
		return []outcome{{state: sh.state, status: failed, intended: sh.dir}}
	}
	outcomes := inner.command(stmt.Cmd)
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		sh.finish(outcomes)
		return sh.ends(passed)
	}
	// A file may fail to open, however sure the command itself is to pass.
	opens := slices.ContainsFunc(stmt.Redirs, opensFile)
	for i := range outcomes {
		if opens && outcomes[i].status == passed {
			outcomes[i].status = unsure
		}
		if stmt.Negated {
			outcomes[i].status = outcomes[i].status.not()
			outcomes[i].intended = ""
		}
	}
	return outcomes
}

// opensFile says whether a redirection names a file, as opposed to a heredoc, a descriptor or a device.
func opensFile(r *syntax.Redirect) bool {
	isText := r.Hdoc != nil || r.Op == syntax.WordHdoc
	return !isText && r.Op != syntax.DplOut && !isStream(r.Word.Lit())
}

// command runs one command of the syntax tree, going by its kind.
func (sh shell) command(command syntax.Command) []outcome {
	switch c := command.(type) {
	case nil: // only redirections, as in $(<file)
		if sh.in != nil {
			sh.printInput()
		}
	case *syntax.CallExpr:
		return sh.simple(c)
	case *syntax.BinaryCmd:
		if isPipe(c) {
			return sh.pipeline(c)
		}
		return sh.andOr(c)
	case *syntax.Block:
		return sh.list(c.Stmts)
	case *syntax.Subshell:
		return sh.ends(sh.finish(sh.list(c.Stmts)))
	case *syntax.IfClause:
		return sh.ifClause(c)
	case *syntax.CaseClause:
		return sh.caseClause(c)
	case *syntax.ForClause:
		return sh.forLoop(c)
	case *syntax.WhileClause:
		return sh.whileLoop(c)
	case *syntax.FuncDecl:
		return sh.define(c)
	case *syntax.DeclClause:
		sh.declare(c)
		return sh.ends(passed)
	case *syntax.TestClause:
		result := sh.condition(c.X) // a step of its own, since it may set variables
		return sh.ends(result)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return sh.stmt(c.Stmt)
		}
	case *syntax.CoprocClause:
		sh.finish(sh.stmt(c.Stmt))
	default:
		sh.runSubstitutions(command)
	}
	return sh.ends(unsure)
}

// isPipe tells | and |& from && and ||, which the parser gives the same node.
func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// chain lists the links of a && b || c, or of a | b | c, in order. The tree is as deep as the chain is long.
func chain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		standsAlone := left.Negated || len(left.Redirs) > 0
		if !ok || isPipe(link) != isPipe(last) || standsAlone {
			slices.Reverse(links)
			return links
		}
		links = append(links, link)
	}
}

// pipeline runs each stage in a subshell, with the output of one as the input of the next.
func (sh shell) pipeline(last *syntax.BinaryCmd) []outcome {
	links := chain(last)
	stage, stmt := sh, links[0].X
	for _, link := range links {
		stage.out = &stream{}
		stage.finish(stage.stmt(stmt))
		stage.in, stmt = stage.out, link.Y
	}
	stage.out = sh.out
	stage.finish(stage.stmt(stmt))
	return sh.ends(unsure)
}
