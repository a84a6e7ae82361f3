package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// proposeFromCI adds the commands that CI runs in this folder. Of those for one tool, the first counts.
func (f folder) proposeFromCI() {
	// passedOver holds the tests whose first command cannot be repeated here. A later one is mostly a narrower variant.
	var passedOver []duty
	for _, call := range f.ci.calls {
		if call.dir != f.dir {
			continue
		}
		c := f.examine(f.checkFor(call))
		duties := c.trace.duties()
		isPassedOver := func(d duty) bool {
			return slices.ContainsFunc(passedOver, func(other duty) bool { return other.includes(d) })
		}
		switch {
		case len(duties) == 0, f.repeatsTools(c) && !f.takesOtherPaths(c), len(f.newCommands(c)) == 0:
		case call.isSideWork(), call.builds(), call.selectsTests(), slices.ContainsFunc(duties, isPassedOver):
		case call.onlyThere || !c.canRepeat() || !f.isSafe(c, true):
			if c.role == roleTest {
				passedOver = append(passedOver, duties...)
			}
			f.ci.unrepeated = append(f.ci.unrepeated, c)
		default:
			f.add(c)
		}
	}
}

// canRepeat is false for a command that needs CI's values or its earlier steps, or does more than check.
func (c Check) canRepeat() bool {
	words := command(strings.Fields(c.Run))
	isJVM := c.tests(ecosystem.Maven) || c.tests(ecosystem.Gradle)
	doesMore := isJVM && words.has("clean", "-DskipTests", "-Dmaven.test.skip", "-x")
	judgesNothing := words.has("--no-run", "--collect-only", "--notest", "-run=^$", "-fuzz", "-list",
		"--list-tests", "--exit-zero", "--plt", "--generate-baseline", "miri")
	judgesNothing = judgesNothing || containsAny(c.Run, "exit-code=0", "exit-code 0")
	// gofmt succeeds whatever it finds, ctest needs a build, and nr is installed for CI's whole machine.
	needsDefault := words.is("gofmt", "gofumpt", "goimports", "ctest", "cmake", "nr")
	isPlainShell := suitsSh(c.Run) && !containsAny(c.Run, "$", "`", "\n", "{files}")
	return !doesMore && !judgesNothing && !needsDefault && isPlainShell
}

// calledName is the task or script that a call runs, or "" if it runs a tool itself.
func (c ciCall) calledName() string {
	if len(c.trace.leaves) == 1 && slices.Equal(c.trace.leaves[0].words, c.trace.all[0]) {
		return ""
	}
	return strings.Join(c.words.taskWords(), " ")
}

func (c ciCall) isSideWork() bool { return isSideWork(c.calledName()) }

// selectsTests says whether a call runs only some of the tests. The default, which runs them all, is then better.
func (c ciCall) selectsTests() bool {
	return slices.ContainsFunc(c.trace.all, command.selectsTests) && len(c.trace.leaves) == 1
}

func (c command) selectsTests() bool {
	byCargo := c.is("cargo") && c.has("test", "nextest") &&
		c.has("-p", "--package", "--test", "--doc", "--lib", "--ignored", "--no-default-features")
	return byCargo || c.is("go test") && c.has("-run")
}

// builds says whether a call, which may run a compiler or name a test runner, is there for its output.
func (c ciCall) builds() bool { return isBuild(c.calledName()) || c.words.has("install") }

func isBuild(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains([]string{"build", "install", "setup", "generate"}, word)
	})
}

// takesOtherPaths says whether a job runs a tool again on other files, as in "mypy src" and then "mypy tests".
func (f folder) takesOtherPaths(c Check) bool {
	paths := func(c Check) []string {
		return slices.DeleteFunc(strings.Fields(c.Run), func(word string) bool {
			return !f.holdsFiles(f.path(strings.TrimSuffix(word, "/..."))) || strings.Contains(c.toolLabel(), word)
		})
	}
	found := false
	for _, other := range f.Checks {
		if !slices.Equal(other.trace.duties(), c.trace.duties()) {
			continue
		}
		if other.source != c.source || len(paths(other)) == 0 || slices.Equal(paths(other), paths(c)) {
			return false
		}
		found = true
	}
	return found && len(paths(c)) > 0
}

// proposeUnknown takes the project's own commands that CI runs and in which no known tool is seen, by their names:
// each linter, and the tests if nothing else runs any. It tells of any other command that may be a check.
func (f folder) proposeUnknown() {
	for _, call := range f.ci.calls {
		if call.dir != f.dir || len(call.trace.duties()) > 0 || call.isChore() {
			continue
		}
		c := f.examine(f.checkFor(call))
		if len(f.newCommands(c)) == 0 {
			continue
		}
		isRepeatable := !call.onlyThere && c.canRepeat()
		// One that looks for uncommitted changes would fail after every edit.
		isRepeatable = isRepeatable && !c.trace.all.run("git diff", "git status")
		isWanted := c.role != roleAll && (c.role != roleTest || !f.hasTests()) && !call.isSideWork()
		switch {
		case call.isOwn && isWanted && isRepeatable && f.isSafe(c, true):
			f.add(c)
		case call.isOwn || isRepeatable && !call.step.isProgram():
			f.ci.unknown = append(f.ci.unknown, shortened(call.spellings))
		}
	}
}

// roleByName is what a command's words say that it is for. It is roleAll if they do not say.
func roleByName(text string) role {
	words := command(wordsOf(text))
	switch {
	case words.has("lint"):
		return roleLint
	case words.has("vet"):
		return roleVet
	case words.has("format", "fmt") && words.has("check"):
		return roleFormat
	case words.has("typecheck"):
		return roleTypes
	case words.has("test", "tests"):
		return roleTest
	}
	return roleAll
}

// isChore says whether a call prepares a job, reports on it, or is the shell's everyday work.
func (c ciCall) isChore() bool {
	isSetup := command(wordsOf(strings.Join(c.words, " "))).has(setupWords...) ||
		c.words.has("ci", "i") && !c.isOwn
	return isSetup || c.words.isPlumbing() || slices.Contains(everydayPrograms, programName(c.words[0]))
}

// isProgram says whether a step is so long that most of its commands are no checks.
func (s ciStep) isProgram() bool { return len(callsIn(withoutExpressions(s.script))) > 3 }

// shortened quotes the start of a command.
func shortened(words []string) string {
	const maxWords = 4
	text := strings.Join(words[:min(len(words), maxWords)], " ")
	if len(words) > maxWords {
		text += " ..."
	}
	return `"` + strings.Join(strings.Fields(strings.ReplaceAll(text, expression+"''", "...")), " ") + `"`
}

// setupWords mark a command that prepares a job, or reports on it.
var setupWords = []string{
	"install", "sync", "add", "get", "update", "upgrade", "restore", "download", "fetch", "setup", "config",
	"version", "enable", "require", "build", "compile", "upload", "coverage", "codecov", "coveralls", "cache", "env",
	"venv", "activate", "apt", "brew", "rustup", "hex", "rebar",
}

var everydayPrograms = []string{
	"echo", "printf", "cat", "ls", "mkdir", "cp", "mv", "rm", "ln", "chmod", "tar", "unzip", "curl", "wget", "git", "gh",
	"sudo", "tee", "sed", "awk", "grep", "find", "head", "tail", "cut", "tr", "sort", "jq", "sleep", "true", "test",
	"pwd", "date", "uname", "nproc", "which", "touch", "source", ".", "pushd", "popd", "cmake", "sysctl", "tzutil",
	"xargs", "lsb_release",
}

// noteCI tells of what CI runs and no check does.
func (p *project) noteCI() {
	for _, c := range p.ci.unrepeated {
		if !p.repeatsTools(c) {
			p.ci.unknown = append(p.ci.unknown, shortened(strings.Fields(c.Run)))
		}
	}
	p.noteList("CI also runs these, which init did not understand or cannot repeat", p.ci.unknown)
	p.noteList("left out, as CI is not seen to run them", p.notInCI)
}

// proposeBuild has a workspace's checks wait for its build, where CI does: its members import each other's output.
// An engine knows by itself what to build first.
func (f folder) proposeBuild() {
	hasMembers := slices.ContainsFunc(f.list("package.json"), func(file string) bool {
		return file != "package.json" && f.markers[f.sub(path.Dir(file)).dir] != nil
	})
	if !f.isWorkspace() || !hasMembers || !f.ignores("dist", "build", "lib") {
		return
	}
	var build *ciCall
	var after, without []duty // what CI does after the build, and what it does with none
	for i, call := range f.ci.calls {
		isBuild := call.words.runsScripts() && slices.Contains(call.words.taskWords(), "build")
		isSameJob := build != nil && call.step.isInJobOf(build.step)
		switch {
		case isSameJob:
			after = append(after, call.trace.duties()...)
		case isBuild && call.dir == f.dir && !call.onlyThere:
			build = &call
		case !slices.ContainsFunc(f.ci.calls[:i], call.followsBuild):
			without = append(without, call.trace.duties()...)
		}
	}
	if build == nil {
		return
	}
	c := f.checkFor(*build)
	c.role, c.dir, c.trace, c.readOnly, c.slow = roleBuild, f.dir, build.trace, false, true
	if !c.canRepeat() || c.trace.all.hazard() != harmless {
		return
	}
	for i, other := range f.Checks {
		follows := slices.ContainsFunc(other.trace.duties(), func(d duty) bool {
			onlyAfter := slices.ContainsFunc(after, d.includes) && !slices.ContainsFunc(without, d.includes)
			return d.role != roleFormat && onlyAfter
		})
		f.Checks[i].needsBuild = follows && other.dir == f.dir && !other.trace.all.run("turbo", "nx", "build")
	}
	if slices.ContainsFunc(f.Checks, func(other Check) bool { return other.needsBuild && other.dir == f.dir }) {
		f.Checks = append(f.Checks, c)
	}
}

// followsBuild says whether an earlier call builds something for this one.
func (c ciCall) followsBuild(earlier ciCall) bool {
	return earlier.step.isInJobOf(c.step) && earlier.trace.all.run("build")
}
