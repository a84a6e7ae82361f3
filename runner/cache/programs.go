package cache

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"turngate/checks/fspath"
)

// LookPath finds the program that a shell in dir would start for a name. It returns "" if there is none.
func LookPath(name, dir string, env []string) string {
	if name == "" {
		return ""
	}
	folders := filepath.SplitList(Getenv(env, "PATH"))
	if strings.Contains(name, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		file := fspath.From(fspath.From(dir, folder), name)
		// Windows itself starts only names such as *.exe, but sh there starts a script of any name.
		if runtime.GOOS == "windows" && fspath.IsRegular(file) {
			return file
		}
		if found, err := exec.LookPath(file); err == nil {
			return found
		}
	}
	return ""
}

// interpreterIn returns the program on a script's first line, looking past env.
func interpreterIn(line string) string {
	for field := range strings.FieldsSeq(strings.TrimPrefix(line, "#!")) {
		if filepath.Base(field) != "env" && field[0] != '-' {
			return field
		}
	}
	return ""
}

// IsBuiltin knows the commands that every sh has in itself.
func IsBuiltin(name string) bool {
	const builtins = " . : [ alias break cd command continue echo eval exec exit export false getopts hash kill " +
		"printf pwd read readonly return set shift source test times trap true type ulimit umask unset wait "
	return strings.Contains(builtins, " "+name+" ")
}
