package excerpt

import "strings"

// The fixes that a breakage suggests.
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

// A complaint is how a tool says that it cannot start. In a pattern * stands for any text.
type complaint struct{ pattern, fix string }

var complaints = []complaint{
	{pattern: "*make*: * No rule to make target *.  Stop.", fix: fixTarget},
	{pattern: "*make*: * No targets specified and no makefile found*", fix: fixFolder},
	{pattern: "*make*: * *: No such file or directory.  Stop.", fix: fixFolder},
	{pattern: "ninja: error: loading 'build.ninja'*", fix: fixConfigure},
	{pattern: "ninja: error: unknown target*", fix: fixTarget},
	{pattern: "CMake Error: * does not appear to contain CMakeLists.txt*", fix: fixFolder},
	{pattern: "No CMAKE_*_COMPILER could be found*", fix: fixToolchain},
	{pattern: "Error: could not load cache", fix: fixConfigure},
	{pattern: "Error: /* is not a directory", fix: fixConfigure},
	{pattern: "Failed to change working directory to *", fix: fixConfigure},
	{pattern: "*: error: unrecognized command-line option *-std=*", fix: fixToolchain},
	{pattern: "git: '*' is not a git command*", fix: fixTool},
	{pattern: "error: Justfile does not contain recipe*", fix: fixTarget},
	{pattern: "task: No Taskfile found*", fix: fixFolder},
	{pattern: "ERROR: Neither directory contains a build file*", fix: fixFolder},
	{pattern: "*: *venv/bin/activate: No such file or directory", fix: fixDependencies},
	{pattern: "task: Task * does not exist", fix: fixTarget},
	{pattern: "*sh: *cd: can't cd to *", fix: fixFolder},
	{pattern: "*sh: *cd: *: No such file or directory", fix: fixFolder},
	{pattern: "*: error while loading shared libraries: *", fix: "install the library that the program needs"},
	{pattern: "*: version `GLIBC*' not found*", fix: "install a build of the program for this machine"},
	{pattern: "*cc*: *error*: cannot execute *: execvp: No such file or directory", fix: fixToolchain},
	{pattern: "* is not recognized as an internal or external command*", fix: fixCommand},
	{pattern: "xcrun: error: invalid active developer path*", fix: fixToolchain},
	{pattern: "No version is set for command *", fix: fixToolchain},
	{pattern: "*Cannot connect to the Docker daemon*", fix: fixService},
	{pattern: "*permission denied while trying to connect to the Docker daemon*", fix: fixService},

	{pattern: "go: *requires go >= *", fix: fixToolchain},
	{pattern: "go: download go1*", fix: fixToolchain},
	{pattern: "*: running \"*\": exec: *: executable file not found in $PATH", fix: fixTool},
	{pattern: "go: no such tool *", fix: fixTool},
	{pattern: "go: creating work dir: *", fix: "make the temporary folder writable, or correct TMPDIR"},
	{pattern: "go: cannot find main module*", fix: fixFolder},
	{pattern: "pattern *: directory prefix * does not contain main module*", fix: fixFolder},
	{pattern: "go: -race requires cgo*", fix: "install a C compiler, and set CGO_ENABLED=1"},
	{pattern: "cgo: C compiler * not found*", fix: "install a C compiler"},
	{pattern: "compile: version * does not match go tool version*", fix: fixToolchain},
	{pattern: "*failed to initialize build cache at *", fix: fixCache},
	{pattern: "*@v*: Get \"http*\": dial tcp*", fix: fixNetwork},
	{pattern: "*@v*: Get \"http*\": proxyconnect tcp*", fix: fixNetwork},
	{pattern: "*: module lookup disabled by GOPROXY=off", fix: fixDependencies},
	{
		pattern: "*the Go language version * used to build golangci-lint is lower*",
		fix:     "install a newer golangci-lint",
	},

	{pattern: "npm * Missing script: *", fix: fixTarget},
	{pattern: "npm * could not determine executable to run", fix: fixDependencies},
	{pattern: "npm * npx canceled due to missing packages*", fix: fixDependencies},
	{pattern: "npm * code EBAD*ENGINE*", fix: fixToolchain},
	{pattern: "npm * Your cache folder contains root-owned files*", fix: fixCache},
	{pattern: "npm * code ENOTFOUND", fix: fixNetwork},
	{pattern: "npm * code ENOTCACHED", fix: fixNetwork},
	{pattern: "npm * code EAI_AGAIN", fix: fixNetwork},
	{pattern: "npm * code ECONNREFUSED", fix: fixNetwork},
	{pattern: "*ERR_PNPM_NO_SCRIPT*", fix: fixTarget},
	{pattern: "*ERR_PNPM_NO_IMPORTER_MANIFEST_FOUND*", fix: fixFolder},
	{pattern: "*ERR_PNPM_* Command * not found", fix: fixTarget},
	{pattern: "*ERR_PNPM_UNSUPPORTED_ENGINE*", fix: fixToolchain},
	{pattern: "error Command * not found.*", fix: fixTarget},
	{pattern: "error Couldn't find a package.json file*", fix: fixFolder},
	{pattern: "error *The engine * is incompatible with this module*", fix: fixToolchain},
	{pattern: "Usage Error: Couldn't find a script named*", fix: fixTarget},
	{pattern: "Usage Error: Couldn't find the node_modules state file*", fix: fixDependencies},
	{pattern: "error: Script not found *", fix: fixTarget},
	{pattern: "Error: Cannot find module '/*/node_modules/*'", fix: fixDependencies},
	{pattern: "Error: Cannot find module '/*'", fix: fixScript},
	{pattern: "*Local package.json exists, but node_modules missing*", fix: fixDependencies},
	{pattern: "This is not the tsc command you are looking for", fix: fixDependencies},
	{pattern: "node: bad option: *", fix: fixToolchain},
	{pattern: "MISSING DEPENDENCY *", fix: fixDependencies},
	{pattern: "Preset * not found.", fix: fixDependencies},
	{pattern: "Test environment jest-environment-* cannot be found*", fix: fixDependencies},
	{pattern: "Error: Could not find a config file based on provided values*", fix: fixFolder},
	{pattern: "*Executable doesn't exist at *ms-playwright*", fix: "install Playwright's browsers"},

	{pattern: "*python*: No module named *", fix: fixTool},
	{pattern: "*python*: can't open file *", fix: fixScript},
	{pattern: "ModuleNotFoundError: No module named *", fix: fixTool},
	{pattern: "*requires a different Python: *", fix: fixToolchain},
	{pattern: "pyenv: *: command not found", fix: fixTool},
	{pattern: "pyenv: version * is not installed*", fix: fixToolchain},
	{pattern: "error: Failed to spawn: *", fix: fixTool},
	{pattern: "Command not found: *", fix: fixTool},
	{pattern: "*: error: unrecognized arguments: --cov*", fix: "install pytest-cov"},
	{pattern: "*pytest*: error: unrecognized arguments: -n*", fix: "install pytest-xdist"},
	{pattern: "__main__.py: error: unrecognized arguments: -n*", fix: "install pytest-xdist"},
	{pattern: "ERROR: Missing required plugins: *", fix: fixDependencies},
	{pattern: "ERROR: *'minversion' requires pytest-*", fix: fixToolchain},
	{pattern: "WARNING: Retrying (Retry(total=0,* after connection broken by *", fix: fixNetwork},

	{pattern: "*@* requires rustc *", fix: fixToolchain},
	{pattern: "error: package * cannot be built because it requires rustc*", fix: fixToolchain},
	{pattern: "error: no such command: *", fix: fixTool},
	{pattern: "error: could not find `Cargo.toml`*", fix: fixFolder},
	{pattern: "error: toolchain * is not install*", fix: fixToolchain},
	{pattern: "error: * is not installed for the toolchain*", fix: "add the component with rustup"},
	{pattern: "error: rustup could not choose a version*", fix: fixToolchain},
	{pattern: "error: * component * is not available for the * toolchain", fix: fixToolchain},
	{pattern: "error: could not execute process * (never executed)", fix: fixTool},
	{pattern: "this version of Cargo is older than *", fix: fixToolchain},
	{pattern: "*failed to download from `http*", fix: fixNetwork},
	{pattern: "error: linker * not found", fix: "install a C compiler"},
	{pattern: "= note: the * target may not be installed", fix: "add the target with rustup"},
	{pattern: "*[6] Could* resolve host*", fix: fixNetwork},
	{pattern: "*attempting to make an HTTP request, but --offline was specified", fix: fixDependencies},
	{pattern: "*feature `edition20*` is required", fix: fixToolchain},

	{pattern: "*JAVA_HOME is not set*", fix: fixToolchain},
	{pattern: "*JAVA_HOME is set to an invalid directory*", fix: fixToolchain},
	{pattern: "The JAVA_HOME environment variable is not defined correctly*", fix: fixToolchain},
	{pattern: "*error: release version * not supported*", fix: fixToolchain},
	{pattern: "*error: invalid * release: *", fix: fixToolchain},
	{pattern: "*has been compiled by a more recent version of the Java Runtime*", fix: fixToolchain},
	{pattern: "Error: Could not find or load main class org.junit.*", fix: fixDependencies},
	{
		pattern: "Error: Could not find or load main class org.gradle.*",
		fix:     "restore gradle/wrapper/gradle-wrapper.jar",
	},
	{pattern: "Error: Unable to access jarfile *", fix: fixScript},
	{pattern: "*requires a project to execute but there is no POM*", fix: fixFolder},
	{pattern: "*Cannot access * in offline mode*", fix: fixNetwork},
	{pattern: "Task '*' not found in * project*", fix: fixTarget},
	{pattern: "Target * does not exist in the project *", fix: fixTarget},
	{pattern: "*error NETSDK1045: *", fix: fixToolchain},
	{pattern: "*error MSB1003: *", fix: fixFolder},
	{pattern: "A compatible .NET SDK was not found*", fix: fixToolchain},

	{pattern: "bundler: command not found: *", fix: fixDependencies},
	{pattern: "*Could not find * in locally installed gems*", fix: fixDependencies},
	{pattern: "*can't find gem * (Gem::GemNotFoundException)", fix: fixDependencies},
	{pattern: "*Your Ruby version is *, but your Gemfile specified *", fix: fixToolchain},
	{pattern: "Don't know how to build task *", fix: fixTarget},
	{pattern: "ruby: No such file or directory -- * (LoadError)", fix: fixScript},
	{pattern: "Could not open input file: *", fix: fixScript},
	{pattern: "*Your Composer dependencies require a PHP version*", fix: fixToolchain},
	{pattern: "Can't open perl script *", fix: fixScript},
	{pattern: "** (Mix) The task * could not be found*", fix: fixTarget},
	{pattern: "** (Mix) Could not find a Mix.Project*", fix: fixFolder},
	{pattern: "** (Mix) Can't continue due to errors on dependencies", fix: fixDependencies},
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
