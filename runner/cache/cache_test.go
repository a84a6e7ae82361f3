package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turngate/checks"
	"turngate/runner/state"
)

func TestAPassLastsADayAndDistrustsTheClock(t *testing.T) {
	passes, key := Passes{Dir: t.TempDir()}, Key{Check: "test"}
	for age, want := range map[time.Duration]bool{23 * time.Hour: true, 25 * time.Hour: false, -time.Hour: false} {
		if err := state.Save(passes.path("passes", key), pass{Time: time.Now().Add(-age)}); err != nil {
			t.Fatal(err)
		}
		if _, found := passes.Find(key, Coverage{}); found != want {
			t.Errorf("a pass %v old: found %v", age, found)
		}
	}
}

func TestAPassCoversOnlyItsFiles(t *testing.T) {
	passes, key := Passes{Dir: t.TempDir()}, Key{Check: "test"}
	passes.Add(key, Coverage{Only: []string{"a", "b\xff"}})
	for _, c := range []struct {
		only []string
		want bool
	}{{[]string{"a"}, true}, {[]string{"b\xff"}, true}, {[]string{"b\xfe"}, false}, {[]string{"b\uFFFD"}, false}, {[]string{"a", "c"}, false}, {nil, false}} {
		if _, found := passes.Find(key, Coverage{c.only}); found != c.want {
			t.Errorf("%q: found %v", c.only, found)
		}
	}
}

func TestProgramFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"bin/lint": "#!/usr/bin/env -S runtime -x\n", "bin/runtime": "", "bin/wrapped": "", "bin/nested": "", "bin/chosen": "",
		"bin/unnamed": "", "web/local": "", "pyenv/shims/python": "", "pyenv/versions/3.12/bin/python": "",
	} {
		if err := state.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"PATH=" + dir + "/bin:" + dir + "/pyenv/shims", "CC=chosen"}
	check := checks.Check{Run: `lint && timeout 5 wrapped >unnamed; bash -c 'nested -q'; $CC; python -u x.py; cd web && ./local`}
	var got []string
	for _, file := range programFiles(Words(check, env), dir, env) {
		got = append(got, strings.TrimPrefix(file, dir+string(os.PathSeparator)))
	}
	for _, want := range strings.Fields("bin/lint bin/runtime bin/wrapped bin/nested bin/chosen pyenv/versions/3.12/bin/python x.py web/local") {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not in %q", want, got)
		}
	}
	if slices.Contains(got, "bin/unnamed") {
		t.Error("a redirection's target counts as a program")
	}
}

func TestTouchesInputs(t *testing.T) {
	inputs, _ := checks.Compile("schema/**")
	check := checks.Check{Run: "sh lint.sh {files}", Dir: "web", Inputs: inputs}
	for file, want := range map[string]bool{
		"go.mod": true, "web/tsconfig.app.json": true, "web/.eslintrc.json": true, "web/lint.sh": true, "schema/a.sql": true, "checks.toml": false,
		"api/package.json": false, "README.md": false, ".gitignore": false, "web/app.ts": false,
	} {
		if TouchesInputs(check, []string{file}) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestDocsListTheIncidentalVariables(t *testing.T) {
	page, err := os.ReadFile("../../docs/cache.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range incidental {
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/cache.md doesn't list %s", name)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`f() { a "$(b <(c))" ${x:=1} $((1/0)); }; cd ~/x && sh -c 'd' <e`)
	f.Add("()00")
	f.Fuzz(func(_ *testing.T, command string) {
		TouchesInputs(checks.Check{Run: checks.Command(command)}, []string{"a"})
	})
}
