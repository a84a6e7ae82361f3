package excerpt

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    g()\n"

func TestHasFailureAfterAStop(t *testing.T) {
	const running = "=== RUN   TestHangs\n    a_test.go:4: cannot connect yet\n"
	dump := "SIGQUIT: quit\n" + strings.Repeat("\ngoroutine 1 [sleep]:\napp.wait()\n\t/app/a.go:3 +0x1d\n", 20)
	for output, want := range map[string]bool{
		goFailure:           true,
		goFailure + running: true,
		goFailure + "signal: terminated\nFAIL\tapp\t4.4s": true,
		"--- FAIL: TestStopsOnSIGTERM (0.00s)":            true,
		"FAIL: test_total":                                true,
		"collected 3 items\n\ntest_a.py .F":               true,
		"..E.":                                            true,
		"1 failed, 20 passed":                             true,
		"a.ts(2,3): error TS2304: Cannot find name 'x'.":  true,
		"a.py:1:80: E501 long line":                       true,
		traceback + "KeyError: 'x'":                       true,

		"":               false,
		passes:           false,
		running:          false,
		"test_a.py ..":   false,
		"0 failed, 2 ok": false,
		running + "make: *** [Makefile:2: test] Terminated":            false,
		running + "signal: terminated\nFAIL\tapp\t4.4s":                false,
		running + dump + "exit status 2\nFAIL\tapp\t4.4s":              false,
		"not ok 1 - a.test.js\n  signal: 'SIGTERM'\n# fail 1":          false,
		traceback + "KeyboardInterrupt":                                false,
		traceback + "KeyError: 'x'\nok 1 - survives":                   false,
		"a.c:1:1: warning: unused x":                                   false,
		"main.go:12: listening on 8080":                                false,
		"ERROR: connection refused, retrying":                          false,
		"[ERROR] connection refused, retrying":                         false,
		"2031-05-06 10:11:12 ERROR db.go:12: query failed\nTerminated": false,
	} {
		if got := summarize(output, -1).HasFailure(); got != want {
			t.Errorf("HasFailure = %v for %q", got, clip(output, 200))
		}
	}
}

func TestFirstLine(t *testing.T) {
	for output, want := range map[string]string{
		"":                                     "",
		passes + goFailure + "FAIL\tapp\t0.1s": "--- FAIL: TestTax (0.00s)",
		"FAIL: test_a\nFAIL: test_b\n  boom":   "FAIL: test_a",
		"FAIL ./a.test.js\n  ● adds tax\n\n    boom":         "● adds tax",
		"a.py F\n______ test_tax ______\nE   assert 1 == 2":  "FAILED test_tax",
		"src/a.js\n  1:2  error  'x' is not defined":         "src/a.js 1:2 error 'x' is not defined",
		"a.c:1:1: warning: unused\nb.c:2:1: error: bad call": "b.c:2:1: error: bad call",
		traceback + "KeyError: 'x'":                          "KeyError: 'x'",
		"\x1b[31mcoverage is too low\x1b[0m":                 "coverage is too low",
		"the total is 18\nmake: *** [Makefile:2: t] Error 1": "the total is 18",
		"linting\nsh: 1: ruff: not found":                    "sh: 1: ruff: not found",
	} {
		if got := summarize(output, 1).FirstLine(); got != want {
			t.Errorf("FirstLine = %q, want %q", got, want)
		}
	}
}

func TestShareAmongManyChecks(t *testing.T) {
	const total = 8000
	for _, checks := range []int{30, 300, 1000} {
		var summaries []*Summary
		for i := range checks {
			output := fmt.Sprintf("%s--- FAIL: Test%s\n    a_test.go:7: got 18, want 19\n", passes[:380], name(i))
			summaries = append(summaries, summarize(output, 1))
		}
		texts := Share(summaries, testBudget, total)
		size := utf8.RuneCountInString(strings.Join(texts, ""))
		if size > total {
			t.Errorf("%d checks take %d characters", checks, size)
		}
		for i, text := range texts {
			first := "--- FAIL: Test" + name(i)
			hasRoom := i < total/len("--- FAIL: Testxxx")
			if hasRoom && !strings.Contains(text, first) {
				t.Fatalf("of %d checks, one lost %q: %q", checks, first, text)
			}
		}
	}
}
