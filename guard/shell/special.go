package shell

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// special runs the programs whose arguments follow no pattern that another shares.
func (sh shell) special(name string, l line, args []string) status {
	switch name {
	case "touch":
		for _, file := range l.operands {
			if kind := sh.kind(file, !l.has("-h --no-dereference")); kind == paths.Missing {
				sh.write(file)
			} else { // the content stays
				sh.note(Effect{Op: Write}, file, kind != paths.Link)
			}
		}
	case "shred":
		sh.writeOperands(writes, l.operands)
		if l.has("-u --remove") {
			each(l.operands, sh.remove)
		}
	case "dd":
		for _, operand := range l.operands {
			if file, ok := strings.CutPrefix(operand, "of="); ok {
				sh.write(file)
			}
		}
	case "split":
		sh.write(append(l.after(1), "x")[0] + unknownName)
	case "csplit":
		sh.write(l.last("-f --prefix", "xx") + unknownName)
	case "strip":
		if !l.has("-o") {
			sh.writeOperands(writes, l.operands)
		}
	case "yq":
		sh.yq(l)
	case "sqlite3":
		sh.sqlite(l)
	case "su", "runuser", "script":
		if name == "script" {
			sh.write(append(l.operands, "typescript")[0])
		}
		if l.has("-c --command") {
			return sh.interpret([]string{"-c", l.last("-c --command", "")})
		}
		sh.unreadable("it starts a shell")
	case "ar":
		if key := strings.TrimPrefix(line{operands: args}.operand(0), "-"); strings.Contains(key, "x") {
			sh.writeUnder(".")
		} else if strings.ContainsAny(key, "rqdms") {
			sh.write(line{operands: args}.operand(1))
		}
	case "zipfile", "tarfile":
		if l.has("-c --create") {
			sh.write(l.operand(0))
		} else if l.has("-e --extract") {
			sh.writeUnder(orDot(l.after(1))[0])
		}
	case "flock":
		return sh.flock(l)
	case "python", "pypy", "py":
		return sh.python(args)
	case "turngate", "pre-commit", "prek", "lefthook":
		sh.record(Effect{Op: Disarm, By: sh.by, Note: "removes the hooks"})
	case "gh", "glab":
		sh.forge(l)
	case "docker", "podman", "docker-compose":
		sh.transfer("scp", l)
	default: // an editor, driven by a script
		if !l.has("-R") {
			sh.writeOperands(writes, slices.DeleteFunc(l.operands, func(operand string) bool { return strings.HasPrefix(operand, "+") }))
		}
		sh.unreadable("it runs editor commands")
	}
	return unsure
}

func (sh *shell) yq(l line) {
	if !l.has("-i --inplace --in-place") {
		sh.print(unknown + "\n")
		return
	}
	files := l.operands
	if among("e eval ea eval-all", l.operand(0)) {
		files = files[1:]
	}
	if len(files) > 1 && !l.has("--from-file --expression") {
		files = files[1:]
	}
	sh.writeOperands(writesFirst, files)
}

func (sh *shell) sqlite(l line) {
	sh.print(unknown + "\n")
	sql := strings.Join(append(l.all("-cmd"), l.after(1)...), ";")
	if len(l.operands) < 2 {
		sql += sh.peek(sh.in)
	}
	for statement := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(sql, "\n.", ";.")), ";") {
		statement = strings.TrimSpace(statement)
		verb := statement[:strings.IndexAny(statement+" ", " \t\n(")]
		switch {
		case verb == "" || among("select explain .tables .schema .indexes .dump .databases .mode .headers .header .quit", verb):
		case verb == "pragma" && !strings.Contains(statement, "="):
		case among("insert update delete create drop alter replace vacuum .import", verb) && l.operand(0) != ":memory:" && !l.has("-readonly --readonly"):
			sh.write(l.operand(0))
		default:
			sh.unreadable("what the SQL does cannot be read from the command")
			return
		}
	}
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

// forge runs the subcommands of gh and glab that need more than a row.
func (sh *shell) forge(l line) {
	switch {
	case strings.HasSuffix(sh.by, "clone"):
		sh.clone(l.operand(0), line{operands: l.beforeDashes()}.operand(1))
	case !strings.HasSuffix(sh.by, "api"):
		sh.repository(line{}).change(false)
	case l.operand(0) == "graphql" && !l.has("--input") && !strings.Contains(strings.Join(sh.argv, " "), "mutation"),
		strings.EqualFold(l.last("-X --method", ""), "GET"),
		!l.has("-X --method -f -F --field --raw-field --input"):
		sh.print(unknown + "\n")
	default:
		sh.unreadable("it sends a change to a server")
	}
}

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

func (sh *shell) truth(name string, args []string) status {
	switch name {
	case "false":
		return failed
	case "[":
		return sh.test(args[:max(len(args)-1, 0)])
	case "test":
		return sh.test(args)
	}
	return passed
}

func (sh *shell) changeMode(name string, l line, args []string) {
	files := l.after(1)
	// In chmod -x, the mode looks like an option.
	dashed := slices.ContainsFunc(args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && (name == "chmod" && strings.ContainsAny(arg[1:2], "rwxXst") || name == "chattr" && arg != "-R")
	})
	if dashed || l.has("--reference") {
		files = l.operands
	}
	for _, file := range files {
		if follow := !l.has("-h --no-dereference"); l.has("-R --recursive") {
			sh.spread(Effect{Op: Write}, file, follow)
		} else {
			sh.note(Effect{Op: Write}, file, follow)
		}
	}
}

func (sh *shell) download(name string, l line) {
	sh.print(unknown + "\n")
	method := strings.ToUpper(l.last("-X --request --method", "GET"))
	sends := name == "curl" && l.has("-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file") && !l.has("-G --get")
	if sends || l.has("--post-data --post-file --config") || name == "curl" && l.has("-K") || !among("GET HEAD OPTIONS", method) {
		sh.unreadable("it sends a change to a server")
	}
	dir := l.last("--output-dir", "")
	if name == "wget" {
		if dir = l.last("-P --directory-prefix", ""); l.has("-O --output-document --spider") {
			return
		}
		if l.has("-r --recursive -m --mirror -i --input-file") {
			sh.writeUnder(sh.under(dir, "."))
			return
		}
	} else {
		for _, file := range l.all("-o --output") {
			if file != "-" {
				sh.write(sh.under(dir, file))
			}
		}
		if !l.has("-O --remote-name --remote-name-all") {
			return
		}
	}
	for _, url := range slices.Concat(l.operands, l.all("--url")) {
		url, _, _ = strings.Cut(url, "?")
		file := baseName(url)
		if strings.HasSuffix(url, "/") || path.Ext(file) == "" && !strings.Contains(url, "/") {
			file = unknownName
		}
		sh.write(sh.under(dir, file))
	}
}
