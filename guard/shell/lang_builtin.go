package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// simple runs a command made of assignments and words.
func (sh shell) simple(c *syntax.CallExpr) []outcome {
	var args []string
	if len(c.Args) > 0 {
		args = sh.fields(c.Args[:1], c.Args[0].Lit() != "[")
		// Searching the disk would be wasted on a command that only reads, unless its output is followed.
		idle := len(args) == 1 && sh.binding(args[0]+functionMark) == nil &&
			(sh.out == nil && among("echo ls cat grep head tail", args[0]) || among(plainReaders, args[0]))
		args = append(args, sh.fields(c.Args[1:], !idle)...)
	}
	inner := sh
	for _, a := range c.Assigns {
		if inner.assign(a); len(args) > 0 {
			inner.export(a.Name.Value, inner.value(a.Name.Value))
		}
	}
	if len(args) == 0 {
		if len(c.Assigns) > 0 && !slices.ContainsFunc(c.Assigns, func(a *syntax.Assign) bool { return a.Value == nil || a.Value.Lit() == "" }) {
			return inner.ends(passed)
		}
		return inner.ends(unsure)
	}
	var outcomes []outcome
	if b := sh.binding(args[0] + functionMark); b != nil && b.body != nil {
		outcomes = inner.callFunction(b.body, args[1:])
	} else {
		outcomes = inner.builtin(args)
	}
	for i := range outcomes {
		after := sh.at(outcomes[i])
		for _, a := range c.Assigns {
			after.restore(a.Name.Value, sh)
		}
		if sh.usesLastArg {
			after.set("_", args[len(args)-1])
		}
		outcomes[i].state = after.state
	}
	return outcomes
}

// builtin runs the commands that change the shell itself, and hands the others to execute.
func (sh shell) builtin(args []string) []outcome {
	sh.enter()
	defer sh.leave()
	name, rest := args[0], args[1:]
	if !among("cd chdir pushd popd exit logout return break continue eval command builtin noglob nocorrect exec read mapfile readarray "+
		"getopts set shift unset trap shopt setopt printf source .", name) {
		return sh.ends(sh.execute(args))
	}
	sh.begin(name, args)
	switch name {
	case "cd", "chdir", "pushd":
		return sh.cd(name == "pushd", grammar{ordered: true}.parse(rest))
	case "popd":
		if stack := sh.values(dirStackKey); len(stack) > 0 {
			sh.set(dirStackKey, stack[1:]...)
			sh.moveTo(stack[0])
		} else {
			return sh.ends(unsure)
		}
	case "exit", "logout":
		return []outcome{{state: sh.state, jump: exits}}
	case "return":
		return []outcome{{state: sh.state, jump: returns}}
	case "break":
		return []outcome{{state: sh.state, jump: breaks}}
	case "continue":
		return []outcome{{state: sh.state, jump: continues}}
	case "eval":
		return sh.scriptFrom(strings.Join(rest, " "))
	case "source", ".":
		return sh.source(rest)
	case "command", "builtin", "noglob", "nocorrect", "exec":
		l := grammar{values: "-a", ordered: true}.parse(rest)
		if len(l.operands) > 0 && !l.has("-v -V") {
			return sh.builtin(l.operands)
		}
		if len(l.operands) > 0 {
			sh.printLater(func() string { return sh.which(l.operands[0]) + "\n" })
			return sh.ends(unsure)
		}
	case "read":
		result := sh.read(grammar{values: "-a -d -i -n -N -p -t -u"}.parse(rest))
		return sh.ends(result)
	default:
		sh.setting(name, rest)
	}
	return sh.ends(passed)
}

// setting runs the builtins that only change variables or options.
func (sh *shell) setting(name string, args []string) {
	switch name {
	case "mapfile", "readarray":
		l := grammar{values: "-d -n -O -s -u -C -c"}.parse(args)
		sh.set(append(l.operands, "MAPFILE")[0], sh.lines(sh.peek(sh.in))...)
	case "getopts":
		sh.set(line{operands: args}.operand(1), unknownName)
		sh.set("OPTARG", unknown)
	case "set":
		l := grammar{values: "-o", ordered: true}.parse(args)
		if l.dashes >= 0 || len(l.operands) > 0 && !strings.HasPrefix(l.operands[0], "+") {
			sh.set(positionalKey, l.operands...)
		}
	case "shift":
		n, err := strconv.Atoi(line{operands: args}.operand(0))
		if err != nil {
			n = 1
		}
		if values, found := sh.lookup(positionalKey); found {
			sh.set(positionalKey, values[min(max(n, 0), len(values)):]...)
		}
	case "unset":
		l := grammar{}.parse(args)
		for _, variable := range l.operands {
			if l.has("-f") {
				sh.unbind(variable + functionMark)
			} else if sh.unbind(variable); variable != "IFS" {
				sh.bind(binding{name: variable})
			}
		}
	case "trap":
		if l := (grammar{ordered: true}).parse(args); len(l.operands) > 1 && l.operands[0] != "-" {
			sh.set(trapKey, slices.Concat(sh.values(trapKey), l.operands[:1])...)
			sh.spend(len(sh.values(trapKey)), 0)
		}
	case "shopt", "setopt":
		if !slices.Contains(args, "-u") && (slices.Contains(args, "dotglob") || slices.Contains(args, "globdots")) {
			sh.set(dotGlobKey)
		}
	case "printf":
		if l := (grammar{values: "-v", ordered: true}).parse(args); l.has("-v") {
			sh.set(l.last("-v", ""), sh.printf(l.operands))
		} else if sh.out != nil {
			sh.print(sh.printf(l.operands))
		}
	}
}

func (sh shell) cd(pushes bool, l line) []outcome {
	target, from := l.operand(0), sh.dir
	stack := sh.values(dirStackKey)
	switch {
	case len(l.operands) == 0 && pushes && len(stack) > 0:
		target, stack = stack[0], stack[1:]
	case len(l.operands) == 0:
		target = sh.value("HOME")
	case target == "-":
		target = sh.value("OLDPWD")
	}
	dir := sh.abs(target)
	switch {
	case strings.HasPrefix(target, unknown):
		dir = unknown
	case !known(dir):
	// The shell folds .. as text, and asks the kernel only if that leads nowhere.
	case !l.has("-P") && sh.kind(sh.Disk.Clean(dir), true) == paths.Dir:
		dir = sh.Disk.Clean(dir)
	case sh.kind(dir, true) == paths.Dir || sh.unsettled:
		dir, _ = sh.resolve(dir, true)
	default:
		return []outcome{{state: sh.state, status: failed, intended: sh.Disk.Clean(dir)}}
	}
	if pushes {
		sh.set(dirStackKey, slices.Concat([]string{from}, stack)...)
		sh.spend(len(stack)/8, 0)
	}
	sh.moveTo(dir)
	return sh.ends(passed)
}

func (sh *shell) moveTo(dir string) {
	sh.export("OLDPWD", sh.dir)
	sh.unbind("PWD")
	sh.dir = dir
}

func (sh *shell) read(l line) status {
	in := sh.in
	if l.has("-u") {
		in = nil
		if values := sh.values("<" + l.last("-u", "")); values != nil {
			// The descriptor is part of the state, so what is left of it can be bound anew.
			in = streamOf(values[0])
			defer func() { sh.set("<"+l.last("-u", ""), in.text) }()
		}
	}
	text, result := sh.peek(in), unsure
	if text == "" {
		return failed
	}
	text, rest, _ := strings.Cut(text, "\n")
	if in != nil {
		in.text, result = rest, passed
		sh.consumed++
	}
	sh.spend(len(text)/32, len(text))
	isSeparator := func(r rune) bool { return strings.ContainsRune(sh.separators(), r) }
	if l.has("-a") {
		sh.set(l.last("-a", ""), strings.FieldsFunc(text, isSeparator)...)
		return result
	}
	names := l.operands
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	for i, name := range names {
		text = strings.TrimFunc(text, isSeparator)
		value := text
		if end := strings.IndexFunc(text, isSeparator); i < len(names)-1 && end >= 0 {
			value, text = text[:end], text[end:]
		} else if text = ""; strings.Contains(value, unknown) {
			text = unknown
		}
		sh.set(name, value)
	}
	return result
}
