//go:build unix

package hookio

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const capturedHome = "/home/dev"

// describe prints what is set in an event, on one line.
func describe(e Event) string {
	kinds := []string{
		"ignored", "session-start", "prompt", "before-tool", "after-tool", "stop",
		"subagent-start", "subagent-stop", "session-end",
	}
	actions := []string{"unknown", "reads", "edits", "shell", "foreign"}
	line := fmt.Sprintf("%s %s root=%s", e.Client, kinds[e.Kind], e.Root)
	add := func(set bool, format string, args ...any) {
		if set {
			line += " " + fmt.Sprintf(format, args...)
		}
	}
	add(e.Cwd != e.Root, "cwd=%s", e.Cwd)
	add(e.Agent != "", "agent=%.8s", e.Agent)
	add(e.Isolated, "isolated")
	add(e.Plan, "plan")
	add(e.Prompt != "", "prompt=%.20q", e.Prompt)
	add(e.Kind.hasTool(), "%s:%s", e.Tool.Name, actions[e.Tool.Action])
	add(len(e.Tool.Writes) > 0, "writes=%q", e.Tool.Writes)
	add(len(e.Tool.Removes) > 0, "removes=%q", e.Tool.Removes)
	add(e.Tool.Command != "", "command=%q", e.Tool.Command)
	add(e.Ending.Turn != "", "turn=%.13s", e.Ending.Turn)
	add(e.Ending.Retry, "retry")
	add(e.Ending.RetryUnreliable, "unreliable")
	add(e.Ending.Aborted, "aborted")
	add(e.Ending.Subagents > 0, "subagents=%d", e.Ending.Subagents)
	add(e.Ending.Background, "background")
	return line
}

func capturedFiles(t testing.TB, client Client) []string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", string(client)))
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no payloads in %s: %v", dir, err)
	}
	return files
}

// replay parses a captured payload as if home were the home that it was captured in.
func replay(t *testing.T, file, home string, client Client) Event {
	t.Helper()
	moveHome := strings.NewReplacer(capturedHome, home, claudeFolderName(capturedHome), claudeFolderName(home))
	text := moveHome.Replace(read(t, file))
	named, err := Parse(text, client)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	if guessed, _ := Parse(text, ""); describe(guessed) != describe(named) {
		t.Errorf("%s without the client's name:\n got %s\nwant %s", file, describe(guessed), describe(named))
	}
	if named.Session == "" {
		t.Errorf("%s: no session", file)
	}
	return named
}

func compareGolden(t *testing.T, golden, home string, lines []string) {
	t.Helper()
	got := strings.ReplaceAll(strings.Join(lines, "\n"), home, "~") + "\n"
	got = strings.ReplaceAll(got, claudeFolderName(home), claudeFolderName(capturedHome))
	if *update {
		write(t, golden, got)
	}
	want := read(t, golden)
	for line := range strings.Lines(got) {
		if !strings.Contains(want, line) {
			t.Errorf("not in %s: %s", filepath.Base(golden), line)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s differs", filepath.Base(golden))
	}
}

func TestCapturedClaude(t *testing.T) {
	home := isolate(t)
	move := func(path string) string { return strings.Replace(path, capturedHome, home, 1) }
	rows := strings.Split(strings.TrimSpace(read(t, "testdata/claude/INDEX.tsv")), "\n")[1:]
	if files := capturedFiles(t, Claude); len(files) != len(rows) {
		t.Fatalf("%d payloads, but %d rows in the index", len(files), len(rows))
	}
	var lines []string
	for _, row := range rows {
		columns := strings.Split(row, "\t")
		name, project, root := columns[0], move(columns[2]), move(columns[3])
		t.Setenv("CLAUDE_PROJECT_DIR", project)
		t.Setenv("CLAUDE_PID", "")
		if name == "pre-write-after-enterworktree-cd-add-dir.json" { // the one payload in which nothing names the root
			t.Setenv("CLAUDE_PID", "7")
			write(t, home+"/.claude/sessions/7.json", toJSON(t, object{"cwd": root}))
		}
		event := replay(t, "testdata/claude/"+name, home, Claude)
		if event.Root != root {
			t.Errorf("%s: root %s, want %s", name, event.Root, root)
		}
		lines = append(lines, name+": "+describe(event))
	}
	compareGolden(t, "testdata/claude.golden", home, lines)
}

func TestCapturedOtherClients(t *testing.T) {
	for _, client := range []Client{Codex, Gemini, Copilot, OpenCode} {
		t.Run(string(client), func(t *testing.T) {
			home, files := isolate(t), capturedFiles(t, client)
			testdata := filepath.Dir(filepath.Dir(files[0]))
			write(t, home+"/app/src/main.py", "one\n")
			write(t, home+"/app/src/deep.py", "one\n")
			const transcript = "rollout-2027-01-02T06-57-32-01a2d530-75aa-7ce2-a603-2f2bacf64133.jsonl"
			write(t, home+"/.codex/sessions/2027/01/02/"+transcript,
				read(t, "testdata/codex/plan_transcript_excerpt.jsonl"))
			t.Chdir(home + "/app")
			// Inherited from a Claude Code that started this client.
			t.Setenv("CLAUDE_PROJECT_DIR", os.TempDir())
			var lines []string
			for _, file := range files {
				lines = append(lines, filepath.Base(file)+": "+describe(replay(t, file, home, client)))
			}
			compareGolden(t, filepath.Join(testdata, string(client)+".golden"), home, lines)
		})
	}
}
