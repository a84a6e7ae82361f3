package shell

import (
	"slices"
	"strings"

	"turngate/guard/inline"
	"turngate/guard/paths"
)

// python runs an inline script, and looks through -m at a module that is also a known program.
func (sh shell) python(args []string) status {
	const modules = "pip venv virtualenv pytest json.tool zipfile tarfile pydoc site platform sysconfig " +
		"tokenize ast dis mypy flake8 pylint pyflakes pycodestyle pyright"
	// Python's own options end with the value of -c or -m.
	g := grammar{values: "-c -m -W -X", ordered: true}
	l := g.parse(args)
	for end := 1; end <= min(len(args), sampleBranches); end++ {
		if own := g.parse(args[:end]); own.last("-c -m", "") != "" {
			l = commandLine{options: own.options, operands: args[end:]}
			break
		}
	}
	// The other options change nothing about what runs.
	if !l.hasOnly("-c -m -u -I -B -E -s -S -O -P -q -b -3 -W -X") {
		return sh.readsIf(false)
	}
	if l.has("-m") {
		module := l.last("-m", "")
		if findIn(formatters, module) == nil && !inList(modules, module) {
			return sh.readsIf(false)
		}
		return sh.execute(slices.Concat([]string{module}, l.operands))
	}
	script := inline.Script{Language: inline.Python, Text: l.last("-c", ""), Args: l.operands}
	if l.has("-c") {
		script.Args = slices.Concat([]string{"-c"}, l.operands)
	} else {
		script.Text = sh.scriptText(l.operands)
	}
	sh.runInline(script, "PYTHONPATH PYTHONHOME PYTHONINSPECT")
	return unsure
}

// node runs the inline script of node, bun, deno or tsx.
func (sh shell) node(args []string) status {
	const values = "-e -p -pe --eval --print --input-type -r --require --import --loader --env-file"
	if firstOr(args, "") == "-p" && inList("-e --eval", firstOr(args[1:], "")) {
		args = args[1:]
	}
	if sh.by == "deno eval" {
		args = slices.Concat([]string{"-e"}, args)
	}
	l := grammar{values: values, words: true, ordered: true}.parse(args)
	const scripts = "-e -p -pe --eval --print"
	if !l.hasOnly(scripts + " --input-type --no-warnings --no-deprecation --experimental-strip-types") {
		sh.unreadable("its options may load a script")
	}
	script := inline.Script{
		Language: inline.JavaScript,
		Text:     l.last(scripts, ""),
		Args:     slices.Concat([]string{unknown}, l.operands),
	}
	if l.has(scripts) {
		script.OwnDir = "."
	} else {
		script.Text, script.OwnDir = sh.scriptText(l.operands), dirName(firstOr(l.operands, "-"))
	}
	sh.runInline(script, "NODE_OPTIONS NODE_PATH")
	return unsure
}

// scriptText returns the script of an interpreter that is given none in an option: its input, or else the file that
// it names, if this command line wrote that.
func (sh *shell) scriptText(operands []string) string {
	file := firstOr(operands, "-")
	if file == "-" || isStream(file) {
		return sh.readFile(file)
	}
	sh.unreadable("it runs a script")
	return sh.writtenText(file)
}

// runInline notes what a script changes. loaders lists the variables that make its interpreter load other code.
func (sh *shell) runInline(script inline.Script, loaders string) {
	sh.print(unknown + "\n")
	if script.Text == "" {
		return
	}
	script.Text = strings.ReplaceAll(script.Text, unknownName, inline.Unknown)
	script.Dir, script.Getenv = sh.dir, sh.environment
	result := inline.Read(script)
	sh.spend(result.Work/8, 0)
	isSet := func(variable string) bool { return sh.exported(variable) != "" }
	switch {
	case result.Doubt != "":
		sh.unreadable(withStars(result.Doubt))
	case sh.readsDisk: // as in scriptFrom
		sh.unreadable("it runs a script")
	case slices.ContainsFunc(strings.Fields(loaders), isSet), slices.ContainsFunc(result.Imports, sh.isLocalModule):
		sh.unreadable("its script may load code of the project's")
	}
	for _, change := range result.Changes {
		sh.diskUncertain = true // it may lie in a branch that is not taken
		sh.applyChange(change)
	}
}

// environment returns a variable as a program that the shell starts would find it.
func (sh *shell) environment(name string) string {
	if b := sh.binding(name); b != nil && !b.exported || sh.value(name) == "" {
		return unknown
	}
	return sh.value(name)
}

// isLocalModule says whether Python may find a module in the current folder, where it looks first.
func (sh *shell) isLocalModule(name string) bool {
	if inList("os sys time io codecs itertools", name) { // loaded before the script starts, or built in
		return false
	}
	return sh.kind(name+".py", true) != paths.Missing || sh.kind(name+"/__init__.py", true) != paths.Missing
}

// applyChange notes one change of a script as the command that does the same.
func (sh *shell) applyChange(change inline.Change) {
	p := placement{from: change.From, to: change.Path}
	both := commandLine{operands: []string{p.from, p.to}}
	switch change.Op {
	case inline.Write:
		sh.write(p.to)
	case inline.Remove:
		sh.remove(p.to)
	case inline.MakeDir:
		sh.makeDir(p.to)
	case inline.Move:
		sh.copy("mv", both)
	case inline.Copy:
		sh.copy("cp", both)
	case inline.CopyTree:
		if sh.kind(p.from, true) == paths.Dir {
			sh.copyTree(p, nil)
		} else {
			sh.copyFile(p, true)
		}
	case inline.Link:
		sh.link(p, true)
	}
}
