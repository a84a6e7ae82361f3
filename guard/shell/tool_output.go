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

// produce runs the programs whose output can be worked out, since it often ends up in a path.
func (sh shell) produce(name string, l line, args []string) status {
	if name == "mktemp" {
		sh.print(sh.mktemp(l) + "\n")
		return passed
	}
	result := passed
	if among("ls which realpath readlink", name) {
		result = unsure
	}
	if sh.out == nil {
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
		if lines = []string{sh.dir}; l.has("-P") {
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

// which goes by the guard's own PATH, which may lack folders that the agent's shell adds.
func (sh *shell) which(program string) string {
	for _, dir := range filepath.SplitList(sh.value("PATH")) {
		if file := paths.Join(dir, program); sh.kind(file, true) == paths.File {
			return file
		}
	}
	return unknown
}

func echo(args []string) string {
	var flags string
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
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

func (sh *shell) printf(args []string) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	format, args := decodeEscapes(args[0]), args[1:]
	for rest, before := format, len(args); ; {
		plain, spec, found := strings.Cut(rest, "%")
		sh.spend(1, len(plain))
		text.WriteString(plain)
		if verb := strings.TrimLeft(spec, "-+ #.0123456789"); found && verb != "" {
			switch rest = verb[1:]; {
			case verb[0] == '%':
				text.WriteByte('%')
			case len(args) == 0:
			case len(verb) == len(spec) && strings.IndexByte("sbqd", verb[0]) >= 0:
				text.WriteString(args[0])
				args = args[1:]
			default:
				text.WriteString(vague(args[0]))
				args = args[1:]
			}
			continue
		}
		// The format is used again while it takes arguments.
		if len(args) == 0 || len(args) == before {
			return text.String()
		}
		rest, before = format, len(args)
	}
}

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

func (sh *shell) linkOrPath(name string, l line, operand string) string {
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
func (sh *shell) mktemp(l line) string {
	sh.temporaries++
	name := strings.TrimRight(cmp.Or(l.operand(0), "tmp."), "X") + "XXXXXX" + strconv.Itoa(sh.temporaries) + l.last("--suffix", "")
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

func (sh *shell) ls(args []string) string {
	l := grammar{}.parse(args)
	if slices.ContainsFunc(l.options, func(o option) bool { return !among("-1 -a -A -d -t -r -S --color", o.name) }) {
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
				if sh.visit(1); child.Name()[0] != '.' || l.has("-a -A") {
					names = append(names, child.Name())
				}
			}
		case kind != paths.Missing || sh.unsettled:
			names = append(names, operand)
		}
	}
	return joinLines(names)
}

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
