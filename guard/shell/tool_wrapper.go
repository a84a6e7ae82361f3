package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// wrap runs the command in a wrapper's operands. Without one, a wrapper such as arch reports something.
func (sh shell) wrap(operands []string) status {
	if len(operands) > 0 && operands[0] == "--" {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		sh.print(unknown + "\n")
	}
	return sh.execute(operands)
}

// wrapAfter runs the command that follows the first of the marker's words. Without one, a launcher starts a shell.
func (sh shell) wrapAfter(marker string, args []string) status {
	at := slices.IndexFunc(args, func(arg string) bool { return inList(marker, arg) })
	if at < 0 {
		return sh.readsIf(false)
	}
	return sh.execute(args[at+1:])
}

// runTask follows a launcher's operands as a command, though their first word may also name a task.
func (sh shell) runTask(operands []string) status {
	sh.unreadable("it may run a task of the project's")
	if len(operands) == 1 {
		return sh.interpret([]string{"-c", operands[0]})
	}
	return sh.wrap(operands)
}

// startShell runs the command after -c, which su and script take.
func (sh shell) startShell(l commandLine) status {
	if l.has("-c --command") {
		return sh.interpret([]string{"-c", l.last("-c --command", "")})
	}
	sh.unreadable("it starts a shell")
	return unsure
}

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
