package shell

import (
	"slices"
	"strings"

	"turngate/guard/paths"
)

// editFiles runs the stream editors, which can also edit in place.
func (sh shell) editFiles(name string, l commandLine) {
	switch name {
	case "sed":
		sh.sed(l)
	case "perl", "ruby":
		sh.oneLiner(name, l)
	default:
		sh.awk(l)
	}
}

// inPlace notes files that are rewritten by renaming a new one over them, which replaces a symlink.
func (sh *shell) inPlace(files []string, suffix string, follow bool) {
	for _, file := range files {
		if sh.kind(file, true) == paths.Dir { // refused, with a message
			sh.note(Effect{Op: Write, Unmatched: true}, file, true)
			continue
		}
		if sh.kind(file, false) == paths.Missing && strings.ContainsAny(file, "*?") {
			sh.note(Effect{Op: Write, Unmatched: true}, file, false)
			continue
		}
		sh.writeFile(file, follow)
		// A suffix asks for a backup. A * in it stands for the file's name.
		if strings.Contains(suffix, "*") {
			backup := strings.ReplaceAll(suffix, "*", baseName(file))
			sh.overwrite(sh.under(dirName(file), backup))
		} else if suffix != "" && file != "" {
			sh.overwrite(file + suffix)
		}
	}
}

// oneLiner runs perl and ruby. Only perl that filters lines, and can do nothing else, counts as understood.
func (sh *shell) oneLiner(name string, l commandLine) {
	files, code := l.operands, strings.Join(l.all("-e -E"), "\n")
	if !l.has("-e -E") {
		if l.has("-v -V -c") {
			return
		}
		files = l.after(1)
	}
	if l.has("-i") {
		sh.inPlace(files, l.last("-i", ""), false)
	} else {
		sh.print(unknown + "\n")
	}
	filtersLines := name == "perl" && code != "" && l.has("-n -p")
	loadsModules := l.has("-M -m")
	if !filtersLines || loadsModules || perlMayHaveEffects(code) {
		sh.unreadable("it runs a script")
	}
}

// perlMayHaveEffects says whether code has a word or a sign with which perl can change files or run commands.
func perlMayHaveEffects(code string) bool {
	const functions = "open sysopen system exec qx fork syscall unlink rename mkdir rmdir link symlink " +
		"chmod chown utime truncate dbmopen eval do require use kill"
	words := strings.FieldsFunc(withoutMatch(code), func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' })
	callsFunction := slices.ContainsFunc(words, func(word string) bool { return inList(functions, word) })
	runsCommand := strings.Contains(code, "`")
	turnsOnInPlace := strings.Contains(code, "$^I")
	return callsFunction || runsCommand || turnsOnInPlace
}

// withoutMatch drops the pattern of perl's "if /pattern/", whose words are text unless it holds code.
func withoutMatch(code string) string {
	for _, opener := range [...]string{"if /", "unless /", "=~ /"} {
		before, rest, found := strings.Cut(code, opener)
		pattern, after := cutUnescaped(rest, '/', false)
		if found && !strings.ContainsAny(before, `"'/#`) && !strings.Contains(pattern, "{") {
			return before + " " + after
		}
	}
	return code
}
