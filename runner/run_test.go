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
		list := strings.NewReplacer(":", string(filepath.ListSeparator)).Replace
		if got := searchPath(list(c.current), list(c.saved), []string{"/git/core"}); got != list(c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestMissingPrograms(t *testing.T) {
	check := checks.Check{Run: `f() { true; }; f && cd /tmp && X=1 no-such-tool absent-argument | git; $TOOL; ./no-such-script`}
	if got := strings.Join(MissingPrograms(t.TempDir(), check, ""), " "); got != "no-such-tool ./no-such-script" {
		t.Errorf("got %q", got)
	}
}
