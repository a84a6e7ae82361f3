package shell

import (
	"path"
	"slices"
	"strings"
)

// A program is one row of the tables: how a command's arguments are spelled, and what it does with them.
// Lists are separated by spaces.
type program struct {
	names string // for a subcommand, "-" stands for none
	does  action

	values, glued  string // as in grammar; outputs, outDirs and chdir need not be repeated in values
	words, ordered bool

	when   string // options without which it only reads
	unless string // options with which it only reads
	orRuns bool   // where when or unless rule out does, it runs something instead

	outputs string // options that name a file it writes
	outDirs string // options that name a folder it writes in
	chdir   string // options that name the folder it works in
	skip    int    // leading operands that are not paths, or not part of the wrapped command
	files   string // files in its folder that it changes without being told

	subs []program // does holds for any other subcommand
}

// An action is what a program does with its operands.
type action uint8

const (
	reads        action = iota
	runs                // something that cannot be read from the command
	silent              // reads, and prints nothing
	writes              // each operand
	writesFirst         // and reads the others
	writesSecond        // and reads the first
	writesLast
	removes
	makesDirs
	formats  // each operand, which may be a folder or a quoted glob; the current folder if there is none
	fills    // the current folder
	fillsOne // the folder that the first operand names, or the current one
	installs // packages in the current folder
	wraps    // the command in its operands
	launches // the formatter that its first operand names, or else a script
	scripts  // its operands, joined into a shell command

	// Each of these has a function of its own in act.
	tests
	interprets
	prints
	filters
	searches
	copies
	transfers
	changesMode
	archives
	compresses
	edits
	patches
	downloads
	finds
	repeats
	setsEnv
	special
	isGit

	// These are for git's subcommands.
	changesGit
	changesRefs // unless it has no operands, when it lists them
	hasOwnRule
)

func (p *program) grammar() grammar {
	return grammar{values: p.values + " " + p.outputs + " " + p.outDirs + " " + p.chdir, glued: p.glued, words: p.words, ordered: p.ordered}
}

func findIn(table []program, name string) *program {
	for i := range table {
		if among(table[i].names, name) {
			return &table[i]
		}
	}
	return nil
}

func findProgram(name string) *program {
	for _, table := range [...][]program{core, wrappers, fileTools, formatters, packageManagers, devTools} {
		if p := findIn(table, name); p != nil {
			return p
		}
	}
	return nil
}

// programName returns the name under which a command's first word would be in the tables. It is empty
// for a project's own script, which may be called test or install.
func (sh *shell) programName(word string) string {
	dir, name := path.Split(sh.Disk.Slash(word))
	installed := strings.HasSuffix(dir, "bin/") && (sh.Disk.IsAbs(dir) || !known(dir) || strings.Contains(dir, "env")) ||
		strings.HasSuffix(dir, "/.bin/") || strings.HasSuffix(dir, "vendor/bin/") || strings.HasSuffix(name, ".exe")
	if name = strings.TrimSuffix(name, ".exe"); dir != "" && !installed && name != "turngate" {
		return ""
	}
	if stem := strings.TrimRight(name, "0123456789."); among("python pypy pip perl ruby php", stem) {
		return stem
	}
	// Homebrew installs the GNU tools as gsed, gcp and so on.
	if stem, ok := strings.CutPrefix(name, "g"); ok && among("sed cp mv rm ln tar find xargs install touch mkdir chmod timeout "+
		"readlink realpath grep sort head tail cat date stat du env tee truncate dd patch make", stem) {
		return stem
	}
	if name, _, _ = strings.Cut(name, "@"); !known(name) { // as in npx prettier@3
		return ""
	}
	return name
}

// begin says which command the effects that follow belong to.
func (sh *shell) begin(name string, args []string) {
	sh.by, sh.argv = name, args
	if name == "" {
		sh.by = args[0]
	}
	if sh.Watch != nil && !sh.muted && name != "git" {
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
	sh.begin(name, args)
	if patcher := sh.Patchers[name]; patcher != nil {
		sh.applyPatcher(patcher, args[1:])
		return unsure
	}
	p := findProgram(name)
	if p == nil {
		p = &program{does: runs}
	}
	if name == "" {
		if text := sh.written(args[0]); startsShell(text) {
			sh.followScript(text, args)
		}
	}
	if name != "" && asksAbout(p, args[1:]) {
		p = &program{does: reads}
	}
	return sh.perform(*p, args[1:])
}

// asksAbout says whether the arguments only ask for a program's help or version.
func asksAbout(p *program, args []string) bool {
	if len(args) == 0 || !among("--help --version -version -help -V", args[len(args)-1]) {
		return false
	}
	plain := !slices.ContainsFunc(args[:len(args)-1], func(arg string) bool { return strings.ContainsAny(arg, "./") || strings.HasPrefix(arg, "-") })
	return len(args) == 1 || plain && args[len(args)-1] != "-V" && (p.does == runs || p.does == isGit || p.subs != nil)
}

// settle parses a program's arguments, down through its subcommands, and returns the row that applies.
func (sh *shell) settle(p program, args []string) (program, line, []string) {
	var outer []option
	for p.subs != nil {
		g := p.grammar()
		g.ordered = true
		l := g.parse(args)
		if strings.HasPrefix(l.operand(0), "+") { // cargo +nightly
			l = g.parse(l.after(1))
		}
		sub := findIn(p.subs, append(l.operands, "-")[0])
		if sub == nil {
			break
		}
		for _, dir := range l.all(p.chdir) {
			sh.chdir(dir)
		}
		outer = append(outer, slices.DeleteFunc(l.options, func(o option) bool { return among(p.chdir, o.name) })...)
		sh.by = strings.TrimSpace(sh.by + " " + l.operand(0))
		inner := *sub
		inner.values += " " + p.values
		inner.chdir += " " + p.chdir
		inner.words = inner.words || p.words
		p, args = inner, l.after(1)
	}
	p.ordered = p.ordered || p.does == wraps || p.does == launches || p.does == scripts
	l := p.grammar().parse(args)
	l.options = append(outer, l.options...)
	for _, dir := range l.all(p.chdir) {
		if among("Cargo.toml pom.xml", path.Base(dir)) {
			dir = dirName(dir)
		}
		sh.chdir(dir)
	}
	if l.has(p.unless) && !p.orRuns {
		p.outputs, p.outDirs = "", ""
	}
	if l.has(p.unless) || p.when != "" && !l.has(p.when) {
		if p.does, p.files = reads, ""; p.orRuns {
			p.does = runs
		}
	}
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
