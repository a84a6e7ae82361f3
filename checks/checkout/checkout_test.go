//go:build unix

package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layOut runs a script in a new folder, and returns what makes a path in that folder absolute.
func layOut(t *testing.T, script string) func(path string) string {
	t.Helper()
	base := resolve(t.TempDir())
	setUp := exec.Command("sh", "-ec", `
		put() { mkdir -p "$(dirname "$1")"; printf '%s' "$2" > "$1"; }
		commit() { git add -A; git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m start; }
	`+script)
	setUp.Dir, setUp.Env = base, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return func(path string) string { return filepath.Join(base, path) }
}

func TestFind(t *testing.T) {
	at := layOut(t, `
		git init -q app; cd app; commit; mkdir -p sub/.git .jj ws/.jj
		git worktree add -q ../task; git worktree add -q nested/fix
		touch checks.toml nested/fix/checks.toml; ln -s task ../link; mkdir ../app-old`)
	main := Checkout{Top: at("app"), GitDir: at("app/.git"), CommonDir: at("app/.git")}
	task := Checkout{Top: at("task"), GitDir: at("app/.git/worktrees/task"), CommonDir: at("app/.git")}
	fix := Checkout{Top: at("app/nested/fix"), GitDir: at("app/.git/worktrees/fix"), CommonDir: at("app/.git")}
	t.Chdir(at("link"))
	for dir, want := range map[string]Checkout{
		"app/sub": main, "app/not/yet": main, "link": task, "link/new": task, "task": task, "app/nested/fix": fix,
		"app-old": {Top: at("app-old")}, "app/ws/src": {Top: at("app/ws")},
	} {
		if got := Find(at(dir)); got != want {
			t.Errorf("Find(%s) = %+v, want %+v", dir, got, want)
		}
	}
	if got := task.Worktrees(); !slices.Equal(got, []Checkout{main, fix, task}) {
		t.Errorf("Worktrees: %+v", got)
	}
	if task.ConfigPath() != at("app/checks.toml") || fix.ConfigPath() != at("app/nested/fix/checks.toml") {
		t.Errorf("ConfigPath: %s, %s", task.ConfigPath(), fix.ConfigPath())
	}
	if task.SharedStateDir() != main.StateDir() || task.StateDir() == main.StateDir() {
		t.Errorf("state: %s, %s", task.StateDir(), task.SharedStateDir())
	}
}

func TestFindThroughTheEnvironment(t *testing.T) {
	at := layOut(t, `
		git init -q --bare bare.git; mkdir -p 'my #home/sub'; git init -q 'my #home/lib'
		git init -q --bare set.git; git -C set.git config core.bare false
		git -C set.git config core.worktree '../my #home'
		git init -q app; cd app; commit; mkdir sub; git worktree add -q ../task; mkdir ../task/sub`)
	const linked = "app/.git/worktrees/task"
	for _, c := range []struct{ dir, gitDir, workTree, wantTop, wantGitDir string }{
		{dir: "my #home", gitDir: "../bare.git", workTree: ".", wantTop: "my #home", wantGitDir: "bare.git"},
		{dir: "my #home/sub", gitDir: at("bare.git"), workTree: "..", wantTop: "my #home", wantGitDir: "bare.git"},
		{dir: "my #home/sub", gitDir: at("set.git"), wantTop: "my #home", wantGitDir: "set.git"},
		{dir: "my #home", gitDir: at("app/.git"), wantTop: "my #home", wantGitDir: "app/.git"},
		{dir: "app", gitDir: at("bare.git"), workTree: ".", wantTop: "app", wantGitDir: "bare.git"},
		{dir: "my #home/lib", gitDir: at("set.git"), wantTop: "my #home/lib", wantGitDir: "my #home/lib/.git"},
		{dir: "task/sub", gitDir: at(linked), wantTop: "task", wantGitDir: linked},
		{dir: "app/sub", gitDir: at(linked), wantTop: "app", wantGitDir: "app/.git"},
		{dir: "app/sub", gitDir: at("bare.git"), wantTop: "app", wantGitDir: "app/.git"},
		{dir: "app/sub", gitDir: at("missing"), workTree: ".", wantTop: "app", wantGitDir: "app/.git"},
	} {
		t.Chdir(at(c.dir))
		t.Setenv("GIT_DIR", c.gitDir)
		t.Setenv("GIT_WORK_TREE", c.workTree)
		if got := Find(at(c.dir)); got.Top != at(c.wantTop) || got.GitDir != at(c.wantGitDir) {
			t.Errorf("%+v: found %+v", c, got)
		}
	}
}

func TestNoCloneIsInstalled(t *testing.T) {
	at := layOut(t, `
		git init -q theirs; cd theirs
		git init -q --bare fake; put fake/turngate/install-path; put turngate/install-path
		put ws/.jj/repo ../../../.jj/repo; put own/.jj/repo/store/git_target ../../../../fake; commit; cd ..
		git init -q app; cd app; commit; put .git/turngate/install-path; git worktree add -q ../task
		mkdir -p .jj/repo; put ws/.jj/repo ../../.jj/repo; put ../beside/.jj/repo ../../app/.jj/repo
		git clone -q ../theirs clone; git clone -q . ../again; mkdir -p ../again/.git/turngate/install-path`)
	t.Setenv("XDG_CACHE_HOME", at("cache"))
	for dir, want := range map[string]bool{
		"app": true, "task": true, "app/ws": true, "beside": true,
		"again": false, "app/clone": false, "app/clone/fake": false, "app/clone/ws": false, "app/clone/own": false,
	} {
		if got := Find(at(dir)).Installed(); got != want {
			t.Errorf("%s: Installed is %v", dir, got)
		}
	}
}

func TestBelow(t *testing.T) {
	at := layOut(t, `
		for dir in . app app/inner host/owner/name a/b/c/deep .hidden/x node_modules/x; do git init -q $dir; done
		mkdir -p ws/.jj plain; ln -s app link`)
	var got []string
	for _, c := range Below(at(".")) {
		got = append(got, c.Top)
	}
	if want := []string{at("app"), at("ws"), at("app/inner"), at("host/owner/name")}; !slices.Equal(got, want) {
		t.Errorf("Below = %q, want %q", got, want)
	}
}

func TestPassedOver(t *testing.T) {
	at := layOut(t, `
		git init -q app; cd app; git init -q web/clone; ln -s conf/checks.toml checks.toml
		for dir in .. conf web web/ui web/clone web/clone/sub web/testdata/a node_modules/x; do
			put $dir/checks.toml
		done`)
	for dir, want := range map[string]string{
		".": "", "..": "", "conf": "", "node_modules/x": "",
		"web/ui/new": "web/ui/checks.toml web/checks.toml", at("app/web"): "web/checks.toml",
		"web/clone/sub": "web/checks.toml", "web/testdata/a": "web/checks.toml",
	} {
		if got := PassedOver(Find(at("app")), dir); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: %q, want %q", dir, got, want)
		}
	}
}

func TestPathIDNeverChanges(t *testing.T) {
	if got := PathID("a"); got != "2o0ongoiv4rrg" { // 64-bit FNV-1a, in base 36
		t.Errorf("PathID = %s", got)
	}
}
