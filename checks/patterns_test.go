package checks

import (
	"flag"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // before Parse, so that the command line can choose another
	os.Exit(m.Run())
}

func TestPatterns(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	t.Setenv("USERPROFILE", "/home/dev")
	for _, c := range []struct{ line, matches, misses string }{
		{"*.go", "a.go x/y/a.go .go a.go/b", "a.gox ../a.go /x/a.go"},
		{"*.{ts,tsx}", "a.ts x/a.tsx", "a.t"},
		{"{src/a,lib}/*.c", "src/a/x.c lib/x.c", "src/x.c y/lib/x.c"},
		{"migrations/**", "migrations/a migrations/a/b", "migrations docs/migrations/a"},
		{"build/", "build/a x/build/a", "build"},
		{"./config/a.json", "config/a.json", "x/config/a.json config/a.json.bak"},
		{"app/[id]/page.tsx", "app/[id]/page.tsx app/i/page.tsx", "app/x/page.tsx"},
		{"{{name}}/a", "{{name}}/a", "name/a"},
		{"../lib", "../lib/a/b", "lib/a ../lib2/a ../../lib/a"},
		{"**/a", "a x/a", "../a"},
		{"/opt/data", "opt/data/a /opt/data/a", "x/opt/data/a /opt/database"},
		{"/*.md", "a.md", "x/a.md /a.md"},
		{"~/notes", "/home/dev/notes/a", "home/dev/notes/a notes/a"},
		{"C:/data", "C:/data/a", "data/a"},
	} {
		set, err := Compile(c.line)
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(c.matches) {
			if !set.Match(name) || !set.MayMatchUnder(path.Dir(name)) {
				t.Errorf("%s misses %s", c.line, name)
			}
		}
		for name := range strings.FieldsSeq(c.misses) {
			if set.Match(name) {
				t.Errorf("%s matches %s", c.line, name)
			}
		}
	}
}

func TestRootsInsideAndFold(t *testing.T) {
	set, _ := Compile("/Lib/*.c", "*.pem", "../x/y", "!a/b")
	if got, want := set.Roots(), []string{"Lib", "/Lib", "", "../x/y"}; !slices.Equal(got, want) {
		t.Errorf("Roots: %q, want %q", got, want)
	}
	if inside := set.Inside(); inside.Match("/Lib/a.c") || !inside.Match("Lib/a.c") {
		t.Errorf("Inside: %+v", inside)
	}
	if !set.Fold().Match("lib/a.c") || set.Match("lib/a.c") {
		t.Error("only the folded patterns should match in lower case")
	}
	if anchored, _ := Compile("a/*/c"); anchored.MayMatchUnder("b") || anchored.MayMatchUnder("a/b/d") {
		t.Error("nothing can match under b or a/b/d")
	}
}

func TestPatternsAgreeWithGit(t *testing.T) {
	repo := t.TempDir()
	git := func(stdin string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin, cmd.Env = repo, strings.NewReader(stdin), []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, _ := cmd.Output() // check-ignore exits 1 when nothing matches
		return string(out)
	}
	git("", "init", "-q")
	joined := func(parts ...string) *rapid.Generator[string] {
		join := func(s []string) string { return strings.Join(s, "/") }
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 4), join)
	}
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "/", "!"}).Draw(t, "prefix") +
			joined("a", "b", "*", "**", "*.go", "?", "[ab]", "[!a]", "a*").Draw(t, "body") +
			rapid.SampledFrom([]string{"", "", "/"}).Draw(t, "suffix")
	})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 1, 3).Draw(t, "lines")
		names := rapid.SliceOfN(joined("a", "b", "ab", "a.go", ".x"), 20, 20).Draw(t, "names")
		set, err := Compile(lines...)
		if err == nil {
			err = os.WriteFile(filepath.Join(repo, ".gitignore"), []byte(strings.Join(lines, "\n")), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		ignored := strings.Fields(git(strings.Join(names, "\n"), "check-ignore", "--stdin"))
		matcher := set.Matcher()
		for _, name := range names {
			want := slices.Contains(ignored, name)
			if set.Match(name) != want || matcher(name) != want || want && !set.MayMatchUnder(path.Dir(name)) {
				t.Fatalf("%s: git says %v", name, want)
			}
		}
	})
}

func TestCompileGitignore(t *testing.T) {
	patterns := CompileGitignore("\uFEFFbuild/\r\n# dist\r\n[\r\n!\r\n{a,b}\r\n*.log\r\n!kept.log\r\n")
	for file, want := range map[string]bool{
		"build/x": true, "dist": false, "{a,b}": true, "a": false, "x.log": true, "kept.log": false,
	} {
		if got := patterns.Match(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
