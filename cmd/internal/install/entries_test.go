package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
	"turngate/hookio"
	"turngate/runner"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := writeText(path, &text, 0o755); err != nil {
		t.Fatal(err)
	}
}

// The commands run under a real shell, with a stand-in for turngate that works, crashes or is missing.
func TestCommands(t *testing.T) {
	dir := filepath.Join(t.TempDir(), `it's "a" $dir \ here`)
	works, crashes, missing := filepath.Join(dir, "works"), filepath.Join(dir, "crashes"), filepath.Join(dir, "missing")
	write(t, filepath.Join(works, marker), "#!/bin/sh\necho \"$*\"\n")
	write(t, filepath.Join(crashes, marker), "#!/bin/sh\nexit 2\n")
	write(t, filepath.Join(dir, "go/bin", marker), "#!/bin/sh\necho from home\n")
	for _, c := range []struct {
		client    hookio.Client
		kind      hookio.Kind
		shared    bool
		bin, home string
		want      string
	}{
		{hookio.Claude, hookio.Stop, false, works, missing, "hook"},
		{hookio.Claude, hookio.Stop, true, works, dir, "hook"},
		{hookio.Claude, hookio.Stop, true, missing, dir, "from home"},
		{hookio.Claude, hookio.BeforeTool, true, missing, missing, noAnswer},
		{hookio.Claude, hookio.SessionStart, true, missing, missing, absentNotice},
		{hookio.Codex, hookio.Stop, false, works, missing, "hook --client codex"},
		{hookio.Codex, hookio.BeforeTool, false, missing, missing, brokenRefusal},
		{hookio.Codex, hookio.BeforeTool, true, crashes, missing, brokenRefusal},
		{hookio.Codex, hookio.BeforeTool, true, missing, missing, noAnswer},
		{hookio.Gemini, hookio.Stop, true, works, missing, "hook --client gemini"},
		{hookio.Gemini, hookio.Stop, false, missing, missing, brokenNotice},
		{hookio.Gemini, hookio.Stop, true, crashes, missing, brokenNotice},
		{hookio.Gemini, hookio.Stop, true, missing, missing, noAnswer},
	} {
		how := launcher{program: filepath.Join(c.bin, marker)}
		if c.shared {
			how = launcher{}
		}
		command, _ := how.command(c.client, c.kind)
		cmd := exec.Command("sh", "-c", command)
		cmd.Env = []string{"PATH=" + c.bin, "HOME=" + c.home}
		if out, err := cmd.Output(); err != nil || strings.TrimSpace(string(out)) != c.want {
			t.Errorf("%s: got %q, %v; want %q", command, out, err, c.want)
		}
		if got := (Hook{Command: command}).Program(); got != how.program {
			t.Errorf("%s: program read back as %q", command, got)
		}
	}
}

// A second answer after turngate's would make the client drop both.
func TestSharedCommandAnswersOnceInOtherShells(t *testing.T) {
	bin := t.TempDir()
	write(t, filepath.Join(bin, marker), "#!/bin/sh\necho answer\n")
	command, _ := launcher{}.command(hookio.Codex, hookio.BeforeTool)
	for _, shell := range []string{"fish", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			cmd := exec.Command(shell, "-c", command)
			cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "HOME="+t.TempDir())
			if out, err := cmd.Output(); err != nil || string(out) != "answer\n" {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
}

func TestToolHookCoverage(t *testing.T) {
	const local, shared, user = "app/.claude/settings.local.json", "app/.claude/settings.json", "home/.claude/settings.json"
	hook := func(event, matcher, extra string) string {
		return `{"hooks":{"` + event + `":[{"matcher":"` + matcher + `","hooks":[{"command":"turngate hook"` + extra + `}]}]}}`
	}
	full := hook("PreToolUse", "*", "")
	type files = map[string]string
	for name, c := range map[string]struct {
		client hookio.Client
		start  string
		files  files
		want   Coverage
	}{
		"nothing":                  {hookio.Claude, "app", nil, Absent},
		"only Stop":                {hookio.Claude, "app", files{local: hook("Stop", "", "")}, Absent},
		"personal, in a subfolder": {hookio.Claude, "app/sub", files{local: full}, Full},
		"shared":                   {hookio.Claude, "app", files{shared: full}, Full},
		"shared, in a subfolder":   {hookio.Claude, "app/sub", files{shared: full}, Absent},
		"user":                     {hookio.Claude, "app", files{user: full}, Full},
		"some tools":               {hookio.Claude, "app", files{local: hook("PreToolUse", "Edit|Write", "")}, Partial},
		"a condition":              {hookio.Claude, "app", files{local: hook("PreToolUse", "*", `,"if":"Bash(git *)"`)}, Partial},
		"async":                    {hookio.Claude, "app", files{local: hook("PreToolUse", "*", `,"async":true`)}, Partial},
		"disabled":                 {hookio.Claude, "app", files{user: full, shared: `{"disableAllHooks":true}`}, Absent},
		"enabled again":            {hookio.Claude, "app", files{user: full, shared: `{"disableAllHooks":true}`, local: `{"disableAllHooks":false}`}, Full},
		"invalid":                  {hookio.Claude, "app", files{local: full + "}"}, Absent},
		"moved binary":             {hookio.Claude, "app", files{local: strings.Replace(full, "turngate", "/gone/turngate", 1)}, Absent},
		"cursor":                   {hookio.Cursor, "app", files{local: full}, Partial},
		"codex":                    {hookio.Codex, "", files{"app/.codex/hooks.json": full}, Partial},
		"gemini":                   {hookio.Gemini, "app", files{"app/.gemini/settings.json": hook("BeforeTool", "*", "")}, Full},
		"another client's file":    {hookio.Gemini, "app", files{local: full}, Absent},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
				t.Setenv(variable, "")
			}
			t.Setenv("HOME", filepath.Join(dir, "home"))
			t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(dir, c.start))
			for file, text := range c.files {
				write(t, filepath.Join(dir, file), text)
			}
			if got := ToolHookCoverage(checkout.Checkout{Top: filepath.Join(dir, "app")}, c.client); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

func TestSavedPathHasNoRelativeFolders(t *testing.T) {
	dir := t.TempDir()
	root := checkout.Checkout{Top: dir, GitDir: dir, CommonDir: dir}
	t.Setenv("PATH", strings.Join([]string{".", dir, "", "node_modules/.bin"}, string(os.PathListSeparator)))
	if err := savePath(root); err != nil || runner.SavedPath(root) != dir {
		t.Errorf("got %q, %v", runner.SavedPath(root), err)
	}
}

func TestTheManualShowsARealEntry(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/install.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shown, _ := strings.Cut(string(manual), "```json")
	shown, _, _ = strings.Cut(shown, "```")
	written := launcher{program: "/usr/local/bin/turngate"}.entries(hookio.Claude, []Event{eventOf(hookio.Claude, hookio.BeforeTool)})
	if !sameJSON(shown, written[0].group) {
		t.Errorf("the manual shows %s, and install writes %s", shown, written[0].group)
	}
}
