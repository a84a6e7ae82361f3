package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// special runs the programs whose arguments follow no pattern that another shares.
func (sh shell) special(name string, l commandLine, args []string) status {
	switch name {
	case "touch":
		sh.touch(l)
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
		sh.write(firstOr(l.after(1), "x") + unknownName)
	case "csplit":
		sh.write(l.last("-f --prefix", "xx") + unknownName)
	case "strip":
		if !l.has("-o") {
			sh.writeOperands(writes, l.operands)
		}
	case "yq":
		sh.yq(l)
	case "sqlite3":
		sh.sqlite(l, args)
	case "su", "runuser":
		return sh.startShell(l)
	case "script":
		return sh.typescript(l, args)
	case "plutil":
		sh.plutil(l)
	case "PlistBuddy":
		sh.plistBuddy(l)
	case "sips":
		sh.sips(l)
	case "defaults":
		sh.changeDefaults(l.operand(0))
	case "aws":
		return sh.readsIf(awsOnlyReads(l, args))
	case "tmux":
		return sh.readsIf(tmuxOnlyReads(args))
	case "ar":
		sh.ar(commandLine{operands: args})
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
	case "uv": // run, which takes "-" for a Python script on its input
		if l.operand(0) == "-" {
			return sh.execute(append([]string{"python"}, l.operands...))
		}
		return sh.wrap(l.operands)
	case "node", "nodejs", "tsx", "ts-node", "deno":
		return sh.node(args)
	case "turngate", "pre-commit", "prek", "lefthook": // uninstall
		sh.record(Effect{Op: Disarm, By: sh.by, Note: "removes the hooks"})
	case "gh", "glab":
		sh.hostingCommand(l)
	case "docker", "podman", "docker-compose": // cp, whose container:path reads like host:path
		sh.transfer("scp", l)
	case "ed", "red", "ex", "vi", "vim", "nvim", "nano", "emacs":
		sh.editor(l)
	default:
		sh.unreadable(noRule)
	}
	return unsure
}

// touch makes the files that are missing. The others count as written, but keep their content.
func (sh *shell) touch(l commandLine) {
	follow := !l.has("-h --no-dereference")
	for _, file := range l.operands {
		if kind := sh.kind(file, follow); kind == paths.Missing {
			sh.write(file)
		} else {
			sh.note(Effect{Op: Write}, file, kind != paths.Link)
		}
	}
}

// ar runs the archiver, whose first word holds the operation, with or without a dash.
func (sh *shell) ar(words commandLine) {
	operation := strings.TrimPrefix(words.operand(0), "-")
	if strings.Contains(operation, "x") {
		sh.writeUnder(".")
	} else if strings.ContainsAny(operation, "rqdms") {
		sh.write(words.operand(1))
	}
}

// editor runs a text editor. With no terminal a script drives it, which may save its files or do anything else.
func (sh *shell) editor(l commandLine) {
	if !l.has("-R") { // read-only
		isCommand := func(operand string) bool { return strings.HasPrefix(operand, "+") }
		sh.writeOperands(writes, slices.DeleteFunc(l.operands, isCommand))
	}
	sh.unreadable("it runs editor commands")
}

// yq notes the file that yq -i rewrites: the first after any subcommand and the expression.
func (sh *shell) yq(l commandLine) {
	if !l.has("-i --inplace --in-place") {
		sh.print(unknown + "\n")
		return
	}
	files := l.operands
	if inList("e eval ea eval-all", l.operand(0)) {
		files = files[1:]
	}
	if len(files) > 1 && !l.has("--from-file --expression") {
		files = files[1:]
	}
	sh.writeOperands(writesFirst, files)
}

// hostingCommand runs the subcommands of gh and glab that need more than a row.
func (sh *shell) hostingCommand(l commandLine) {
	switch {
	case strings.HasSuffix(sh.by, "clone"):
		sh.clone(l.operand(0), commandLine{operands: l.beforeDashes()}.operand(1))
	case !strings.HasSuffix(sh.by, "api"): // checkout
		sh.repository(commandLine{}).changeState(false)
	case sh.apiOnlyReads(l):
		sh.print(unknown + "\n")
	default:
		sh.send()
	}
}

// apiOnlyReads says whether "gh api" sends a query or a GET. A field makes it a POST, unless the method is given.
func (sh *shell) apiOnlyReads(l commandLine) bool {
	mayMutate := l.has("--input") || strings.Contains(strings.Join(sh.argv, " "), "mutation")
	isQuery := l.operand(0) == "graphql" && !mayMutate
	asksForGet := strings.EqualFold(l.last("-X --method", ""), "GET")
	defaultsToGet := !l.has("-X --method -f -F --field --raw-field --input")
	return isQuery || asksForGet || defaultsToGet
}
