package excerpt

import (
	"runtime"
	"strings"
	"testing"
)

func importError(file, module string) string {
	return "Traceback (most recent call last):\n  File \"" + file + "\", line 1, in <module>\n" +
		"ModuleNotFoundError: No module named '" + module + "'"
}

func TestVerdict(t *testing.T) {
	const failure = ""
	for _, test := range []struct {
		output   string
		exitCode int
		fix      string
	}{
		{"bash: line 1: ruff: command not found", 127, "install ruff"},
		{"zsh:1: command not found: ruff", 127, "install ruff"},
		{"/bin/sh: ruff: not found", 127, "install ruff"},
		{"sh: 1: gofmt: not found", 0, "install gofmt"},
		{"sh: 1: node_modules/.bin/jest: not found", 127, fixDependencies},
		{"bash: ./check.sh: Permission denied", 126, "chmod +x"},
		{"bash: .venv/bin/pytest: /usr/bin/python3.9: bad interpreter: No such file or directory", 126, "interpreter"},
		{"cp: error writing 'out': No space left on device", 1, fixDisk},
		{importError("/app/.venv/bin/pytest", "pytest"), 1, fixTool},
		{
			"All checks passed!\nSuccess: no issues found in 2 source files\nc.sh: line 4: pylint: command not found",
			127, "install pylint",
		},
		{"error: could not find interpreter `pypy`", 1, fixToolchain},
		{"", 127, fixCommand},

		{"", 1, failure},
		{"c.sh: line 2: run_tets: command not found", 127, failure},
		{"error: task not found", 1, failure},
		{"command not found", 1, failure},
		{"something odd", 127, failure},
		{"sh: 1: ruff: not found", -1, failure},
		{"c.sh: line 2: out/a.txt: Permission denied", 1, failure},
		{"c.sh: line 2: name: command not found\nFAIL: greets", 1, failure},
		{"FAIL: expected sh: 1: x: not found", 127, failure},
		{"ok 1\nsh: 1: hook: not found\nok 2\n", 1, failure},
		{"sh: 1: hook: not found\nthe total came to 18", 1, failure},
		{"sh: 1: hook: not found\nok 1\nthe total is off, by too much\nok 2", 1, failure},
		{"sh: 1: hook: not found\n3 passed, 1 failed", 1, failure},
		{"a.go:3:1: undefined: x\nsh: 1: ./app: not found", 127, failure},
		{"a_test.go:9: write: no space left on device", 1, failure},
		{"2031-05-06 10:11:12 ERROR write: no space left on device\n" + passes, 1, failure},
		{importError("<string>", "ap"), 1, failure},
		{importError("a.py", "requests"), 1, failure},
	} {
		broken := summarize(test.output, test.exitCode).Broken
		if (broken == nil) != (test.fix == failure) || broken != nil && !strings.Contains(broken.Fix, test.fix) {
			t.Errorf("%q with exit code %d: got %+v, want the fix %q",
				clip(test.output, 200), test.exitCode, broken, test.fix)
		}
	}
}

func TestNames(t *testing.T) {
	for output, want := range map[string]string{
		"make: ndoe: No such file or directory\nmake: *** [Makefile:3: test] Error 127": "ndoe",
		"make: ./gen.sh: Permission denied\nmake: *** [Makefile:2: test] Error 127":     "./gen.sh",
		"make: *** No rule to make target 'test'.  Stop.":                               "test",
		"make: *** No targets specified and no makefile found.  Stop.":                  "makefile",
		"npm error Missing script: \"test:unit\"":                                       "test:unit",
		"Error: Cannot find module '/somewhere/else/tools/t.js'":                        "tools/t.js",
		"/usr/bin/python3: No module named shop.util":                                   "shop.util",
		"ModuleNotFoundError: No module named 'shop.util'":                              "shop.util",
		"sh: 0: cannot open t.sh: No such file":                                         "t.sh",
		"bash: ./t.sh: /bin/bsh: bad interpreter: No such file or directory":            "./t.sh /bin/bsh",
		"sh: 1: cd: can't cd to web":                                                    "web",
		"go: go.mod file not found in current directory":                                "go.mod",
		"error: could not find `Cargo.toml` in `/somewhere/else`":                       "Cargo.toml",
		"npm error code ENOTCACHED":                                                     "",
		"error: shfmt is not installed":                                                 "shfmt",
		"sh: 1: ruff: not found\nsh: 2: mypy: not found\nsh: 3: ruff: not found":        "ruff mypy",
	} {
		if runtime.GOOS == "windows" && want == "tools/t.js" { // its path has no drive
			continue
		}
		broken := summarize(output, 2).Broken
		if broken == nil || strings.Join(broken.Names, " ") != want {
			t.Errorf("%q: got %+v, want the names %q", output, broken, want)
		}
	}
}

func TestMissingToolBehindTalk(t *testing.T) {
	const (
		missing  = "sh: 1: some-linter: not found\n"
		makeEnds = "make: some-linter: No such file or directory\nmake: *** [Makefile:4: lint] Error 127\n"
	)
	for _, test := range []struct {
		output   string
		exitCode int
		isBroken bool
	}{
		{
			output:   "Makefile:1: could not find some-linter\n*** linting ***\nsome-linter run\n" + makeEnds,
			exitCode: 2, isBroken: true,
		},
		{
			output:   "Makefile:1: no version is set\nthis should not take 5 minutes\n" + makeEnds,
			exitCode: 2, isBroken: true,
		},
		{
			output: "no cache, so be patient\n" + missing +
				"error: Recipe `lint` failed on line 3 with exit code 127",
			exitCode: 127, isBroken: true,
		},
		{output: "> lint\n> sh lint.sh\n\nthis takes a while at first\n" + missing, exitCode: 127, isBroken: true},
		{output: "Looking for missing licences\n" + missing, exitCode: 127, isBroken: true},
		{output: "could not find some-linter, trying anyway\n" + missing, exitCode: 127, isBroken: true},

		{output: "the export has 7 rows, the fixture 9\n" + missing, exitCode: 127},
		{output: goFailure + makeEnds, exitCode: 2},
		{output: "the total is wrong\nmake: *** [Makefile:2: test] Error 1\n" + makeEnds, exitCode: 2},
	} {
		if broken := summarize(test.output, test.exitCode).Broken; (broken != nil) != test.isBroken {
			t.Errorf("%q: got %+v", test.output, broken)
		}
	}
}
