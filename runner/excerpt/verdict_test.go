package excerpt

import (
	"strings"
	"testing"
)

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
		{"Traceback (most recent call last):\n  File \"/app/.venv/bin/pytest\", line 5, in <module>\nModuleNotFoundError: No module named 'pytest'", 1, fixTool},
		{"All checks passed!\nSuccess: no issues found in 2 source files\nc.sh: line 4: pylint: command not found", 127, "install pylint"},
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
		{"Traceback (most recent call last):\n  File \"<string>\", line 1, in <module>\nModuleNotFoundError: No module named 'ap'", 1, failure},
		{"Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'requests'", 1, failure},
	} {
		broken := summarize(test.output, test.exitCode).Broken
		if (broken == nil) != (test.fix == failure) || broken != nil && !strings.Contains(broken.Fix, test.fix) {
			t.Errorf("%q with exit code %d: got %+v, want the fix %q", clip(test.output, 200), test.exitCode, broken, test.fix)
		}
	}
}
