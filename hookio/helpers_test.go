//go:build unix

package hookio

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type object = map[string]any

// isolate gives the test an empty home and none of the variables of an agent that may be running it.
func isolate(t testing.TB) (home string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	for _, name := range []string{
		"CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
		"GEMINI_CLI_HOME", "GEMINI_PROJECT_DIR", "GEMINI_PLANS_DIR",
		"CURSOR_PROJECT_DIR", "COPILOT_PROJECT_DIR", "COPILOT_HOME", "COPILOT_CLI", "XDG_CONFIG_HOME",
	} {
		t.Setenv(name, "")
	}
	return home
}

func toJSON(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// jsonLines writes records as a transcript holds them.
func jsonLines(t testing.TB, records ...object) (text string) {
	t.Helper()
	for _, record := range records {
		text += toJSON(t, record) + "\n"
	}
	return text
}

func parse(t testing.TB, client Client, payload object) Event {
	t.Helper()
	event, err := Parse(toJSON(t, payload), client)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantPaths(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func wantAmong(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	for _, path := range want {
		if !slices.Contains(got, path) {
			t.Errorf("%s lacks %s: %q", what, path, got)
		}
	}
}
