package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// perform notes what a program does, going by its row.
func (sh shell) perform(p program, args []string) status {
	name := sh.by
	// Bun is both a package manager and an interpreter.
	if name == "bun" && p.subs != nil && inList("-e --eval -p --print", firstOr(args, "")) {
		return sh.node(args)
	}
	p, l, args := sh.resolveRow(p, args)
	for file := range strings.FieldsSeq(p.files) {
		if p.does != installs {
			sh.write(file)
		} else if sh.kind(file, true) == paths.File && len(l.operands) > 0 {
			// Only an install that names packages changes the manifest, and only one that the project has.
			sh.note(Effect{Op: Install}, file, true)
		}
	}
	if l.has(p.script) {
		return sh.interpret([]string{"-c", l.last(p.script, "")})
	}
	operands := l.after(p.skip)
	switch p.does {
	case runs:
		sh.unreadable("what it does cannot be read from the command")
		sh.print(unknown + "\n")
	case reads:
		sh.print(unknown + "\n")
	case silent:
	case writes, writesFirst, writesSecond, writesLast:
		sh.writeOperands(p.does, operands)
	case removes:
		each(operands, sh.remove)
	case makesDirs:
		each(operands, sh.makeDir)
	case formats:
		each(orDot(operands), sh.format)
	case writesHere:
		sh.writeUnder(".")
	case writesInDir:
		sh.writeUnder(orDot(operands)[0])
	case installs:
		sh.install(name, l)
	case wraps:
		return sh.wrap(operands)
	case wrapsAfter:
		return sh.wrapAfter(p.marker, args)
	case runsTask:
		return sh.runTask(operands)
	case sends:
		sh.send()
	case queriesByVerb:
		return sh.readsIf(hasReadingVerb(l, args))
	case launches:
		if tool := findIn(formatters, l.operand(0)); tool != nil {
			return sh.execute(operands)
		}
		return sh.perform(program{does: runs}, nil)
	case scripts:
		return sh.interpret([]string{"-c", strings.Join(operands, " ")})
	default:
		return sh.dispatch(p.does, name, l, args)
	}
	return unsure
}

// dispatch runs the programs that a row alone cannot describe.
func (sh shell) dispatch(does action, name string, l commandLine, args []string) status {
	switch does {
	case tests:
		return sh.testStatus(name, args)
	case interprets:
		return sh.interpret(args)
	case prints:
		return sh.printOutput(name, l, args)
	case filters:
		sh.filter(name, l, args)
	case searches:
		sh.printLater(func() string { return sh.grep(name, l) })
		if sh.inLoop {
			return sh.grepStatus(name, l)
		}
	case copies:
		sh.copy(name, l)
	case transfers:
		sh.transfer(name, l)
	case changesMode:
		sh.changeMode(name, l, args)
	case archives:
		sh.archive(name, l, args)
	case compresses:
		sh.compress(name, l)
	case edits:
		sh.editFiles(name, l)
	case patches:
		sh.patch(l)
	case downloads:
		sh.download(name, l)
	case finds:
		sh.find(name, l, args)
	case repeats:
		sh.xargs(name, l)
	case setsEnv:
		return sh.withEnv(name, l)
	case isGit:
		return sh.git(l)
	case special:
		return sh.special(name, l, args)
	}
	return unsure
}

// each calls do with every name in turn.
func each(names []string, do func(string)) {
	for _, name := range names {
		do(name)
	}
}

// writeOperands notes a write to the operands that one of the writes actions picks. A "-" is the standard output.
func (sh *shell) writeOperands(does action, operands []string) {
	switch {
	case len(operands) == 0:
	case does == writesFirst:
		operands = operands[:1]
	case does == writesSecond:
		operands = operands[1:min(2, len(operands))]
	case does == writesLast:
		operands = operands[len(operands)-1:]
	}
	for _, name := range operands {
		if name != "-" {
			sh.write(name)
		}
	}
}

// format notes that a formatter rewrites what an operand stands for.
func (sh *shell) format(operand string) {
	if strings.HasSuffix(operand, "...") { // Go's way to name a folder and all below it
		operand = strings.TrimSuffix(operand, "...") + "."
	}
	names := []string{operand}
	switch {
	case operand == "-" || strings.HasPrefix(operand, "!"): // the standard input, or a pattern to leave out
		return
	case strings.HasPrefix(strings.TrimPrefix(operand, "./"), "**"): // no more than naming the folder
		names[0] = "."
	case strings.ContainsAny(operand, "*?{") && sh.kind(operand, false) == paths.Missing:
		// The formatter expands a quoted glob itself, much as the shell would.
		word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: operand}}}
		names = sh.fields([]*syntax.Word{word}, true)
	}
	for _, name := range names {
		switch kind := sh.kind(name, true); {
		case kind == paths.Dir:
			sh.writeUnder(name)
		case kind == paths.Missing && known(name):
			sh.note(Effect{Op: Write, Unmatched: true}, name, true)
		default:
			sh.write(name)
		}
	}
}
