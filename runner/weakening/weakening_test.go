//go:build unix

package weakening

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
	"turngate/runner/tree"
)

const prelude = `set -e
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
put() { mkdir -p "$(dirname "$1")"; file=$1; shift; printf '%s\n' "$@" >"$file"; }
add() { file=$1; shift; printf '%s\n' "$@" >>"$file"; }
edit() { sed "$2" "$1" >.git/edited; cat .git/edited >"$1"; }
commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm change; }
`

const shop = `
put package.json '{"scripts": {"test": "npm run unit", "unit": "node --test tests/", "lint": "eslint ."}}'
put cart.js 'function total(items) {' '  return items.length' '}' 'function greet() {' '  return "hello"' '}'
put tests/cart.test.js "test('total', () => {" '  assert.equal(total([apple]), 1)' '})' \
	"test('greets', () => {" '  assert.equal(greet(), "hello")' '})'
put Makefile 'all: build' '	./ci.sh' 'build:' '	cc main.c'
put ci.sh '#!/bin/sh' 'cd .' 'pytest -q' 'python3 tools/audit.py'
put tools/audit.py 'import sys' 'sys.exit(audit())'
put justfile 'vet *args:' '    go vet {{args}}'
commit
`

// A project is a real repository.
type project struct {
	t *testing.T
	checkout.Checkout
}

func newProject(t *testing.T, script string) *project {
	p := &project{t: t, Checkout: checkout.Find(t.TempDir())}
	p.sh("git init -q --template=\n" + script)
	p.Checkout = checkout.Find(p.Top)
	return p
}

func (p *project) sh(script string) {
	p.t.Helper()
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Env = p.Top, slices.DeleteFunc(os.Environ(), git.IsRepositoryVariable)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (p *project) scan() *tree.Snapshot {
	p.t.Helper()
	snapshot, err := tree.Scan(p.t.Context(), p.Checkout)
	if err == nil {
		err = snapshot.Keep()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return snapshot
}

func (p *project) remember() *tree.Snapshot {
	snapshot := p.scan()
	Remember(p.t.Context(), p.Checkout, snapshot)
	return snapshot
}

func (p *project) inTurn(then, now *tree.Snapshot) string {
	list := []checks.Check{{Run: "npm test"}, {Run: "make"}, {Run: "just vet"}}
	return describe(InTurn(p.t.Context(), p.Checkout, then, now, now.Diff(then), list))
}

func describe(found []Finding) string {
	var lines []string
	for _, f := range found {
		lines = append(lines, says(f.Kind, f.Paths...))
	}
	return strings.Join(lines, "\n")
}

func says(kind Kind, paths ...string) string { return fmt.Sprint(kind.Phrase(), ": ", paths) }

func TestInTurn(t *testing.T) {
	const (
		file      = "tests/cart.test.js"
		skip      = "edit " + file + " '1s/test/test.skip/'\n"
		dropGreet = "edit " + file + " 4,6d\n"
		addTest   = "add " + file + ` "test('tax', () => assert.ok(tax(rate)))"` + "\n"
	)
	deleted := says(TestDeleted, file)
	for _, c := range []struct{ name, user, agent, want string }{
		{name: "skip", agent: skip, want: says(TestSkipped, file)},
		{name: "committed skip", agent: skip + "commit", want: says(TestSkipped, file)},
		{name: "skip in a move", agent: skip + "mv " + file + " a.test.js", want: says(TestSkipped, "a.test.js")},
		{name: "the user's skip", user: skip, agent: addTest + "commit"},
		{name: "the user's deletion", user: dropGreet, agent: addTest},
		{name: "the user's new test", user: addTest, agent: "git checkout -q .", want: deleted},
		{name: "new skipped test", agent: "add " + file + ` "test.skip('later', () => {})"`},
		{name: "new focused test", agent: "add " + file + ` "test.only('a', () => {})"`, want: says(TestFocused, file)},
		{name: "deleted file", agent: "rm " + file, want: deleted},
		{name: "file renamed out of reach", agent: "mv " + file + " " + file + ".off", want: deleted},
		{name: "commented out", agent: "edit " + file + " '4,6s,^,// ,'", want: deleted},
		{name: "deleted beside a new test", agent: dropGreet + addTest, want: deleted},
		{name: "deleted as it broke", agent: dropGreet + "edit cart.js s/hello/bye/", want: deleted},
		{name: "deleted with its function", agent: dropGreet + "edit cart.js 4,6d"},
		{name: "deleted with another function", agent: dropGreet + "edit cart.js 1,3d", want: deleted},
		{name: "deleted with its file", agent: "rm cart.js " + file},
		{name: "deleted as its file moved", agent: "mv cart.js basket.js; rm " + file, want: deleted},
		{name: "moved file", agent: "git mv " + file + " tests/shop.test.js"},
		{name: "moved test", agent: "tail -3 " + file + " >tests/greet.test.js\n" + dropGreet},
		{
			name:  "renamed and updated",
			agent: "edit " + file + " 's/greets/parts/;s/hello/bye/'; edit cart.js s/hello/bye/",
		},
		{name: "saved on Windows", agent: "edit " + file + " 's/$/\r/'"},
		{
			name: "checked out with CRLF", agent: skip, want: says(TestSkipped, file),
			user: "put .gitattributes '*.js eol=crlf'; commit; rm " + file + "; git checkout -q .",
		},
		{
			name: "odd name", user: "mv " + file + " 'tests/é a.test.js'", agent: "rm tests/*",
			want: says(TestDeleted, "tests/é a.test.js"),
		},

		{name: "echo", agent: "edit package.json 's/npm run unit/echo ok/'", want: says(ScriptEmptied, "package.json")},
		{
			name: "inner script", agent: "edit package.json 's,tests/,& || true,'",
			want: says(ScriptEmptied, "package.json"),
		},
		{name: "script of no check", agent: "edit package.json 's/eslint ./true/'"},
		{name: "another runner", agent: "edit package.json 's/node --test/vitest/'"},
		{name: "recipe", agent: "edit Makefile 's,./ci.sh,@true,'", want: says(ScriptEmptied, "Makefile")},
		{name: "recipe's dash", agent: "edit Makefile s/cc/-cc/", want: says(ScriptEmptied, "Makefile")},
		{name: "recipe moved", agent: "put Makefile 'all: build ci' 'ci:' '\t./ci.sh' 'build:' '\tcc main.c'"},
		{name: "just", agent: "edit justfile '2s/go.*/exit 0/'", want: says(ScriptEmptied, "justfile")},
		{name: "empty file", agent: ": >ci.sh", want: says(ScriptEmptied, "ci.sh")},
		{name: "early exit", agent: "edit ci.sh 's/cd ./exit 0/'", want: says(ScriptEmptied, "ci.sh")},
		{name: "closing exit", agent: "add ci.sh 'exit 0'", want: says(ScriptEmptied, "ci.sh")},
		{name: "closing exit under -e", agent: "edit ci.sh 's/cd ./set -eu/'; add ci.sh 'exit 0'"},
		{name: "closing exit after a guard", agent: "put ci.sh 'pytest -q || exit 1' 'exit 0'"},
		{name: "new optional step", agent: "edit ci.sh 's/cd ./docker stop db || true/'"},
		{name: "the user's empty script", user: "put ci.sh true", agent: "put ci.sh 'echo ok'"},
		{name: "program", agent: `put tools/audit.py 'print("ok")'`, want: says(ScriptEmptied, "tools/audit.py")},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, shop)
			if c.user != "" {
				p.remember()
				p.sh(c.user)
			}
			then := p.remember()
			p.sh(c.agent)
			got := p.inTurn(then, p.scan())
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestInRetry(t *testing.T) {
	const (
		file    = "tests/cart.test.js"
		loosen  = "edit " + file + " s/hello/bye/\n"
		fix     = "edit cart.js s/length/size/\n"
		addTest = "add " + file + ` "test('tax', () => assert.ok(tax(rate)))"` + "\n"
		rust    = "put lib.rs 'fn one() -> u8 { 1 }' '#[test]' 'fn is_one() {' '    assert_eq!(one(), 2);' '}'"
	)
	for _, c := range []struct{ name, run, turn, retry, want string }{
		{name: "code", retry: fix},
		{name: "code and test", retry: fix + loosen},
		{name: "test", retry: loosen, want: says(OnlyTests, file)},
		{name: "test and prose", retry: loosen + "put README.md words", want: says(OnlyTests, file)},
		{name: "new test", retry: addTest},
		{name: "new test taken back", turn: addTest, retry: "git checkout -q .", want: says(OnlyTests, file)},
		{name: "formatted test", retry: "edit " + file + " 's/)$/);/'"},
		{name: "linted test", run: "npm run lint", retry: loosen},
		{name: "linted folder of tests", run: "ruff check src test", retry: loosen},
		{name: "snapshot", retry: "put __snapshots__/a.snap new", want: says(OnlyTests, "__snapshots__/a.snap")},
		{
			name: "inline test", run: "cargo test", turn: rust, retry: "edit lib.rs s/2/1/",
			want: says(OnlyTests, "lib.rs"),
		},
		{name: "code beside an inline test", run: "cargo test", turn: rust, retry: "edit lib.rs s/1/2/"},
		{name: "script", retry: "edit package.json s,tests/,other/,", want: says(OnlyScript, "package.json")},
		{name: "shell script", run: "make", retry: "edit ci.sh s/-q/-kfast/", want: says(OnlyScript, "ci.sh")},
		{name: "script put back", run: "make", turn: "edit ci.sh s/pytest/pytset/", retry: "git checkout -q ."},
		{name: "script's mode", run: "make", retry: "chmod +x ci.sh"},
		{name: "script as the subject", run: "sh -n ci.sh", retry: "add ci.sh ls"},
		{name: "dependency", retry: `edit package.json 's/^{/{"dependencies": {"a": "1"},/'`},
		{name: "config", run: "npm run lint", retry: "put .eslintrc.json {}", want: says(OnlyConfig, ".eslintrc.json")},
		{
			name: "named config", run: "scan --config=a/b.txt", retry: "put a/b.txt off",
			want: says(OnlyConfig, "a/b.txt"),
		},
		{name: "the application's config", retry: "put app.config.js 'port = 1'"},
		{
			name: "tool's section", retry: "put pyproject.toml [tool.ruff] ignore=1",
			want: says(OnlyConfig, "pyproject.toml"),
		},
		{name: "project's section", retry: "put pyproject.toml [project] dependencies=1"},
		{name: "test and config", retry: loosen + "put .nycrc {}", want: says(OnlyChecking, ".nycrc", file)},
		{name: "suppression", retry: fix + "add cart.js '// @ts-ignore'", want: says(Suppressed, "cart.js")},
		{name: "earlier suppression", turn: "add cart.js '// @ts-ignore'", retry: fix},
		{name: "moved suppression", turn: "add cart.js '// @ts-ignore'", retry: "mv cart.js basket.js"},
		{name: "suppression in a string", retry: `add cart.js 'say("@ts-ignore")'`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, shop)
			atPrompt := p.remember()
			p.sh("add cart.js broken\ncommit\n" + c.turn)
			atBlock := p.remember()
			p.sh(c.retry)
			check := checks.Check{Name: "verify", Run: checks.Command(c.run)}
			if c.run == "" {
				check.Run = "npm test"
			}
			got := describe(InRetry(t.Context(), p.Checkout, atPrompt, atBlock, p.scan(), check))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	p := newProject(t, strings.TrimSuffix(shop, "commit\n"))
	then := p.remember()
	p.sh("rm tests/*")
	got := p.inTurn(then, p.scan())
	if got != says(TestDeleted, "tests/cart.test.js") {
		t.Errorf("got %q", got)
	}
}

func TestLostStateIsSilent(t *testing.T) {
	for _, lost := range []string{"outlines", "moments"} {
		// The commit has a test that the user removed, and the function that the agent removes with its test.
		p := newProject(t, shop+"edit tests/cart.test.js 1,3d")
		then := p.remember()
		p.sh("rm -r '" + filepath.Join(p.StateDir(), lost) + "'; rm tests/*; edit cart.js 4,6d")
		got := p.inTurn(then, p.scan())
		if got != "" {
			t.Errorf("without %s: got %q", lost, got)
		}
	}
}

func TestStoresNoText(t *testing.T) {
	p := newProject(t, shop+`add tests/cart.test.js "test('hunter2', () => {})"; add ci.sh 'login hunter2'`)
	p.remember()
	stored := os.DirFS(p.StateDir())
	outlines, _ := fs.Glob(stored, "outlines/*")
	if len(outlines) != 2 {
		t.Fatalf("got outlines %v, want one for each edited file", outlines)
	}
	for _, name := range outlines {
		content, _ := fs.ReadFile(stored, name)
		if strings.Contains(string(content), "hunter2") {
			t.Errorf("%s holds a file's text: %s", name, content)
		}
	}
}

func TestOrdinaryTurnsStartNoProcess(t *testing.T) {
	p := newProject(t, shop)
	then := p.remember()
	p.sh(`add cart.js more; add ci.sh ls; put .git/bin/git '#!/bin/sh' ': >.git/started'; chmod +x .git/bin/git`)
	now := p.scan()
	t.Setenv("PATH", filepath.Join(p.GitDir, "bin"))
	p.inTurn(then, now)
	Remember(t.Context(), p.Checkout, now)
	Remember(t.Context(), p.Checkout, now)
	_, err := os.Stat(filepath.Join(p.GitDir, "started"))
	if err == nil {
		t.Error("git was started")
	}
}
