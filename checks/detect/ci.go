package detect

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A ci is what a project's CI is seen to run.
type ci struct {
	calls   []ciCall
	duties  []duty   // of all the calls, also those that cannot be repeated here
	unknown []string // what looks like a check, and was not understood
	// unrepeated are the checks that CI runs in a form that will not do here.
	unrepeated []Check
}

// A ciCall is one command of a step.
type ciCall struct {
	call
	step  ciStep
	dir   string
	trace trace
	// onlyThere says that it has a value that only CI knows, or takes its files from another command.
	onlyThere bool
	isOwn     bool // it runs one of the project's tasks or files
}

// anyDir is the folder of a command whose working directory only CI knows.
const anyDir = "*"

func (c ci) runs(wanted duty) bool {
	return slices.ContainsFunc(c.duties, func(d duty) bool {
		if d.dir == anyDir {
			d.dir = wanted.dir
		}
		return d.includes(wanted)
	})
}

// repeats says whether CI runs some of a check's commands.
func (c ci) repeats(check Check) bool {
	return slices.ContainsFunc(c.calls, func(call ciCall) bool {
		return !call.onlyThere && slices.ContainsFunc(check.trace.leaves, call.trace.runs)
	})
}

// runsWithoutService says whether the jobs that do a duty, of which there is one, show no sign of a service.
func (c ci) runsWithoutService(wanted duty) bool {
	found := false
	for i, call := range c.calls {
		if !slices.ContainsFunc(call.trace.duties(), func(d duty) bool { return d.includes(wanted) }) {
			continue
		}
		usesService := slices.ContainsFunc(c.calls[:i+1], func(other ciCall) bool {
			return other.step.isInJobOf(call.step) &&
				slices.ContainsFunc(other.trace.all, func(words command) bool { return words.service() != noService })
		})
		if usesService || !call.step.namesNoServer {
			return false
		}
		found = true
	}
	return found
}

// hasStartedService says whether an earlier command of a step's job has left a container running.
func (c ci) hasStartedService(step ciStep) bool {
	startsOne := func(words command) bool { return words.service() == container && words.has("-d", "--detach", "--wait") }
	return slices.ContainsFunc(c.calls, func(call ciCall) bool {
		return call.step.isInJobOf(step) && slices.ContainsFunc(call.trace.all, startsOne)
	})
}

// knows says whether CI runs a toolchain's tools, or tests of the project's own in which none is seen.
func (c ci) knows(toolchain ecosystem.Toolchain) bool {
	runsOwnTests := slices.ContainsFunc(c.calls, func(call ciCall) bool {
		return call.isOwn && len(call.trace.duties()) == 0 && roleByName(strings.Join(call.words, " ")) == roleTest
	})
	return runsOwnTests || slices.ContainsFunc(c.duties, func(d duty) bool { return d.toolchain == toolchain })
}

// expression stands for a "${{ ... }}", in a form that the shell's parser takes.
const expression = "$CI_VALUE"

func withoutExpressions(text string) string {
	parts := strings.Split(text, "${{")
	for i, part := range parts[1:] {
		_, rest, _ := strings.Cut(part, "}}")
		parts[i+1] = expression + "''" + rest
	}
	return strings.Join(parts, "")
}

func (p *project) readCI() {
	top := folder{project: p}
	steps := top.ciSteps()
	// Jobs for other systems repeat the same checks in forms that may not work here.
	slices.SortStableFunc(steps, func(a, b ciStep) int { return cmp.Compare(a.rank(), b.rank()) })
	for _, step := range steps {
		top.readStep(step)
	}
}

func (s ciStep) rank() int {
	name := strings.ToLower(path.Base(s.file) + " " + s.job)
	if containsAny(name, "windows", "-win", "macos", "bsd", "musl", "arm", "32", "cover", "legacy", "compat") {
		return 1
	}
	return 0
}

func (f folder) readStep(step ciStep) {
	fromTop := strings.NewReplacer("${{ github.workspace }}", ".", "${{github.workspace}}", ".", "$GITHUB_WORKSPACE", ".")
	dir, script := fromTop.Replace(step.dir), step.script
	if path.Clean(dir) == "." {
		script = fromTop.Replace(script)
	}
	script = withoutExpressions(script)
	for _, c := range callsIn(script) {
		if c.words[0] == "cd" && len(c.words) > 1 {
			dir = path.Join(dir, c.words[1])
			continue
		}
		onlyMeasures := c.words.has("-bench") && c.words.has("-run")
		if c.mayFail(script) || onlyMeasures {
			continue
		}
		here := f.sub(dir)
		// Such a folder is made by an earlier step, or named by the matrix.
		isElsewhere := !fs.ValidPath(here.path("")) || here.dir != "" && !f.holdsFiles(here.dir)
		if isElsewhere {
			here = f
		}
		text := strings.Join(c.spellings, " ")
		step.hasServices = step.hasServices || f.ci.hasStartedService(step)
		next := ciCall{call: c, step: step, dir: here.dir, trace: here.trace(text)}
		next.onlyThere = isElsewhere || c.words.runs("xargs", "sudo") || c.isCaptured(script)
		program := c.words[min(c.words.programIndex(), len(c.words)-1)]
		next.isOwn = len(next.trace.all) > 0 && next.calledName() != "" || here.lists(program)
		for _, d := range next.trace.duties() {
			if isElsewhere {
				d.dir = anyDir
			}
			f.ci.duties = append(f.ci.duties, d)
		}
		f.ci.calls = append(f.ci.calls, next)
	}
}

// mayFail says whether the script goes on as if nothing had happened.
func (c call) mayFail(script string) bool {
	after, _, _ := strings.Cut(script[c.end:], "\n")
	return containsAny(after, "|| true", "|| :", "|| exit 0")
}

// isCaptured says whether the script goes by a call's output, or by the opposite of its exit code.
func (c call) isCaptured(script string) bool {
	before := strings.TrimSpace(script[:c.start])
	return strings.HasSuffix(before, "$(") || strings.HasSuffix(before, "`") || strings.HasSuffix(before, "!")
}
