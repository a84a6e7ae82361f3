//go:build unix

package tree

import (
	"os"
	"strings"
	"testing"

	"turngate/checks"
)

const withDependencies = usual + `put .git/info/exclude '.env
node_modules
target
trees
data
app/k.pem'
put .env; put src/.env; put app/k.pem; put own.pem; put build/deep/b.pem; put .git/g.pem
put node_modules/.package-lock.json; put node_modules/m/n.pem; put node_modules/m/package.json
put .venv/.gitignore '*'; put .venv/pyvenv.cfg; put .venv/lib/v.pem; put build/env/pyvenv.cfg; put build/env/e.pem
put target/CACHEDIR.TAG; put target/debug/t.pem; git worktree add -q trees/w; put trees/w/w.pem
put ../lib/l.go; put ../lib/node_modules/x; put ../store/s.csv; ln -s ../store data; ln -s .. ../store/up; `

func TestScanMatchingFinds(t *testing.T) {
	p := newProject(t, withDependencies)
	for lines, want := range map[string]string{
		".env":                                  ".env src/.env",
		"/.env":                                 ".env",
		"*.pem":                                 "app/k.pem build/deep/b.pem own.pem",
		"*.pem !own.pem":                        "app/k.pem build/deep/b.pem",
		"build":                                 "build/deep/b.pem build/out",
		"src/** build/out build/none":           "build/out src/.env src/b.txt",
		"*.pem node_modules/.package-lock.json": "app/k.pem build/deep/b.pem node_modules/.package-lock.json own.pem",
		"*.pem .venv/pyvenv.cfg build/env/pyvenv.cfg": ".venv/pyvenv.cfg app/k.pem build/deep/b.pem build/env/pyvenv.cfg own.pem",
		"node_modules/*/package.json":                 "node_modules/m/package.json",
		"**/node_modules/**/*.pem":                    "node_modules/m/n.pem",
		".venv":                                       ".venv/.gitignore .venv/lib/v.pem .venv/pyvenv.cfg",
		"target/**/*.pem .git/*.pem":                  ".git/g.pem target/debug/t.pem",
		"../lib":                                      "../lib/l.go",
		"../lib ../lib/l.go ../l*/*.go":               "../lib/l.go",
		p.base + "/lib/*.go":                          p.base + "/lib/l.go",
		"data":                                        "data/s.csv",
		"data/*.csv":                                  "data/s.csv",
		"*.csv":                                       "",
	} {
		// The second comes from the stat cache, and the third walks it again.
		for _, script := range []string{"", "", "put new$$"} {
			if script != "" {
				p.sh(script)
			}
			equal(t, lines, p.matching(strings.Fields(lines)...).Files(nil), strings.Fields(want)...)
		}
	}
}

func TestScanMatchingSeesEachChange(t *testing.T) {
	for _, c := range []struct{ lines, change, want string }{
		{".env", "forge .env next", ".env"},
		{".env", "put build/deep/.env; rm src/.env", "build/deep/.env src/.env"},
		{"*.pem", "put own.pem new; put src/n/n.pem", "own.pem src/n/n.pem"},
		{"*.pem", "rm target/CACHEDIR.TAG", "target/debug/t.pem"},
		{"*.pem target/*/none", "rm target/CACHEDIR.TAG", "target/debug/t.pem"},
		{"*.pem", "put build/CACHEDIR.TAG", "build/deep/b.pem"},
		{"*.pem", "put .gitignore app", "build/env/e.pem"},
		{"node_modules/*/package.json", "put ../store/package.json; ln -s ../../store node_modules/linked", "node_modules/linked/package.json"},
		{"build/*/l.go", "rm build/out; ln -s ../../lib build/out", "build/out/l.go"},
		{"out", "rm build/out; ln -s ../../lib build/out", "build/out build/out/l.go"},
		{"new/deep/file", "put new/deep/file", "new/deep/file"},
		{"../other", "put ../other/o", "../other/o"},
		{"../lib", "rm -r ../lib; put ../lib", "../lib ../lib/l.go"},
		{"data/**", "rm data; ln -s ../lib data", "data/l.go data/s.csv data/up"},
		{"data", "rm -r ../store", "data data/s.csv data/up"},
		{"build/out", "touch build/out; put build/more", ""},
	} {
		t.Run(c.lines+" "+c.change, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, withDependencies)
			before := p.matching(strings.Fields(c.lines)...)
			must(t, before.Keep())
			p.sh(c.change)
			kept, err := Load(p.Checkout, before.ID())
			must(t, err)
			equal(t, "Diff", p.matching(strings.Fields(c.lines)...).Diff(kept), strings.Fields(c.want)...)
		})
	}
}

func TestScanMatchingNothingIsFree(t *testing.T) {
	p := newProject(t, usual)
	s := p.scan()
	must(t, os.RemoveAll(p.StateDir()))
	empty, err := s.ScanMatching(t.Context(), checks.Patterns{})
	must(t, err)
	must(t, empty.Keep())
	kept, err := Load(p.Checkout, empty.ID())
	must(t, err)
	equal(t, "Diff", s.Diff(kept), s.Files(nil)...)
	if _, err := os.Stat(p.StateDir()); err == nil {
		t.Error("state was written")
	}
}
