package shell

import (
	"slices"
	"strings"
)

// changeMode runs chmod, chown and their like, whose first operand is the mode or the owner.
func (sh *shell) changeMode(name string, l commandLine, args []string) {
	files := l.after(1)
	// In chmod -x, the mode looks like an option.
	dashed := slices.ContainsFunc(args, func(arg string) bool {
		if len(arg) < 2 || arg[0] != '-' {
			return false
		}
		isPermission := name == "chmod" && strings.ContainsAny(arg[1:2], "rwxXst")
		isAttribute := name == "chattr" && arg != "-R"
		return isPermission || isAttribute
	})
	if dashed || l.has("--reference") {
		files = l.operands
	}
	follow := !l.has("-h --no-dereference")
	for _, file := range files {
		if l.has("-R --recursive") {
			sh.noteRecursive(Effect{Op: Write}, file, follow)
		} else {
			sh.note(Effect{Op: Write}, file, follow)
		}
	}
}
