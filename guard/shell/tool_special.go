package shell

import (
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
	case "rmdir":
		each(l.operands, sh.removeIfEmpty)
	case "dos2unix", "unix2dos", "mac2unix":
		for i, file := range l.operands {
			if i%2 == 1 || !l.has("-n --newfile") { // which takes pairs of old and new
				sh.write(file)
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
	for statement := range strings.SplitSeq(strings.ReplaceAll(sql, "\n.", ";."), ";") {
		statement = strings.TrimSpace(statement)
		verb := strings.ToLower(statement[:strings.IndexAny(statement+" ", " \t\n(")])
		switch words := strings.Fields(statement); {
		case among(".output .once .backup .save", verb) && len(words) == 2 && !strings.ContainsAny(words[1], "|-"):
			sh.write(strings.Trim(words[1], `'"`))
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
