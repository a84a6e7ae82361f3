package checks

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

// shells lists those on this system that may be its sh.
func shells(t *testing.T) [][]string {
	var found [][]string
	for _, shell := range [][]string{{"sh"}, {"bash", "--posix"}, {"busybox", "sh"}} {
		if _, err := exec.LookPath(shell[0]); err == nil {
			found = append(found, shell)
		}
	}
	if len(found) == 0 {
		t.Skip("there is no shell")
	}
	return found
}

// runScript returns the words that a command prints, and its exit code.
func runScript(shell []string, dir string, command Command) (string, int) {
	script, err := command.Script()
	if err != nil {
		return err.Error(), -1
	}
	cmd := exec.Command(shell[0], append(shell[1:len(shell):len(shell)], "-c", script, "sh", "x", "y")...)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput() // the exit code tells
	return strings.Join(strings.Fields(string(out)), " "), cmd.ProcessState.ExitCode()
}

func TestFirstFailingLine(t *testing.T) {
	for _, c := range []struct {
		command Command
		output  string
		code    int
	}{
		{"false; echo a", "a", 0},
		{"echo a\n(exit 7)\necho b", "a", 7},
		{"! true\necho a", "", 1},
		{"false && true\necho a", "", 1},
		{"true &&\n  false\necho a", "", 1},
		{"false; echo a\necho b", "a b", 0},
		{"true; false;\necho a", "", 1},
		{"false || true\necho a", "a", 0},
		{"false | true\necho a", "a", 0},
		{"# it's first\n\nfalse # why\necho a", "", 1},
		{"false # why \\\necho a", "", 1},
		{"echo 'a\nb' \"c\nd\" \\\n e\necho é\nfalse\necho f", "a b c d e é", 1},
		{"false; \\\necho a\necho b", "a b", 0},
		{"false \\\n\necho a", "", 1},
		{"false\\\n\necho a", "", 1},
		{"echo `echo a`\nx=`false`\necho b", "a", 1},
		{"x=$(\nfalse\necho a\n)\necho $x", "a", 0},
		{"cat <<E\nfalse\nE\necho a", "false a", 0},
		{"grep b <<-'E' # why\n\ta\n\tE\necho a", "", 1},
		{"cat <<E | grep -q b\na\nE\necho a", "", 1},
		{"true && grep <<E >out b\na\nE\necho a", "", 1},
		{"if true; then\ncat <<E\na\nE\nfalse\nfi\necho b", "a", 1},
		{"if false; then\n echo a\nelif false\nthen :\nelse\n false\n echo b\nfi", "", 1},
		{"if false; then\n echo a\nfi\necho b", "b", 0},
		{"for f in {files}; do\n echo $f\n test $f = y\ndone", "x", 1},
		{"for f in x y; do test $f = y; done\necho a", "a", 0},
		{"echo a | while read -r l; do\n false\n echo b\ndone\necho c", "", 1},
		{"case a in\n a)\n  false\n  echo a\n  ;;\nesac", "", 1},
		{"case a in\n a) false ;;\n b) ;;\nesac\necho a", "", 1},
		{"case a in\n a) echo a;;\n b) echo b\nesac\necho c", "a c", 0},
		{"f() {\n (exit 4)\n echo a\n}\nf\necho b", "", 4},
		{"f() {\n false\n}\nif f; then echo a; fi\nf || echo b", "b", 0},
		{"(\n false\n echo a\n)\necho b", "", 1},
		{"{\n false\n} || echo a\necho b", "a b", 0},
		{"false || {\n echo a\n exit 5\n}\necho b", "a", 5},
		{"false &\nwait\necho a", "a", 0},
		{"(exit 6) &\njob=$!\nwait $job\necho a", "", 6},
		{"false && exit 1\necho a", "a", 0},
		{"true && { echo a; exit 9; }\necho b", "a", 9},
		{"for f in x y; do\n test $f = z && exit 1\ndone\necho a", "a", 0},
		{"for f in x y; do\n test $f = y && break\n echo $f\ndone", "x", 0},
		{"if true; then false; else false && exit 1; fi\necho a", "", 1},
		{"true\nfalse && exit 0", "", 1},
		{"(exit 3)\ncode=$?\necho a\nexit $code", "a", 3},
		{"false\n# why\nif [ $? -ne 0 ]; then echo a; fi", "a", 0},
		{"(exit 5)\n[ $? = 5 ] || exit 1\necho a", "a", 0},
		{"(exit 5)\ncase $? in 5) echo a;; esac", "a", 0},
		{"if true; then\n false\nfi\ntest $? = 1", "", 0},
		{"false\ntrue || exit $?", "", 1},
		{"false\necho \"code $?\"", "", 1},
		{"set +e\nfalse\necho a\nset -e\n! true\necho b", "a", 1},
		{"set +o errexit\nfalse\necho a", "a", 0},
		{"(set +e)\nfalse\necho a", "", 1},
		{"set -e\nf() { false; echo a; }\nf\necho b", "", 1},
		{"trap 'echo a' EXIT\n(exit 8)\necho b", "a", 8},
	} {
		for _, shell := range shells(t) {
			output, code := runScript(shell, t.TempDir(), c.command)
			if output != c.output || code != c.code {
				t.Errorf("%s: %q: got %q and %d, want %q and %d", shell[0], c.command, output, code, c.output, c.code)
			}
		}
	}
}

func TestSeveralLinesTakeNoFiles(t *testing.T) {
	if Command("a\nb # {files}").TakesFiles() || !Command("a\nb {files}").TakesFiles() {
		t.Error("only {files} as an argument takes files")
	}
}

// However lines are nested and spelt, those up to the first that fails run, and no others.
func TestRandomScriptsStopAtTheFirstFailure(t *testing.T) {
	shell, dir := shells(t)[0], t.TempDir()
	spellings := []string{
		"%s", "%s;", "%s # a's", "true && %s", "false; %s", "%s <<E\ntext\nE", ": | \\\n %s", "%s 2>&1",
	}
	frames := []string{
		"%s", "if true; then\n%s\nfi", "for i in 1; do\n%s\ndone", "{\n%s\n}", "(\n%s\n)",
		"case a in a)\n%s\n;; esac", "f() {\n%s\n}\nf", "true && {\n%s\n}",
	}
	rapid.Check(t, func(t *rapid.T) {
		var script string
		var printed []string
		wantCode := 0
		for i := range rapid.IntRange(1, 6).Draw(t, "lines") {
			code := rapid.SampledFrom([]int{0, 0, 0, 2 + i}).Draw(t, "code")
			if wantCode == 0 {
				printed, wantCode = append(printed, fmt.Sprint(i)), code
			}
			line := fmt.Sprintf("(echo %d; exit %d)", i, code)
			script += "\n" + fmt.Sprintf(rapid.SampledFrom(spellings).Draw(t, "spelling"), line)
			script = fmt.Sprintf(rapid.SampledFrom(frames).Draw(t, "frame"), script)
		}
		output, code := runScript(shell, dir, Command(script))
		if output != strings.Join(printed, " ") || code != wantCode {
			t.Fatalf("%s\ngot %q and %d, want %q and %d", script, output, code, printed, wantCode)
		}
	})
}

// A valid script stays valid, and each line keeps its number.
func FuzzScript(f *testing.F) {
	f.Add("a <<E && b # c\nd\nE\nif e; then\n f\nfi\ng() {\n h &\n}\ni")
	f.Fuzz(func(t *testing.T, text string) {
		parser := syntax.NewParser(syntax.Variant(syntax.LangPOSIX))
		script := stopAtFailingLine(text)
		if strings.Count(script, "\n") != strings.Count(text, "\n") {
			t.Fatalf("the lines have moved: %q", script)
		}
		// The parser drops these bytes, which a config cannot hold or has lost by now.
		if _, err := parser.Parse(strings.NewReader(text), ""); err != nil || strings.ContainsAny(text, "\x00\r") {
			return
		}
		if _, err := parser.Parse(strings.NewReader(script), ""); err != nil {
			t.Fatalf("%q: %v", script, err)
		}
	})
}
