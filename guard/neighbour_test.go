//go:build unix

package guard_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard"
)

// A repository made by "own" has turngate installed, and one made by "repo" has not.
const neighbourhoodScript = `
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" > "$1"; }
repo() {
	git init -q "$1"; put "$1/checks.toml" "$2"; put "$1/conf/release.json" {}; put "$1/a.txt" a
	git -C "$1" add -A; git -C "$1" -c user.name=Dev -c user.email=dev@example.com commit -qm start
}
own() { repo "$@"; put "$1/.git/turngate/install-path" ""; }
rules='guard = { protect = ["conf/release.json", "vendor/**"], deny_commands = ["git push", "deploy"] }'

own src/app "$rules"; own src/team/api "$rules"; own src/broken '[guard'; own added/lib "$rules"; own tmp/try "$rules"
repo src/app/vendor/dep 'guard.protect = "none"'
repo src/app/greedy '[guard]
allow = ["/", "../../../closed"]
protect = "**"
deny_commands = "*"
deny_tools = "*"'
repo src/app/garbled '[guard'
git init -q src/plain; git init -q tmp/scratch; mkdir closed
git -C src/app worktree add -q .claude/worktrees/task
put src/app/.claude/worktrees/task/checks.toml 'guard.protect = "a.txt"'
mkdir -p src/app/.jj/repo; put src/app/spaces/ws/.jj/repo ../../../.jj/repo; put tmp/ws/.jj/repo "$PWD/src/app/.jj/repo"
mkdir -p src/jj-only/.jj/repo
for name in own plain; do git -C src/app -c protocol.file.allow=always submodule -q add "$PWD/added/lib" sub/$name; done
put src/app/.git/modules/sub/own/turngate/install-path ""
`

// A neighbourhood is a folder of checkouts, with its own temp folder and an added directory.
type neighbourhood struct {
	*testing.T
	base string
}

func newNeighbourhood(t *testing.T) neighbourhood {
	base, _ := filepath.EvalSymlinks(t.TempDir())
	setUp := exec.Command("sh", "-ec", neighbourhoodScript)
	setUp.Dir, setUp.Env = base, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return neighbourhood{T: t, base: base}
}

func (n neighbourhood) policy(start string) guard.Policy {
	policy := policyAt(n, "app")
	policy.Root = checkout.Find(filepath.Join(n.base, start))
	policy.Rules, _ = checks.GuardOf(policy.Root) // a plain folder has none
	policy.Temporary = func() []string { return []string{n.base + "/tmp"} }
	policy.AddedDirs = func() []string { return []string{n.base + "/added"} }
	return policy
}

func (n neighbourhood) call(policy guard.Policy, command string) guard.Call {
	command = strings.ReplaceAll(command, "@/", n.base+"/")
	return guard.Call{Tool: "Bash", Action: guard.RunsShell, Cwd: policy.Root.Top, Command: command}
}

func (n neighbourhood) expect(policy guard.Policy, cases map[string]string) {
	n.Helper()
	for command, want := range cases {
		expect(n.T, policy, gets(n.call(policy, command), want))
	}
}

func TestASessionAboveItsRepositories(t *testing.T) {
	n := newNeighbourhood(t)
	n.expect(n.policy("src"), map[string]string{
		"touch app/a.txt conf/release.json":            "pass",
		"touch app/conf/release.json":                  "deny protect",
		"touch app/vendor/dep/a.txt":                   "deny protect",
		"rm -r app/conf":                               "deny protect",
		"rm -rf team":                                  "deny protect",
		"find . -name release.json -delete":            "deny protect",
		"touch app/checks.toml":                        "ask gate",
		"touch app/.claude/settings.json":              "ask gate",
		"rm app/.git/turngate/install-path":            "ask gate",
		"touch app/.git/hooks/pre-commit":              "ask gate",
		"git -C app commit -nm x":                      "ask gate",
		"git -C plain commit -nm x":                    "pass",
		"touch plain/checks.toml jj-only/a":            "pass",
		"cd app && git push":                           "deny deny_commands",
		"cd app && timeout 9 deploy":                   "deny deny_commands",
		"git -C app commit -m x; git -C plain push":    "pass",
		"touch broken/a.txt":                           "deny broken-config",
		"touch broken/checks.toml":                     "ask broken-config",
		"git -C broken merge --abort":                  "pass",
		"touch app/.claude/worktrees/task/a.txt":       "deny protect",
		"touch app/.claude/worktrees/task/vendor/file": "pass",
	})
	policy := n.policy("src")
	reason := guard.Judge(n.call(policy, "touch app/conf/release.json"), policy).Reason
	if !strings.Contains(reason, n.base+"/src/app/checks.toml protects") {
		t.Errorf("the reason does not say whose rule it is: %s", reason)
	}
}

func TestNeighboursOnlyRefuseMore(t *testing.T) {
	n := newNeighbourhood(t)
	n.expect(n.policy("src/app"), map[string]string{
		"touch a.txt && make":                "pass",
		"touch vendor/dep/a.txt":             "deny protect",
		"touch greedy/a.txt":                 "deny protect",
		"cd greedy && touch @/closed/a":      "deny outside-root",
		"rm -rf greedy garbled":              "pass",
		"touch sub/plain/conf/release.json":  "deny protect",
		"rm -r .git/modules/sub/own/hooks":   "ask gate",
		"rm -r .git/modules/sub/plain/hooks": "pass",
		"touch garbled/a.txt":                "pass",
		"touch ../team/api/checks.toml":      "deny outside-root",
		"touch @/added/lib/a.txt":            "pass",
		"touch @/added/lib/vendor/a":         "deny protect",
		"touch @/added/lib/checks.toml":      "ask gate",
		"rm -rf @/added":                     "deny protect",
		"touch @/tmp/try/conf/release.json":  "deny protect",
		"rm -rf @/tmp/scratch/.git/hooks":    "pass",
	})
	n.expect(configure(t, n.policy("src/app"), `guard.allow = "../team"`), map[string]string{
		"touch ../team/api/a.txt":             "pass",
		"touch ../team/api/conf/release.json": "deny protect",
	})
	policy := n.policy("src/app")
	policy.OwnWorktrees = func() []string { return []string{n.base + "/src/app/.claude/worktrees/task"} }
	n.expect(policy, map[string]string{
		"touch .claude/worktrees/task/a.txt":             "deny protect",
		"touch .claude/worktrees/task/conf/release.json": "deny protect",
		"git worktree remove .claude/worktrees/task":     "pass",
	})
}

func TestJJWorkspacesAreOtherWorktrees(t *testing.T) {
	n := newNeighbourhood(t)
	n.expect(n.policy("src/app"), map[string]string{
		"touch spaces/ws/a.txt": "deny other-worktree",
		"rm -rf spaces":         "deny other-worktree",
		"cd spaces/ws && make":  "ask other-worktree",
		"touch @/tmp/ws/a.txt":  "deny other-worktree",

		"jj workspace add --name x ../next && touch ../next/a.txt": "pass",
		"jj workspace add ../next && touch ../next/vendor/a":       "deny protect",
		"jj workspace add ../plain; touch ../plain/a.txt":          "deny outside-root",
	})
	n.expect(n.policy("src/app/spaces/ws"), map[string]string{
		"touch a.txt":       "pass",
		"touch ../../a.txt": "deny other-worktree",
	})
}

func TestTouchedCheckouts(t *testing.T) {
	n := newNeighbourhood(t)
	policy := n.policy("src")
	for command, want := range map[string]string{
		"touch a; cat app/a.txt; git -C app log; git -C plain push": "",

		"touch app/new/b.txt":                  "src/app",
		"cd app && make":                       "src/app",
		"make -C team/api":                     "src/team/api",
		"git -C app stash":                     "src/app",
		"touch app/garbled/a":                  "src/app/garbled src/app",
		"touch app/.claude/worktrees/task/b":   "src/app/.claude/worktrees/task",
		"cp @/tmp/try/a.txt @/added/lib/b.txt": "added/lib",
		"touch @/tmp/try/a.txt":                "tmp/try",
	} {
		verdict := guard.Judge(n.call(policy, command), policy)
		var got []string
		for _, top := range verdict.Touched {
			got = append(got, strings.TrimPrefix(top, n.base+"/"))
		}
		if !slices.Equal(got, strings.Fields(want)) || !verdict.MayWrite {
			t.Errorf("%s: touched %q, want %q; MayWrite is %v", command, got, want, verdict.MayWrite)
		}
	}
}
