package excerpt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// failAt reports a failure on the line of source that ends in "!", and returns its summary.
func failAt(t *testing.T, top, file, source, format string) *Summary {
	t.Helper()
	before, _, _ := strings.Cut(source, "!\n")
	path := filepath.Join(top, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(source, "!\n", "\n", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	c := New(top)
	c.Dir = filepath.Join(top, "web")
	fmt.Fprintf(c, format, strings.Count(before, "\n")+1)
	return c.Finish(1)
}

func TestAssertionsWithOneMessageAreToldApartByTheirSource(t *testing.T) {
	const (
		first  = "func TestTax() {\n\tif a {\n\t\tfail()!\n\t}\n\tif b {\n\t\tfail()\n\t}\n}\n"
		second = "func TestTax() {\n\tif a {\n\t\tfail()\n\t}\n\tif b {\n\t\tfail()!\n\t}\n}\n"
		other  = "func TestOther() {\n\tif a {\n\t\tfail()\n\t}\n}\n\n"
	)
	top := t.TempDir()
	formats := map[string]string{
		"cart/tax_test.go": "--- FAIL: TestTax (0.00s)\n    tax_test.go:%d: wrong\nFAIL\texample.com/app/cart\t0.1s\n",
		"web/src/lib.rs":   "---- tax stdout ----\nthread 'tax' panicked at src/lib.rs:%d:5:\nwrong\n",
		"tax.test.js":      "not ok 1 - tax\n  stack: |-\n    run (" + filepath.Join(top, "tax.test.js") + ":%d:10)\n",
		"tax.py":           "Traceback (most recent call last):\n  File \"tax.py\", line %d, in f\nAssertionError\n",
	}
	for file, format := range formats {
		for _, test := range []struct {
			name, earlier, later string
			isNew                bool
		}{
			{name: "the next assertion", earlier: first, later: second, isNew: true},
			{name: "the next, after an edit above", earlier: first, later: other + second, isNew: true},
			{name: "an identical one", earlier: "f:\n  a()!\n  a()\n", later: "f:\n  a()\n  a()!\n", isNew: true},
			{name: "a test added above", earlier: second, later: other + second},
			{name: "a comment added above", earlier: first, later: strings.Replace(first, "\t\t", "// why\n\t\t", 1)},
			{name: "a line added above", earlier: second, later: strings.Replace(second, "\n", "\n\tsetUp()\n", 1)},
		} {
			earlier := failAt(t, top, file, test.earlier, format)
			if got := hasNew(earlier, failAt(t, top, file, test.later, format)); got != test.isNew {
				t.Errorf("%s, %s: new = %v, want %v", file, test.name, got, test.isNew)
			}
		}
	}
}

func TestSourceOutsideTheProjectIsNotRead(t *testing.T) {
	parent := t.TempDir()
	if err := os.WriteFile(filepath.Join(parent, "a.go"), []byte("package a\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	sources := sourceReader{top: filepath.Join(parent, "project")}
	for _, path := range []string{"../a.go", filepath.Join(parent, "a.go")} {
		if lines := sources.lines(path, ""); lines != nil {
			t.Errorf("read %s", path)
		}
	}
}

func TestMissingCommandInAScript(t *testing.T) {
	const script = "usage() {\n  echo how\n}\nusgae!\nstylecheck\n"
	top := t.TempDir()
	if broken := failAt(t, top, "c.sh", script, "c.sh: line %d: usgae: command not found").Broken; broken != nil {
		t.Errorf("a misspelt function is let off as %+v", broken)
	}
	if failAt(t, top, "c.sh", script, "c.sh: line %d: stylecheck: command not found").Broken == nil {
		t.Error("a missing tool is taken for a misspelt function")
	}
}
