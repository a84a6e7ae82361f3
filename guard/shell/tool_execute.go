package shell

import (
	"path"
	"slices"
	"strings"
)

// programName returns the name under which a command's first word would be in the tables. It is empty
// for a project's own script, which may be called test or install.
func (sh *shell) programName(word string) string {
	dir, name := path.Split(sh.Disk.Slash(word))
	isInstalled := dir == "" || sh.holdsInstalledPrograms(dir) || strings.HasSuffix(name, ".exe")
	name = strings.TrimSuffix(name, ".exe")
	if !isInstalled && name != "turngate" {
		return ""
	}
	// A version in the name, as in python3.12, makes no difference.
	if stem := strings.TrimRight(name, "0123456789."); inList("python pypy pip perl ruby php", stem) {
		return stem
	}
	// Homebrew installs the GNU tools as gsed, gcp and so on.
	const gnuTools = "sed cp mv rm ln tar find xargs install touch mkdir chmod timeout " +
		"readlink realpath grep sort head tail cat date stat du env tee truncate dd patch make " +
		"rmdir chown chgrp unlink shred split nice nohup stdbuf time"
	if stem, ok := strings.CutPrefix(name, "g"); ok && inList(gnuTools, stem) {
		return stem
	}
	name, _, _ = strings.Cut(name, "@") // as in npx prettier@3
	if !known(name) {
		return ""
	}
	return name
}

// holdsInstalledPrograms says whether a folder, spelled with its final slash, belongs to the system or to a
// package manager. A plain bin/ holds the project's own scripts.
func (sh *shell) holdsInstalledPrograms(dir string) bool {
	if strings.HasSuffix(dir, "/.bin/") || strings.HasSuffix(dir, "vendor/bin/") || dir == "/usr/libexec/" {
		return true
	}
	isVirtualEnv := strings.Contains(dir, "env")
	return strings.HasSuffix(dir, "bin/") && (sh.Disk.IsAbs(dir) || !known(dir) || isVirtualEnv)
}

// beginCommand says which command the effects that follow belong to.
func (sh *shell) beginCommand(name string, args []string) {
	sh.by, sh.argv = name, args
	if name == "" {
		sh.by = args[0]
	}
	// Git is shown later, once its global options are taken off.
	if sh.Watch != nil && !sh.replaying && name != "git" {
		sh.Watch(slices.Concat([]string{path.Base(sh.by)}, args[1:]))
	}
}

// execute runs a program.
func (sh shell) execute(args []string) status {
	if len(args) == 0 {
		return unsure
	}
	sh.enter()
	defer sh.leave()
	sh.spend(len(args)/16, 0)
	name := sh.programName(args[0])
	sh.beginCommand(name, args)
	if patcher := sh.Patchers[name]; patcher != nil {
		sh.applyPatcher(patcher, args[1:])
		return unsure
	}
	p := findProgram(name)
	if p == nil {
		p = &program{does: runs}
	}
	// A script that this command line wrote is the only kind whose text is certain.
	if name == "" {
		if text := sh.writtenText(args[0]); startsShell(text) {
			sh.followScript(text, args)
		}
	}
	if name != "" && asksForHelp(p, args[1:]) {
		p = &program{does: reads}
	}
	return sh.perform(*p, args[1:])
}

// asksForHelp says whether the arguments only ask for a program's help or version.
func asksForHelp(p *program, args []string) bool {
	if len(args) == 0 || !inList("--help --version -version -help -V", args[len(args)-1]) {
		return false
	}
	if len(args) == 1 {
		return true
	}
	// After other words it counts only if those can be subcommands, as in "npm install --help".
	isPathOrOption := func(arg string) bool { return strings.ContainsAny(arg, "./") || strings.HasPrefix(arg, "-") }
	before, last := args[:len(args)-1], args[len(args)-1]
	mayHaveSubcommands := p.does == runs || p.does == isGit || p.subs != nil
	return mayHaveSubcommands && last != "-V" && !slices.ContainsFunc(before, isPathOrOption)
}

// resolveRow parses a program's arguments, down through its subcommands. It returns the row that applies, and the
// arguments that are left for that row, both parsed and as they came. On the way it moves to the folder that the
// options name, and notes the outputs that they name.
func (sh *shell) resolveRow(p program, args []string) (program, commandLine, []string) {
	p, outer, args := sh.findSubcommand(p, args)
	// The options after a wrapped command's name are that command's.
	if p.does == wraps || p.does == launches || p.does == scripts || p.does == runsTask {
		p.ordered = true
	}
	l := p.grammar().parse(args)
	l.options = append(outer, l.options...)
	for _, dir := range l.all(p.chdir) {
		if inList("Cargo.toml pom.xml", path.Base(dir)) {
			dir = dirName(dir)
		}
		sh.chdir(dir)
	}
	p.applyConditions(l)
	for _, name := range l.all(p.outputs) {
		if name != "-" {
			sh.write(name)
		}
	}
	for _, dir := range l.all(p.outDirs) {
		sh.writeUnder(dir)
	}
	return p, l, args
}

// findSubcommand goes down the subcommands that args name. It returns the innermost row, the options that came
// before its name, and the arguments after it.
func (sh *shell) findSubcommand(p program, args []string) (_ program, outer []option, rest []string) {
	for p.subs != nil {
		g := p.grammar()
		g.ordered = true
		l := g.parse(args)
		if strings.HasPrefix(l.operand(0), "+") { // cargo +nightly
			l = g.parse(l.after(1))
		}
		sub := findIn(p.subs, firstOr(l.operands, "-"))
		if sub == nil {
			break
		}
		for _, dir := range l.all(p.chdir) {
			sh.chdir(dir)
		}
		// The move is made, so its options must not be met again.
		isChdir := func(o option) bool { return inList(p.chdir, o.name) }
		outer = append(outer, slices.DeleteFunc(l.options, isChdir)...)
		sh.by = strings.TrimSpace(sh.by + " " + l.operand(0))
		// A program's own options may also follow its subcommand.
		inner := *sub
		inner.values += " " + p.values
		inner.chdir += " " + p.chdir
		inner.words = inner.words || p.words
		p, args = inner, l.after(1)
	}
	return p, outer, args
}

// applyConditions takes from a copy of a row what its when and unless rule out for these arguments.
func (p *program) applyConditions(l commandLine) {
	turnedOff := l.has(p.unless)
	notTurnedOn := p.when != "" && !l.has(p.when)
	if turnedOff && !p.orRuns {
		p.outputs, p.outDirs = "", ""
	}
	if turnedOff || notTurnedOn {
		p.does, p.files = reads, ""
		if p.orRuns {
			p.does = runs
		}
	}
}
