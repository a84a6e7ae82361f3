//go:build unix

package tree

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"turngate/checks"
)

// randomChange draws a shell command. Few names make them collide, and many of the commands then fail.
func randomChange(t *rapid.T) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	dir := func() string { return pick(".", ".", "a", "b", "a/b", "b/node_modules", "../out") }
	path := func() string { return dir() + "/" + pick("a", "b", "f", "f", "g.log", "CACHEDIR.TAG") }
	rule := func() string {
		return pick("a", "b/", "/f", "f", "*.log", "!*.log", "*", "!a", "a/*", ".gitignore", "#")
	}
	return strings.NewReplacer("PATH", path(), "OTHER", path(), "DIR", dir(), "TEXT", pick("1", "2"), "RULES", "'"+rule()+"\n"+rule()+"'").Replace(pick(
		"put PATH TEXT", "put PATH TEXT; put OTHER TEXT", "forge PATH TEXT", "put DIR/temp TEXT; mv DIR/temp PATH",
		"rm -rf PATH", "mv PATH OTHER", "mkdir -p PATH", "chmod +x PATH", "touch PATH", "ln -sfn $PWD/OTHER PATH",
		"put DIR/.gitignore RULES", "rm DIR/.gitignore", "put DIR/.git/info/exclude RULES", "put ../rules RULES",
		"git config core.excludesFile $BASE/rules", "git add -A", "git -C DIR add -f .", "git add -f PATH", "git rm -rf --cached PATH",
		"commit", "git stash -u", "git stash pop", "git reset --hard", "git update-index --assume-unchanged PATH",
		"git init --template= a/b", "git init --template= b", "(cd DIR; commit)", "rm -rf a/b/.git b/.git",
	))
}

// Stamps must never change the answer: a scan with them equals one without, and both equal git's own
// list, hashed from scratch. Use -rapid.checks and -rapid.seed for a longer or another run.
func TestStampsNeverChangeTheAnswer(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": "8", "rapid.seed": "1"} {
		if !given[name] {
			must(t, flag.Set(name, value))
		}
	}
	parent := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", parent)
	rapid.Check(t, func(t *rapid.T) {
		base, err := os.MkdirTemp(parent, "")
		must(t, err)
		defer os.RemoveAll(base)
		p := newProjectIn(t, base, "put f 1; put a/f 1; put a/b/g.log 1; put b/f 1; put ../out/f 1")
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{
			"f", "*.log", "a", "a/b", "a/*/f", "b/**", "../out", "../out/a/f", "**/node_modules/f", "!g.log", "a/CACHEDIR.TAG",
		}), 1, 3).Draw(t, "patterns")
		for range 25 {
			change := randomChange(t)
			t.Log(change)
			p.sh(fmt.Sprintf("(%s) || :", change))
			if rapid.IntRange(0, 3).Draw(t, "skip") == 3 {
				continue
			}
			p.ahead = rapid.SampledFrom([]time.Duration{time.Hour, time.Hour, time.Hour, 0, -time.Hour}).Draw(t, "clock")
			warm, warmMatches := p.verified(), p.matching(lines...)
			cold, coldMatches := p.withoutState(lines)
			if warm.ID() != cold.ID() || warm.shape != cold.shape || warmMatches.ID() != coldMatches.ID() {
				t.Fatalf("stamps made a difference: %q, beyond %q", warm.Diff(cold), warmMatches.Diff(coldMatches))
			}
		}
	})
}

func (p *project) withoutState(lines []string) (main, beyond *Snapshot) {
	must(p.t, os.Rename(p.StateDir(), p.base+"/state"))
	patterns, err := checks.Compile(lines...)
	must(p.t, err)
	main = p.scan()
	beyond, err = main.ScanMatching(context.Background(), patterns)
	must(p.t, err)
	must(p.t, os.RemoveAll(p.StateDir()))
	must(p.t, os.Rename(p.base+"/state", p.StateDir()))
	return main, beyond
}
