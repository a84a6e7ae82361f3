package clients

import (
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
	"turngate/hookio"
)

func TestToolHookCoverage(t *testing.T) {
	const (
		local  = "app/.claude/settings.local.json"
		shared = "app/.claude/settings.json"
		user   = "home/.claude/settings.json"
	)
	hook := func(event, matcher, extra string) string {
		handler := `{"command":"turngate hook"` + extra + `}`
		return `{"hooks":{"` + event + `":[{"matcher":"` + matcher + `","hooks":[` + handler + `]}]}}`
	}
	full := hook("PreToolUse", "*", "")
	type files = map[string]string
	for name, c := range map[string]struct {
		client hookio.Client
		start  string
		files  files
		want   Coverage
	}{
		"nothing": {
			client: hookio.Claude, start: "app", want: Absent,
		},
		"only Stop": {
			client: hookio.Claude, start: "app", want: Absent,
			files: files{local: hook("Stop", "", "")},
		},
		"personal, in a subfolder": {
			client: hookio.Claude, start: "app/sub", want: Full,
			files: files{local: full},
		},
		"shared": {
			client: hookio.Claude, start: "app", want: Full,
			files: files{shared: full},
		},
		"shared, in a subfolder": {
			client: hookio.Claude, start: "app/sub", want: Absent,
			files: files{shared: full},
		},
		"user": {
			client: hookio.Claude, start: "app", want: Full,
			files: files{user: full},
		},
		"some tools": {
			client: hookio.Claude, start: "app", want: Partial,
			files: files{local: hook("PreToolUse", "Edit|Write", "")},
		},
		"a condition": {
			client: hookio.Claude, start: "app", want: Partial,
			files: files{local: hook("PreToolUse", "*", `,"if":"Bash(git *)"`)},
		},
		"async": {
			client: hookio.Claude, start: "app", want: Partial,
			files: files{local: hook("PreToolUse", "*", `,"async":true`)},
		},
		"disabled": {
			client: hookio.Claude, start: "app", want: Absent,
			files: files{user: full, shared: `{"disableAllHooks":true}`},
		},
		"enabled again": {
			client: hookio.Claude, start: "app", want: Full,
			files: files{user: full, shared: `{"disableAllHooks":true}`, local: `{"disableAllHooks":false}`},
		},
		"invalid": {
			client: hookio.Claude, start: "app", want: Absent,
			files: files{local: full + "}"},
		},
		"moved binary": {
			client: hookio.Claude, start: "app", want: Absent,
			files: files{local: strings.Replace(full, "turngate", filepath.ToSlash(t.TempDir())+"/turngate", 1)},
		},
		"cursor": {
			client: hookio.Cursor, start: "app", want: Partial,
			files: files{local: full},
		},
		"codex": {
			client: hookio.Codex, start: "", want: Partial,
			files: files{"app/.codex/hooks.json": full},
		},
		"gemini": {
			client: hookio.Gemini, start: "app", want: Full,
			files: files{"app/.gemini/settings.json": hook("BeforeTool", "*", "")},
		},
		"another client's file": {
			client: hookio.Gemini, start: "app", want: Absent,
			files: files{local: full},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
				t.Setenv(variable, "")
			}
			t.Setenv("HOME", filepath.Join(dir, "home"))
			t.Setenv("USERPROFILE", filepath.Join(dir, "home"))
			t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(dir, c.start))
			for file, text := range c.files {
				write(t, filepath.Join(dir, file), text)
			}
			if got := Of(c.client).ToolHookCoverage(checkout.Checkout{Top: filepath.Join(dir, "app")}); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
