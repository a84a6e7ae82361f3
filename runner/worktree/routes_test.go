//go:build unix

package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

// A repository is a main checkout with a worktree inside it. $MAIN and $TASK stand for their tops in every text.
type repository struct {
	*testing.T
	main, task string
}

// newRepository commits what the first script makes, adds the worktree, and runs the second script in the main
// checkout.
func newRepository(t *testing.T, committed, then string) repository {
	t.Helper()
	main := filepath.Join(fspath.Resolve(t.TempDir()), "my app")
	r := repository{T: t, main: main, task: filepath.Join(main, ".trees", "task")}
	const start = `set -e; put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" >"$1"; }
		mkdir "$MAIN"; cd "$MAIN"; git init -q; put .gitignore 'node_modules\n.venv\n.trees\ngo.work'`
	const commit = `git add -A; git -c user.name=a -c user.email=a@example.com commit -qm start; git worktree add -q "$TASK"`
	cmd := exec.Command("sh", "-c", strings.Join([]string{start, committed, commit, then}, "\n"))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "MAIN=" + r.main, "TASK=" + r.task}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return r
}

func (r repository) expand(text string) string {
	return strings.NewReplacer("$MAIN", r.main, "$TASK", r.task).Replace(text)
}

func (r repository) routes(top, run string, env ...string) Corrections {
	c := checkout.Find(top)
	for i := range env {
		env[i] = r.expand(env[i])
	}
	return PlaceOf(c, c).Routes(r.Context(), checks.Check{Run: checks.Command(run)}, env)
}

func (r repository) want(what, got, part string) {
	r.Helper()
	if (got == "") != (part == "") || !strings.Contains(got, r.expand(part)) {
		r.Errorf("%s: got %q, want %q", what, got, r.expand(part))
	}
}

const workspace = `put package.json '{"workspaces": ["packages/*"], "scripts": {"style": "prettier -c .", "test": "jest"}}'
	put package-lock.json '{}'; put packages/core/package.json '{"name": "@s/core"}'; put t.js 'require("@s/core")'
	put go.sh '#!/bin/sh\ngo vet ./...'; put js.sh 'sh go.sh && node t.js'`

const install = "mkdir -p node_modules/@s node_modules/left; ln -s ../../packages/core node_modules/@s/core\n"

func TestOnlyWhatCanImportIsBlocked(t *testing.T) {
	r := newRepository(t, workspace, install)
	for _, run := range []string{
		"node t.js", "npm test", "npm run test", "make", "sh js.sh", `"$TOOL"`, "npx eslint .", "npm run style -w x",
		"go vet && timeout 5 tsc", `find . -exec node {} +`, "sh -c 'jest'",
		`find . -exec gofmt -l {} + -exec node {} +`,
	} {
		r.want(run, r.routes(r.task, run).Blocked, "$MAIN/packages/core; install the dependencies with `npm ci` in $TASK")
		r.want(run+" in the main checkout", r.routes(r.main, run).Blocked, "")
	}
	for _, run := range []string{
		"go test ./...", "gofmt -l {files}", "! grep -n BUG {files}", "npx prettier -c .", "npm run -s style", "./go.sh",
		"node_modules/.bin/prettier .", "cargo test", "uv run pytest", "find . -name x | xargs -n1 shellcheck",
	} {
		r.want(run, r.routes(r.task, run).Blocked, "")
	}
}

func TestNodeRoutes(t *testing.T) {
	const inTask = `cd "$TASK"; `
	for name, each := range map[string]struct{ then, want string }{
		"installed":          {then: install + inTask + install},
		"only third parties": {then: "mkdir -p node_modules/.pnpm/a/node_modules/a; ln -s .pnpm/a/node_modules/a node_modules/a"},
		"only a cache":       {then: install + inTask + "mkdir -p node_modules/.vite", want: "npm ci"},
		"partly installed":   {then: install + inTask + "mkdir -p node_modules/left; rm t.js", want: "npm ci"},
		"linked":             {then: install + inTask + "ln -s ../../node_modules .", want: "remove the link"},
		"linked by scope":    {then: install + inTask + `mkdir node_modules; ln -s "$MAIN/node_modules/@s" node_modules`, want: "npm ci"},
		"linked in a member": {
			then: `cd packages/core; mkdir node_modules; ln -s .. node_modules/me; ln -s "$PWD/node_modules" "$TASK/packages/core"`,
			want: "remove the link",
		},
		"deleted and imported": {then: install + inTask + "rm -r packages; mkdir -p node_modules/left", want: "restore it"},
		"deleted and unused":   {then: install + inTask + "rm -r packages t.js; mkdir -p node_modules/left"},
		"a script's name":      {then: install + inTask + `rm -r packages t.js; put package.json '{"scripts": {"@s/core": "x"}}'`},
		"whole, then linked": {
			then: inTask + `put node_modules/.package-lock.json; ln -s "$MAIN/packages/core" node_modules/core`,
			want: "npm ci",
		},
		"copied by file:": {
			then: `put node_modules/c/index.js; put "$TASK/package.json" '\0357\0273\0277{"dependencies": {"c": "file:packages/core"}}'`,
			want: "the package c ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, workspace, each.then)
			r.want("blocked", r.routes(r.task, "node t.js").Blocked, each.want)
		})
	}
}

func TestNodePathAndTheReverseRoute(t *testing.T) {
	r := newRepository(t, workspace, `cd "$TASK"; `+install)
	r.want("without a variable", r.routes(r.main, "node t.js").Blocked, "")
	r.want("with one", r.routes(r.main, "node t.js", "NODE_PATH=$TASK/node_modules").Blocked, "$TASK/packages/core")
}

func TestVariables(t *testing.T) {
	r := newRepository(t, "put bin/tool; put src/a.py; put gone/a.py", `put .venv/pyvenv.cfg; put db; rm -r "$TASK/gone"`)
	for entry, want := range map[string]string{
		"PATH=$MAIN/bin:/usr/bin":         "PATH=$TASK/bin:/usr/bin",
		"PATH=$MAIN/.venv/bin":            "PATH=$TASK/.venv/bin:$MAIN/.venv/bin",
		"PYTHONPATH=$MAIN/src:$MAIN/gone": "PYTHONPATH=$TASK/src:$TASK/gone",
		"APP_ROOT=$MAIN":                  "APP_ROOT=$TASK",
		"PYTHONPATH=$MAIN/.venv/lib":      "",
		"PYTHONPATH=$TASK/src":            "",
		"VIRTUAL_ENV=$MAIN/.venv":         "",
		"DATABASE=$MAIN/db":               "",
		"OLDPWD=$MAIN":                    "",
	} {
		got := strings.Join(r.routes(r.task, "true", entry).Env, "\n")
		if got != r.expand(want) {
			t.Errorf("%s became %q, want %q", entry, got, want)
		}
	}
}

func TestEditableInstalls(t *testing.T) {
	const project = "put src/shop/__init__.py; put src/shop/tax.py; put src/single.py; put t.py 'import single, shop.tax'"
	const site = "put .venv/pyvenv.cfg; put .venv/lib/python3.12/site-packages/"
	const pth, finder = site + `a.pth "$MAIN/src\r"`, site + `__editable___a_finder.py "MAPPING = {'shop': '$MAIN/src/shop'}"`
	for name, each := range map[string]struct{ then, blocked string }{
		"path":                       {then: pth},
		"path, module of a package":  {then: pth + `; rm "$TASK/src/shop/tax.py"`},
		"path, module at the top":    {then: pth + `; rm "$TASK/src/single.py"`, blocked: "the module single "},
		"path, package deleted":      {then: pth + `; rm "$TASK"/src/shop/*`, blocked: "the module shop"},
		"path, another branch's":     {then: pth + "; put src/newer.py"},
		"finder":                     {then: finder},
		"finder, module deleted":     {then: finder + `; rm "$TASK/src/shop/tax.py"`, blocked: "the module shop.tax "},
		"finder that goes first":     {then: finder + `'\nsys.meta_path.insert(0, F)'`, blocked: "install an environment"},
		"finder with a name changed": {then: finder + `"\nM = {'store': '$MAIN/src/shop'}"`, blocked: "the package store "},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, project, each.then)
			got := r.routes(r.task, "pytest", "VIRTUAL_ENV=$MAIN/.venv", "PYTHONPATH=tests")
			r.want("blocked", got.Blocked, each.blocked)
			r.want("PYTHONPATH", cache.Getenv(got.Env, "PYTHONPATH"), "tests:$TASK/src")
			r.want("a formatter", r.routes(r.task, "ruff check", "VIRTUAL_ENV=$MAIN/.venv").Blocked, "")
		})
	}
}

func TestEnvironmentThatWasLastPointedAtAWorktree(t *testing.T) {
	r := newRepository(t, "put src/a.py", `put .venv/pyvenv.cfg; put .venv/lib/python3.12/site-packages/a.pth "$TASK/src"
		ln -s ../../.venv "$TASK"`)
	r.want("in the main checkout", cache.Getenv(r.routes(r.main, "pytest").Env, "PYTHONPATH"), "$MAIN/src")
	if got := r.routes(r.task, "uv run pytest").Env; !slices.Equal(got, []string{"UV_NO_SYNC=1"}) {
		t.Errorf("in the worktree, the variables are %q", got)
	}
}

func TestCargoFolders(t *testing.T) {
	r := newRepository(t, "put Cargo.toml", `put ../home/config.toml '[build]\ntarget-dir = "/shared"'`)
	for entry, want := range map[string]string{
		"CARGO_TARGET_DIR=/shared":                         "CARGO_TARGET_DIR=$MAIN/.git/worktrees/task/",
		"CARGO_HOME=" + filepath.Dir(r.main) + "/home":     "CARGO_TARGET_DIR=",
		"CARGO_BUILD_BUILD_DIR=/shared":                    "CARGO_BUILD_BUILD_DIR=",
		"CARGO_BUILD_BUILD_DIR=/all/{workspace-path-hash}": "",
		"CARGO_TARGET_DIR=out":                             "",
	} {
		r.want(entry, strings.Join(r.routes(r.task, "cargo test", entry).Env, " "), want)
		inMain := strings.Join(r.routes(r.main, "cargo test", entry).Env, " ")
		r.want(entry+" in the main checkout", inMain, strings.Replace(want, "worktrees/task/", "turngate/", 1))
	}
}

func TestManifestOfTheCheckoutAbove(t *testing.T) {
	r := newRepository(t, "put Cargo.toml", `rm "$TASK/Cargo.toml"`)
	r.want("blocked", r.routes(r.task, "cargo test").Blocked, "cargo would use $MAIN/Cargo.toml")
}

func TestGoWorkspaceAbove(t *testing.T) {
	r := newRepository(t, "put go.mod; put b/go.mod", `put new/go.mod; put ../lib/go.mod
		put go.work 'go 1.22\r\nuse (\n\t. // top\n\t"./b"\n\tnew\n)\nuse ../lib\nreplace x => ./b\nreplace y => z v1.0.0'`)
	got := readText(cache.Getenv(r.routes(r.task, "go test").Env, "GOWORK"))
	r.want("go.work", got, "go 1.22\nuse (\n\"$TASK\"\n\"$TASK/b\"\n)\nuse \""+filepath.Dir(r.main)+"/lib\"\n"+
		"replace x => \"$TASK/b\"\nreplace y => z v1.0.0\n")
	r.want("in the main checkout", strings.Join(r.routes(r.main, "go test").Env, " "), "")
}

func TestMissing(t *testing.T) {
	t.Setenv("VIRTUAL_ENV", "")
	const declares = `put package.json '{"devDependencies": {"left": "1"}}'; put pnpm-lock.yaml`
	const program = "put node_modules/left/index.js; put node_modules/.bin/left"
	for name, each := range map[string]struct{ committed, then, run, want string }{
		"declared":           {committed: declares, run: "npm test", want: "left; install the dependencies with `pnpm install"},
		"another language":   {committed: declares, run: "go test"},
		"no dependencies":    {committed: "put package.json {}", run: "npm test"},
		"borrowed":           {committed: declares, then: program, run: "npm test"},
		"a borrowed program": {committed: declares, then: program, run: "left", want: "node_modules"},
		"an environment":     {committed: "put poetry.lock", then: "put .venv/pyvenv.cfg", run: "pytest", want: "poetry install"},
		"a formatter in one": {then: "put .venv/bin/ruff", run: ".venv/bin/ruff check", want: "Python environment"},
		"one that uv makes":  {committed: "put uv.lock", then: "put .venv/pyvenv.cfg", run: "uv run pytest"},
		"a folder":           {committed: "put composer.json", then: "put vendor/a", run: "phpunit", want: "composer install"},
		"a submodule":        {committed: `put .gitmodules '[submodule "a"]\n\tpath = lib'`, then: "put lib/.git", run: "make", want: "git submodule update"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, each.committed, each.then)
			check := checks.Check{Run: checks.Command(each.run)}
			r.want("in the worktree", Missing(checkout.Find(r.task), check), each.want)
			r.want("in the main checkout", Missing(checkout.Find(r.main), check), "")
		})
	}
}
