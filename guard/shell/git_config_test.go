package shell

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
	var want []setting
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if key, value, hasValue := strings.Cut(entry, "\n"); hasValue {
			want = append(want, setting{key: key, value: value})
		}
	}
	if got := parseConfig(awkwardConfig); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// FuzzSmallParsers checks that the parsers of config files, aliases and SQL end, and make no more than they are given.
func FuzzSmallParsers(f *testing.F) {
	f.Add(awkwardConfig)
	f.Add("select ';' -- a\n/* b */;\n.tables")
	f.Fuzz(func(t *testing.T, text string) {
		if max(len(parseConfig(text)), len(splitAlias(text)), len(sqlStatements(text))-1) > len(text) {
			t.Errorf("too many parts of %q", text)
		}
	})
}
