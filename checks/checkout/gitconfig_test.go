package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkwardConfig = "\uFEFF# a = b\r\n[Core] hooksPath = \"a b\" # c\r\n\tbare\n" +
	"[alias]\n\tX = \"!f() { echo \\\"$1\\\"; }; f\" ; d\n\tlong = log \\\n--oneline\n\ttab = a\\tb\n" +
	"[branch \"Topic/a.b\"]\n\tremote=origin\n[includeIf \"gitdir:~/w[ab]/\"]\n\tpath = x\n"

func TestConfigIsReadAsGitReadsIt(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(awkwardConfig), 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("git", "config", "--file", file, "--list", "-z").Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []Setting
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if key, value, hasValue := strings.Cut(entry, "\n"); hasValue {
			want = append(want, Setting{Key: key, Value: value})
		}
	}
	if got := ParseGitConfig(awkwardConfig); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func FuzzGitConfig(f *testing.F) {
	f.Add("[core] bare\n[other]\nworktree = \"\\", `C:\my "home" #1`)
	f.Add(awkwardConfig, "")
	f.Fuzz(func(t *testing.T, anything, value string) {
		if len(ParseGitConfig(anything)) > len(anything) {
			t.Errorf("too many settings in %q", anything)
		}
		if strings.Contains(value, "\n") || value != strings.TrimSpace(value) {
			t.Skip()
		}
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
		config := "[Core]\r\n\tWorkTree = " + quoted + " ; why\r\n[remote \"a\"]\nworktree = other\n"
		if got := ValueOf(ParseGitConfig(config), "core.worktree"); got != value {
			t.Errorf("got %q from %q", got, config)
		}
	})
}
