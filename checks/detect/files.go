package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks"
)

// withFiles makes a check of a step in which one tool searches the tree, with {files} in place of that search.
func (f folder) withFiles(original Check, step string) (Check, bool) {
	c, w, found := f.onlyFileWalker(step)
	if !found {
		return Check{}, false
	}
	args, _ := c.words.arguments(w.phrase)
	check := Check{
		role: w.role, toolchain: original.toolchain, tool: strings.Fields(w.phrase)[0], dir: f.dir,
		source: original.source, found: original.found,
		needsBuild: original.needsBuild, exclude: slices.Clone(original.exclude),
		env: original.env, inputs: original.inputs, readOnly: true, glob: []string{f.glob(w.glob)},
	}
	check.wasSplit = step != original.Run
	words := slices.Concat(withoutSelection(c, args), f.flagsForNamedFiles(w, args, &check), []string{"{files}"})
	check.Run = c.replace(step, words)
	if c.alone && (w.fixFlag != "" || len(w.checkFlags) > 0) {
		check.Fix = c.replace(step, fixWords(w, words, c.words.programIndex()))
	}
	selectable := f.selectFiles(args, &check)
	_, err := checks.Command(check.Run).Script()
	return check, selectable && err == nil
}

// onlyFileWalker finds the call with which a step searches the tree, if there is just one and it takes files.
func (f folder) onlyFileWalker(step string) (call, walker, bool) {
	if len(f.walkersIn(step)) != 1 {
		return call{}, walker{}, false
	}
	for _, c := range callsIn(step) {
		if w, walks := f.walkerOf(c.words); walks && w.takesFiles() {
			return c, w, true
		}
	}
	return call{}, walker{}, false
}

// withoutSelection returns a call's words, less the arguments for which the check's glob and exclude will stand.
func withoutSelection(c call, args command) []string {
	first := len(c.words) - len(args)
	words := slices.Clone(c.spellings[:first])
	selection := slices.Concat(args.wideOperands(), args.negatedOperands())
	for i, word := range c.spellings[first:] {
		// After a "--" the added flags would be read as files.
		if word != "--" && !slices.Contains(selection, i) {
			words = append(words, word)
		}
	}
	return words
}

// negatedOperands lists the places of operands like "!dist". A tool may refuse a named file that one matches.
func (c command) negatedOperands() []int {
	return slices.DeleteFunc(c.operands(), func(i int) bool { return c[i][0] != '!' })
}

// flagsForNamedFiles returns the flags to add, and adapts the check to the tool's settings.
func (f folder) flagsForNamedFiles(w walker, args command, check *Check) []string {
	var flags []string
	for _, flag := range w.flags {
		if name, _, _ := strings.Cut(flag, "="); !args.has(name) {
			flags = append(flags, flag)
		}
	}
	if w.adapt != nil {
		for _, flag := range w.adapt(f, args, check) {
			flags = append(flags, flagWord(flag))
		}
	}
	return flags
}

// selectFiles moves a command's patterns into the check's glob and exclude. It fails on those that would not mean
// the same there.
func (f folder) selectFiles(args command, check *Check) bool {
	var named []string
	wide := args.wideOperands()
	for _, i := range wide {
		if operand := path.Clean(args[i]); operand != "." {
			named = append(named, f.glob(strings.TrimPrefix(operand, "**/")))
		}
	}
	if len(named) > 0 && len(named) == len(wide) {
		check.glob = nil
	}
	check.glob = append(check.glob, named...)
	for _, i := range args.negatedOperands() {
		pattern := f.anchored(path.Clean(args[i][1:]))
		check.exclude, named = append(check.exclude, pattern), append(named, pattern)
	}
	if slices.Contains(check.glob, "*") {
		check.glob = nil
	}
	meansOtherwise := func(line string) bool { return !isGlob(line) || strings.ContainsAny(line, "($") }
	return !slices.ContainsFunc(named, meansOtherwise)
}

// fixWords turns a checking command into the fixing one. Flags before the program are its launcher's.
func fixWords(w walker, words []string, program int) []string {
	own := slices.DeleteFunc(slices.Clone(words[program:]), func(word string) bool {
		return slices.Contains(w.checkFlags, word)
	})
	if w.fixFlag != "" {
		own = slices.Insert(own, len(strings.Fields(w.phrase)), w.fixFlag)
	}
	return slices.Concat(words[:program], own)
}
