package detect

import (
	"slices"
	"strings"
)

// confineChecks keeps the checks and their fixes out of nested worktrees.
func (p *project) confineChecks() {
	var all []Check
	for _, proposed := range p.Checks {
		for _, c := range (folder{project: p, dir: proposed.dir}).confine(proposed) {
			// A test script may start with the linter. The later one, from the lint script, waits for no tests.
			all = slices.DeleteFunc(all, func(other Check) bool {
				return other.dir == c.dir && other.Run == c.Run && slices.Equal(other.glob, c.glob)
			})
			all = append(all, c)
		}
	}
	p.Checks = all
}

// confine rewrites the commands with which a check searches the tree. One that is given {files} becomes a check of
// its own, since it has a glob and is skipped when no file matches.
func (f folder) confine(original Check) []Check {
	if !strings.Contains(original.Fix, "{files}") && f.fixWalks(original.Fix) {
		original.Fix = ""
	}
	steps, ok := splitSteps(original.Run)
	if !ok {
		return []Check{original}
	}
	var spelt []string
	for _, step := range steps {
		spelt = append(spelt, f.spellOut(step, 0)...)
	}
	var rest []string
	var split []Check
	changed := false
	for _, step := range spelt {
		if c, ok := f.withFiles(original, step); ok {
			c.needsRest = slices.ContainsFunc(rest, f.mayPrepare)
			split, changed = append(split, c), true
		} else if len(splitCommands(step)) > 0 || strings.Contains(step, ">") { // not a mere message
			confined := f.withExclusions(step)
			f.noteIfEntering(original, confined)
			rest, changed = append(rest, confined), changed || confined != step
		}
	}
	if !changed {
		return []Check{original}
	}
	return assemble(original, rest, split)
}

// assemble makes the checks that replace one: those that were split off, and one for the rest of its steps.
func assemble(original Check, rest []string, split []Check) []Check {
	remainder := original
	remainder.Run = joinSteps(rest)
	for i := range split {
		split[i].rest = remainder.Run
	}
	if len(rest) == 0 {
		return split
	}
	return append([]Check{remainder}, split...)
}

func joinSteps(steps []string) string {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if len(steps) > 1 && containsAny(step, "||", ";") {
			steps[i] = "(" + step + ")"
		}
	}
	return strings.Join(steps, " && ")
}

// mayPrepare says whether a later step may need what this one does.
func (f folder) mayPrepare(step string) bool {
	isNamedAsCheck := roleByName(step) != roleAll && !isBuild(step)
	return slices.ContainsFunc(f.trace(step).leaves, func(leaf placedCommand) bool {
		_, isTool := leaf.words.tool()
		return !isTool && !isNamedAsCheck || f.emits(leaf.words)
	})
}

// walkersIn lists the tools by which a script would enter a nested worktree.
func (f folder) walkersIn(script string) []walker {
	var found []walker
	for _, c := range f.followHere(script) {
		w, walks := f.walkerOf(c)
		if walks && (w.takesFiles() || len(f.placesEntered(w, script+" "+strings.Join(c, " "))) > 0) {
			found = append(found, w)
		}
	}
	return found
}

// fixWalks says whether a fix may rewrite files in any folder.
// It errs towards yes, as the loss would be another's work.
func (f folder) fixWalks(fix string) bool {
	return slices.ContainsFunc(f.followHere(fix), func(c command) bool {
		_, walks := f.walkerOf(c)
		return walks && !c.is("tsc", "vue-tsc") || len(c[1:].wideOperands()) > 0
	})
}

func (f folder) noteIfEntering(original Check, step string) {
	for _, w := range f.walkersIn(step) {
		f.note("%q lets %s search nested worktrees, such as those in %s; exclude them in its settings",
			original.Run, w.phrase, f.path(slices.Concat(f.placesEntered(w, step), usualPlaces)[0]))
	}
}

// passesFlagsOn says whether a step calls a package script whose last command is the only one to be kept out of
// worktrees, and takes flags for that. The script can then stay.
func (f folder) passesFlagsOn(step string) bool {
	n, calls, walkers := newNode(f), callsIn(step), f.walkersIn(step)
	if len(calls) != 1 || len(walkers) != 1 || walkers[0].exclude == nil {
		return false
	}
	name, _, found := n.calledScript(calls[0])
	own := splitCommands(n.scripts[name].Str)
	return found && len(own) > 0 && own[len(own)-1].is(walkers[0].phrase)
}

// withExclusions adds the flags that keep a step's test runners and type checkers out of worktrees.
func (f folder) withExclusions(step string) string {
	if f.passesFlagsOn(step) {
		flags := f.exclusionFlags(f.walkersIn(step)[0], step)
		if strings.HasPrefix(step, "npm ") && !strings.Contains(step, " -- ") {
			step += " --"
		}
		return step + " " + strings.Join(flags, " ")
	}
	for _, c := range slices.Backward(callsIn(step)) {
		if w, walks := f.walkerOf(c.words); walks && len(callsIn(step[c.start:c.end])) == 1 {
			step = c.replace(step, append(c.spellings, f.exclusionFlags(w, step)...))
		}
	}
	return step
}
