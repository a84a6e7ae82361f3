package excerpt

import (
	"path"
	"slices"
	"strings"
)

const (
	fixCommand      = "install the command, or correct the check's `run` in checks.toml"
	fixDisk         = "free some disk space"
	fixScript       = "restore the script, or correct its path in checks.toml"
	fixTarget       = "add the target or script, or correct the check's `run` in checks.toml"
	fixFolder       = "set the check's `dir` in checks.toml to the project's folder, or restore the file"
	fixToolchain    = "install the toolchain version that the project asks for"
	fixTool         = "install the tool, or activate the environment that has it"
	fixDependencies = "install the project's dependencies"
	fixNetwork      = "restore network access, or install the project's dependencies beforehand"
	fixService      = "start the Docker daemon, or give this user access to it"
	fixConfigure    = "configure the build first"
	fixInterpreter  = "install the interpreter on the script's first line, or mend that line"
	fixCache        = "make the tool's cache folder writable"
)

const longestName = 100

// shellComplaint returns the fix and what is missing, if a shell, make or env says that it could not start a command.
// couldNotRun tells that an exit code says so too.
func shellComplaint(body string, couldNotRun bool, sources *sourceReader) (fix string, names []string) {
	parts := strings.Split(body, ": ")
	if len(parts) < 3 || strings.Contains(parts[0], " ") {
		return "", nil
	}
	speaker := parts[0]
	if !isRunner(speaker) && !isNumber(strings.TrimPrefix(parts[1], "line ")) {
		return "", nil
	}
	name, complaint := parts[len(parts)-2], strings.ToLower(parts[len(parts)-1])
	switch name {
	case "command not found", "no such file or directory", "permission denied": // zsh puts the name last
		name, complaint = parts[len(parts)-1], name
	case "cannot execute", "cannot execute binary file", "bad interpreter":
		if len(parts) > 3 {
			name = parts[len(parts)-3]
		}
	}
	name = strings.Trim(strings.TrimPrefix(name, "failed to run command "), "'‘’\"")
	if strings.Contains(body, ": bad interpreter") {
		return fixInterpreter, []string{parts[max(len(parts)-4, 0)], name}
	}
	if script, ok := strings.CutPrefix(name, "cannot open "); ok && strings.HasSuffix(script, ".sh") {
		return fixScript, []string{script}
	}
	// A slip in a script is the agent's to fix.
	if complaint != "permission denied" && !isRunner(speaker) && mayBeFunction(name, sources.lines(speaker, "")) {
		return "", nil
	}
	return fixForCommand(name, complaint, couldNotRun), []string{name}
}

func fixForCommand(name, complaint string, couldNotRun bool) string {
	isPath := strings.Contains(name, "/")
	isAbsent := complaint == "not found" || complaint == "command not found" ||
		complaint == "no such file or directory" && couldNotRun
	switch {
	case complaint == "required file not found":
		return fixInterpreter
	case complaint == "exec format error":
		return "install a build of the program for this machine"
	case complaint == "permission denied" && couldNotRun:
		return "make " + clip(name, longestName) + " executable (chmod +x)"
	case !isAbsent:
		return ""
	case isPath && path.Ext(name) != "" && !isAmong(path.Ext(name), ".sh .bash .py .js .mjs .rb .pl .php"):
		return "" // data, not a program
	case isPath && containsAny(name, "node_modules/", "vendor/", "venv/"):
		return fixDependencies
	case isPath:
		return fixScript
	case strings.ContainsAny(name, " =$"):
		return "" // a slip in the script, such as a space in an assignment
	}
	return "install " + clip(name, longestName) + " (or the project's dependencies), or put it on the PATH"
}

// isRunner tells a program that starts commands from a script, which a shell names in its place.
func isRunner(speaker string) bool {
	name, _, _ := strings.Cut(speaker[strings.LastIndexByte(speaker, '/')+1:], "[")
	name, _, _ = strings.Cut(name, ":")
	return isAmong(name, "sh bash dash zsh ash ksh env make gmake xargs find timeout nice sudo")
}

// mayBeFunction reports whether a command that a script could not find may be a misspelt function.
// script holds its lines, and is nil if it could not be read.
func mayBeFunction(name string, script []string) bool {
	isWords := span(name, func(c byte) bool { return isLetter(c) || c == '_' }) == len(name)
	if !isWords || isKnownTool(name) || strings.HasPrefix(name, "pg_") {
		return false
	}
	if script == nil || strings.Contains(name, "_") {
		return true
	}
	return slices.ContainsFunc(script, func(text string) bool {
		text, hasKeyword := strings.CutPrefix(trimLeft(text), "function ")
		function := text[:span(text, func(c byte) bool { return isAlphanumeric(c) || c == '_' })]
		isDefinition := hasKeyword || strings.HasPrefix(trimLeft(text[len(function):]), "()")
		return isDefinition && isNearMiss(name, function)
	})
}

// isNearMiss reports whether two names have the same letters, in any order, but for at most two.
func isNearMiss(a, b string) bool {
	unmatched := 0
	for _, letter := range a {
		before, after, found := strings.Cut(b, string(letter))
		b = before + after
		if !found {
			unmatched++
		}
	}
	return unmatched+len(b) <= 2
}

// A complaint is how a tool says that it cannot start. In a pattern * stands for any text.
type complaint struct{ pattern, fix string }

var complaints = []complaint{
	{"*make*: * No rule to make target *.  Stop.", fixTarget},
	{"*make*: * No targets specified and no makefile found*", fixFolder},
	{"*make*: * *: No such file or directory.  Stop.", fixFolder},
	{"ninja: error: loading 'build.ninja'*", fixConfigure},
	{"ninja: error: unknown target*", fixTarget},
	{"CMake Error: * does not appear to contain CMakeLists.txt*", fixFolder},
	{"No CMAKE_*_COMPILER could be found*", fixToolchain},
	{"Error: could not load cache", fixConfigure},
	{"Error: /* is not a directory", fixConfigure},
	{"Failed to change working directory to *", fixConfigure},
	{"*: error: unrecognized command-line option *-std=*", fixToolchain},
	{"git: '*' is not a git command*", fixTool},
	{"error: Justfile does not contain recipe*", fixTarget},
	{"task: No Taskfile found*", fixFolder},
	{"ERROR: Neither directory contains a build file*", fixFolder},
	{"*: *venv/bin/activate: No such file or directory", fixDependencies},
	{"task: Task * does not exist", fixTarget},
	{"*sh: *cd: can't cd to *", fixFolder},
	{"*sh: *cd: *: No such file or directory", fixFolder},
	{"*: error while loading shared libraries: *", "install the library that the program needs"},
	{"*: version `GLIBC*' not found*", "install a build of the program for this machine"},
	{"*cc*: *error*: cannot execute *: execvp: No such file or directory", fixToolchain},
	{"* is not recognized as an internal or external command*", fixCommand},
	{"xcrun: error: invalid active developer path*", fixToolchain},
	{"No version is set for command *", fixToolchain},
	{"*Cannot connect to the Docker daemon*", fixService},
	{"*permission denied while trying to connect to the Docker daemon*", fixService},

	{"go: *requires go >= *", fixToolchain},
	{"go: download go1*", fixToolchain},
	{"*: running \"*\": exec: *: executable file not found in $PATH", fixTool},
	{"go: no such tool *", fixTool},
	{"go: creating work dir: *", "make the temporary folder writable, or correct TMPDIR"},
	{"go: cannot find main module*", fixFolder},
	{"pattern *: directory prefix * does not contain main module*", fixFolder},
	{"go: -race requires cgo*", "install a C compiler, and set CGO_ENABLED=1"},
	{"cgo: C compiler * not found*", "install a C compiler"},
	{"compile: version * does not match go tool version*", fixToolchain},
	{"*failed to initialize build cache at *", fixCache},
	{"*@v*: Get \"http*\": dial tcp*", fixNetwork},
	{"*@v*: Get \"http*\": proxyconnect tcp*", fixNetwork},
	{"*: module lookup disabled by GOPROXY=off", fixDependencies},
	{"*the Go language version * used to build golangci-lint is lower*", "install a newer golangci-lint"},

	{"npm * Missing script: *", fixTarget},
	{"npm * could not determine executable to run", fixDependencies},
	{"npm * npx canceled due to missing packages*", fixDependencies},
	{"npm * code EBAD*ENGINE*", fixToolchain},
	{"npm * Your cache folder contains root-owned files*", fixCache},
	{"npm * code ENOTFOUND", fixNetwork},
	{"npm * code ENOTCACHED", fixNetwork},
	{"npm * code EAI_AGAIN", fixNetwork},
	{"npm * code ECONNREFUSED", fixNetwork},
	{"*ERR_PNPM_NO_SCRIPT*", fixTarget},
	{"*ERR_PNPM_NO_IMPORTER_MANIFEST_FOUND*", fixFolder},
	{"*ERR_PNPM_* Command * not found", fixTarget},
	{"*ERR_PNPM_UNSUPPORTED_ENGINE*", fixToolchain},
	{"error Command * not found.*", fixTarget},
	{"error Couldn't find a package.json file*", fixFolder},
	{"error *The engine * is incompatible with this module*", fixToolchain},
	{"Usage Error: Couldn't find a script named*", fixTarget},
	{"Usage Error: Couldn't find the node_modules state file*", fixDependencies},
	{"error: Script not found *", fixTarget},
	{"Error: Cannot find module '/*/node_modules/*'", fixDependencies},
	{"Error: Cannot find module '/*'", fixScript},
	{"*Local package.json exists, but node_modules missing*", fixDependencies},
	{"This is not the tsc command you are looking for", fixDependencies},
	{"node: bad option: *", fixToolchain},
	{"MISSING DEPENDENCY *", fixDependencies},
	{"Preset * not found.", fixDependencies},
	{"Test environment jest-environment-* cannot be found*", fixDependencies},
	{"Error: Could not find a config file based on provided values*", fixFolder},
	{"*Executable doesn't exist at *ms-playwright*", "install Playwright's browsers"},

	{"*python*: No module named *", fixTool},
	{"*python*: can't open file *", fixScript},
	{"ModuleNotFoundError: No module named *", fixTool},
	{"*requires a different Python: *", fixToolchain},
	{"pyenv: *: command not found", fixTool},
	{"pyenv: version * is not installed*", fixToolchain},
	{"error: Failed to spawn: *", fixTool},
	{"Command not found: *", fixTool},
	{"*: error: unrecognized arguments: --cov*", "install pytest-cov"},
	{"*pytest*: error: unrecognized arguments: -n*", "install pytest-xdist"},
	{"__main__.py: error: unrecognized arguments: -n*", "install pytest-xdist"},
	{"ERROR: Missing required plugins: *", fixDependencies},
	{"ERROR: *'minversion' requires pytest-*", fixToolchain},
	{"WARNING: Retrying (Retry(total=0,* after connection broken by *", fixNetwork},

	{"*@* requires rustc *", fixToolchain},
	{"error: package * cannot be built because it requires rustc*", fixToolchain},
	{"error: no such command: *", fixTool},
	{"error: could not find `Cargo.toml`*", fixFolder},
	{"error: toolchain * is not install*", fixToolchain},
	{"error: * is not installed for the toolchain*", "add the component with rustup"},
	{"error: rustup could not choose a version*", fixToolchain},
	{"error: * component * is not available for the * toolchain", fixToolchain},
	{"error: could not execute process * (never executed)", fixTool},
	{"this version of Cargo is older than *", fixToolchain},
	{"*failed to download from `http*", fixNetwork},
	{"error: linker * not found", "install a C compiler"},
	{"= note: the * target may not be installed", "add the target with rustup"},
	{"*[6] Could* resolve host*", fixNetwork},
	{"*attempting to make an HTTP request, but --offline was specified", fixDependencies},
	{"*feature `edition20*` is required", fixToolchain},

	{"*JAVA_HOME is not set*", fixToolchain},
	{"*JAVA_HOME is set to an invalid directory*", fixToolchain},
	{"The JAVA_HOME environment variable is not defined correctly*", fixToolchain},
	{"*error: release version * not supported*", fixToolchain},
	{"*error: invalid * release: *", fixToolchain},
	{"*has been compiled by a more recent version of the Java Runtime*", fixToolchain},
	{"Error: Could not find or load main class org.junit.*", fixDependencies},
	{"Error: Could not find or load main class org.gradle.*", "restore gradle/wrapper/gradle-wrapper.jar"},
	{"Error: Unable to access jarfile *", fixScript},
	{"*requires a project to execute but there is no POM*", fixFolder},
	{"*Cannot access * in offline mode*", fixNetwork},
	{"Task '*' not found in * project*", fixTarget},
	{"Target * does not exist in the project *", fixTarget},
	{"*error NETSDK1045: *", fixToolchain},
	{"*error MSB1003: *", fixFolder},
	{"A compatible .NET SDK was not found*", fixToolchain},

	{"bundler: command not found: *", fixDependencies},
	{"*Could not find * in locally installed gems*", fixDependencies},
	{"*can't find gem * (Gem::GemNotFoundException)", fixDependencies},
	{"*Your Ruby version is *, but your Gemfile specified *", fixToolchain},
	{"Don't know how to build task *", fixTarget},
	{"ruby: No such file or directory -- * (LoadError)", fixScript},
	{"Could not open input file: *", fixScript},
	{"*Your Composer dependencies require a PHP version*", fixToolchain},
	{"Can't open perl script *", fixScript},
	{"** (Mix) The task * could not be found*", fixTarget},
	{"** (Mix) Could not find a Mix.Project*", fixFolder},
	{"** (Mix) Can't continue due to errors on dependencies", fixDependencies},
}

// toolComplaint returns the fix if a tool says that it cannot start, and the text in the last gap of its pattern.
func toolComplaint(body string) (fix, subject string) {
	// A missing source or a misspelt import is the agent's doing.
	if containsAny(body, ", needed by ", "module providing package") {
		return "", ""
	}
	for _, c := range complaints {
		if subject, ok := match(c.pattern, body); ok {
			return c.fix, subject
		}
	}
	return "", ""
}

// match reports whether text fits pattern, and returns what stood for the last star.
// A star that opens the pattern stands for the speaker, and is never returned.
func match(pattern, text string) (last string, ok bool) {
	parts := strings.Split(pattern, "*")
	text, ok = strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return "", ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if !ok {
			return "", false
		}
		_, text, ok = strings.Cut(text, part)
	}
	last, hasEnd := strings.CutSuffix(text, parts[len(parts)-1])
	if len(parts) == 2 && parts[0] == "" {
		last = ""
	}
	return last, ok && hasEnd
}
