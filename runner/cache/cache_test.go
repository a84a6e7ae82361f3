package cache

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/state"
)

func TestAPassLastsADayAndDistrustsTheClock(t *testing.T) {
	passes, key := Passes{Dir: t.TempDir()}, Key{Check: "test"}
	for age, want := range map[time.Duration]bool{23 * time.Hour: true, 25 * time.Hour: false, -time.Hour: false} {
		if err := state.Save(passes.path("passes", key), Pass{Time: time.Now().Add(-age)}); err != nil {
			t.Fatal(err)
		}
		if _, found := passes.Find(key, nil); found != want {
			t.Errorf("a pass %v old: found %v", age, found)
		}
	}
}

func TestAPassCoversOnlyItsFiles(t *testing.T) {
	passes, key := Passes{Dir: t.TempDir()}, Key{Check: "test"}
	passes.Add(key, Pass{Time: time.Now(), Only: ListFiles([]string{"a", "b\xff"})})
	for _, c := range []struct {
		only []string
		want bool
	}{
		{[]string{"a"}, true}, {[]string{"b\xff"}, true}, {[]string{"b\xfe"}, false}, {[]string{"b\uFFFD"}, false},
		{[]string{"a", "c"}, false}, {nil, false},
	} {
		if _, found := passes.Find(key, c.only); found != c.want {
			t.Errorf("%q: found %v", c.only, found)
		}
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := state.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWhatACheckReadsOutside(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"bin/lint": "#!/usr/bin/env -S runtime -x\n", "bin/runtime": "", "pyenv/shims/python": "",
		"pyenv/versions/3.12/bin/python": "", "rules.txt": "", "unnamed.txt": "", "shared/a": "", "tools/fmt": "",
		"tools/gen": "", "tools/unused": "", "app/Makefile": "a:\n\t@../tools/gen\n",
		"app/package.json": `{"scripts": {"test": "npm run x", "x": "sh ci/x.sh", "other": "../tools/unused"}}`,
		"app/ci/x.sh":      `. "$(dirname "$0")/lib.sh"`, "app/ci/lib.sh": "$TOOLS/fmt .\nwrapper\nexport PATH=$TOOLS/more:$PATH",
		"app/.cache/rules": "", "bin/wrapper": "#!/bin/sh\nexec $TOOLS/wrapped", "tools/wrapped": "",
	})
	path := dir + "/bin" + string(filepath.ListSeparator) + dir + "/pyenv/shims"
	env := []string{"PATH=" + path, "TOOLS=" + dir + "/tools"}
	project := &Project{Place: Place{
		Home:        checkout.Checkout{Top: filepath.Join(dir, "app")},
		Environment: func(checks.Check) []string { return env },
	}}
	const command = "lint -f ../rules.txt .cache/rules ../shared ../absent ../wild/*.txt >../unnamed.txt; npm test; make"
	outside := project.outsideOf(checks.Check{Run: command})
	for name, want := range map[string]bool{
		"bin/any": true, "pyenv/versions/3.12/bin": true, "rules.txt": true, "shared/a": true, "absent": true,
		"app/.cache/rules": true, "tools/fmt": true, "tools/gen": true, "unnamed.txt": false, "tools/unused": false,
		"tools/wrapped": true, "tools/more/any": true, "wild/a.txt": true,
	} {
		if outside.holds(filepath.ToSlash(filepath.Join(dir, name))) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestWhichChangesWidenACheck(t *testing.T) {
	top := writeFiles(t, map[string]string{"web/lint.sh": "node rules.js app.ts", "web/rules.js": "", "web/app.ts": ""})
	inputs, _ := checks.Compile("schema/**")
	glob, _ := checks.Compile("web/**/*.ts")
	scope := NewScope(top, checks.Check{Run: "sh lint.sh {files}", Dir: "web", Inputs: inputs, Glob: glob})
	for file, want := range map[string]string{
		"go.mod": ".", "web/tsconfig.app.json": ".", "web/lint.sh": ".", "web/rules.js": ".", "schema/a.sql": ".",
		"web/ui/.eslintrc.json": "web/ui", "checks.toml": "", "api/package.json": "", "README.md": "", ".gitignore": "",
		"web/app.ts": "",
	} {
		if got := strings.Join(scope.Widened([]string{file}), " "); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`f() { a "$(b <(c))" ${x:=1} $((1/0)); }; cd ~/x && sh -c 'd' <e`)
	f.Add("()00")
	f.Fuzz(func(t *testing.T, command string) {
		Words(checks.Check{Run: checks.Command(command)}, nil)
		(&mentions{paths: map[string]Role{}}).programsIn(command, t.TempDir(), t.TempDir())
	})
}
