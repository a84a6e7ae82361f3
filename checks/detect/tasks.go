package detect

import (
	"maps"
	"slices"
	"strings"
)

// taskNames lists, for each role, the usual names of its script or task, the likeliest first.
var taskNames = []struct {
	role  role
	names []string
	// unsure are the names of tasks that are taken to rewrite files, unless they show otherwise.
	unsure []string
	fixes  []string
}{
	{role: roleTest, names: []string{
		"test", "tests", "test:ci", "test:run", "test:unit", "test-unit", "unit-test", "unit", "spec", "py",
	}},
	{role: roleTypes, names: []string{
		"typecheck", "type-check", "check-types", "check:types", "lint:types", "test:types", "types", "typing", "type",
		"tsc", "mypy", "phpstan", "analyse", "analyze",
	}},
	{role: roleVet, names: []string{"vet"}},
	{
		role: roleLint, names: []string{"lint", "lint:check", "lint:ci", "clippy"},
		fixes: []string{"lint:fix", "lint-fix", "fix:lint", "lint"},
	},
	{
		role: roleFormat,
		names: []string{
			"format:check", "format-check", "check:format", "check-format", "fmt:check", "fmt-check", "check-fmt",
			"fmtcheck", "prettier:check", "lint:format",
		},
		unsure: []string{"format", "fmt", "prettier", "style"},
		fixes:  []string{"format:fix", "format:write", "format", "fmt", "prettier:write", "prettier"},
	},
	{role: roleAll, names: []string{"check", "verify"}},
}

// proposeTasks proposes, for each role, the first of a file's tasks that is safe to run.
func (f folder) proposeTasks(file taskFile) {
	l, _ := languageOf(file.toolchain)
	for _, kind := range taskNames {
		if len(file.tasks) == 0 || f.isSpokenFor(l, kind.role) {
			continue
		}
		for _, name := range slices.Concat(kind.names, kind.unsure) {
			c, usable := f.taskCheck(file, name, kind.role)
			isUnsure := slices.Contains(kind.unsure, name)
			if !usable || !f.isSafe(c, isUnsure) || isUnsure && !c.trace.all.onlyCheckFormat() {
				continue
			}
			c.Fix = f.fixTask(file, kind.fixes)
			// Below the top, a lint script is often left over from a template.
			if f.addsSomething(c, kind.role) && (f.dir == "" || c.role == roleTest || !f.isOutsideCI(c)) {
				f.add(c)
			}
			// After one that is off Stop, another name may have the tests that need no service.
			if c.service == "" {
				break
			}
		}
	}
}

// proposeRests adds the other checks of each task that is kept off Stop by a step that drives a browser or
// rewrites files.
func (f folder) proposeRests() {
	wholes := slices.DeleteFunc(slices.Clone(f.Checks), func(c Check) bool { return c.service != usesBrowser })
	for _, r := range f.leftOut {
		if r.hazard == rewrites {
			wholes = append(wholes, r.check)
		}
	}
	for _, whole := range wholes {
		if whole.dir != f.dir {
			continue
		}
		rest := f.examine(Check{
			role: roleAll, Run: joinSteps(f.stepsForStop(whole.Run, 0)), tool: "other",
			found: whole.found, source: "the steps of " + whole.source + " that suit Stop",
		})
		if len(rest.duties) > 0 && !f.repeatsTools(rest) {
			f.add(rest)
		}
	}
}

// stepsForStop spells a step out as far as is needed, and keeps the checks and builds that are harmless.
func (f folder) stepsForStop(step string, depth int) []string {
	c := f.examine(Check{role: roleAll, Run: step})
	if c.service == "" && f.hazardOf(c.trace) == harmless {
		// gofmt fails by printing, which a step does not show.
		isNew := len(c.duties) > 0 && !f.repeatsTools(c) && !c.trace.all.run("gofmt", "goimports")
		if isNew || isBuild(step) && c.canRepeat() {
			return []string{step}
		}
		return nil
	}
	calls := callsIn(step)
	if len(calls) != 1 || !calls[0].alone || calls[0].start > 0 || depth == maxScriptDepth {
		return nil
	}
	inner, _ := f.stepsBehind(calls[0])
	var kept []string
	for _, next := range inner {
		kept = append(kept, f.stepsForStop(next, depth+1)...)
	}
	return kept
}

// taskCheck makes a check of a task. It fails if there is none that can be called by its name alone.
func (f folder) taskCheck(file taskFile, name string, r role) (Check, bool) {
	t := file.tasks[name]
	if t == nil || t.needsArguments {
		return Check{}, false
	}
	c := f.examine(Check{
		role: r, toolchain: file.toolchain, Run: file.command(name), tool: file.program,
		source: file.describe(f, name), found: file.title + " (" + f.path(file.fileOf(name)) + ")",
	})
	// What a prerequisite builds is not known to be safe in the background.
	c.readOnly = !c.runsTests() && len(t.prerequisites) == 0
	if c.role == roleTest && file.name == "package.json" {
		c.Run += newNode(f).singleRunFlag(name)
	}
	return c, len(c.trace.leaves) > 0
}

// isSafe says whether a command of the project's own can serve as a check, and keeps the reason if not.
// Of one that was expected to be unfit, the user hears only if it discards something.
func (f folder) isSafe(c Check, expected bool) bool {
	h := f.hazardOf(c.trace)
	if h == discards || h != harmless && !expected {
		f.leftOut = append(f.leftOut, refusal{check: c, hazard: h})
	}
	return h == harmless
}

// addsSomething is false for a task that only gathers others, or runs the same tools in another way.
func (f folder) addsSomething(c Check, named role) bool {
	added := f.newCommands(c)
	hasUnknown := slices.ContainsFunc(added, func(leaf placedCommand) bool {
		_, known := leaf.words.tool()
		return !known
	})
	// A target that prepares something and then calls a script knows more than the script.
	wraps := func(other Check) bool { return other.role == c.role && c.contains(other) }
	saysMore := hasUnknown && (named == roleAll || slices.ContainsFunc(f.Checks, wraps))
	replacesService := c.service == "" && slices.ContainsFunc(f.Checks, func(other Check) bool {
		return other.service != "" && other.found == c.found
	})
	// Where nothing is seen of it, a language's second task for a role is another way to do the same.
	isSecondWay := c.toolchain != anyToolchain && len(c.trace.duties()) == 0 && slices.ContainsFunc(c.duties, f.isDone)
	isRepeat := f.repeatsTools(c) || isSecondWay
	return len(added) > 0 && (saysMore || replacesService || !isRepeat)
}

// fixTask is the command for the first of the named tasks that rewrites files, or "".
func (f folder) fixTask(file taskFile, names []string) string {
	for _, name := range names {
		c, usable := f.taskCheck(file, name, roleFormat)
		if usable && !f.isSafe(c, true) && f.hazardOf(c.trace) == rewrites {
			return c.Run
		}
	}
	return ""
}

// ownTaskFor replaces a tool's default by a task, of whatever name, that runs just that tool with the project's flags.
func (f folder) ownTaskFor(usual Check) Check {
	// gofmt fails by printing, which a task does not show.
	if usual.role == roleTest || usual.isOwn || usual.failOnOutput {
		return usual
	}
	for _, r := range taskRunners() {
		file := f.taskFile(r)
		for _, name := range slices.Sorted(maps.Keys(file.tasks)) {
			if !strings.Contains(file.expand(file.tasks[name].recipe), strings.Fields(usual.toolLabel())[0]) {
				continue
			}
			c, usable := f.taskCheck(file, name, usual.role)
			isSame := usable && len(c.trace.leaves) == 1 && slices.Equal(c.trace.duties(), usual.trace.duties())
			hasOtherPurpose := isSideWork(name) || isBuild(name)
			if isSame && !hasOtherPurpose && f.hazardOf(c.trace) == harmless {
				return c
			}
		}
	}
	return usual
}

// A refusal is a command of the project's that looks like a check and is none.
type refusal struct {
	check  Check
	hazard hazard
}

// noteRefusals tells the user of them, but for those that have become a fix, or that another check runs.
func (p *project) noteRefusals() {
	for _, r := range p.leftOut {
		isFix := slices.ContainsFunc(p.Checks, func(c Check) bool {
			return c.dir == r.check.dir && c.Fix == r.check.Run
		})
		runsAnyway := len(r.check.trace.leaves) > 0 && len(p.newCommands(r.check)) == 0
		if !isFix && !runsAnyway {
			p.note("%s was left out: it %s", r.check.source, r.hazard)
		}
	}
}
