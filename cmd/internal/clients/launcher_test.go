package clients

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a Unix PATH")
	}
}

func commandOf(p *Profile, l Launcher, kind hookio.Kind) string {
	command, _ := p.format.(*hookGroups).command(l, p.Client, kind)
	return command
}

// The commands run under a real shell, with a stand-in for turngate that works, crashes or is missing.
func TestCommands(t *testing.T) {
	needUnix(t)
	dir := filepath.Join(t.TempDir(), `it's "a" $dir \ here`)
	works, crashes := filepath.Join(dir, "works"), filepath.Join(dir, "crashes")
	missing := filepath.Join(dir, "missing")
	write(t, filepath.Join(works, Marker), "#!/bin/sh\necho \"$*\"\n")
	write(t, filepath.Join(crashes, Marker), "#!/bin/sh\nexit 2\n")
	write(t, filepath.Join(dir, "go/bin", Marker), "#!/bin/sh\necho from home\n")
	for _, c := range []struct {
		client    hookio.Client
		kind      hookio.Kind
		shared    bool
		bin, home string
		want      string
	}{
		{client: hookio.Claude, kind: hookio.Stop, bin: works, want: "hook"},
		{client: hookio.Claude, kind: hookio.Stop, shared: true, bin: works, home: dir, want: "hook"},
		{client: hookio.Claude, kind: hookio.Stop, shared: true, bin: missing, home: dir, want: "from home"},
		{client: hookio.Claude, kind: hookio.BeforeTool, shared: true, bin: missing, want: noAnswer},
		{client: hookio.Claude, kind: hookio.SessionStart, shared: true, bin: missing, want: absentNotice},
		{client: hookio.Codex, kind: hookio.Stop, bin: works, want: "hook --client codex"},
		{client: hookio.Codex, kind: hookio.BeforeTool, bin: missing, want: brokenRefusal},
		{client: hookio.Codex, kind: hookio.BeforeTool, shared: true, bin: crashes, want: brokenRefusal},
		{client: hookio.Codex, kind: hookio.BeforeTool, shared: true, bin: missing, want: noAnswer},
		{client: hookio.Gemini, kind: hookio.Stop, shared: true, bin: works, want: "hook --client gemini"},
		{client: hookio.Gemini, kind: hookio.Stop, bin: missing, want: brokenNotice},
		{client: hookio.Gemini, kind: hookio.Stop, shared: true, bin: crashes, want: brokenNotice},
		{client: hookio.Gemini, kind: hookio.Stop, shared: true, bin: missing, want: noAnswer},
	} {
		how := Launcher{Program: filepath.Join(c.bin, Marker)}
		if c.shared {
			how = Launcher{}
		}
		command := commandOf(Of(c.client), how, c.kind)
		cmd := exec.Command("sh", "-c", command)
		cmd.Env = []string{"PATH=" + c.bin, "HOME=" + cmp.Or(c.home, missing)}
		out, err := cmd.Output()
		if err != nil || strings.TrimSpace(string(out)) != c.want {
			t.Errorf("%s: got %q, %v; want %q", command, out, err, c.want)
		}
		if got := (Hook{Command: command}).Program(); got != how.Program {
			t.Errorf("%s: program read back as %q", command, got)
		}
	}
}

// A second answer after turngate's would make the client drop both.
func TestSharedCommandAnswersOnceInOtherShells(t *testing.T) {
	needUnix(t)
	bin := t.TempDir()
	write(t, filepath.Join(bin, Marker), "#!/bin/sh\necho answer\n")
	command := commandOf(&codex, Launcher{}, hookio.BeforeTool)
	for _, shell := range []string{"fish", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			cmd := exec.Command(shell, "-c", command)
			cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "HOME="+t.TempDir())
			out, err := cmd.Output()
			if err != nil || string(out) != "answer\n" {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
}

func TestTheManualShowsARealEntry(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/development.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shown, _ := strings.Cut(string(manual), "```json")
	shown, _, _ = strings.Cut(shown, "```")
	written := claudeEntries("/usr/local/bin/turngate", claude.GuardEvent())
	if !jsonedit.Equal(shown, written[0].group) {
		t.Errorf("the manual shows %s, and install writes %s", shown, written[0].group)
	}
}
