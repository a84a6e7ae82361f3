package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// condition evaluates [[ ... ]].
func (sh *shell) condition(expr syntax.TestExpr) status {
	sh.enter()
	defer sh.leave()
	switch e := expr.(type) {
	case *syntax.ParenTest:
		return sh.condition(e.X)
	case *syntax.Word:
		return sh.test([]string{sh.text(e)})
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return sh.condition(e.X).not()
		}
		if word, ok := e.X.(*syntax.Word); ok {
			return sh.test([]string{e.Op.String(), sh.text(word)})
		}
	case *syntax.BinaryTest:
		left, isWord := e.X.(*syntax.Word)
		right, _ := e.Y.(*syntax.Word)
		switch {
		case e.Op == syntax.AndTest:
			return both(sh.condition(e.X), sh.condition(e.Y))
		case e.Op == syntax.OrTest:
			return both(sh.condition(e.X).not(), sh.condition(e.Y).not()).not()
		case !isWord || right == nil:
		case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
			return sh.matchStatus(sh.pattern(right), sh.text(left))
		case e.Op == syntax.TsReMatch && right.Lit() != "":
			subject := sh.text(left)
			if expr := sh.compile(right.Lit(), true, false); expr != nil && known(subject) {
				sh.spend(0, len(subject))
				return statusOf(expr.MatchString(subject))
			}
			return unsure
		case e.Op == syntax.TsNoMatch:
			return sh.matchStatus(sh.pattern(right), sh.text(left)).not()
		}
	}
	sh.runSubstitutions(expr)
	return unsure
}

// both is the status of "a and b".
func both(a, b status) status {
	switch {
	case a == failed || b == failed:
		return failed
	case a == passed && b == passed:
		return passed
	}
	return unsure
}

// matchStatus says whether a value matches a pattern.
func (sh *shell) matchStatus(pattern, value string) status {
	if pattern == "*" {
		return passed
	}
	if !known(pattern) || !known(value) {
		return unsure
	}
	return statusOf(sh.match(pattern, value))
}

// test evaluates the arguments of test or [.
func (sh *shell) test(args []string) status {
	if !known(strings.Join(args, "")) {
		return unsure
	}
	switch {
	case len(args) == 1:
		return statusOf(args[0] != "")
	case len(args) == 3 && inList("= == !=", args[1]):
		return statusOf((args[0] == args[2]) == (args[1] != "!="))
	case len(args) > 1 && len(args) < 5 && args[0] == "!":
		return sh.test(args[1:]).not()
	case len(args) != 2:
		return unsure
	case args[0] == "-z" || args[0] == "-n":
		return statusOf((args[1] == "") == (args[0] == "-z"))
	}
	return sh.testFile(args[0], args[1])
}

// testFile evaluates a test such as -f FILE. It answers only while what is on the disk is certain.
func (sh *shell) testFile(operator, name string) status {
	diskIsKnown := !sh.unnamedChanges && !sh.diskUncertain && known(sh.dir)
	if !diskIsKnown || name == "" || !inList("-e -f -d -L -h", operator) {
		return unsure
	}
	follow := operator != "-L" && operator != "-h"
	_, node := sh.resolve(name, follow)
	switch operator {
	case "-e":
		return statusOf(node.Kind != paths.Missing)
	case "-f":
		return statusOf(node.Kind == paths.File)
	case "-d":
		return statusOf(node.Kind == paths.Dir)
	}
	return statusOf(node.Kind == paths.Link)
}

// runSubstitutions runs the substitutions in syntax whose own value is not worked out, such as arithmetic.
func (sh *shell) runSubstitutions(root syntax.Node) {
	// A variable that arithmetic assigns to holds a number that is not known.
	changed := func(operand syntax.ArithmExpr) {
		if word, ok := operand.(*syntax.Word); ok && word.Lit() != "" {
			sh.set(word.Lit(), unknownName)
		}
	}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil: // Walk has finished a node's children
			sh.leave()
			return true
		case *syntax.CmdSubst:
			sh.substitute(n.Stmts)
			return false
		case *syntax.ProcSubst:
			sh.substitute(n.Stmts)
			return false
		case *syntax.BinaryArithm:
			if op := n.Op.String(); strings.HasSuffix(op, "=") && !inList("== != <= >=", op) {
				changed(n.X)
			}
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				changed(n.X)
			}
		}
		sh.enter()
		return true
	})
}

// testStatus runs true, false, ":", test and "[".
func (sh *shell) testStatus(name string, args []string) status {
	switch name {
	case "false":
		return failed
	case "[":
		return sh.test(args[:max(len(args)-1, 0)])
	case "test":
		return sh.test(args)
	}
	return passed
}
