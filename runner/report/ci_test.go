package report

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/excerpt"
)

// projectTop is an absolute path on every system.
func projectTop() string {
	top, _ := filepath.Abs("/top")
	return top
}

func failureOf(name, dir, output string) runner.Result {
	collector := excerpt.New(projectTop())
	output = strings.ReplaceAll(output, "/top/", projectTop()+string(filepath.Separator))
	_, _ = collector.Write([]byte(output))
	check := checks.Check{Name: name, Dir: dir}
	return runner.Result{Check: check, Status: runner.Failed, ExitCode: 1, Output: collector.Finish(1)}
}

func annotationsOf(t *testing.T, results ...runner.Result) string {
	t.Helper()
	project := Project{Top: projectTop(), Files: []string{
		"50%,a:b.txt", "a.go", "a_test.go", "b.txt", "cart/a_test.go", "my b.txt", "shop/cart.py",
		"src/test/java/CartTest.java", "tests/test_cart.py", "web/(app)/[id].ts", "web/a.go", "web/src/a.js",
	}}
	var text strings.Builder
	if err := WriteAnnotations(&text, results, project); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAnnotationsNameTheProjectsFiles(t *testing.T) {
	const goTest = "--- FAIL: TestA (0.00s)\n    a_test.go:7: got 1, want 2\nFAIL\nFAIL\t"
	const traceback = "Traceback (most recent call last):\n" +
		"  File \"/top/tests/test_cart.py\", line 4, in <module>\n    total()\n" +
		"  File \"/top/shop/cart.py\", line 9, in total\n    1 / 0\nZeroDivisionError: division by zero"
	for _, c := range []struct{ dir, output, want string }{
		{output: "./a.go:7:2: undefined: total", want: "file=a.go,line=7,col=2,"},
		{dir: "web", output: "a.go:7:2: undefined: total", want: "file=web/a.go,line=7,col=2,"},
		{dir: "web", output: "../b.txt:1:BUG", want: "file=b.txt,line=1,"},
		{dir: "web", output: "/top/a.go:3: error: no", want: "file=a.go,line=3,"},
		{dir: "web", output: "(app)/[id].ts(3,5): error TS2322: no", want: "file=web/(app)/[id].ts,line=3,col=5,"},
		{output: "my b.txt:2:BUG", want: "file=my b.txt,line=2,"},
		{output: "50%,a:b.txt:2:BUG", want: "file=50%25%2Ca%3Ab.txt,line=2,"},
		{output: "a.go", want: "file=a.go,"},
		{output: "/top/web/src/a.js\n  3:7  error  'x' is unused  no-unused-vars", want: "file=web/src/a.js,line=3,col=7,"},
		{output: goTest + "shop/cart\t0.002s", want: "file=cart/a_test.go,line=7,"},
		{output: goTest + "shop\t0.002s", want: "file=a_test.go,line=7,"},
		{output: traceback, want: "file=shop/cart.py,line=9,"},
		{
			output: "java.lang.AssertionError: no\n\tat shop.CartTest.total(CartTest.java:12)",
			want:   "file=src/test/java/CartTest.java,line=12,",
		},
		{output: "/elsewhere/a.go:7:2: undefined: total"},
		{output: "node_modules/x/a.js:1:1: error: no"},
		{output: "it did not work"},
	} {
		got := annotationsOf(t, failureOf("c", c.dir, c.output+"\n"))
		if !strings.HasPrefix(got, "::error "+c.want+"title=c::") || strings.Count(got, "\n") != 1 {
			t.Errorf("%q gives %q, want one annotation with %q", c.output, got, c.want)
		}
	}
}

func TestEveryCheckIsAnnotatedBeforeAnyTwice(t *testing.T) {
	got := annotationsOf(t, failureOf("x", "", "a.go:1: error: a\na.go:2: error: b\n"), failureOf("y", "", "100%\n"))
	want := "::error file=a.go,line=1,title=x::a.go:1: error: a\n" +
		"::error title=y::failed with exit code 1%0A100%25\n" +
		"::error file=a.go,line=2,title=x::a.go:2: error: b\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func FuzzReportsForCI(f *testing.F) {
	f.Add("::add-mask::x", "a.go:1: error: <&>\x01\xff\uffff]]>\r::stop-commands::x\n \u00a0:::a\n###[[error]\\##[a]\n")
	f.Add(`"##[a]`, "  1:2 error x\nFile \"a\", line 3\na.go:[1,\n")
	f.Fuzz(func(t *testing.T, name, output string) {
		result := failureOf(name, "", output)
		summary := New([]runner.Result{result}, 0, []string{output})
		var junit, asJSON, printed strings.Builder
		_, _ = summary.WriteJUnit(&junit), summary.WriteJSON(&asJSON)
		_ = Terminal{Out: &printed}.Print(summary)
		if err := xml.Unmarshal([]byte(junit.String()), &struct{}{}); err != nil {
			t.Errorf("%v in %s", err, junit.String())
		}
		var parsed Report
		err := json.Unmarshal([]byte(asJSON.String()), &parsed)
		if err != nil || parsed.Checks[0].Excerpt != summary.Checks[0].Excerpt {
			t.Errorf("the excerpt does not survive %s: %v", asJSON.String(), err)
		}
		for line := range strings.Lines(WithoutWorkflowCommands(printed.String()) + asJSON.String()) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("a command is left in %q", line)
			}
		}
		for line := range strings.Lines(annotationsOf(t, result)) {
			if !strings.HasPrefix(line, "::error ") || strings.Contains(line, "\r") {
				t.Errorf("%q is no annotation", line)
			}
		}
	})
}
