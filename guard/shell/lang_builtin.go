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
	args := sh.commandWords(c.Args)
	inner := sh
	for _, a := range c.Assigns {
		inner.assign(a)
		if len(args) > 0 {
			inner.export(a.Name.Value, inner.value(a.Name.Value))
		}
	}
	if len(args) == 0 {
		// An assignment has the status of its last substitution, so only plain text is sure to pass.
		mayFail := func(a *syntax.Assign) bool { return a.Value == nil || a.Value.Lit() == "" }
		if len(c.Assigns) > 0 && !slices.ContainsFunc(c.Assigns, mayFail) {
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
	// The assignments before a command last only as long as it does.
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

// commandWords expands the words of a simple command into a program and its arguments.
func (sh *shell) commandWords(words []*syntax.Word) []string {
	if len(words) == 0 {
		return nil
	}
	args := sh.fields(words[:1], words[0].Lit() != "[")
	// Searching the disk would be wasted on a command that only reads.
	skipsGlobs := len(args) == 1 && sh.onlyReads(args[0])
	return append(args, sh.fields(words[1:], !skipsGlobs)...)
}

// onlyReads says whether a command changes nothing, and prints nothing that a later command could use as a path.
func (sh *shell) onlyReads(name string) bool {
	if sh.binding(name+functionMark) != nil {
		return false
	}
	printsUnread := sh.out == nil && inList("echo ls cat grep head tail", name)
	return printsUnread || inList(plainReaders, name)
}

// builtins are the commands that change the shell itself. The others, such as echo, are rows in the tables.
const builtins = "cd chdir pushd popd exit logout return break continue eval command builtin noglob nocorrect exec " +
	"read mapfile readarray getopts set shift unset trap shopt setopt printf source ."

// builtin runs the commands that change the shell itself, and hands the others to execute.
func (sh shell) builtin(args []string) []outcome {
	sh.enter()
	defer sh.leave()
	name, rest := args[0], args[1:]
	if !inList(builtins, name) {
		return sh.ends(sh.execute(args))
	}
	sh.beginCommand(name, args)
	switch name {
	case "cd", "chdir", "pushd":
		return sh.cd(name == "pushd", grammar{ordered: true}.parse(rest))
	case "popd":
		stack := sh.values(dirStackKey)
		if len(stack) == 0 {
			return sh.ends(unsure)
		}
		sh.set(dirStackKey, stack[1:]...)
		sh.moveTo(stack[0])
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
		// Two steps, so that the outcome has the variables that read sets.
		result := sh.read(grammar{values: "-a -d -i -n -N -p -t -u"}.parse(rest))
		return sh.ends(result)
	default:
		sh.setVariables(name, rest)
	}
	return sh.ends(passed)
}

// setVariables runs the builtins that only change variables or options.
func (sh *shell) setVariables(name string, args []string) {
	switch name {
	case "mapfile", "readarray":
		l := grammar{values: "-d -n -O -s -u -C -c"}.parse(args)
		sh.set(firstOr(l.operands, "MAPFILE"), sh.lines(sh.peek(sh.in))...)
	case "getopts":
		sh.set(commandLine{operands: args}.operand(1), unknownName)
		sh.set("OPTARG", unknown)
	case "set":
		l := grammar{values: "-o", ordered: true}.parse(args)
		// "set +e" has an option where the parser sees an operand.
		hasArguments := len(l.operands) > 0 && !strings.HasPrefix(l.operands[0], "+")
		if l.dashes >= 0 || hasArguments {
			sh.set(positionalKey, l.operands...)
		}
	case "shift":
		n, err := strconv.Atoi(commandLine{operands: args}.operand(0))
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
				continue
			}
			sh.unbind(variable)
			// An empty binding hides the environment's value. An unset IFS means the default instead.
			if variable != "IFS" {
				sh.bind(binding{name: variable})
			}
		}
	case "trap":
		if l := (grammar{ordered: true}).parse(args); len(l.operands) > 1 && l.operands[0] != "-" {
			sh.set(trapKey, slices.Concat(sh.values(trapKey), l.operands[:1])...)
			sh.spend(len(sh.values(trapKey)), 0)
		}
	case "shopt", "setopt":
		namesDotGlob := slices.Contains(args, "dotglob") || slices.Contains(args, "globdots")
		if namesDotGlob && !slices.Contains(args, "-u") {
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

// cd runs cd and pushd. It fails only for a folder that is known to be missing.
func (sh shell) cd(pushes bool, l commandLine) []outcome {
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
	case sh.kind(dir, true) == paths.Dir || sh.unnamedChanges:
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

// moveTo changes the shell's folder, with $OLDPWD and $PWD.
func (sh *shell) moveTo(dir string) {
	sh.export("OLDPWD", sh.dir)
	sh.unbind("PWD")
	sh.dir = dir
}

// read runs the builtin of that name: it takes one line of input and shares its fields out among variables.
func (sh *shell) read(l commandLine) status {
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
	// The last name takes the rest of the line.
	names := l.operands
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	for i, name := range names {
		text = strings.TrimFunc(text, isSeparator)
		value := text
		if end := strings.IndexFunc(text, isSeparator); i < len(names)-1 && end >= 0 {
			value, text = text[:end], text[end:]
		} else if strings.Contains(value, unknown) { // which may hold further fields
			text = unknown
		} else {
			text = ""
		}
		sh.set(name, value)
	}
	return result
}
