package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A loop holds the outcomes that go round again, and those that have left.
type loop struct{ live, done []outcome }

// addRound sorts the outcomes of one pass through the body.
func (l *loop) addRound(sh shell, outcomes []outcome) {
	l.live = nil
	for _, o := range outcomes {
		switch o.jump {
		case noJump, continues:
			l.live = append(l.live, outcome{state: o.state})
		case breaks:
			l.done = append(l.done, outcome{state: o.state})
		default:
			l.done = append(l.done, o)
		}
	}
	l.live, l.done = sh.merge(l.live), sh.merge(l.done)
}

// end returns every outcome with which the loop may be over.
func (l *loop) end(sh shell) []outcome { return sh.merge(append(l.done, l.live...)) }

// forLoop runs the body once for each word. A loop that counts, as in for ((...)), runs it once.
func (sh shell) forLoop(c *syntax.ForClause) []outcome {
	var name string
	items := []string{unknownName}
	if iter, ok := c.Loop.(*syntax.WordIter); ok {
		name = iter.Name.Value
		if iter.InPos.IsValid() {
			items = sh.fields(iter.Items, true)
		} else {
			items = sh.positionals()
		}
	} else {
		sh.runSubstitutions(c.Loop)
	}
	sh.inLoop = true
	l := loop{live: sh.ends(passed)}
	for _, item := range items {
		afterBody := sh.then(l.live, func(next shell, _ outcome) []outcome {
			if name != "" {
				next.set(name, item)
			}
			return next.list(c.Do)
		})
		l.addRound(sh, afterBody)
	}
	return l.end(sh)
}

// whileLoop goes round while the condition is known to hold and something changes. Where it is not
// known, two rounds show what the first leaves for the next.
func (sh shell) whileLoop(c *syntax.WhileClause) []outcome {
	sh.inLoop = true
	l := loop{live: sh.ends(passed)}
	for idle := 0; len(l.live) > 0 && idle < sampleRounds; {
		before, consumed := slices.Clone(l.live), sh.consumed
		sure := true // that the body runs
		afterCond := sh.then(l.live, func(next shell, _ outcome) []outcome { return next.list(c.Cond) })
		afterBody := sh.then(afterCond, func(next shell, cond outcome) []outcome {
			if c.Until {
				cond.status = cond.status.not()
			}
			if cond.status == failed {
				return []outcome{{state: next.state, jump: breaks}}
			}
			sure = sure && cond.status == passed
			return next.list(c.Do)
		})
		l.addRound(sh, afterBody)
		switch {
		case sh.consumed != consumed: // it reads its input, which will end
		case slices.Equal(before, l.live): // another round would do the same
			idle = sampleRounds
		case sure:
			idle++
		default:
			idle += sampleRounds / 2
		}
	}
	return l.end(sh)
}

// A function is a shell function that the command line defines.
type function struct {
	body    *syntax.Stmt
	running int // calls of it that have not yet returned
}

// define binds a function to its name, or in zsh to several.
func (sh shell) define(c *syntax.FuncDecl) []outcome {
	names := c.Names
	if c.Name != nil {
		names = []*syntax.Lit{c.Name}
	}
	if len(names) == 0 { // zsh runs a function without a name at once
		return sh.callFunction(&function{body: c.Body}, nil)
	}
	for _, name := range names {
		sh.bind(binding{name: name.Value + functionMark, body: &function{body: c.Body}})
	}
	return sh.ends(passed)
}

// callFunction runs a function's body, then gives the caller back its arguments and the variables that were local.
func (sh shell) callFunction(f *function, args []string) []outcome {
	// What ends a recursion is seldom known, and a few levels show what all of them do.
	if f.running == 3 {
		sh.unreadable("the function calls itself")
		return sh.ends(unsure)
	}
	inner := sh
	inner.set(positionalKey, args...)
	inner.unbind(localsKey)
	f.running++
	outcomes := inner.stmt(f.body)
	f.running--
	for i, o := range outcomes {
		after := sh.at(o)
		for _, name := range slices.Concat(after.values(localsKey), []string{positionalKey, localsKey}) {
			after.restore(name, sh)
		}
		outcomes[i].state = after.state
		if o.jump != exits {
			outcomes[i].jump = noJump
		}
	}
	return sh.merge(outcomes)
}

// positionals returns $1, $2 and so on. Those of the outermost shell are not known.
func (sh *shell) positionals() []string {
	if values, found := sh.lookup(positionalKey); found {
		return values
	}
	return []string{unknown}
}
