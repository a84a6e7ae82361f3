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
		case len(duties) == 0:
			f.proposeUnknown(call, c)
		case f.repeatsTools(c) && !f.takesOtherPaths(c), len(f.newCommands(c)) == 0:
		case call.isSideWork(), call.builds(), slices.ContainsFunc(duties, isPassedOver):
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

// checkFor words a call so that it works outside CI.
func (f folder) checkFor(call ciCall) Check {
	words := withoutReportFlags(call.spellings)
	c := Check{
		role: roleAll, source: "the " + call.step.job + " job of " + call.step.file, found: "CI (" + call.step.file + ")",
	}
	for _, v := range slices.Concat(call.step.env, call.variables) {
		if containsAny(v.value, serverAddresses...) {
			call.step.hasServices = true
		} else if v.isPortable() {
			c.env = append(slices.DeleteFunc(c.env, func(other variable) bool { return other.name == v.name }), v)
		}
	}
	c.Run = f.inEnvironment(words)
	duties := call.trace.duties()
	if call.step.hasServices && slices.ContainsFunc(duties, func(d duty) bool { return d.role == roleTest }) {
		c.service = "CI starts a service for it"
	}
	if len(duties) > 0 {
		c.tool = duties[0].name()
		r := roleOf(duties)
		c.readOnly = r != roleAll && r != roleTest && len(call.trace.leaves) == len(duties)
	}
	return c
}

// isPortable is false for a variable that is a secret, a place on CI's machine, or a setting for its log or setup.
func (v variable) isPortable() bool {
	isForCI := containsAny(v.name, "TOKEN", "SECRET", "PASS", "KEY", "COLOR", "VERSION", "GITHUB", "INCREMENTAL") ||
		v.name == "PATH" || slices.Contains(wordsOf(v.name), "ci")
	isPlainName := v.name != "" && strings.Trim(strings.ToUpper(v.name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
	isPlainValue := v.value != "" && !containsAny(v.value, "$", "://", "\x00") && !path.IsAbs(v.value)
	return isPlainName && isPlainValue && !isForCI
}

// reportFlags write a report for CI, or skip what an earlier step has done. Each may have a value after "=".
var reportFlags = []string{
	"--cov", "--cov-*", "--coverage*", "-cover", "--no-build", "--no-restore", "--color*", "--verbose", "-v",
	"--output-format=github", "--*format=github*", "--reporter=github*", "--cache", "-benchmem",
	"--scan", "--stacktrace", "--info",
}

// reportValueFlags are the same, and have a value, which may be the next word.
var reportValueFlags = []string{
	"-coverprofile", "--coverprofile", "-covermode", "-coverpkg", "--cov-report", "--cov-config", "--junit*",
	"--coverage-clover", "--log-junit", "--logger", "--collect*", "--results-directory", "--output-format",
	"--error-format", "--out-format", "--outputFile", "--shard", "--partition", "-bench",
}

func withoutReportFlags(words []string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		name, _, hasValue := strings.Cut(words[i], "=")
		isNamed := func(pattern string) bool { return matches(pattern, name) || matches(pattern, words[i]) }
		hasOwnValue := hasValue || strings.Contains(name, ":")
		nextIsValue := !hasOwnValue && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
		// To dotnet, "-v" has a level; to pytest, "--cov" may have a package.
		mayTakeValue := name == "--cov" || name == "--color" || name == "-v" && words[0] == "dotnet"
		switch {
		case slices.ContainsFunc(reportValueFlags, isNamed), mayTakeValue:
			if nextIsValue {
				i++
			}
		case name == "-X" && strings.Contains(words[0], "mvn"): // its debug log
		case !slices.ContainsFunc(reportFlags, isNamed):
			kept = append(kept, words[i])
		}
	}
	if len(kept) > 0 && kept[len(kept)-1] == "--" {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// inEnvironment words a bare call of a tool, which CI installs for the whole machine, for the project's own copy.
// It adds the flags that keep the project's settings from making the tool rewrite files.
func (f folder) inEnvironment(words command) string {
	known, _ := words.tool()
	ruffFixes := containsAny(f.read("pyproject.toml", "ruff.toml", ".ruff.toml"), "fix = true", "fix=true")
	switch {
	case known.phrase == "ruff check" && ruffFixes && !words.has("--no-fix", "--fix"):
		words = slices.Insert(slices.Clone(words), slices.Index(words, "check")+1, "--no-fix")
	case known.phrase == "golangci-lint run":
		words = append(slices.Clone(words), f.golangciFlags(words)...)
	}
	text := strings.Join(words, " ")
	isBare := len(words) > 0 && (words.programIndex() == 0 && !strings.Contains(words[0], "/") || words[0] == "python")
	switch {
	case isBare && known.toolchain == ecosystem.Python:
		return newPython(f).command(words[0], strings.Join(words[1:], " "))
	case isBare && known.toolchain == ecosystem.Node:
		return newNode(f).tool(text)
	}
	return text
}

// canRepeat is false for a command that needs CI's values or its earlier steps, or does more than check.
func (c Check) canRepeat() bool {
	words := command(strings.Fields(c.Run))
	isJVM := c.tests(ecosystem.Maven) || c.tests(ecosystem.Gradle)
	doesMore := isJVM && words.has("clean", "install", "-DskipTests", "-Dmaven.test.skip", "-x")
	runsNone := words.has("--no-run", "--collect-only", "--notest", "-run=^$", "-fuzz", "-list", "--exit-zero", "miri")
	// gofmt succeeds whatever it finds, and ctest needs a build.
	needsDefault := words.is("gofmt", "gofumpt", "goimports", "ctest", "cmake")
	return !doesMore && !runsNone && !needsDefault && !containsAny(c.Run, "$", "`", "\n", "{files}")
}

// calledName is the task or script that a call runs, or "" if it runs a tool itself.
func (c ciCall) calledName() string {
	if len(c.trace.leaves) == 1 && slices.Equal(c.trace.leaves[0].words, c.trace.all[0]) {
		return ""
	}
	return strings.Join(c.words.taskWords(), " ")
}

func (c ciCall) isSideWork() bool { return isSideWork(c.calledName()) }

// builds says whether a call is of a task that may run a compiler, and is there for its output.
func (c ciCall) builds() bool { return isBuild(c.calledName()) }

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

// proposeUnknown takes a script of the project's that has "test" in its name, if nothing else runs tests.
// It tells of any other command that may be a check.
func (f folder) proposeUnknown(call ciCall, c Check) {
	const maxPlainStep = 3 // a longer step is a program, most of whose commands are no checks
	words := wordsOf(strings.Join(call.words, " "))
	isSetup := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(setupWords, word) })
	if isSetup || call.words.isPlumbing() || slices.Contains(everydayPrograms, programName(call.words[0])) {
		return
	}
	isOwn := call.calledName() != "" || f.lists(call.words[min(call.words.programIndex(), len(call.words)-1)])
	isOwnTest := isOwn && (slices.Contains(words, "test") || slices.Contains(words, "tests"))
	hasTests := slices.ContainsFunc(f.Checks, func(other Check) bool { return other.dir == f.dir && other.runsTests() })
	isRepeatable := !call.onlyThere && c.canRepeat() && !call.isSideWork()
	switch {
	case len(f.newCommands(c)) == 0:
	case isOwnTest && !hasTests && isRepeatable && f.isSafe(c, false):
		c.role = roleTest
		f.add(f.examine(c))
	case isOwn || !call.onlyThere && c.canRepeat() && len(callsIn(withoutExpressions(call.step.script))) <= maxPlainStep:
		f.ci.unknown = append(f.ci.unknown, shortened(call.spellings))
	}
}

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
	"install", "ci", "i", "sync", "add", "get", "update", "upgrade", "restore", "download", "fetch", "setup", "config",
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
	var after []duty
	for _, call := range f.ci.calls {
		isBuild := call.words.runsScripts() && slices.Contains(call.words.taskWords(), "build")
		isSameJob := build != nil && call.step.file == build.step.file && call.step.job == build.step.job
		if isBuild && call.dir == f.dir && !call.onlyThere && !isSameJob {
			build = &call
		} else if isSameJob {
			after = append(after, call.trace.duties()...)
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
			return d.role != roleFormat && slices.ContainsFunc(after, d.includes)
		})
		f.Checks[i].needsBuild = follows && other.dir == f.dir && !other.trace.all.run("turbo", "nx", "build")
	}
	if slices.ContainsFunc(f.Checks, func(other Check) bool { return other.needsBuild && other.dir == f.dir }) {
		f.Checks = append(f.Checks, c)
	}
}
