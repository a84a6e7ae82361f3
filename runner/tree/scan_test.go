//go:build unix

package tree

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"turngate/checks/checkout"
)

const (
	usual = `put .gitignore '*.log
build/'; put a.txt one; put src/b.txt; put x.log; put build/out; commit; `
	withSubmodule = `git init -q ../lib; (cd ../lib; put l.txt; put .gitignore '*.tmp'; commit)
git -c protocol.file.allow=always submodule -q add ../lib lib; put lib/x.tmp; commit; `
	withNested = `git init -q inner; put inner/i.txt; put inner/i.log; `
)

func TestScanSeesEachChange(t *testing.T) {
	for _, c := range []struct{ name, setup, change, want string }{
		{"same size and mtime", "", "forge a.txt two", "a.txt"},
		{"replaced with the same size and mtime", "", "put n two; touch -r a.txt n; mv n a.txt", "a.txt"},
		{"line endings under text=auto", "put .gitattributes '* text=auto'; commit", `printf 'one\r\n' >a.txt; git add -A`, "a.txt"},
		{"deletion", "", "rm src/b.txt", "src/b.txt"},
		{"deleted folder", "", "rm -r src", "src/b.txt"},
		{"restored", "rm -r src", "git checkout -q .", "src/b.txt"},
		{"renamed folder", "", "mv src lib", "lib/b.txt|src/b.txt"},
		{"file becomes a folder", "", "rm a.txt; put a.txt/c", "a.txt|a.txt/c"},
		{"folder becomes a link to itself", "", "mv src ../src; ln -s ../src src", "src|src/b.txt"},
		{"executable bit", "", "chmod +x a.txt", "a.txt"},
		{"link retargeted", "ln -s one l", "rm l; ln -s two l", "l"},
		{"file becomes a link to the same text", "put ../same one", "rm a.txt; ln -s ../same a.txt", "a.txt"},
		{"link's target outside", "put ../t one; ln -s ../t l", "forge ../t two", "l"},
		{"link's target ignored", "ln -s x.log l", "put x.log new", "l"},
		{"link's target appears", "ln -s ../t l", "put ../t", "l"},
		{"link's target loses its executable bit", "put ../t; chmod +x ../t; ln -s ../t l", "chmod -x ../t", "l"},
		{"link to itself", "", "ln -s l l", "l"},
		{"assume-unchanged", "git update-index --assume-unchanged a.txt", "put a.txt two", "a.txt"},
		{"skip-worktree", "git update-index --skip-worktree a.txt", "put a.txt two", "a.txt"},
		{"sparse checkout", "", "git sparse-checkout set --cone --sparse-index none", "src/b.txt"},
		{"split index", "git update-index --split-index", "git add -f x.log", "x.log"},
		{"ignored file added", "", "git add -f x.log", "x.log"},
		{"file in an ignored folder added", "put build/other", "git add -f build/out", "build/out"},
		{"tracked ignored file edited", "git add -f build/out", "put build/out new; put build/new", "build/out"},
		{"tracked ignored file restored", "git add -f build/out; rm -r build", "put build/out", "build/out"},
		{"ignored file no longer tracked", "git add -f x.log", "git rm -q --cached x.log", "x.log"},
		{"rule removed", "", "put .gitignore build/", ".gitignore|x.log"},
		{"rules removed", "", "rm .gitignore", ".gitignore|build/out|x.log"},
		{"deep rule", "put src/d/y.log", "put src/.gitignore '!y.log'", "src/.gitignore|src/d/y.log"},
		{"ignored rules", "put c/.gitignore '*'; put c/f", "put c/.gitignore .gitignore", "c/f"},
		{"rule for a folder's content", "put c/f; put c/g", "put .git/info/exclude 'c/*\n!c/g'", "c/f"},
		{"info/exclude", "put n; put .git/info/exclude n", "forge .git/info/exclude m", "n"},
		{"core.excludesFile set", "put n; put ../rules n", "git config core.excludesFile ../rules", "n"},
		{"core.excludesFile created", "put n; git config core.excludesFile $BASE/rules", "put ../rules n", "n"},
		{"included config created", "put n; put ../rules n; git config include.path ../../more", "git config -f ../more core.excludesFile ../rules", "n"},
		{"config of a branch", "put n; put ../rules n; git config -f ../more core.excludesFile ../rules; git config includeIf.onbranch:b.path ../../more", "git checkout -q -b b", "n"},
		{"new in an empty folder", "mkdir -p e/f", "put e/f/g", "e/f/g"},
		{"new in an untracked folder", "put u/v", "put u/w", "u/w"},
		{"new beside only ignored files", "put logs/1.log", "put logs/keep", "logs/keep"},
		{"new with the folder's mtime forged", "", "touch -r src ../time; put src/c; touch -r ../time src", "src/c"},
		{"ignored folder becomes a file", "", "rm -r build; put build", "build"},
		{"odd names", "", `put './:(top)x'; put './:!y.log'; put '*'; put ./-f; put 'a
b/ c'`, "*|-f|:(top)x|a\nb/ c"},
		{"FIFO for a file", "", "rm a.txt; mkfifo a.txt pipe", "a.txt"},
		{"link to a FIFO", "mkfifo ../pipe", "ln -s ../pipe l", "l"},
		{"submodule edited", withSubmodule, "forge lib/l.txt next; put lib/y.tmp; put lib/new.log", "lib/l.txt|lib/new.log"},
		{"submodule's index", withSubmodule, "git -C lib add -f x.tmp", "lib/x.tmp"},
		{"submodule emptied", withSubmodule, "git submodule -q deinit -f lib >/dev/null", "lib/.gitignore|lib/l.txt"},
		{"nested repository edited", withNested, "put inner/i.log new", "inner/i.log"},
		{"nested repository's rules", withNested, "put inner/.git/info/exclude i.txt", "inner/i.txt"},
		{"nested repository dissolved", withNested, "rm -rf inner/.git", "inner/i.log|inner/i.txt"},
		{"nested repository completed", withNested + "mv inner/.git/HEAD ..", "mv ../HEAD inner/.git", "inner/i.log|inner/i.txt"},

		{"touch", "", "touch a.txt src", ""},
		{"add and commit", "put new; put a.txt two", "commit", ""},
		{"no longer tracked", "", "git rm -q --cached a.txt", ""},
		{"nested repository added", withNested + "(cd inner; commit)", "commit", ""},
		{"repository made around tracked files", "", "git init -q src", ""},
		{"ignored files", "", "put y.log; put build/new; rm x.log; mkdir empty", ""},
		{"worktree inside", "", "git worktree add -q trees/w; put trees/w/new", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, usual+c.setup)
			before := p.scan()
			p.sh(c.change)
			after := p.verified()
			if got := strings.Join(after.Diff(before), "|"); got != c.want || (after.ID() == before.ID()) != (c.want == "") {
				t.Fatalf("Diff = %q, want %q; IDs %v and %v", got, c.want, before.ID(), after.ID())
			}
			if p.scan().ID() != after.ID() {
				t.Fatal("a second scan differs")
			}
		})
	}
}

func TestScanFollowsTheUsersRules(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	p := newProject(t, "put a; put b; put c; put d")
	step := func(script string, want ...string) {
		t.Helper()
		p.sh(script)
		equal(t, "Files after "+script, p.verified().Files(nil), want...)
	}
	step(":", "a", "b", "c", "d")
	step("put ~/.config/git/ignore a", "b", "c", "d")
	step("put $BASE/xdg/git/ignore b", "b", "c", "d")
	t.Setenv("XDG_CONFIG_HOME", p.base+"/xdg")
	step(":", "a", "c", "d")
	step("put ~/dotfiles/rules c; ln -s dotfiles/rules ~/rules; git config --global core.excludesFile '~/rules'", "a", "b", "d")
	step("forge ~/dotfiles/rules d", "a", "b", "c")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	step(":", "a", "c", "d")
}

func TestNameThatIsNotUTF8(t *testing.T) {
	p := newProject(t, "put .gitignore '*.log'")
	if os.WriteFile(p.Top+"/\xff\xfe", nil, 0o600) != nil {
		t.Skip("this file system refuses such names")
	}
	must(t, os.WriteFile(p.Top+"/\xff.log", nil, 0o600))
	equal(t, "Files", p.verified().Files(nil), ".gitignore", "\xff\xfe")
}

func TestPythonCachesCountOnlyIfTracked(t *testing.T) {
	p := newProject(t, "put a/__pycache__/tracked; put b/__pycache__; commit; put __pycache__/m.pyc")
	equal(t, "Files", p.scan().Files(nil), "a/__pycache__/tracked", "b/__pycache__")
}

func TestLinkedWorktree(t *testing.T) {
	p := newProject(t, usual+"git worktree add -q ../linked; put ../linked/n")
	p.Checkout = checkout.Find(p.base + "/linked")
	equal(t, "Files", p.verified().Files(nil), ".gitignore", "a.txt", "n", "src/b.txt")
	p.sh("put ../top/.git/info/exclude n")
	equal(t, "Files", p.verified().Files(nil), ".gitignore", "a.txt", "src/b.txt")
}

func TestFilesAndDigests(t *testing.T) {
	p := newProject(t, usual+withSubmodule+withNested+"ln -s a.txt to-file; ln -s src to-folder; ln -s none to-none")
	s := p.verified()
	equal(t, "Files", s.Files(nil), ".gitignore", ".gitmodules", "a.txt", "src/b.txt")
	inSrc := func(path string) bool { return strings.HasPrefix(path, "src/") }
	equal(t, "kept Files", s.Files(inSrc), "src/b.txt")
	if s.Digest(func(string) bool { return true }) != s.ID() || s.Digest(nil) != s.ID() {
		t.Error("the digest of all files is not the ID")
	}
	if sum, _ := s.Sum("a.txt"); sum.String() != "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806" {
		t.Errorf("Sum = %v", sum)
	}
	for _, path := range []string{"x.log", "src", "src/", "none", ""} {
		if _, ok := s.Sum(path); ok {
			t.Errorf("%q has a Sum", path)
		}
	}

	p.sh("cp -Rp . ../copy; put a.txt two")
	if edited := p.scan(); edited.Digest(inSrc) != s.Digest(inSrc) || edited.ID() == s.ID() {
		t.Error("an edit must change the ID, and only the digests that keep the file")
	}
	p.Checkout = checkout.Find(p.base + "/copy")
	if p.verified().ID() != s.ID() {
		t.Error("a copy has another ID")
	}
}

// The stat cache is given the new file's stamp, as if the write had come within the same tick.
func TestStampFromAnUnsafeTimeIsNotTrusted(t *testing.T) {
	for name, c := range map[string]struct {
		read, now time.Duration
		trusted   bool
	}{
		"read long after the write":       {time.Hour, 2 * time.Hour, true},
		"read as it was written":          {0, time.Hour, false},
		"clock set back to the stamp":     {time.Hour, 0, false},
		"clock set back past the stamp":   {time.Hour, -time.Hour, false},
		"clock has passed a future stamp": {-time.Hour, time.Hour, false},
		"stamp still in the future":       {-2 * time.Hour, -time.Hour, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "put a one")
			p.ahead = c.read
			s := p.scan()
			p.sh("put a two")
			stamp, err := StampOf(p.Top + "/a")
			must(t, err)
			f := &s.entries.facts[len(s.entries.facts)-1]
			f.stamp, f.seen = stamp, stamp.Ctime+int64(c.read)
			s.save(false)
			s.clock = func() time.Time { return time.Unix(0, stamp.Ctime).Add(c.now) }
			later, err := scanAt(t.Context(), p.Checkout, s.clock)
			must(t, err)
			if trusted := later.ID() == s.ID(); trusted != c.trusted {
				t.Errorf("trusted = %v", trusted)
			}
		})
	}
}

func TestUsualChangesNeedNoGit(t *testing.T) {
	p := newProject(t, usual+withSubmodule)
	p.scan()
	stored, err := StampOf(cachePath(p.Checkout, "tree"))
	must(t, err)
	path := os.Getenv("PATH")
	withoutGit := func() *Snapshot {
		t.Setenv("PATH", "")
		defer t.Setenv("PATH", path)
		return p.scan()
	}
	s := withoutGit()
	if again, _ := StampOf(s.file); again != stored {
		t.Error("the stat cache of an unchanged tree was rewritten")
	}
	p.sh("put a.txt two; put src/temp new; mv src/temp src/b.txt; rm lib/l.txt; put build/more")
	equal(t, "Diff", withoutGit().Diff(s), "a.txt", "lib/l.txt", "src/b.txt")
}

func TestScanLeavesGitAlone(t *testing.T) {
	p := newProject(t, usual+"touch a.txt; put new; : >.git/index.lock; cp -Rp .git ../before")
	p.verified()
	p.sh("rm -r .git/turngate; diff -r .git ../before")
}

// A git that finds other rules than were stamped stands for a switch of branches during the scan.
func TestRulesThatMoveWhileGitReadsThem(t *testing.T) {
	for name, change := range map[string]string{
		"changed": "echo new >>.gitignore",
		"created": "echo new >src/.gitignore",
		"outside": "echo new >.git/info/exclude",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, usual+`put src/new; put ../bin/git "#!/bin/sh
case \$3 in check-ignore) mkdir ../once 2>/dev/null && `+change+`;; esac
exec $(command -v git) \"\$@\""; chmod +x ../bin/git`)
			t.Setenv("PATH", p.base+"/bin:"+os.Getenv("PATH"))
			p.scan()
			p.sh("test -d ../once; git checkout -q .gitignore; rm -f src/.gitignore .git/info/exclude")
			if _, ok := p.verified().Sum("src/new"); !ok {
				t.Error("src/new is still ignored")
			}
		})
	}
}

func TestUnreadable(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	p := newProject(t, usual)
	t.Cleanup(func() { p.sh("chmod -R u+rwx .") })
	last := p.scan()
	for _, c := range [][2]string{
		{"chmod 200 a.txt", "a.txt"}, {"forge a.txt two", "a.txt"}, {"chmod 600 a.txt", "a.txt"},
		{"chmod 0 src", "src/b.txt"}, {"chmod 700 src", "src/b.txt"}, {"chmod -R a-w .git; put a.txt new", "a.txt"},
	} {
		p.sh(c[0])
		s := p.scan()
		equal(t, "Diff after "+c[0], s.Diff(last), c[1])
		last = s
	}
	p.sh("chmod 100 src")
	if _, err := Scan(t.Context(), p.Checkout); err == nil {
		t.Error("files that a check can open but nobody can list were passed over")
	}
}

func TestScanFails(t *testing.T) {
	p := newProject(t, "put a")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	fails := func(ctx context.Context, c checkout.Checkout, want string) {
		t.Helper()
		if _, err := Scan(ctx, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
	fails(t.Context(), checkout.Checkout{Top: p.base}, "not a git checkout")
	fails(cancelled, p.Checkout, "canceled")
	p.sh("put .git/index garbage")
	fails(t.Context(), p.Checkout, "index")
	t.Setenv("PATH", "")
	fails(t.Context(), p.Checkout, "not found")
}

func TestListOutsideGit(t *testing.T) {
	p := newProject(t, `rm -r .git; put a; put CACHEDIR.TAG; put d/b; ln -s a l; ln -s d m; mkfifo pipe; put .hidden/c
put d/node_modules/x; put env/pyvenv.cfg; put env/lib/y; put target/CACHEDIR.TAG; put inner/.git/HEAD`)
	files, err := List(t.Context(), checkout.Checkout{Top: p.base + "/top"})
	must(t, err)
	equal(t, "List", files, ".hidden/c", "CACHEDIR.TAG", "a", "d/b")
}
