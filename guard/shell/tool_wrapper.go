package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// withEnv runs a command after NAME=value operands.
func (sh shell) withEnv(name string, l line) status {
	if l.has("-S --split-string") && name == "env" {
		return sh.interpret(slices.Concat([]string{"-c", l.last("-S --split-string", "") + ` "$@"`, "env"}, l.operands))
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
	for ; len(command) > 0 && (among("- --", command[0]) || strings.Contains(command[0], "=")); command = command[1:] {
		variable, value, _ := strings.Cut(command[0], "=")
		sh.export(variable, value)
	}
	if len(command) == 0 {
		sh.print(unknown + "\n")
	}
	return sh.execute(command)
}

func (sh shell) flock(l line) status {
	if len(l.operands) > 1 && sh.kind(l.operands[0], true) == paths.Missing {
		sh.write(l.operands[0])
	}
	if among("-c --command", l.operand(1)) {
		return sh.interpret([]string{"-c", l.operand(2)})
	}
	return sh.execute(l.after(1))
}

// python looks through -m at a module that is also a known program.
func (sh shell) python(args []string) status {
	at := slices.IndexFunc(args, func(arg string) bool { return !among("-u -I -B -E -s -S -O -3", arg) })
	if at >= 0 && at+1 < len(args) && args[at] == "-m" &&
		(findIn(formatters, args[at+1]) != nil || among("pip venv virtualenv pytest json.tool zipfile tarfile pydoc site platform sysconfig tokenize ast dis "+
			"mypy flake8 pylint pyflakes pycodestyle pyright", args[at+1])) {
		return sh.execute(args[at+1:])
	}
	return sh.perform(program{does: runs}, nil)
}
