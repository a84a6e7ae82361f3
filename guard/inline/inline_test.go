//go:build unix

package inline

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A sample is one script of testdata, and what the reader must make of it.
type sample struct {
	language Language
	// label is "reads" or "writes" for a script that is understood, "finds" for one whose changes are all found
	// though there is a doubt, and "doubt" for one of which only that is asked.
	label, text string
}

func samples(t testing.TB) (all []sample) {
	t.Helper()
	for language, file := range map[Language]string{Python: "python.txt", JavaScript: "javascript.txt"} {
		data, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n") {
			if more, continues := strings.CutPrefix(line, "|"); continues {
				all[len(all)-1].text += "\n" + more
			} else if label, text, _ := strings.Cut(line, " "); label != "#" && label != "" {
				all = append(all, sample{language: language, label: label, text: text})
			}
		}
	}
	return all
}

func read(language Language, text, dir string) Result {
	getenv := func(name string) string {
		if name == "HOME" {
			return dir + "/d"
		}
		return Unknown
	}
	return Read(Script{Language: language, Text: text, Dir: dir, Args: []string{"-c", "a"}, Getenv: getenv})
}

// snapshot maps each path under dir to its mode and content.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(name) // a folder has none
			files[name] = info.Mode().String() + string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// python is the interpreter itself. A version manager's shim is slow, and needs the real home folder.
var python = sync.OnceValue(func() string {
	out, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return cmp.Or(strings.TrimSpace(string(out)), "python3")
})

// reallyChanged runs a script on a few files in dir, and lists the paths that differ afterwards.
func reallyChanged(t *testing.T, s sample, dir string) (changed []string) {
	t.Helper()
	if err := os.MkdirAll(dir+"/d/e", 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a", "b", "p.json", "d/x"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(`{"name": "`+name+`"}`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	before := snapshot(t, dir)
	command := exec.Command(python(), "-B", "-c", s.text, "a")
	if s.language == JavaScript {
		command = exec.Command("node", "-e", s.text, "a")
	}
	if command.Err != nil {
		t.Skip(command.Err)
	}
	command.Dir = dir
	command.Env = append(os.Environ(), "HOME="+dir+"/d")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s\n%v: %s", s.text, err, out)
	}
	after := snapshot(t, dir)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[name] != after[name] {
			changed = append(changed, name)
		}
	}
	return changed
}

func holds(dir, name string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// TestAgainstInterpreters compares what the reader finds with what python3 and node do.
func TestAgainstInterpreters(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.label, func(t *testing.T) {
			t.Parallel()
			dir, _ := filepath.EvalSymlinks(t.TempDir())
			result, changed := read(s.language, s.text, dir), reallyChanged(t, s, dir)
			if (s.label == "reads") != (len(changed) == 0) {
				t.Fatalf("%s\nis labelled wrongly: it changes %v", s.text, changed)
			}
			if inList("reads writes", s.label) != (result.Doubt == "") {
				t.Errorf("%s\ndoubt: %q", s.text, result.Doubt)
			}
			if s.label == "doubt" {
				return
			}
			var found []string
			for _, c := range result.Changes {
				found = append(found, filepath.Clean(c.Path))
				if c.Op == Move {
					found = append(found, filepath.Clean(c.From))
				}
			}
			for _, name := range changed {
				isNear := func(path string) bool { return holds(path, name) || holds(name, path) }
				if !slices.ContainsFunc(found, isNear) {
					t.Errorf("%s\nmissed %s in %v", s.text, name, found)
				}
			}
			for _, path := range found {
				if !slices.Contains(changed, path) {
					t.Errorf("%s\nfound %s, which does not change", s.text, path)
				}
			}
		})
	}
}

func TestLineEndsMakeNoDifference(t *testing.T) {
	for _, s := range samples(t) {
		want := read(s.language, s.text, "/r")
		got := read(s.language, "\uFEFF"+strings.ReplaceAll(s.text, "\n", "\r\n"), "/r")
		if got.Doubt != want.Doubt || !slices.Equal(got.Changes, want.Changes) {
			t.Errorf("%s\n%+v, want %+v", s.text, got, want)
		}
	}
}

func TestRunawayScriptsAreADoubt(t *testing.T) {
	repeat := strings.Repeat
	list := "[" + repeat("'a',", 50) + "]"
	for name, text := range map[string]string{
		"brackets":    repeat("(", 1<<20),
		"fields":      repeat("f'{`${", 1<<18),
		"tokens":      repeat("a;", 1<<20),
		"assignments": repeat("a=", 14_000) + "1",
		"functions":   repeat("lambda:a=>", 7_000) + "1",
		"doubling":    "a='x';" + repeat("a=a+a;", 64) + "open(a,'w');fs.rmSync(a)",
		"lists":       "a=['x'];" + repeat("a=[a,a];", 64) + "open(a,'w');fs.rmSync(a)",
		"loops":       "[0 " + repeat("for a in "+list, 9) + "];" + repeat("for (a of "+list+")", 9) + "0",
	} {
		for _, language := range []Language{Python, JavaScript} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			result := read(language, text, "/r")
			runtime.ReadMemStats(&after)
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; result.Doubt == "" || allocated > 256 {
				t.Errorf("%s in language %d: doubt %q, %d MiB allocated", name, language, result.Doubt, allocated)
			}
		}
	}
}

// FuzzRead checks that no text makes the reader panic or run on, and that a removal after any script is noticed.
func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text, s.language == Python)
	}
	f.Fuzz(func(t *testing.T, text string, isPython bool) {
		language, removal := JavaScript, "\n/**/;require('fs').rmSync('gone')"
		if isPython {
			language, removal = Python, "\n\nimport os; os.remove('gone')"
		}
		if result := read(language, text, "/r"); result.Work > 4*maxWork {
			t.Errorf("%d steps", result.Work)
		}
		if result := read(language, text+removal, "/r"); result.Doubt == "" && len(result.Changes) == 0 {
			t.Errorf("taken for read-only:\n%s", text+removal)
		}
	})
}
