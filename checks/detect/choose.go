package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// detectChecks proposes a folder's checks, in the order of preference: its scripts and task runners, then CI and
// pre-commit, then each tool's default. Each source adds only what those before it leave undone.
func (f folder) detectChecks() {
	for _, r := range taskRunners() {
		f.proposeTasks(f.taskFile(r))
	}
	f.proposeFromCI()
	f.proposeRests()
	f.proposeHooks()
	for _, l := range languages() {
		if f.isProjectOf(l) {
			f.proposeDefaults(l)
		}
	}
	f.proposeUnknown()
	f.proposeBuild()
}

func (f folder) hasTests() bool {
	return slices.ContainsFunc(f.Checks, func(c Check) bool {
		return c.dir == f.dir && c.runsTests() && c.service != usesBrowser
	})
}

// examine fills in what a check of this folder is seen to do.
func (f folder) examine(c Check) Check {
	c.dir = f.dir
	c.trace = f.trace(c.Run)
	c.duties = c.trace.duties()
	if c.role == roleAll {
		c.role = roleOf(c.duties)
	}
	// The name of a script speaks for what cannot be seen in it.
	hasRole := slices.ContainsFunc(c.duties, func(d duty) bool { return d.role == c.role })
	isUnseen := c.role != roleAll && len(c.duties) == 0 && (c.role != roleTest || f.mayRunAllTests(c))
	if isUnseen || c.toolchain != anyToolchain && (hasRole || c.role != roleAll) {
		c.duties = append(c.duties, duty{tool: tool{toolchain: c.toolchain, role: c.role}, dir: f.dir})
	}
	if c.service == "" {
		c.service = f.serviceOf(c)
	}
	if c.service == usesBrowser {
		c.tool = "browser"
	}
	return c
}

// mayRunAllTests says whether a task in which no known tool is seen stands for the languages' own tests: CI relies
// on it, or it hands them to a service or to a program in a variable. Any other may test one corner alone.
// If CI shows how to run them without a service, that way serves Stop.
func (f folder) mayRunAllTests(c Check) bool {
	hasPlainWay := slices.ContainsFunc(f.ci.duties, func(d duty) bool {
		return d.role == roleTest && d.dir == f.dir && f.ci.runsWithoutService(d)
	})
	return f.ci.repeats(c) || slices.ContainsFunc(c.trace.all, func(words command) bool {
		return words.service() != noService && !hasPlainWay || strings.HasPrefix(words[0], "$")
	})
}

// roleOf is the role that all the duties have, or else roleAll.
func roleOf(duties []duty) role {
	if len(duties) == 0 || slices.ContainsFunc(duties, func(d duty) bool { return d.role != duties[0].role }) {
		return roleAll
	}
	return duties[0].role
}

// isDone says whether one of the checks so far does a duty. One that is off Stop speaks only for tests that need
// the same service: the rest should still run at Stop.
func (p *project) isDone(wanted duty) bool {
	return slices.ContainsFunc(p.Checks, func(c Check) bool {
		// Where the language's own runner drives the browser, no other command would do without.
		isOneRunner := len(c.trace.leaves) == 1 && len(c.trace.duties()) == 1
		counts := c.service == "" || wanted.role == roleTest && (c.service != usesBrowser || isOneRunner)
		return counts && slices.ContainsFunc(c.duties, func(d duty) bool { return d.includes(wanted) })
	})
}

// repeatsTools says whether a check runs known tools, and only those that run already.
func (p *project) repeatsTools(c Check) bool {
	duties := c.trace.duties()
	return len(duties) > 0 && !slices.ContainsFunc(duties, func(d duty) bool { return !p.isDone(d) })
}

// newCommands lists the commands of a check that none of the checks so far runs on the same occasions.
func (p *project) newCommands(c Check) []placedCommand {
	return slices.DeleteFunc(slices.Clone(c.trace.leaves), func(leaf placedCommand) bool {
		return slices.ContainsFunc(p.Checks, func(other Check) bool {
			return (other.service == "" || c.service != "") && other.trace.runs(leaf)
		})
	})
}

// contains says whether a check runs all the commands of another, and as often.
func (c Check) contains(other Check) bool {
	isMissing := func(leaf placedCommand) bool { return !c.trace.runs(leaf) }
	sameOccasions := c.service == "" || other.service != ""
	return sameOccasions && len(other.trace.leaves) > 0 && !slices.ContainsFunc(other.trace.leaves, isMissing)
}

// add proposes a check, in place of those that it contains.
func (p *project) add(c Check) {
	p.Checks = slices.DeleteFunc(p.Checks, c.contains)
	// Two runs know nothing of each other, and would build one file at once.
	c.exclusive = slices.ContainsFunc(c.trace.leaves, func(leaf placedCommand) bool {
		_, onlyChecks := leaf.words.tool()
		isShared := slices.ContainsFunc(p.Checks, func(other Check) bool { return other.trace.runs(leaf) })
		return isShared && !onlyChecks
	})
	// Under CI, JavaScript's test runners neither watch nor write the snapshots that are missing.
	if c.tests(ecosystem.Node) {
		c.env = append(c.env, variable{name: "CI", value: "true"})
	}
	p.Checks = append(p.Checks, c)
}

func (c Check) tests(toolchain ecosystem.Toolchain) bool {
	return slices.ContainsFunc(c.duties, func(d duty) bool { return d.toolchain == toolchain && d.role == roleTest })
}

// checkedAbove says whether a folder around this one has such a check.
func (f folder) checkedAbove(toolchain ecosystem.Toolchain, r role) bool {
	return slices.ContainsFunc(f.above(), func(outer folder) bool {
		return f.isDone(duty{tool: tool{toolchain: toolchain, role: r}, dir: outer.dir})
	})
}

// proposeDefaults adds a language's usual commands, for the roles that nothing of the project's own fills.
func (f folder) proposeDefaults(l language) {
	var wanted []Check
	for _, c := range l.checks(f) {
		c.toolchain, c.found = l.toolchain, f.describe(l)
		if c.source == "" {
			c.source = "turngate's defaults for " + f.path(f.marker(l))
		}
		c = f.examine(c)
		if f.needsDefault(l, c) {
			wanted = append(wanted, f.ownTaskFor(c))
		}
		f.lendFix(c)
	}
	for _, c := range wanted {
		f.add(c)
	}
}

func (f folder) needsDefault(l language, c Check) bool {
	duties := c.trace.duties()
	inCI := len(duties) > 0 && f.ci.runs(duties[0])
	isFilled := f.isDone(duty{tool: tool{toolchain: l.toolchain, role: c.role}, dir: f.dir})
	switch {
	case f.repeatsTools(c), f.isSpokenFor(l, c.role):
		return false
	case c.trace.all.hazard() != harmless: // an alias may have replaced the command
		return false
	case l.toolchain == ecosystem.Bazel && slices.ContainsFunc(f.ci.duties, testsWithoutBazel):
		return false // it is only a second way to build the project
	case inCI:
		return !isFilled || c.role != roleTest
	case isFilled, c.role == roleTest && f.isBuiltByAnother(l):
		return false
	}
	return !f.isOutsideCI(c)
}

// isOutsideCI says whether a check is one that the project's CI, as far as it is understood, does without. Such a
// check may never have passed. Tests stay, but for those of a side project below a top that has its own.
func (f folder) isOutsideCI(c Check) bool {
	isSideProject := f.dir != "" && folder{project: f.project}.hasTests() && len(f.ci.duties) > 0
	isKnown := f.ci.knows(c.toolchain) || c.toolchain == anyToolchain && len(f.ci.duties) > 0
	duties := c.trace.duties()
	if len(duties) == 0 {
		duties = c.duties
	}
	isOutside := !slices.ContainsFunc(duties, f.ci.runs) && (isSideProject || isKnown && c.role != roleTest)
	if isOutside {
		f.notInCI = append(f.notInCI, placedCommand{dir: f.dir, words: command{c.toolLabel()}}.String())
	}
	return isOutside
}

// lendFix gives a tool's usual fix to the check that runs the same tool with the project's flags.
func (p *project) lendFix(usual Check) {
	for i, c := range p.Checks {
		isSame := len(c.trace.leaves) == 1 && slices.Equal(c.trace.duties(), usual.trace.duties())
		// A fix for every file must not stand beside a check of a few.
		takesAll := isSame && !slices.ContainsFunc(c.trace.leaves[0].words[1:], (folder{project: p, dir: c.dir}).has)
		if takesAll && c.Fix == "" && c.dir == usual.dir && !strings.Contains(usual.Fix, "{files}") {
			p.Checks[i].Fix = usual.Fix
		}
	}
}

// isSpokenFor says whether the folder is a member of a project above it, which has such a check.
func (f folder) isSpokenFor(l language, r role) bool {
	return f.checkedAbove(l.toolchain, r) && (f.isInWorkspace(l) || l.isMember != nil && l.isMember(f, r))
}

func testsWithoutBazel(d duty) bool { return d.role == roleTest && d.toolchain != ecosystem.Bazel }

// isBuiltByAnother says whether the folder's tests are another build system's to run. Bazel runs those of every
// language. Beside a language's own tools, CMake is often there only for those who embed the code. Of Maven
// and Gradle, one is enough.
func (f folder) isBuiltByAnother(l language) bool {
	isSecondForJava := f.has("pom.xml") && f.holds("build.gradle*") &&
		(l.toolchain == ecosystem.Maven || l.toolchain == ecosystem.Gradle)
	if l.toolchain == ecosystem.Bazel || l.toolchain == ecosystem.CMake || isSecondForJava {
		return slices.ContainsFunc(f.Checks, func(c Check) bool {
			return c.dir == f.dir && c.runsTests() && len(c.duties) > 0
		})
	}
	return slices.ContainsFunc(f.Checks, func(c Check) bool {
		return c.tests(ecosystem.Bazel) && (c.dir == "" || isWithin(f.dir, c.dir))
	})
}

// toolLabel names the tool of a default check.
func (c Check) toolLabel() string {
	for _, d := range c.trace.duties() {
		return withoutWildcards(d.phrase)
	}
	return c.Run
}
