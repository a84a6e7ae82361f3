package excerpt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var passes = strings.Repeat("ok 1 - returns an error when it fails\n", 300)

// name spells n in letters, as failures that differ only in digits count as repeats.
func name(n int) string {
	return strings.Map(func(r rune) rune { return r - '0' + 'g' }, fmt.Sprint(n))
}

func TestText(t *testing.T) {
	for _, test := range []struct{ name, output, want string }{
		{"nothing", "", ""},
		{"short output passes whole", "one\n\n  two \nok 3\n", "one\n\n  two \nok 3"},
		{"redrawn progress", "10%\r50%\r100%\r\ndone\r", "100%\ndone"},
		{"a return inside a message", "a_test.go:3: got a\r, want a\n", "a_test.go:3: got a\n, want a"},
		{
			"a remark between passes", passes + "the total is 18\n" + passes,
			"[… 300 lines]\nthe total is 18\n[… 300 lines]",
		},
		{
			"cuts are marked", passes + "not ok 2 - tax\n# got 1\n" + passes,
			"[… 300 lines]\nnot ok 2 - tax\n# got 1\n[… 300 lines]",
		},
		{
			"repeats are counted", strings.Repeat("a.go:1:1: unused x\n", 500) + "b.go:1:1: bad call\n",
			"a.go:1:1: unused x [and 499 more like this]\n[… 499 lines]\nb.go:1:1: bad call",
		},
		{
			"errors come before warnings",
			strings.Repeat("a.c:1:1: warning: unused x\n", 500) + "b.c:1:1: error: bad call\n",
			"[… 500 lines]\nb.c:1:1: error: bad call\n[not shown: 500 warnings]",
		},
		{
			"go's events are decoded",
			`{"Action":"output","Test":"T","Output":"got \"\u003c\\\"\n"}` + "\n" + `{"Action":"fail"}`,
			`got "<\"`,
		},
	} {
		if got := summarize(test.output, 1).Text(testBudget); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func TestTimeoutShowsWhatWasRunning(t *testing.T) {
	for _, last := range []string{
		"=== RUN   TestHangs", "tests/test_a.py::test_hangs", "2031-05-06 10:11:12 INFO waiting for the lock",
	} {
		if text := summarize(passes+last, -1).Text(testBudget); !strings.HasSuffix(text, last) {
			t.Errorf("lost %q:\n%s", last, text)
		}
	}
}

func TestDistinctFailuresShareTheBudget(t *testing.T) {
	var output strings.Builder
	for i := range 20 {
		fmt.Fprintf(&output, "--- FAIL: Test%s (0.00s)\n    a_test.go:%d: wrong %s\n", name(i), i, name(i))
		for j := range 200 {
			fmt.Fprintf(&output, "        + row %s %s\n", name(j), strings.Repeat("x", 300))
		}
	}
	text := summarize(output.String(), 1).Text(testBudget)
	for i := range 20 {
		if want := fmt.Sprintf("Test%s (0.00s)\n    a_test.go:%d: wrong", name(i), i); !strings.Contains(text, want) {
			t.Fatalf("lost %q:\n%s", want, text)
		}
	}
}

func TestFailuresThatDoNotFitAreCounted(t *testing.T) {
	const failures = 5000
	var output strings.Builder
	for i := range failures {
		fmt.Fprintf(&output, "a.go:1:1: undefined: %s\n", name(i))
	}
	text := summarize(output.String(), 1).Text(testBudget)
	want := fmt.Sprintf("[not shown: %d more failures]", failures-strings.Count(text, "undefined"))
	if !strings.HasSuffix(text, want) {
		t.Errorf("want %q at the end of:\n%s", want, text)
	}
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	same := strings.Repeat("item, ", 400)
	values := "  expected: " + same + "apple, " + same + "\n  actual: " + same + "pear, " + same + "\n"
	text := summarize(passes+"not ok 1 - list\n"+values, 1).Text(testBudget)
	if !strings.Contains(text, "apple") || !strings.Contains(text, "pear") {
		t.Errorf("the difference is cut out:\n%s", text)
	}
}

func TestShare(t *testing.T) {
	var output strings.Builder
	for i := range 500 {
		fmt.Fprintf(&output, "a.go:1:1: undefined: %s\n", name(i))
	}
	long, short := summarize(output.String(), 1), summarize("FAIL: one", 1)
	texts := Share([]*Summary{long, long, short, long}, 4000, 8000)
	if texts[2] != "FAIL: one" {
		t.Errorf("the short text is %q", texts[2])
	}
	for _, i := range []int{0, 1, 3} {
		if size := utf8.RuneCountInString(texts[i]); size < 2500 || size > 2800 {
			t.Errorf("text %d has %d characters, want about a third of 8000", i, size)
		}
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext ✓\n":                          "plain\ttext ✓\n",
		"\x1b[1;31mred\x1b(B\x1b[m":                "red",
		"\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\": "link",
		"\x1b]0;title\atext":                       "text",
		"\x1b]never ended\nnext":                   "never ended\nnext",
		"a\x00\a\b\r\x7f\u009bb\x1b":               "ab",
		"a\u202eb\u2066c\ufeff":                    "abc",
		"a\xff\xfe\xfdb":                           "a\ufffdb",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSmallOutputIsOnlyBuffered(t *testing.T) {
	output := []byte(passes)
	if n := testing.AllocsPerRun(10, func() { _, _ = New("/app").Write(output) }); n > 2 {
		t.Errorf("%v allocations, want the collector and its buffer", n)
	}
}

type failer interface{ Fatalf(string, ...any) }

func checkPrintable(t failer, text string, budget int) {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) || utf8.RuneCountInString(text) > budget {
		t.Fatalf("not printable in %d characters: %q", budget, text)
	}
}

// checkInvariants holds for any output at all.
func checkInvariants(t failer, output string, budget, writeSize, exitCode int) {
	s := summarize(output, exitCode)
	checkPrintable(t, s.Text(budget), budget)
	checkPrintable(t, Clean(output), len(output))
	if s.Broken != nil {
		checkPrintable(t, s.Broken.Cause, causeWidth)
		checkPrintable(t, s.Broken.Fix, causeWidth)
	}
	checkPrintable(t, s.FirstLine(), firstLineWidth)
	s.HasFailure()
	if len(s.Signature()) == 0 {
		t.Fatalf("no signature")
	}
	c := New("/somewhere/else")
	c.catchUp()
	for piece := range slices.Chunk([]byte(output), writeSize) {
		_, _ = c.Write(piece)
	}
	again := c.Finish(exitCode)
	if again.Text(budget) != s.Text(budget) || !slices.Equal(again.Signature(), s.Signature()) {
		t.Fatalf("writes of %d bytes change the result", writeSize)
	}
}

// splicedOutput draws runs of lines from different recordings, with arbitrary bytes between them.
func splicedOutput(t *testing.T) *rapid.Generator[string] {
	var logs []string
	for _, r := range recordings(t) {
		logs = append(logs, readLog(t, r.Log))
	}
	return rapid.Custom(func(t *rapid.T) string {
		var output strings.Builder
		for range rapid.IntRange(0, 6).Draw(t, "parts") {
			log := logs[rapid.IntRange(0, len(logs)-1).Draw(t, "log")]
			output.WriteString(log[rapid.IntRange(0, len(log)).Draw(t, "start"):])
			output.Write(rapid.SliceOfN(rapid.Byte(), 0, 20).Draw(t, "bytes"))
		}
		return output.String()
	})
}

func TestInvariants(t *testing.T) {
	outputs := splicedOutput(t)
	rapid.Check(t, func(t *rapid.T) {
		checkInvariants(t, outputs.Draw(t, "output"), rapid.IntRange(0, 5000).Draw(t, "budget"),
			rapid.IntRange(1, 9000).Draw(t, "write size"), rapid.SampledFrom([]int{-1, 0, 1, 127}).Draw(t, "exit code"))
	})
}

func TestShareKeepsBothLimits(t *testing.T) {
	outputs := rapid.SliceOfN(splicedOutput(t), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		var summaries []*Summary
		for _, output := range outputs.Draw(t, "outputs") {
			summaries = append(summaries, summarize(output, 1))
		}
		each, total := rapid.IntRange(0, 4000).Draw(t, "each"), rapid.IntRange(0, 8000).Draw(t, "total")
		texts := Share(summaries, each, total)
		for _, text := range texts {
			checkPrintable(t, text, each)
		}
		checkPrintable(t, strings.Join(texts, ""), total)
	})
}

func FuzzCollector(f *testing.F) {
	for _, r := range recordings(f) {
		log := readLog(f, r.Log)
		f.Add(log[max(0, len(log)-700):], uint16(300), uint8(7), int8(r.Exit))
	}
	f.Fuzz(func(t *testing.T, output string, budget uint16, writeSize uint8, exitCode int8) {
		checkInvariants(t, output, int(budget), int(writeSize)+1, int(exitCode))
	})
}

// Markers in an order that no tool prints reach the corners of the rules, which random bytes rarely do.
func TestShuffledWords(t *testing.T) {
	seen := map[string]bool{}
	words := []string{"\n", "\n", "\n\n", "\n  ", "\n\t", "\r"}
	for _, r := range recordings(t) {
		for text := range strings.Lines(readLog(t, r.Log)) {
			fields := strings.Fields(text)
			for _, word := range fields[:min(len(fields), 3)] {
				if len(word) < 14 && !seen[word] && (len(word) < 4 || !strings.ContainsAny(word, "23456789")) {
					seen[word], words = true, append(words, word+" ", word+"\n")
				}
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var output strings.Builder
		for range 100 {
			output.WriteString(words[random.IntN([]int{6, len(words), len(words), len(words)}[random.IntN(4)])])
		}
		checkInvariants(t, output.String(), 300, 7, 1)
	}
}

func TestNamesAloneTellFailuresApart(t *testing.T) {
	const failures = 100
	var output strings.Builder
	for i := range failures {
		fmt.Fprintf(&output, "--- FAIL: Test%[1]s (0.00s)\n    a_test.go:1: wrong %[1]s\n", name(i))
	}
	if got := len(summarize(output.String(), 1).groups); got != failures {
		t.Errorf("%d groups, want %d", got, failures)
	}
}
