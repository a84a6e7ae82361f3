//go:build unix

package tree

import (
	"strings"
	"testing"
	"time"
)

func TestDisturbed(t *testing.T) {
	const comeAndGo = "put src/gone; rm src/gone; "
	for _, c := range []struct{ name, change, want string }{
		{"changed", "put a.txt two; put src/new.txt", "a.txt src/new.txt"},
		{"changed back", "forge a.txt two; forge a.txt one", "a.txt"},
		{"removed and restored", "mv a.txt ..; mv ../a.txt .", "./ a.txt"},
		{"link replaced by its like", "ln -s a.txt n; mv n link.txt", "link.txt"},
		{"not kept", "put src/c.md new; put src/n; mv src/n src/c.md", ""},
		{"came and went", comeAndGo, "src/"},
		{"came and went at the top", "put d/e; rm -r d", "./"},
		{"came and went beside edits in place", comeAndGo + "put src/c.md new; put src/o.log new; put src/build/new", "src/"},
		{"add and commit", "commit; git gc -q", ""},
		{"ignored folder made", "put lone/build/x", ""},
		{"Python's caches, which no rule ignores", "put lone/__pycache__/m.txt; put .mypy_cache/3/c.txt", ""},
		{"ignored file rewritten", "put src/o.log new", ""},
		{"ignored file replaced", "put src/n; mv src/n src/o.log", ""},
		{"ignored file made again", "rm src/o.log; put src/o.log", ""},
		{"ignored folder made again", "rm -r src/build; put src/build/x", ""},
		{"ignored file removed", "rm src/o.log", ""},
		{"in an ignored folder", "put build/n; rm build/n", ""},
		{"in a folder that ignores itself", "put .cache/n; rm .cache/n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, usual+`put src/c.md; put src/o.log; put src/build/x; put lone/f; put .cache/.gitignore '*'
put ../a.txt; ln -s a.txt link.txt; put untracked.txt`)
			before := p.scan()
			p.sh(c.change)
			keep := func(path string) bool {
				return strings.HasSuffix(path, ".txt") && (path != "link.txt" || strings.Contains(c.name, "link"))
			}
			equal(t, "Disturbed", before.Disturbed(p.scan(), keep), strings.Fields(c.want)...)
		})
	}
}

func TestDisturbedMatches(t *testing.T) {
	p := newProject(t, usual+"put ../lib/l; put .env one")
	before := p.matching("../lib", ".env")
	p.sh("put build/n; put ../lib/n; rm build/n ../lib/n; forge .env two; forge .env one")
	equal(t, "Disturbed", before.Disturbed(p.matching("../lib", ".env"), nil), "../lib/", ".env")
}

func TestChangedSince(t *testing.T) {
	p := newProject(t, usual)
	since := time.Now().Add(30 * time.Millisecond)
	time.Sleep(time.Until(since))
	p.sh("put x.log new; put build/new; commit")
	if s := p.scan(); s.ChangedSince(since) && s.entries.facts[0].stamp.lag() < int64(time.Second) {
		t.Error("only ignored files changed")
	}
	p.sh("rm src/b.txt")
	if !p.scan().ChangedSince(since) {
		t.Error("a deletion went unnoticed")
	}
}

func TestDigestAsText(t *testing.T) {
	want := digestOf("text")
	text, err := want.MarshalText()
	must(t, err)
	var got Digest
	if err := got.UnmarshalText(text); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"", string(text) + "00", "x" + string(text[1:])} {
		if got.UnmarshalText([]byte(bad)) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
