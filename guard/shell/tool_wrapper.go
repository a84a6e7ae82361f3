package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// withEnv runs a command after NAME=value operands.
func (sh shell) withEnv(name string, l commandLine) status {
	if l.has("-S --split-string") && name == "env" {
		script := l.last("-S --split-string", "") + ` "$@"`
		return sh.interpret(slices.Concat([]string{"-c", script, "env"}, l.operands))
	}
	if l.has("-e --edit") && name == "sudo" {
		sh.writeOperands(writes, l.operands)
		return unsure
	}
	if name == "env" {
		if l.has("-i --ignore-environment") {
			sh.vars = nil
		}
		each(l.all("-u --unset"), func(variable string) { sh.export(variable, "") })
	}
	command := l.operands
	for len(command) > 0 && (inList("- --", command[0]) || strings.Contains(command[0], "=")) {
		variable, value, _ := strings.Cut(command[0], "=")
		sh.export(variable, value)
		command = command[1:]
	}
	if len(command) == 0 {
		sh.print(unknown + "\n")
	}
	return sh.execute(command)
}

// flock runs the command after the lock file, which is made if it is missing.
func (sh shell) flock(l commandLine) status {
	if len(l.operands) > 1 && sh.kind(l.operands[0], true) == paths.Missing {
		sh.write(l.operands[0])
	}
	if inList("-c --command", l.operand(1)) {
		return sh.interpret([]string{"-c", l.operand(2)})
	}
	return sh.execute(l.after(1))
}

// python looks through -m at a module that is also a known program.
func (sh shell) python(args []string) status {
	const modules = "pip venv virtualenv pytest json.tool zipfile tarfile pydoc site platform sysconfig " +
		"tokenize ast dis mypy flake8 pylint pyflakes pycodestyle pyright"
	// These options change nothing about what runs.
	at := slices.IndexFunc(args, func(arg string) bool { return !inList("-u -I -B -E -s -S -O -3", arg) })
	runsModule := at >= 0 && at+1 < len(args) && args[at] == "-m"
	if runsModule && (findIn(formatters, args[at+1]) != nil || inList(modules, args[at+1])) {
		return sh.execute(args[at+1:])
	}
	return sh.perform(program{does: runs}, nil)
}
