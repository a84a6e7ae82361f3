package shell

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"turngate/guard/paths"
)

// printOutput runs the programs whose output can be worked out, since it often ends up in a path.
func (sh shell) printOutput(name string, l commandLine, args []string) status {
	if name == "mktemp" {
		sh.print(sh.mktemp(l) + "\n")
		return passed
	}
	result := passed
	if inList("ls which realpath readlink", name) {
		result = unsure
	}
	if sh.out == nil { // nothing reads the output
		return result
	}
	var lines []string
	switch name {
	case "echo":
		sh.print(echo(args))
		return passed
	case "ls":
		sh.printLater(func() string { return sh.ls(args) })
		return unsure
	case "which":
		lines = []string{sh.which(l.operand(0))}
	case "pwd":
		lines = []string{sh.dir}
		if l.has("-P") {
			lines[0] = sh.realPath(".")
		}
	case "dirname":
		for _, operand := range l.operands {
			lines = append(lines, dirName(operand))
		}
	case "basename":
		names, suffix := l.operands, l.last("-s --suffix", "")
		if len(l.options) == 0 && len(names) == 2 {
			names, suffix = names[:1], names[1]
		}
		for _, operand := range names {
			lines = append(lines, strings.TrimSuffix(baseName(operand), suffix))
		}
	case "realpath", "readlink":
		for _, operand := range l.operands {
			lines = append(lines, sh.linkOrPath(name, l, operand))
		}
	default: // a date, a number or a name
		lines = []string{unknownName}
	}
	sh.print(joinLines(lines))
	return result
}

// which returns where a program is. It goes by the guard's own PATH, which may lack folders that the agent's shell
// adds.
func (sh *shell) which(program string) string {
	for _, dir := range filepath.SplitList(sh.value("PATH")) {
		if file := paths.Join(dir, program); sh.kind(file, true) == paths.File {
			return file
		}
	}
	return unknown
}

// echo returns the output of bash's echo.
func echo(args []string) string {
	var flags string
	isFlags := func(arg string) bool { return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == "" }
	for len(args) > 0 && isFlags(args[0]) {
		flags += args[0]
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if strings.Contains(flags, "e") {
		text = decodeEscapes(text)
	}
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	return text
}

// printf returns the output of printf. The format is used again for as long as it takes arguments.
func (sh *shell) printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	format, args := decodeEscapes(args[0]), args[1:]
	for {
		left := sh.printfOnce(&text, format, args)
		if len(left) == 0 || len(left) == len(args) {
			return text.String()
		}
		args = left
	}
}

// printfOnce goes through a format once, and returns the arguments that it did not take. An argument with a width
// or a precision becomes unknown text.
func (sh *shell) printfOnce(text *strings.Builder, format string, args []string) []string {
	for {
		plain, directive, found := strings.Cut(format, "%")
		sh.spend(1, len(plain))
		text.WriteString(plain)
		verb := strings.TrimLeft(directive, "-+ #.0123456789")
		if !found || verb == "" {
			return args
		}
		format = verb[1:]
		hasFlags := len(verb) < len(directive)
		switch {
		case verb[0] == '%':
			text.WriteByte('%')
		case len(args) == 0:
		case !hasFlags && strings.IndexByte("sbqd", verb[0]) >= 0:
			text.WriteString(args[0])
			args = args[1:]
		default:
			text.WriteString(unknownPartOf(args[0]))
			args = args[1:]
		}
	}
}

// realPath resolves the symlinks in a name. One that is partly unknown is only made absolute.
func (sh *shell) realPath(name string) string {
	if strings.HasPrefix(name, unknown) {
		return unknown
	}
	if !known(sh.abs(name)) {
		return sh.abs(name)
	}
	path, _ := sh.resolve(name, true)
	return path
}

// linkOrPath returns what realpath or readlink prints for one operand.
func (sh *shell) linkOrPath(name string, l commandLine, operand string) string {
	path := sh.realPath(operand)
	switch {
	case l.has("--relative-to") && known(path) && known(sh.realPath(l.last("--relative-to", ""))):
		return cmp.Or(sh.Disk.Between(sh.realPath(l.last("--relative-to", "")), path), ".")
	case l.has("--relative-to --relative-base"):
		return unknown
	case name == "realpath" || l.has("-f -e -m --canonicalize --canonicalize-existing --canonicalize-missing"):
		return path
	case sh.kind(operand, false) == paths.Link:
		_, link := sh.resolve(operand, false)
		return link.Target
	}
	return unknown
}

// mktemp notes the new file or folder, under a name that stands for the random one.
func (sh *shell) mktemp(l commandLine) string {
	sh.temporaries++
	prefix := strings.TrimRight(cmp.Or(l.operand(0), "tmp."), "X")
	name := prefix + "XXXXXX" + strconv.Itoa(sh.temporaries) + l.last("--suffix", "")
	if len(l.operands) == 0 || l.has("-t -p --tmpdir") {
		dir := l.last("-p --tmpdir", "")
		if values, found := sh.lookup("TMPDIR"); dir == "" && found && len(values) > 0 {
			dir = values[0]
		}
		name = paths.Join(cmp.Or(dir, "/tmp"), name)
	}
	switch {
	case l.has("-u --dry-run"):
	case l.has("-d --directory"):
		sh.makeDir(name)
	default:
		sh.write(name)
	}
	return name
}

// ls returns the output of ls, where that is a plain list of names.
func (sh *shell) ls(args []string) string {
	l := grammar{}.parse(args)
	changesFormat := func(o option) bool { return !inList("-1 -a -A -d -t -r -S --color", o.name) }
	if slices.ContainsFunc(l.options, changesFormat) {
		return unknown + "\n"
	}
	var names []string
	for _, operand := range orDot(l.operands) {
		switch kind := sh.kind(operand, true); {
		case !known(sh.abs(operand)):
			names = append(names, unknownName)
		case kind == paths.Dir && !l.has("-d"):
			_, dir := sh.resolve(operand, true)
			for _, child := range dir.List() {
				sh.countVisits(1)
				if child.Name()[0] != '.' || l.has("-a -A") {
					names = append(names, child.Name())
				}
			}
		case kind != paths.Missing || sh.unnamedChanges:
			names = append(names, operand)
		}
	}
	return joinLines(names)
}

// baseName is basename(1). Whatever is unknown in the result lies within one name.
func baseName(name string) string { return strings.ReplaceAll(path.Base(name), unknown, unknownName) }

// dirName is dirname(1), which unlike path.Dir leaves ".." alone.
func dirName(name string) string {
	trimmed := strings.TrimRight(name, "/")
	end := strings.LastIndexByte(trimmed, '/')
	switch {
	case strings.Contains(trimmed[end+1:], unknown):
		return name
	case end < 0 && !strings.HasPrefix(name, "/"):
		return "."
	case end <= 0:
		return "/"
	}
	return trimmed[:end]
}
