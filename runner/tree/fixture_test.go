//go:build unix

package tree

import (
	"context"
	"crypto/sha256"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": "", "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	os.Unsetenv("GIT_CONFIG_GLOBAL")
	m.Run()
}

// A reporter is a *testing.T or a *rapid.T.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A project is a real repository in base/top.
type project struct {
	t reporter
	checkout.Checkout
	base string
	// ahead is added to the time. An hour makes every stamp settled, so that only stamps can show a change.
	ahead time.Duration
}

func newProject(t *testing.T, script string) *project { return newProjectIn(t, t.TempDir(), script) }

func newProjectIn(t reporter, base, script string) *project {
	t.Helper()
	p := &project{t: t, Checkout: checkout.Find(base), ahead: time.Hour}
	p.base = p.Top
	p.sh("git init -q --template= top; cd top; mkdir .git/info; " + script)
	p.Checkout = checkout.Find(p.base + "/top")
	return p
}

// prelude has put, which writes a file and its folders, and forge, which keeps a file's size and mtime.
const prelude = `set -e
put() { case $1 in */*) mkdir -p -- "${1%/*}";; esac; printf '%s\n' "${2-text}" >"$1"; }
forge() { touch -r "$1" "$BASE/time"; put "$1" "$2"; touch -r "$BASE/time" "$1"; }
commit() { git add -A 2>/dev/null; git commit -q --allow-empty -m change; }
`

func (p *project) sh(script string) {
	p.t.Helper()
	p.awaitTick()
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Env = p.Top, append(slices.DeleteFunc(os.Environ(), git.IsRepositoryVariable), "BASE="+p.base)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// awaitTick makes true what a clock that runs ahead claims: that a write now gives a time no file has yet.
func (p *project) awaitTick() {
	write := func() int64 {
		must(p.t, os.WriteFile(p.base+"/tick", []byte("x"), 0o600))
		stamp, err := StampOf(p.base + "/tick")
		must(p.t, err)
		return stamp.Ctime
	}
	for first := write(); write() == first; {
		time.Sleep(time.Millisecond)
	}
}

func (p *project) now() time.Time { return time.Now().Add(p.ahead) }

func (p *project) scan() *Snapshot {
	p.t.Helper()
	s, err := scanAt(context.Background(), p.Checkout, p.now)
	must(p.t, err)
	return s
}

func (p *project) matching(lines ...string) *Snapshot {
	p.t.Helper()
	patterns, err := checks.Compile(lines...)
	must(p.t, err)
	s, err := p.scan().ScanMatching(context.Background(), patterns)
	must(p.t, err)
	return s
}

// verified scans, and holds the result against what git lists now, hashed from scratch.
func (p *project) verified() *Snapshot {
	p.t.Helper()
	s := p.scan()
	want := map[string]fact{}
	p.hashListed("", want)
	sameFiles(p.t, s, want)
	listed, err := List(context.Background(), p.Checkout)
	must(p.t, err)
	equal(p.t, "List", listed, s.Files(nil)...)
	return s
}

func (p *project) hashListed(dir string, into map[string]fact) {
	p.t.Helper()
	out, err := git.Run(context.Background(), p.Top+"/"+dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	must(p.t, err)
	for _, name := range git.Fields(out) {
		path := dir + strings.TrimSuffix(name, "/")
		full := p.Top + "/" + path
		if parent, _ := filepath.EvalSymlinks(filepath.Dir(full)); parent != filepath.Dir(full) {
			continue // to git, a file behind a link has been deleted
		}
		if f, ok := hashFromScratch(full); ok {
			if dir != "" {
				f.role = nested
			}
			into[path] = f
		} else if inner, ok := checkout.At(full); ok && inner.CommonDir != p.CommonDir {
			p.hashListed(path+"/", into)
		}
	}
}

func hashFromScratch(path string) (fact, bool) {
	var f fact
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		data, _ := os.ReadFile(path)
		f = fact{kind: file + kind(info.Mode()>>6&1), sum: sha256.Sum256(data)}
	}
	if text, err := os.Readlink(path); err == nil {
		kinds := map[kind]kind{absent: otherLink, file: linkToFile, program: linkToProgram}
		f = fact{kind: kinds[f.kind], sum: digestOf("link", text, string(f.sum[:]))}
	}
	return f, f.kind != absent
}

func sameFiles(t reporter, got *Snapshot, want map[string]fact) {
	t.Helper()
	var expected table
	for _, path := range slices.Sorted(maps.Keys(want)) {
		expected.add(entry{path, want[path]})
	}
	pair(&got.entries, &expected, func(path string, a, b *fact) {
		if !a.sameContent(b) {
			t.Fatalf("%q is %+v, want %+v", path, *a, *b)
		}
	})
	if got.ID() != expected.digest(nil) {
		t.Fatalf("the ID is not that of the files")
	}
}

func must(t reporter, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal(t reporter, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s = %q, want %q", what, got, want)
	}
}
