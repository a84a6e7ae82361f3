//go:build unix

package staged

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/tree"
)

const site = "lib/python3.12/site-packages/"

func TestInstalledPathsLeadToTheCopy(t *testing.T) {
	base := isolate(t)
	top := stagedProject(t, filepath.Join(base, "my project"),
		".gitignore", ".venv\nnode_modules\n/target\n/go.work", "src/app/__init__.py", "")
	must(t, os.Symlink(top, filepath.Join(base, "alias")))
	write(t, top, ".venv/pyvenv.cfg", "")
	write(t, top, "target/python", "")
	// TOP stands for the checkout in what is installed, and for the copy in what is wanted.
	same := func(text string) [2]string { return [2]string{text, text} }
	const packages = ".venv/" + site
	files := map[string][2]string{
		packages + "app.pth":                           same("TOP/src\n"),
		packages + "alias.pth":                         {base + "/alias/src\n", "TOP/src\n"},
		packages + "other.pth":                         same(top + "-old/src\n"),
		packages + "tools.pth":                         same(top + "/target\n"),
		packages + "__editable___app_1_0_finder.py":    same("MAPPING = {'app': 'TOP/src/app'}"),
		packages + "app-1.0.dist-info/direct_url.json": same(`{"url":"file://TOP"}`),
		packages + "dependency/routes.py":              same("'" + top + "/src'"),
		"node_modules/.bin/tsc":                        same(`NODE_PATH="TOP/node_modules/a:TOP/node_modules/b"`),
		"go.work":                                      same(`use "TOP/src"`),
	}
	for name, text := range files {
		write(t, top, name, strings.ReplaceAll(text[0], "TOP", top))
	}
	private := refreshed(t, top).Checkout.Top
	for name, text := range files {
		if got, want := read(t, private, name), strings.ReplaceAll(text[1], "TOP", private); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestScriptStartsFromAPathThatNoFirstLineCanHold(t *testing.T) {
	base := isolate(t)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(base, "my $cache"))
	top := stagedProject(t, filepath.Join(base, "project"), ".gitignore", ".venv")
	write(t, top, ".venv/pyvenv.cfg", "")
	write(t, top, ".venv/bin/python", "#!/bin/sh\necho \"$0\" \"$2\"\n")
	write(t, top, ".venv/bin/pytest", "#!"+top+"/.venv/bin/python\nimport pytest\n")
	must(t, os.Chmod(fspath.Under(top, ".venv/bin/python"), 0o755))
	must(t, os.Chmod(fspath.Under(top, ".venv/bin/pytest"), 0o755))
	private := refreshed(t, top).Checkout.Top
	out, err := exec.Command(fspath.Under(private, ".venv/bin/pytest"), "-q").Output()
	if want := private + "/.venv/bin/python -q\n"; err != nil || string(out) != want {
		t.Errorf("the script printed %q (%v), want %q", out, err, want)
	}
}

func TestWorktreeThatBorrowsTheMainCheckoutsEnvironment(t *testing.T) {
	base := isolate(t)
	top := stagedProject(t, filepath.Join(base, "project"), ".gitignore", ".venv/", "src/a.py", "")
	runGit(t, top, "commit", "-qm", "first")
	runGit(t, top, "worktree", "add", "-q", "../linked")
	write(t, top, ".venv/pyvenv.cfg", "")
	write(t, top, ".venv/"+site+"app.pth", top+"/src")
	must(t, os.Symlink("../project/.venv", fspath.Under(base, "linked/.venv")))
	private := refreshed(t, fspath.Under(base, "linked")).Checkout.Top
	if got := read(t, private, ".venv/"+site+"app.pth"); got != private+"/src" {
		t.Errorf("the editable install leads to %s", got)
	}
	if got := runGit(t, private, "status", "--porcelain"); got != "" {
		t.Errorf("git status in the copy says %q", got)
	}
}

func TestGeneratedFilesLeadToTheCopy(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"), ".gitignore", "*\n!.gitignore", "main.o", "")
	text := "flags = -ITOP/src -I" + top + "-old\ndir = TOP"
	for _, name := range []string{"config.mk", "gen/run.sh"} {
		write(t, top, name, strings.ReplaceAll(text, "TOP", top))
	}
	must(t, os.Symlink(fspath.Under(top, "gen"), fspath.Under(top, "link")))
	private := refreshed(t, top).Checkout.Top
	for _, name := range []string{"config.mk", "gen/run.sh", "link/run.sh"} {
		if got, want := read(t, private, name), strings.ReplaceAll(text, "TOP", private); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if fspath.Lexists(fspath.Under(private, "main.o")) {
		t.Error("the copy has the user's object file")
	}
}

func TestOnlyChangedDependenciesAreCopiedAgain(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"),
		".gitignore", "node_modules", "node_modules/a", "1", "node_modules/b", "1")
	private := refreshed(t, top).Checkout.Top
	before, _ := tree.StampOf(fspath.Under(private, "node_modules/a"))

	// Some package managers give every version of a file the same time.
	info, err := os.Stat(fspath.Under(top, "node_modules/b"))
	must(t, err)
	write(t, top, "node_modules/next", "2")
	must(t, os.Chtimes(fspath.Under(top, "node_modules/next"), info.ModTime(), info.ModTime()))
	must(t, os.Rename(fspath.Under(top, "node_modules/next"), fspath.Under(top, "node_modules/b")))
	refreshed(t, top)
	if after, _ := tree.StampOf(fspath.Under(private, "node_modules/a")); after != before {
		t.Error("a file that did not change was copied again")
	}
	if got := read(t, private, "node_modules/b"); got != "2" {
		t.Errorf("the upgraded file holds %q", got)
	}
}

func TestEditableInstallOutsideTheCheckout(t *testing.T) {
	base := isolate(t)
	top := stagedProject(t, filepath.Join(base, "project"), "pyproject.toml", "", "src/app.py", "")
	write(t, base, "env/"+site+"app.pth", top+"/src\n")
	t.Setenv("VIRTUAL_ENV", filepath.Join(base, "env"))
	t.Setenv("PYTHONPATH", "")
	write(t, top, "src/app.py", "unstaged")
	c := refreshed(t, top)
	leadsToCopy := variable(c, "PYTHONPATH") == c.Checkout.Top+"/src"
	if !leadsToCopy || variable(c, "UV_NO_SYNC") == "" || len(c.Warnings) > 0 {
		t.Errorf("variables %q, warnings %q", c.Env, c.Warnings)
	}
	write(t, top, "src/forgotten.py", "")
	if c = refreshed(t, top); len(c.Warnings) != 1 {
		t.Errorf("with a module that only the working tree has, the warnings are %q", c.Warnings)
	}
}

func TestCargoReachesDependenciesOfItsDependenciesAndSharesNoBuild(t *testing.T) {
	base := isolate(t)
	top := stagedProject(t, filepath.Join(base, "code/app"), "Cargo.toml", `near = { path = "../my near" }`)
	write(t, base, "code/my near/Cargo.toml", `far = { path = "../../far" }`)
	write(t, base, "far/Cargo.toml", "far")
	write(t, base, "code/unrelated/file", "")
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(base, "target"))
	c := refreshed(t, top)
	if read(t, c.Checkout.Top, "../../far/Cargo.toml") != "far" || fspath.Lexists(fspath.Under(c.Checkout.Top, "../unrelated")) {
		t.Errorf("beside the copy are %q", contents(t, c.root()))
	}
	if _, own := checkout.Within(c.home, variable(c, "CARGO_TARGET_DIR")); !own {
		t.Errorf("variables %q", c.Env)
	}
}

func TestAbsoluteLinkIsWarnedOfOnlyWhereTheTreeDiffers(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"), "lib/a", "a", "other", "")
	must(t, os.Symlink(fspath.Under(top, "lib"), fspath.Under(top, "link")))
	runGit(t, top, "add", "link")
	write(t, top, "other", "unstaged")
	if c := refreshed(t, top); len(c.Warnings) != 0 {
		t.Errorf("warnings %q", c.Warnings)
	}
	write(t, top, "lib/a", "unstaged")
	if c := refreshed(t, top); len(c.Warnings) != 1 {
		t.Errorf("warnings %q", c.Warnings)
	}
}
