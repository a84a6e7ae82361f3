package ecosystem

import (
	"path"
	"strings"
)

// TaskFiles lists the files from which a task runner takes its commands, or none for another program.
func TaskFiles(program string) []string {
	switch program {
	case "make", "gmake", "MAKE": // the last as in $(MAKE)
		return []string{"GNUmakefile", "makefile", "Makefile"}
	case "just":
		return []string{"justfile", "Justfile", ".justfile"}
	case "task":
		return []string{"Taskfile.yml", "Taskfile.yaml"}
	case "npm", "pnpm", "yarn", "bun":
		return []string{"package.json"}
	case "composer":
		return []string{"composer.json"}
	}
	return nil
}

// PackageScripts lists the scripts that a package manager may run when it is given a name.
func PackageScripts(name string) []string {
	scripts := []string{"pre" + name, name, "post" + name}
	if name == "t" { // as in "npm t"
		return append(scripts, PackageScripts("test")...)
	}
	return scripts
}

// IsFolderOption says whether an option tells a task runner or a package manager in which folder to work.
func IsFolderOption(option string) bool {
	switch option {
	case "-C", "--directory", "--prefix", "--dir", "--cwd":
		return true
	}
	return false
}

// IsShell says whether a program, given by its name or its slash path, is sh or a shell like it.
func IsShell(program string) bool {
	switch path.Base(program) {
	case "sh", "bash", "dash", "zsh":
		return true
	}
	return false
}

// IsShellScript knows, by its name, a file of shell commands or of make's rules.
func IsShellScript(name string) bool {
	switch path.Ext(name) {
	case ".sh", ".bash", ".zsh", ".mk":
		return true
	}
	return false
}

// IsScript knows, by its name, a file that an interpreter runs.
func IsScript(name string) bool {
	switch path.Ext(name) {
	case ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".awk":
		return true
	}
	return IsShellScript(name)
}

// IsMakefile says whether make reads a file of this name.
func IsMakefile(base string) bool {
	return base == "Makefile" || base == "makefile" || base == "GNUmakefile" || strings.HasSuffix(base, ".mk")
}
