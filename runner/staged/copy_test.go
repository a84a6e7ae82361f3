//go:build unix

package staged

import (
	"flag"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"turngate/checks/fspath"
	"turngate/runner/state"
	"turngate/runner/tree"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20")
	os.Exit(m.Run())
}

// change does one random thing to a tree. The names overlap, so that files and folders replace each other.
func change(t *rapid.T, top, outside string) {
	names := []string{"a", "a/b", "a/b/c", "a.txt", "d/e", "d/f g", "d", "-x", "new\nline", "é*"}
	name := rapid.SampledFrom(names).Draw(t, "name")
	must(t, ensureFolder(top, path.Dir(name)))
	must(t, removeAll(fspath.Under(top, name)))
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
	case 1:
		must(t, os.Symlink(outside, fspath.Under(top, name)))
	case 2:
		must(t, os.WriteFile(fspath.Under(top, name), []byte("program"), 0o755))
	default:
		write(t, top, name, strconv.Itoa(rapid.IntRange(0, 2).Draw(t, "content")))
	}
}

func TestCopyEqualsAFreshCheckoutWhateverChecksDidToIt(t *testing.T) {
	base := isolate(t)
	outside := filepath.Join(base, "outside")
	for _, name := range []string{"b/c", "e", "f g"} {
		write(t, outside, name, "not to be touched")
	}
	untouched := contents(t, outside)
	rapid.Check(t, func(t *rapid.T) {
		scratch, err := os.MkdirTemp(base, "")
		must(t, err)
		top := stagedProject(t, filepath.Join(scratch, "project"), "steady", "steady")
		runGit(t, top, "commit", "-qm", "first")
		var steady tree.Stamp
		for round := range 4 {
			for range rapid.IntRange(0, 4).Draw(t, "staged changes") {
				change(t, top, outside)
			}
			runGit(t, top, "add", "-A")
			change(t, top, outside)
			before := contents(t, top)

			c := opened(t, top)
			private := c.Checkout.Top
			fresh := filepath.Join(scratch, strconv.Itoa(round))
			runGit(t, top, "checkout-index", "-a", "--prefix="+fresh+"/")
			if got, want := contents(t, private), contents(t, fresh); !maps.Equal(got, want) {
				t.Fatalf("the copy holds %q, want %q", got, want)
			}
			if got, want := runGit(t, private, "ls-files", "-s"), runGit(t, top, "ls-files", "-s"); got != want {
				t.Fatalf("the copy's index is\n%swant\n%s", got, want)
			}
			runGit(t, private, "diff-files", "--quiet")
			if !maps.Equal(contents(t, top), before) || !maps.Equal(contents(t, outside), untouched) {
				t.Fatalf("files outside the copy changed")
			}
			stamp, _ := tree.StampOf(fspath.Under(private, "steady"))
			if round > 0 && stamp != steady {
				t.Fatalf("a file that nobody changed was written again")
			}
			steady = stamp
			for range rapid.IntRange(0, 3).Draw(t, "damage") {
				change(t, private, outside)
			}
			c.Close()
			if !maps.Equal(contents(t, outside), untouched) {
				t.Fatalf("the sweep changed files outside the copy")
			}
		}
	})
}

func TestCopySurvivesTheLossOfAnyPart(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"), "src/a", "a", ".gitattributes", "")
	want := contents(t, top)
	for name, harm := range map[string]func(c *Copy){
		"git folder":  func(c *Copy) { must(t, removeAll(c.Checkout.CommonDir)) },
		"files":       func(c *Copy) { must(t, removeAll(c.root())) },
		"record":      func(c *Copy) { write(t, c.home, "record", "garbage") },
		"entries":     func(c *Copy) { write(t, "", c.stateFile(c.repositories[0], "entries"), "garbage") },
		"index":       func(c *Copy) { write(t, "", c.stateFile(c.repositories[0], "index"), "garbage") },
		"stale lock":  func(c *Copy) { write(t, c.Checkout.CommonDir, "index.lock", "") },
		"attributes":  func(c *Copy) { write(t, c.Checkout.Top, ".gitattributes", "* eol=crlf") },
		"nested repo": func(c *Copy) { stagedProject(t, fspath.Under(c.Checkout.Top, "nested"), "x", "x") },
		"hidden litter": func(c *Copy) {
			write(t, c.Checkout.Top, "src/.gitignore", "litter")
			write(t, c.Checkout.Top, "src/litter", "")
		},
		"read-only folder": func(c *Copy) {
			write(t, c.Checkout.Top, "locked/litter", "")
			must(t, os.Chmod(fspath.Under(c.Checkout.Top, "locked"), 0o500))
		},
	} {
		harm(refreshed(t, top))
		private := refreshed(t, top).Checkout.Top
		if got := contents(t, private); !maps.Equal(got, want) {
			t.Errorf("%s: the copy holds %q, want %q", name, got, want)
		}
		runGit(t, private, "add", ".")
	}
}

func TestBuildOutputStaysWarmButBytecodeOfAChangedFileGoes(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"),
		".gitignore", "target/\n__pycache__/", "pkg/a.py", "x = 1")
	private := refreshed(t, top).Checkout.Top
	write(t, private, "target/built", "")
	write(t, private, "pkg/__pycache__/a.pyc", "")
	stagedProject(t, top, "pkg/a.py", "x = 2")
	refreshed(t, top)
	if !fspath.Lexists(fspath.Under(private, "target/built")) || fspath.Lexists(fspath.Under(private, "pkg/__pycache__")) {
		t.Errorf("the copy holds %q", contents(t, private))
	}
}

func TestEditBehindATrackedLinkDoesNotRebuildTheCopy(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"), ".gitignore", "warm", "a", "1")
	must(t, os.Symlink("a", fspath.Under(top, "link")))
	private := refreshed(t, stagedProject(t, top)).Checkout.Top
	write(t, private, "warm", "")
	refreshed(t, stagedProject(t, top, "a", "2"))
	if read(t, private, "link") != "2" || !fspath.Lexists(fspath.Under(private, "warm")) {
		t.Errorf("the copy holds %q", contents(t, private))
	}
}

func TestTempFolderServesWhereTheCacheCannotBeWritten(t *testing.T) {
	base := isolate(t)
	top := stagedProject(t, filepath.Join(base, "project"), "a", "a")
	write(t, base, "home/turngate", "a file is in the way")
	write(t, base, "home/Library", "a file is in the way")
	t.Setenv("TMPDIR", base)
	c := refreshed(t, top)
	if read(t, c.Checkout.Top, "a") != "a" {
		t.Fatal("the copy lacks the file")
	}
	must(t, os.Chmod(filepath.Dir(c.home), 0o777))
	_, err := Open(t.Context(), c.index, nil, nil)
	if err == nil || !strings.Contains(err.Error(), `tree = "working"`) {
		t.Errorf("with a temp folder that others can write, the error is %v", err)
	}
}

func TestSHA256Repository(t *testing.T) {
	base := isolate(t)
	runGit(t, base, "init", "-q", "--object-format=sha256", "project")
	top := stagedProject(t, filepath.Join(base, "project"), "a", "one")
	runGit(t, top, "commit", "-qm", "first")
	stagedProject(t, top, "a", "two")
	if got := runGit(t, refreshed(t, top).Checkout.Top, "status", "--porcelain"); got != "M  a\n" {
		t.Errorf("git status in the copy says %q", got)
	}
}

func TestCopiesOfOldAndRemovedWorktreesAreTrimmed(t *testing.T) {
	base := isolate(t)
	homes := map[string]string{}
	for _, name := range []string{"recent", "old", "removed", "busy"} {
		homes[name] = refreshed(t, stagedProject(t, filepath.Join(base, name), "a", "a")).home
	}
	longAgo := time.Now().Add(-unusedFor - time.Hour)
	must(t, os.Chtimes(filepath.Join(homes["old"], originFile), longAgo, longAgo))
	must(t, removeAll(filepath.Join(base, "removed")))
	must(t, removeAll(filepath.Join(base, "busy")))
	unlock, err := state.Lock(t.Context(), homes["busy"]+".lock", nil)
	must(t, err)
	defer unlock()

	Trim(t.Context())
	for name, want := range map[string]bool{"recent": true, "old": false, "removed": false, "busy": true} {
		if got := fspath.Lexists(homes[name]); got != want {
			t.Errorf("the %s copy exists: %v, want %v", name, got, want)
		}
	}
}

// To run this on Linux, point TMPDIR at a file system that ignores case, such as exFAT.
func TestFolderRenamedInCase(t *testing.T) {
	top := stagedProject(t, filepath.Join(isolate(t), "project"), ".gitignore", "build", "Parts/a", "1", "Parts/b", "1")
	if !fspath.Lexists(fspath.Under(top, ".GITIGNORE")) {
		t.Skip("this file system tells case apart")
	}
	runGit(t, top, "commit", "-qm", "first")
	first := opened(t, top)
	write(t, first.Checkout.Top, "Parts/build/cache", "it keeps the folder, and so its old name")
	first.Close()

	must(t, os.Rename(fspath.Under(top, "Parts"), fspath.Under(top, "between")))
	must(t, os.Rename(fspath.Under(top, "between"), fspath.Under(top, "parts")))
	runGit(t, top, "rm", "-qr", "--cached", "Parts")
	stagedProject(t, top, "parts/a", "2")
	for range 2 {
		c := opened(t, top)
		if got := read(t, c.Checkout.Top, "parts/a") + read(t, c.Checkout.Top, "parts/b"); got != "21" {
			t.Errorf("the copy's files hold %q", got)
		}
		if _, listed := c.Snapshot.Sum("parts/a"); !listed || !c.index.MatchesTree() {
			t.Errorf("the copy lists %q, and %q are untracked", c.Snapshot.Files(nil), c.index.Untracked())
		}
		c.Close()
	}
}
