package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestFind(t *testing.T) {
	base := resolve(t.TempDir())
	setUp := exec.Command("sh", "-ec", `
		git init -q app; cd app; mkdir -p sub/.git
		git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m start
		git worktree add -q ../task; git worktree add -q nested/fix
		touch checks.toml nested/fix/checks.toml; ln -s task ../link; mkdir ../app-old`)
	setUp.Dir, setUp.Env = base, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	at := func(path string) string { return filepath.Join(base, path) }
	main := Checkout{at("app"), at("app/.git"), at("app/.git")}
	task := Checkout{at("task"), at("app/.git/worktrees/task"), at("app/.git")}
	fix := Checkout{at("app/nested/fix"), at("app/.git/worktrees/fix"), at("app/.git")}
	for dir, want := range map[string]Checkout{
		"app/sub": main, "app/not/yet": main, "link/new": task, "app/nested/fix": fix, "app-old": {Top: at("app-old")},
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
