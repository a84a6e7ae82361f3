//go:build unix

package guard_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard"
)

func configure(t testing.TB, policy guard.Policy, text string) guard.Policy {
	t.Helper()
	config, err := checks.Parse("checks.toml", strings.ReplaceAll(text, "@/", fixture+"/"))
	if err != nil {
		t.Fatal(err)
	}
	policy.Rules, policy.Checks = config.Guard, func() []checks.Check { return config.Checks }
	return policy
}

func inPlan(call guard.Call) guard.Call {
	call.Plan = true
	return call
}

func tool(name string, fields ...string) guard.Call {
	return guard.Call{Tool: name, Cwd: fixture + "/app-task", Field: func(field string) (values []string) {
		for _, pair := range fields {
			if value, ok := strings.CutPrefix(pair, field+"="); ok {
				values = append(values, strings.ReplaceAll(value, "@/", fixture+"/"))
			}
		}
		return values
	}}
}

type expectation struct {
	call guard.Call
	want string // "pass", or the decision and the rule
}

func gets(call guard.Call, want string) expectation { return expectation{call: call, want: want} }

func expect(t *testing.T, policy guard.Policy, cases ...expectation) {
	t.Helper()
	for _, c := range cases {
		verdict, got := guard.Judge(c.call, policy), "pass"
		if verdict.Decision != guard.NoOpinion {
			got = verdict.Decision.String() + " " + string(verdict.Rule)
		}
		if got != c.want {
			t.Errorf("%s %s%v: %s, want %s\n%s",
				c.call.Tool, c.call.Command, c.call.Writes, got, c.want, verdict.Reason)
		}
	}
}

func task(command string) guard.Call { return bash("app-task", command) }

func inPowerShell(command string) guard.Call {
	return guard.Call{Tool: "PowerShell", Action: guard.RunsForeign, Cwd: fixture + "/app-task", Command: command}
}

func TestTheFirstRowThatFitsDecides(t *testing.T) {
	policy := configure(t, policyAt(t, "app-task"), `[guard]
protect = ["config/release.json", "../home/notes/todo.md", "*.pem", "pad/", "current.json"]
allow = ["../app/dist", "../app/config", "@/home/notes", "checks.toml", "/shared"]`)
	policy.AddedDirs = func() []string { return []string{fixture + "/other", fixture + "/app"} }
	expect(t, policy,
		gets(inPlan(edit("app-task", "config/release.json")), "deny protect"),
		gets(edit("app-task", "../app/config/release.json"), "deny protect"),
		gets(edit("app-task", "@/home/notes/todo.md"), "deny protect"),
		gets(task("rm -r ~/notes"), "deny protect"),
		gets(task("mkdir -p a/b && touch a/b/key.pem"), "deny protect"),
		gets(task("rm current.json"), "deny protect"),
		gets(task("rm -rf node_modules"), "pass"),
		gets(task("rm -rf node_modules/pad"), "deny protect"),
		gets(inPlan(edit("app-task", "checks.toml")), "deny plan-mode"),
		gets(edit("app-task", "checks.toml"), "ask gate"),
		gets(edit("app-task", "../app/dist/a.js"), "pass"),
		gets(task("cd ../app/dist && some-tool"), "pass"),
		gets(inPlan(edit("app-task", "@/home/notes/new.md")), "pass"),
		gets(edit("app-task", "shared/rows.csv"), "pass"),
		gets(edit("app-task", "../app/README.md"), "deny other-worktree"),
		gets(edit("app-task", "../other/README.md"), "pass"),
		gets(edit("app-task", "@/home/.claude/skills/a/SKILL.md"), "ask instructions"),
		gets(edit("app-task", "../app-old/README.md"), "deny outside-root"),
		gets(edit("app-task", ""), "deny no-path"),
		gets(edit("app-task", "a\x00b"), "deny no-path"),
		gets(guard.Call{Tool: "Write", Action: guard.EditsFiles}, "deny no-path"),
		gets(task("touch {1..9999999}"), "ask limit"),
		gets(task("touch checks.toml ../app/x; touch {1..9999999}"), "deny other-worktree"),
	)
}

func TestWorktreesUnderATempFolderAreNotScratch(t *testing.T) {
	policy := policyAt(t, "app-task")
	policy.Temporary = func() []string { return []string{fixture} }
	expect(t, policy,
		gets(task("touch ../app-old/x"), "pass"),
		gets(task("touch ../app/x"), "deny other-worktree"),
		gets(task("rm -rf .."), "deny other-worktree"),
		gets(inPlan(task("touch x")), "deny plan-mode"),
	)
}

func TestOwnWorktreesArePartOfTheRoot(t *testing.T) {
	policy := policyAt(t, "app")
	policy.OwnWorktrees = func() []string { return []string{fixture + "/app-task"} }
	expect(t, policy,
		gets(bash("app", "cd ../app-task && touch x && make && git commit -am x && git push"), "pass"),
		gets(bash("app", "git worktree remove ../app-task"), "pass"),
		gets(bash("app", "rm -rf ../app-task"), "pass"),
		gets(bash("app", "rm -rf ../app-task/config"), "deny protect"),
		gets(edit("app", "../app-task/checks.toml"), "ask gate"),
		gets(edit("app", "../app-task/.claude/settings.json"), "ask gate"),
		gets(bash("app-task", "git commit -n -m x"), "ask gate"),
		gets(inPlan(edit("app", "../app-task/README.md")), "deny plan-mode"),
		gets(edit("app", ".claude/worktrees/fix/README.md"), "deny other-worktree"),
	)
}

func TestPlanFileInTheRepository(t *testing.T) {
	for _, root := range []string{"app", "app/.claude/worktrees/fix"} {
		policy := policyAt(t, root)
		policy.Places = func() guard.Places {
			return guard.Places{Plans: []string{fixture + "/app/docs/plans", fixture + "/" + root}}
		}
		expect(t, policy,
			gets(inPlan(edit(root, "@/app/docs/plans/p.md")), "pass"),
			gets(inPlan(bash(root, "mkdir -p @/app/docs/plans && echo x > @/app/docs/plans/p.md")), "pass"),
			gets(inPlan(edit(root, "docs/guide.md")), "deny plan-mode"),
		)
	}
}

func TestPlanUnknown(t *testing.T) {
	powerShell := inPowerShell("Get-ChildItem")
	wants := map[string]string{"ask": "ask plan_unknown", "deny": "deny plan_unknown", "pass": "pass"}
	for setting, want := range wants {
		policy := configure(t, policyAt(t, "app-task"), `
check.test.run = "go build ./... && go test ./..."
check.lint = { run = "my-lint --strict {files} --quiet", dir = "src" }
guard.plan_unknown = "`+setting+`"`)
		expect(t, policy,
			gets(inPlan(task("make")), want),
			gets(inPlan(powerShell), want),
			gets(powerShell, "pass"),
			gets(inPlan(tool("mcp__github__createPullRequest")), want),
			gets(inPlan(tool("mcp__create_app__get_update")), "pass"),
			gets(tool("mcp__github__create_issue"), "pass"),
			gets(inPlan(task("timeout 60 go test ./... 2>&1 | tail")), "pass"),
			gets(inPlan(task("go test ./... -update")), want),
			gets(inPlan(task("go test ./... > out")), "deny plan-mode"),
			gets(inPlan(task("cd src && my-lint --strict a.js b.js --quiet")), "pass"),
			gets(inPlan(task("cd src && my-lint --strict --fix a.js --quiet")), want),
			gets(inPlan(task("my-lint --strict a.js --quiet")), want),
			gets(inPlan(task("touch x")), "deny plan-mode"),
		)
	}
}

func TestDenyCommands(t *testing.T) {
	policy := configure(t, policyAt(t, "app-task"), `guard.deny_commands = [
"git push", "git reset --hard", "rm -rf /var/*", "kubectl delete", "npm publish *", "sudo", "./deploy.sh"]`)
	for _, command := range []string{
		"git push", "git -C . push origin", "/usr/bin/git -c a=b --no-pager push -f",
		"env A=1 timeout 9 git push", "make && (git 'push')", "bash -c 'git push'",
		"echo $(git push)", "c=push; git $c", "echo origin | xargs git push", "cd missing && git push",
		"git reset -q HEAD~ --hard", "rm -f -r /var/a/b",
		"kubectl -n prod delete pod x", "npm publish", "npm publish --tag next", "sudo ls",
		"./deploy.sh prod", "cd src; ../deploy.sh",
	} {
		expect(t, policy, gets(task(command), "deny deny_commands"))
	}
	for _, command := range []string{
		"echo git push", "git log --grep push", "git --no-pager log push", "git stash push",
		"git commit -m 'git push'", "git reset --soft HEAD~",
		"rm -rf dist", "kubectl get delete", "npm run publish", "which sudo",
		"cat deploy.sh", "cat <<EOF\ngit push\nEOF",
	} {
		expect(t, policy, gets(task(command), "pass"))
	}
	expect(t, policy, gets(inPowerShell("git add .; git.exe push"), "deny deny_commands"))
}

func TestOtherTools(t *testing.T) {
	policy := configure(t, policyAt(t, "app-task"), `[guard]
protect = "config/release.json"
deny_tools = ["mcp__prod__*", "WebFetch"]
tools = { "mcp__editor__*" = ["target", "more"] }`)
	expect(t, policy,
		gets(tool("mcp__prod__query"), "deny deny_tools"),
		gets(guard.Call{Tool: "WebFetch", Action: guard.Reads}, "deny deny_tools"),
		gets(tool("mcp__editor__poke", "target=README.md"), "pass"),
		gets(tool("mcp__editor__poke", "target=README.md", "more=a", "more=../app/a"), "deny other-worktree"),
		gets(tool("mcp__editor__poke", "other=README.md"), "deny no-path"),
		gets(tool("mcp__filesystem__write_file", "path=@/app-task/config/release.json"), "deny protect"),
		gets(tool("mcp_files_edit_file", "path=~/.bashrc"), "deny outside-root"),
		gets(tool("mcp__x__create_directory", "path=file://@/app/new"), "deny other-worktree"),
		gets(tool("mcp__x__move_file", "source=config", "destination=old"), "deny protect"),
		gets(tool("mcp__filesystem__write_file"), "deny no-path"),
		gets(tool("mcp__drive__write_file", "id=1"), "pass"),
		gets(inPlan(tool("mcp__filesystem__write_file", "path=README.md")), "deny plan-mode"),
		gets(inPlan(tool("mcp__filesystem__read_text_file", "path=@/app/README.md")), "pass"),
	)
}

func TestAClientsOwnPatchCommand(t *testing.T) {
	patch := func(command string) guard.Call {
		call := task(command)
		read := func(text string) (writes, removes []string) {
			write, remove, _ := strings.Cut(text, ":")
			return strings.Fields(write), strings.Fields(remove)
		}
		call.Patchers = map[string]func(string) (writes, removes []string){"apply_patch": read}
		return call
	}
	expect(t, policyAt(t, "app-task"),
		gets(patch("apply_patch <<'EOF'\nREADME.md\nEOF"), "pass"),
		gets(patch("cd ../app && apply_patch <<'EOF'\nREADME.md\nEOF"), "deny other-worktree"),
		gets(patch("apply_patch 'README.md:config/release.json'"), "deny protect"),
		gets(inPlan(patch("apply_patch ''")), "deny plan-mode"),
	)
}

func TestWindowsPaths(t *testing.T) {
	policy := configure(t, guard.Policy{
		Root: checkout.Checkout{Top: `C:\Work\App`}, Windows: true,
		IgnoresCase: func() bool { return true },
		Getenv:      func(string) string { return "" },
		Temporary:   func() []string { return []string{`C:\Users\Dev\Temp`} },
	}, `guard = { protect = "Config/release.json", allow = "D:/Data" }`)
	for file, want := range map[string]string{
		`src\a.go`: "pass", `c:\work\app\SRC\a.go`: "pass", `C:/Work/App/a.go`: "pass",
		`c:\users\dev\temp\a`: "pass", `d:\data\a`: "pass", `D:\x\NUL`: "pass",
		`CONFIG\Release.JSON`:                  "deny protect",
		`\\?\C:\Work\App\config\release.json.`: "deny protect", `Checks.TOML`: "ask gate",
		`..\App-old\a.go`:  "deny outside-root",
		`D:\Work\App\a.go`: "deny outside-root", `\\host\share\a`: "deny outside-root",
	} {
		call := guard.Call{Action: guard.EditsFiles, Cwd: `C:\Work\App`, Writes: []string{file}}
		expect(t, policy, gets(call, want))
	}
	for command, want := range map[string]string{
		`touch /c/work/app/a /tmp/a 2>/dev/null`: "pass", `rm 'config\release.json'`: "deny protect",
		`cd /d/other && touch a`: "deny outside-root",
	} {
		expect(t, policy, gets(guard.Call{Action: guard.RunsShell, Cwd: `C:\Work\App`, Command: command}, want))
	}
}

func TestLetterCase(t *testing.T) {
	policy := policyAt(t, "app-task")
	expect(t, policy,
		gets(task("touch Config/Release.json CHECKS.toml"), "pass"),
		gets(task("touch ../APP-TASK/a"), "deny outside-root"),
	)
	policy.IgnoresCase = func() bool { return true }
	expect(t, policy,
		gets(task("touch Config/Release.json"), "deny protect"),
		gets(task("touch .CLAUDE/Settings.json"), "ask gate"),
		gets(task("touch ../APP-TASK/a"), "pass"),
		gets(task("touch ../APP/a"), "deny other-worktree"),
	)
}

func TestGatesBehindLinksAndHooksPath(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	for file, text := range map[string]string{
		".git/HEAD": "", ".git/config": "[core]\n\thooksPath = .husky/_\n",
		"conf/gate.toml": "", ".husky/pre-commit": "",
	} {
		file = top + "/" + file
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("conf/gate.toml", top+"/checks.toml"); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"touch conf/gate.toml": "ask gate", "rm -r conf": "ask gate",
		"rm checks.toml": "ask gate", "touch conf/other.toml": "pass",
		"rm -r .husky": "ask gate", "touch .husky/_/pre-commit": "ask gate", "touch .husky/commit-msg": "pass",
	} {
		call := guard.Call{Action: guard.RunsShell, Cwd: top, Command: command}
		expect(t, guard.Local(checkout.Find(top)), gets(call, want))
	}
}

func TestFailClosed(t *testing.T) {
	causes := map[string]func() (checks.Guard, error){
		"line 3":        func() (checks.Guard, error) { return checks.Guard{}, errors.New("checks.toml: line 3") },
		"while loading": func() (checks.Guard, error) { panic("while loading") },
	}
	for cause, load := range causes {
		for _, c := range []struct {
			call guard.Call
			want guard.Decision
		}{
			{call: edit("app", "README.md"), want: guard.Deny},
			{call: bash("app", "echo x > README.md"), want: guard.Deny},
			{call: bash("app", "git checkout spare"), want: guard.Deny},
			{call: bash("app", "git commit -am x"), want: guard.Deny},
			{call: edit("app", "checks.toml"), want: guard.Ask},
			{call: bash("app", "sed -i /=====/d checks.toml"), want: guard.Ask},
			{call: bash("app", "git restore checks.toml"), want: guard.Ask},
			{call: bash("app", "git checkout HEAD -- checks.toml"), want: guard.Ask},
			{call: bash("app", "git restore README.md"), want: guard.Deny},
			{call: bash("app", "git checkout -- ."), want: guard.Deny},
			{call: bash("app", "cat checks.toml 2>/dev/null; git diff"), want: guard.NoOpinion},
			{call: bash("app", "git merge --abort; git rebase --continue"), want: guard.NoOpinion},
			{call: bash("app", "git checkout --ours checks.toml; git add checks.toml"), want: guard.NoOpinion},
			{call: bash("app", "git -C ../app-task merge --abort"), want: guard.Deny},
			{call: guard.Call{Tool: "Read", Action: guard.Reads}, want: guard.NoOpinion},
		} {
			got := guard.FailClosed(c.call, policyAt(t, "app"), load)
			if got.Decision != c.want || c.want != guard.NoOpinion && !strings.Contains(got.Reason, cause) {
				t.Errorf("%s: %s%v: %v, want %v with the cause\n%s",
					cause, c.call.Command, c.call.Writes, got.Decision, c.want, got.Reason)
			}
		}
	}
	policy := policyAt(t, "app")
	policy.Getenv = func(string) string { panic("while analysing") }
	noRules := func() (checks.Guard, error) { return checks.Guard{}, nil }
	got := guard.FailClosed(bash("app", "touch $X"), policy, noRules)
	if got.Decision != guard.Deny || !strings.Contains(got.Reason, "while analysing") {
		t.Errorf("after a panic: %v, %s", got.Decision, got.Reason)
	}
}

func TestReasonsSayWhatToDo(t *testing.T) {
	for command, parts := range map[string][]string{
		"sed -i s/a/b/ ../app/src/config.ts": {
			"`sed`", "@/app is another", "works in @/app-task.", "meant @/app-task/src/config.ts", "use EnterWorktree",
		},
		"touch ../app/.git/info/exclude": {"not for editing by hand"},
		"touch ~/x":                      {"@/home/x", "root @/app-task", "allow", "run /add-dir"},
		"echo > current.json": {
			"@/app-task/config/release.json", "through @/app-task/current.json", "ask the maintainer",
		},
		"touch $'../a\\nb\\x1b[2J'": {`"@/a\nb\x1b[2J"`},
	} {
		reason := strings.ReplaceAll(guard.Judge(task(command), policyAt(t, "app-task")).Reason, fixture, "@")
		for _, part := range parts {
			if !strings.Contains(reason, part) {
				t.Errorf("%s: the reason lacks %q:\n%s", command, part, reason)
			}
		}
	}
}

func TestWhatTheTurnIsTold(t *testing.T) {
	policy := policyAt(t, "app")
	own := []string{fixture + "/app-task"}
	policy.OwnWorktrees = func() []string { return own }
	for command, want := range map[string]guard.Verdict{
		"git log | grep a > $TMPDIR/a; git push":  {},
		"touch a":                                 {MayWrite: true},
		"git stash":                               {MayWrite: true},
		"turngate run":                            {MayWrite: true},
		"make":                                    {MayWrite: true, RunsProgram: true},
		"npm ci":                                  {MayWrite: true, RunsProgram: true},
		"touch {1..9999999}":                      {MayWrite: true, RunsProgram: true},
		"cat ../app-task/README.md":               {},
		"cd ../link && touch a && make":           {MayWrite: true, RunsProgram: true, Touched: own},
		"git worktree add ../link/../next":        {MayWrite: true, AddsWorktrees: []string{fixture + "/next"}},
		"git -C ../other worktree add $TMPDIR/w2": {},
	} {
		got := guard.Judge(bash("app", command), policy)
		sameFlags := got.MayWrite == want.MayWrite && got.RunsProgram == want.RunsProgram
		sameLists := slices.Equal(got.Touched, want.Touched) && slices.Equal(got.AddsWorktrees, want.AddsWorktrees)
		if !sameFlags || !sameLists {
			t.Errorf("%s: %+v, want %+v", command, got, want)
		}
	}
}

func ordinaryCalls() map[string]guard.Call {
	return map[string]guard.Call{
		"edit":  edit("app-task", "@/app-task/src/lib/helpers.js"),
		"read":  task("git status && grep -rn timeout src | head -20"),
		"write": task("go test ./... > $TMPDIR/log 2>&1; sed -i s/a/b/ src/index.js && git commit -am x"),
	}
}

// The client's files and the session's records are read only on the way to a refusal.
func TestOrdinaryCallsLookNothingUp(t *testing.T) {
	for name, call := range ordinaryCalls() {
		policy := policyAt(t, "app-task")
		lookUp := func() []string {
			t.Errorf("%s: a look-up was made", name)
			return []string{fixture + "/other"}
		}
		policy.AddedDirs, policy.OwnWorktrees = lookUp, lookUp
		policy.Places = func() guard.Places { return guard.Places{Plans: lookUp()} }
		expect(t, policy, gets(call, "pass"))
	}
}

func BenchmarkJudge(b *testing.B) {
	for name, call := range ordinaryCalls() {
		policy := policyAt(b, "app-task")
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				guard.Judge(call, policy)
			}
		})
	}
}
