package excerpt

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func hasNew(earlier, later *Summary) bool {
	known := earlier.Signature()
	return slices.ContainsFunc(later.Signature(), func(hash uint64) bool {
		_, found := slices.BinarySearch(known, hash)
		return !found
	})
}

// Each template is an output in which ‹a|b› differs between two runs.
func twoRuns(template string) (first, second *Summary) {
	var outputs [2]string
	for {
		before, rest, found := strings.Cut(template, "‹")
		choice, after, _ := strings.Cut(rest, "›")
		a, b, _ := strings.Cut(choice, "|")
		outputs[0] += before + a
		outputs[1] += before + b
		template = after
		if !found {
			return summarize(outputs[0], 1), summarize(outputs[1], 1)
		}
	}
}

const goFailure = "--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got 18, want 19\n"

func TestSameFailure(t *testing.T) {
	for _, template := range []string{
		"--- FAIL: TestTax (‹0.00s|1.25s›)\n    tax_test.go:‹7|93›: got 18, want 19\nFAIL\tapp\t‹0.1s|2.0s›",
		"--- FAIL: TestGotWant (‹0.00s|1.25s›)\n",
		"src/a.ts(‹3,10|40,2›): error TS2532: Object is possibly 'undefined'.",
		"src/a.js\n  ‹1:2|100:20›  error  'x' is not defined  no-undef",
		"[ERROR] /app/A.java:[‹3,1|9,12›] cannot find symbol",
		"Traceback (most recent call last):\n  File \"a.py\", line ‹3|14›, in f\n    g()\nKeyError: 'x'",
		"thread 'tax' (‹94|2681›) panicked at src/lib.rs:‹3:5|8:9›:\nno tax",
		"panic: boom\n\ngoroutine ‹7|19› [running]:\napp.f(‹0xc000012345|0xc000099999›)\n\t/app/f.go:3 +‹0x1d|0x2f›",
		"FAIL: object at ‹0x7f2b1d9286c0|0x7f11aa00bb10› is stale",
		"FAIL: got Cart@‹1b6d3586|4554617c›, want null",
		"FAIL: cannot read /tmp/‹tmp.Xk3jdLqPzA|tmp.bQwErTyUiO›/out.txt",
		"FAIL: cannot read /tmp/‹tmp.Xk3jdLqPzA|tmp.bQwErTyUiO›",
		"FAIL: cannot read '/var/folders/x/T/‹pytest-1|pytest-22›/a.csv'",
		"FAIL: nothing listens on 127.0.0.1:‹40123|51877›",
		"FAIL: order ‹123e4567-e89b-12d3-a456-426614174000|00112233-4455-6677-8899-aabbccddeeff› was lost",
		"FAIL: sync gave up after ‹1.2|13› seconds",
		"FAIL: sync gave up after ‹950ms|1.2s›",
		"‹2031-05-06T10:11:12Z|2031-05-07T01:02:03Z› FAIL: sync",
		"FAIL: sync at ‹2031-05-06 10:11:12|2031-05-07 01:02:03›",
		"FAIL: expected 3, got 4 in ‹0.31s|12ms›",
		"FAIL: expected 3, got 4 (took ‹0.31s|1.2s›) at line ‹3|40›",
		"a.sh:‹1|2›: expected 3, got 4 (‹0.31s|1.2s›) at ‹0x1a2b|0x7f› in /tmp/‹a1|b2›/out.txt",
		"writing /tmp/‹tmp.Xkjd|tmp.bQwE› for ‹950ms|1.2s›\n" + goFailure,
		"not ok ‹3|17› - adds tax",
		"  ‹1|2›) adds tax\n     boom",
		"Randomized with seed ‹1|4711›\n" + goFailure + "1 failed, ‹20 passed|21 passed, 1 skipped› in ‹0.1s|3s›",
		"‹|--- PASS: TestNew (0.00s)\n›" + goFailure + "‹|2031/05/06 10:11:12 ERROR retrying\n›",
		"run ‹1|2› of ‹a81f3c|0b77e2›\n" + goFailure,
		"‹a.go:1:1: unused x\n|›a.go:2:1: unused y",
		"‹a.go:1:1: unused x\n|›a.go:2:1: unused x",
		"‹a.go\nb.go|b.go›",
		"the build is sad (‹0.3s|12.1s›)",
		"‹|›",
		"‹2|1› failed, ‹40|41› passed",
		"‹2 of 40 tests|1 of 41 tests› failed",
		"FAIL: test_a\n‹FAIL: test_b\n|›‹2|1› failed, 40 passed",
		"FAIL: test_a\n‹FAIL: test_b\n  boom\n|›",
		"test_a passed\n‹|test_b passed\n›FAIL: test_c",
		"FAIL: test_a (T)\n  boom\n\nFAILED (failures=‹2|1›)",
		"a.py::test_a FAILED [‹ 25|100›%]",
		goFailure + "FAIL\ncoverage: ‹71|75›% of statements",
		goFailure + "‹    tax_test.go:9: got 18, want 19|›",
		goFailure + "\n Test Files  1 failed ‹(2)|(1)›",
		"a.ts:‹2|9›:3 - error TS2304: Cannot find name 'x'.\n\n‹2|9›   x(1);\n\nFound ‹2 errors|1 error› in a.ts:‹2|9›",
		"‹---- a stdout ----\nboom\n\n|›---- b stdout ----\nboom\n‹|\n›\nfailures:\n‹    a\n|›    b\n",
		"sh: ‹1|7›: ruff: not found",
	} {
		if hasNew(twoRuns(template)) {
			t.Errorf("seems new: %q", template)
		}
	}
}

func TestNewFailure(t *testing.T) {
	var many strings.Builder
	for i := range 3 * maxHashes {
		fmt.Fprintf(&many, "a.go:1:1: undefined: name%d\n", i)
	}
	long := strings.Repeat("word ", lineHeadBytes)
	for _, template := range []string{
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹18|17›, want 19",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹1|-1›, want 19",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹5s|6s›, want 10s",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹0xff|0xfe›, want 0x00",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹2031-05-06|2031-05-07›, want 2031-05-08",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got \"‹a b|a  b›\", want \"ab\"",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: got ‹a.go:1|a.go:2›, want a.go:3",
		"--- FAIL: TestTax (0.00s)\n    tax_test.go:7: the total is ‹18|17›",
		"--- FAIL: TestTax/‹1|2› (0.00s)",
		"=== RUN   TestTax\n    tax_test.go:7: " + long + "‹1|2›" + long + "\n--- FAIL: TestTax (0.00s)",
		"=== RUN   TestTax\n" + strings.Repeat("    tax_test.go:6: step\n", maxHeldBytes/10) +
			"    tax_test.go:7: ‹1|2›\n--- FAIL: TestTax (0.00s)",
		"  ● adds tax\n    Expected: 19\n    Received: ‹18|17›",
		"  ● adds tax\n    Object {\n      ‹1|2›,\n    }",
		" ✘ Adds tax\n   │ Failed asserting that ‹18|17› is 19.",
		"FAIL: got ‹18|17›, want 19",
		"FAIL: got ‹5s|6s›, want 10s",
		"FAIL: expected 3 errors, got ‹2|1›",
		"FAIL: case ‹1|2›",
		"not ok 1\n  actual: { timeout: ‹5s|6s› }",
		"not ok 1\n  actual: (‹1.5|2.5›)",
		"panic: boom\n\ngoroutine 1 [running]:\napp.‹load|save›(0x1)\n\t/app/f.go:3 +0x1d",
		"FAIL ‹1|2›",
		"FAIL: " + long + "‹1|2›" + long,
		goFailure + "‹|--- FAIL: TestZone (0.00s)\n    tax_test.go:7: got 18, want 19›",
		goFailure + "FAIL\n‹|cmd/main.go›",
		goFailure + "FAIL\n‹|the licence header is gone›",
		goFailure + "FAIL\n‹|make: *** [Makefile:9: lint] Error 1›",
		goFailure + "FAIL\ncoverage of ‹71|55›% is below 80%",
		goFailure + "FAIL\n‹|[ERROR] the schema is stale›",
		"a.go:1:1: unused x\n‹|a.go:9:1: unused x›",
		"‹a|b›.go:1:1: unused x",
		"src/‹a|b›.js\n  1:2  error  'x' is not defined  no-undef",
		"error: mismatched types\n --> src/‹a|b›.rs:1:1",
		goFailure + "‹|    tax_test.go:9: got 18, want 19›",
		goFailure + "FAIL\ncoverage ‹79|12›% < 80%",
		"coverage: ‹79|12›%",
		"ERROR: Coverage for lines (‹79|12›%) does not meet global threshold (80%)",
		goFailure + "FAIL\nJest: threshold for lines (80%) not met: ‹79.5|12›%",
		"FAIL Required test coverage of 80% not reached. Total coverage: ‹79.00|12.00›%",
		"expected coverage of 80% in lines (‹79|12›%)",
		"a.go has too many lines: ‹501|900›",
		"Name    Stmts   Miss  Cover\nTOTAL     100     ‹21     79|88     12›%",
		"a.txt has a bad tab\n‹|a.txt has a bad tab›",
		"test_a.py ‹.F.|.FF›",
		"  ● adds tax\n    boom\n    > 3 | check(‹a|b›)",
		"FAILED (failures=‹1|2›)",
		"sh: 1: ‹ruff|mypy›: not found",
		"the total is ‹18|17›",
		"‹18|17›",
		"checking ‹apples|pears›",
		"‹1|2› failed, 20 passed",
		"2031/05/06 10:11:12 config has no ‹port|host›",
		"--- a.txt\n+++ b.txt\n" + strings.Repeat("-old\n+new\n", 500) + "+‹1|2›",
		many.String() + "‹|a.go:1:1: undefined: other›",
		"‹|a.go:1:1: undefined: other\n›" + many.String(),
		many.String() + "a.go:1:1: got ‹1|2›",
	} {
		if !hasNew(twoRuns(template)) {
			t.Errorf("seems old: %q", clip(template, 200))
		}
	}
	if hasNew(twoRuns(many.String())) {
		t.Error("an identical run with more failures than the signature holds seems new")
	}
}

func TestProjectInTempFolderKeepsItsPaths(t *testing.T) {
	run := func(folder string) *Summary {
		c := New("/tmp/project")
		fmt.Fprintf(c, "/tmp/project/%s/main.go:1:1: unused x\n", folder)
		return c.Finish(1)
	}
	if !hasNew(run("a"), run("b")) {
		t.Error("the same error in another folder seems old")
	}
}
