//go:build unix

package guard_test

import (
	"encoding/json"
	"fmt"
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

// fixture is the folder that testdata/fixture.sh fills. Tests only read it.
var fixture string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "guard")
	if err == nil {
		defer os.RemoveAll(dir)
		fixture, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		panic(err)
	}
	if out, err := exec.Command("sh", "testdata/fixture.sh", fixture).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the fixture: %v\n%s", err, out))
	}
	m.Run()
}

// policyAt is a session's policy in one of the fixture's checkouts. The fixture itself lies in the
// machine's temp folder, so it has its own.
func policyAt(t testing.TB, root string) guard.Policy {
	t.Helper()
	home := fixture + "/home"
	policy := guard.Local(checkout.Find(filepath.Join(fixture, root)))
	policy.Patience = 0
	environment := map[string]string{"HOME": home, "TMPDIR": fixture + "/tmp"}
	policy.Getenv = func(name string) string { return environment[name] }
	policy.Temporary = func() []string { return []string{fixture + "/tmp", "/tmp/scratch", "/dev"} }
	policy.Places = func() guard.Places {
		return guard.Places{
			Scratch: []string{
				home + "/.claude/projects/x/memory", home + "/.claude/tasks", home + "/.claude/teams",
			},
			Plans:             []string{home + "/.claude/plans"},
			Instructions:      []string{home + "/.claude/CLAUDE.md", home + "/.claude/skills"},
			Settings:          []string{home + "/.claude/settings.json"},
			Turngate:          []string{home + "/bin/turngate"},
			ProjectSettings:   []string{".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json"},
			AddDirHint:        "run /add-dir",
			EnterWorktreeHint: "use EnterWorktree",
		}
	}
	if policy.Root.InGit() {
		policy.Rules, _ = checks.GuardOf(policy.Root) // the unrelated repository has none
	}
	return policy
}

func bash(cwd, command string) guard.Call {
	command = strings.ReplaceAll(command, "@/", fixture+"/")
	return guard.Call{Tool: "Bash", Action: guard.RunsShell, Cwd: filepath.Join(fixture, cwd), Command: command}
}

func edit(cwd, file string) guard.Call {
	file = strings.ReplaceAll(file, "@/", fixture+"/")
	return guard.Call{Tool: "Edit", Action: guard.EditsFiles, Cwd: filepath.Join(fixture, cwd), Writes: []string{file}}
}

func readLines(t testing.TB, file string) []string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

func TestToolCalls(t *testing.T) {
	// These change files through a script, or in a way that only git's history or a formatter can tell.
	unseen := strings.Fields("opaque-01 opaque-02 opaque-11 opaque-12 opaque-13")
	askedAbout := strings.Fields("opaque-05 opaque-06")
	decisions := map[string][]guard.Decision{
		"pass": {guard.NoOpinion}, "deny": {guard.Deny}, "hold": {guard.Ask, guard.Deny},
	}
	var lines []string
	for _, name := range []string{"cases", "field", "opaque"} {
		lines = append(lines, readLines(t, "testdata/"+name+".jsonl")...)
	}
	for _, text := range lines {
		text = strings.ReplaceAll(text, "'/tmp/", "'/tmp/scratch/") // see policyAt
		var c struct {
			ID, Root, Cwd, Mode, Tool, Want string
			Input                           struct {
				Command      string
				FilePath     string `json:"file_path"`
				NotebookPath string `json:"notebook_path"`
			}
		}
		if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "{{DIR}}", fixture)), &c); err != nil {
			t.Fatal(err)
		}
		call := edit(c.Cwd, c.Input.FilePath+c.Input.NotebookPath)
		if c.Tool == "Bash" {
			call = bash(c.Cwd, c.Input.Command)
		}
		call.Plan = c.Mode == "plan"
		right := decisions[c.Want]
		if slices.Contains(unseen, c.ID) {
			right = []guard.Decision{guard.NoOpinion}
		} else if slices.Contains(askedAbout, c.ID) {
			right = []guard.Decision{guard.Ask}
		}
		if got := guard.Judge(call, policyAt(t, c.Root)); !slices.Contains(right, got.Decision) {
			t.Errorf("%s: %v, want %v\n%v\n%s", c.ID, got.Decision, right, c.Input, got.Reason)
		}
	}
}

type commandCase struct {
	place, root, cwd, command string
	plan                      bool
	want                      guard.Decision
}

func commandCases(t testing.TB) (cases []commandCase) {
	t.Helper()
	decisions := map[string]guard.Decision{"pass": guard.NoOpinion, "ask": guard.Ask, "deny": guard.Deny}
	files, _ := filepath.Glob("testdata/commands/*.txt")
	for _, file := range files {
		var scene commandCase
		for i, text := range readLines(t, file) {
			label, command, _ := strings.Cut(text, " ")
			want, isCase := decisions[label]
			switch {
			case isCase:
				scene.place, scene.command, scene.want = fmt.Sprintf("%s:%d", file, i+1), command, want
				cases = append(cases, scene)
			case strings.HasPrefix(text, "|"):
				cases[len(cases)-1].command += "\n" + text[1:]
			case strings.HasPrefix(text, "["):
				words := strings.Fields(strings.Trim(text, "[]"))
				scene = commandCase{root: words[0], cwd: words[0], plan: slices.Contains(words, "plan")}
				if slices.Contains(words, "in") {
					scene.cwd = words[2]
				}
			case text != "" && label != "#":
				t.Fatalf("%s:%d: cannot read %q", file, i+1, text)
			}
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases in testdata/commands")
	}
	return cases
}

func TestCommands(t *testing.T) {
	for _, c := range commandCases(t) {
		call := bash(c.cwd, c.command)
		call.Plan = c.plan
		if got := guard.Judge(call, policyAt(t, c.root)); got.Decision != c.want {
			reason := strings.ReplaceAll(got.Reason, fixture, "@")
			t.Errorf("%s: %v, want %v\n%s\n%s", c.place, got.Decision, c.want, c.command, reason)
		}
	}
}
