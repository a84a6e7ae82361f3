package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// source runs "source" and ".". It follows only a script that comes through a pipe, as in source <(...).
func (sh shell) source(args []string) []outcome {
	switch name := (commandLine{operands: args}).operand(0); {
	case isStream(name):
		return sh.scriptFrom(sh.readFile(name))
	case !strings.HasSuffix(name, "/bin/activate"): // a Python environment's, which only sets variables
		sh.unreadable("it runs a script")
	}
	return sh.ends(unsure)
}

// scriptFrom runs a text that other commands made.
func (sh shell) scriptFrom(text string) []outcome {
	if sh.readsDisk {
		// A file's content may differ by the time it runs, and scripts are not vouched for.
		sh.unreadable("it runs a script")
	}
	return sh.script(text)
}

// interpret runs sh, bash or zsh.
func (sh shell) interpret(args []string) status {
	args = slices.Clone(args)
	for i := 0; i < len(args) && strings.IndexAny(args[i], "+-") == 0; i++ {
		args[i] = "-" + args[i][1:] // +x and +o name are spelled like their opposites
	}
	l := grammar{values: "-o -O --rcfile --init-file", ordered: true}.parse(args)
	inner := sh.child()
	var text string
	switch {
	case l.has("-n"): // only checks the syntax
		return unsure
	case l.has("-c"):
		text = l.operand(0)
		inner.set(zeroKey, l.operand(1))
		inner.set(positionalKey, l.after(2)...)
	case len(l.operands) == 0 || l.has("-s"):
		text, inner.in = sh.peek(sh.in), nil
		inner.set(positionalKey, l.operands...)
	case l.operands[0] == "-" || isStream(l.operands[0]):
		text = sh.readFile(l.operands[0])
		inner.set(positionalKey, l.after(1)...)
	default:
		sh.unreadable("it runs a script")
		sh.print(unknown + "\n")
		sh.followScript(sh.writtenText(l.operands[0]), l.operands)
		return unsure
	}
	return inner.finish(inner.scriptFrom(text))
}

// writtenText returns the text that this command line itself put in a file, or "".
func (sh *shell) writtenText(name string) string {
	if len(sh.journal) == 0 || sh.kind(name, true) != paths.File {
		return ""
	}
	if _, file := sh.resolve(name, true); file.Text != nil {
		return file.Text()
	}
	return ""
}

// followScript runs the text of the script that args start with, in a shell of its own.
func (sh shell) followScript(text string, args []string) {
	if text == "" || sh.inScript {
		return
	}
	inner := sh.child()
	inner.inScript = true
	inner.set(zeroKey, args[0])
	inner.set(positionalKey, args[1:]...)
	inner.finish(inner.script(text))
}

// startsShell says whether a script's first line asks for a shell.
func startsShell(text string) bool {
	isShell := func(word string) bool { return inList(shells, baseName(word)) }
	return strings.HasPrefix(text, "#!") && slices.ContainsFunc(strings.Fields(firstLine(text)), isShell)
}
