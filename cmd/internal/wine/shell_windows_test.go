package main

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"turngate/runner/process"
)

func TestFilesReachTheCheckAsTheyAreNamed(t *testing.T) {
	p := newProject(t, `[check.lint]
glob = "*.{tsx,md}"
run = '''for f in {files}; do read -r line <"$f"; echo "$f: $line"; [ "$line" = fine ] || bad=1; done; exit $bad'''
`)
	others := []string{"pages/d.tsx", "it's.md", "{a,b}.md", "a b.md", "~.md", "(c).md", "größe.md", "日本.md"}
	for _, name := range others {
		p.write(name, "fine\n")
	}
	p.write("pages/[id].tsx", "BUG\n")
	p.run().ends(1, append(others, "pages/[id].tsx: BUG")...)
	p.write("pages/[id].tsx", "fine\n")
	p.run().ends(0)
}

func TestShellReadsEveryArgumentBack(t *testing.T) {
	// Every word of up to three of these, which are all that MSYS2 or Windows reads anything into.
	pieces := []string{"", "a", "C:", `\`, `"`, "'", " ", "\n", "*", "[a]", "{a,b}", "~", "@", "é"}
	var words []string
	for _, first := range pieces {
		for _, second := range pieces {
			for _, third := range pieces {
				words = append(words, first+second+third)
			}
		}
	}
	words = append(words, `\server\share`, `\\server\share\"`, `C:\dir\`)
	p := newProject(t, "")
	p.write("a", "a file for wildcards to find")
	for _, locale := range []string{"LC_ALL=", "LC_ALL=C", "LC_ALL=en_US.UTF-8"} {
		for batch := range slices.Chunk(words, 1000) {
			command := process.Command{Script: `printf '%s\0' "$@"`, Args: batch, Env: append(os.Environ(), locale)}
			got := strings.Split(p.shell(command), "\x00")
			for i, word := range batch {
				if i >= len(got) || got[i] != word {
					t.Fatalf("with %s, %q arrived as %q", locale, word, got[min(i, len(got)-1)])
				}
			}
		}
	}
}

func TestLongScriptRunsToItsEnd(t *testing.T) {
	script := strings.Repeat(": 'a \"long\" \\ script'\n", 1000) + `echo "end $1 $LINENO"`
	got := newProject(t, "").shell(process.Command{Script: script, Args: []string{"[a]"}, Env: os.Environ()})
	if got != "end [a] 1001\n" {
		t.Errorf("it printed %q", got)
	}
}

func (p *project) shell(command process.Command) string {
	var supervisor process.Supervisor
	defer supervisor.Close()
	var output bytes.Buffer
	command.Dir, command.Output = p.top, &output
	command.Script = "printf @@; " + command.Script // under Wine, sh starts with a warning
	if code, err := supervisor.Run(context.Background(), command); code != 0 || err != nil {
		p.Fatalf("exit code %d, %v: %s", code, err, &output)
	}
	_, printed, _ := strings.Cut(output.String(), "@@")
	return printed
}
