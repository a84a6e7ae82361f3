package runner

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"turngate/checks"
	"turngate/checks/checkout"
)

func TestMain(m *testing.M) {
	// Before Parse, so that the command line can choose others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "15")
	os.Exit(m.Run())
}

// Each check fails exactly when something that it declares holds "bad", so that any stale pass shows.
const sensitive = `
[check.all]
run = "! git ls-files -coz --exclude-standard | xargs -0 grep -sx bad | grep ."
[check.each]
run = "! grep -x bad {files}"
glob = "*.txt"
[check.mode]
run = "test ! -x a.txt"
glob = "a.txt"
[check.input]
run = "! cat gen/in .env 2>/dev/null | grep -x bad"
glob = "none"
inputs = "gen/in"
`

func TestCachedVerdictEqualsFresh(t *testing.T) {
	config, err := checks.Parse("checks.toml", sensitive)
	if err != nil {
		t.Fatal(err)
	}
	file := rapid.SampledFrom([]string{"a.txt", "b.md", "sub/c.txt", "sub/deep/d.txt", "gen/in", ".env"})
	step := rapid.SampledFrom([]string{
		`mkdir -p "$(dirname $F)"; echo bad >$F`, `mkdir -p "$(dirname $F)"; echo bad >$F`,
		`mkdir -p "$(dirname $F)"; echo oak >$F`,
		`touch -r $F .git/time && echo bad >$F && touch -r .git/time $F`,
		`rm -f $F`, `chmod +x a.txt`, `chmod -x a.txt`, `mv $F a.txt`, `rm -rf sub`, `ln -sf "$PWD/$F" link.txt`,
		`git add -A`, `git add -f $F`, `git commit -qm step`, `git rm -q --cached $F`, `git stash -qu`, `git stash pop -q`,
		`git reset -q --hard`, `git update-index --assume-unchanged $F`,
		`echo $F >>.gitignore`, `echo $F >>.git/info/exclude`, `printf 'gen\n.env\n' >.gitignore; : >.git/info/exclude`,
	})
	hits := 0
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		shell := func(script, file string) {
			cmd := exec.Command("sh", "-c", script)
			cmd.Dir = dir
			cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "F=" + file, "EMAIL=dev@example.com", "GIT_AUTHOR_NAME=Dev", "GIT_COMMITTER_NAME=Dev"}
			_ = cmd.Run() // a step that doesn't apply changes nothing
		}
		shell(`git init -q; printf 'gen\n.env\n' >.gitignore; echo oak >a.txt; git add -A; git commit -qm start`, "")
		root := checkout.Find(dir)
		for range 12 {
			shell(step.Draw(rt, "step"), file.Draw(rt, "file"))
			request := Request{Checkout: root, Config: config, Jobs: Whole(config.Checks)}
			if rapid.Bool().Draw(rt, "changed only") {
				changed, err := ChangedSinceHead(t.Context(), root)
				if err != nil {
					rt.Fatal(err)
				}
				request.Jobs = Narrowed(config.Checks, changed)
			}
			results := Run(t.Context(), request)
			request.NoCache = true
			for i, fresh := range Run(t.Context(), request) {
				if results[i].Status != fresh.Status {
					rt.Fatalf("%s: %s (%s), but afresh %s", fresh.Check.Name, results[i].Status, results[i].Why, fresh.Status)
				}
				if results[i].Cached {
					hits++
				}
			}
		}
	})
	if hits == 0 {
		t.Error("the cache never hit, so nothing was compared")
	}
}

func TestPassWithoutALaterScanIsUnconfirmed(t *testing.T) {
	for command, want := range map[string]bool{"true": false, "rm -r .git; touch new": true} {
		dir := t.TempDir()
		if out, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		config, err := checks.Parse("checks.toml", "[check.a]\nrun = '"+command+"'")
		if err != nil {
			t.Fatal(err)
		}
		result := Run(t.Context(), Request{Checkout: checkout.Find(dir), Config: config, Jobs: Whole(config.Checks)})[0]
		if result.Status != Passed || result.Unconfirmed != want {
			t.Errorf("%s: %s, unconfirmed %v", command, result.Status, result.Unconfirmed)
		}
	}
}

func TestLongLogKeepsBothEnds(t *testing.T) {
	log := &logFile{path: filepath.Join(t.TempDir(), "logs", "a.log")}
	chunk := bytes.Repeat([]byte("x"), 60_000)
	_, _ = log.Write([]byte("first"))
	for range 2 * logHead / len(chunk) {
		_, _ = log.Write(chunk)
	}
	_, _ = log.Write([]byte("last"))
	data, err := os.ReadFile(log.close())
	if err != nil || len(data) > logHead+3*logTail || !bytes.HasPrefix(data, []byte("first")) ||
		!bytes.HasSuffix(data, []byte("last")) || !bytes.Contains(data, []byte("left out here")) {
		t.Errorf("%d bytes, %v", len(data), err)
	}
}

func TestPathRewriterIgnoresChunking(t *testing.T) {
	piece := rapid.SampledFrom([]string{"/cache/copy", "/cache", "/copy", "/", "x.go:3\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		var out bytes.Buffer
		rewriter := &pathRewriter{output: &out, from: []byte("/cache/copy"), to: []byte("/app")}
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			_, _ = rewriter.Write([]byte(rest[:n]))
			rest = rest[n:]
		}
		if rewriter.flush(); out.String() != strings.ReplaceAll(text, "/cache/copy", "/app") {
			t.Fatalf("%q became %q", text, out.String())
		}
	})
}

func TestPathRewriterCoversNeighboursAndURLs(t *testing.T) {
	var out strings.Builder
	rewriter := newPathRewriter(&out, "/cache/root/src/my app", "/src/my app")
	_, _ = rewriter.Write([]byte("/cache/root/src/my app/a.go file:///cache/root/src/my%20app /cache/root/src/lib/b.go"))
	if rewriter.flush(); out.String() != "/src/my app/a.go file:///src/my%20app /src/lib/b.go" {
		t.Errorf("got %q", out.String())
	}
}

func TestSearchPath(t *testing.T) {
	for _, c := range []struct{ current, saved, want string }{
		{"/usr/bin:/bin", "/pyenv:/usr/bin", "/pyenv:/usr/bin:/bin"},
		{"/nvm:/usr/bin", "/pyenv:/usr/bin", "/nvm:/usr/bin:/pyenv"},
		{"/git/core:/usr/bin:/usr/bin", "", "/usr/bin"},
	} {
		if got := searchPath(c.current, c.saved, "/git/core"); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestMissingPrograms(t *testing.T) {
	check := checks.Check{Run: `f() { true; }; f && cd /tmp && X=1 no-such-tool absent-argument | sort; $TOOL; ./no-such-script`}
	if got := strings.Join(MissingPrograms(t.TempDir(), check, ""), " "); got != "no-such-tool ./no-such-script" {
		t.Errorf("got %q", got)
	}
}
