package staged

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// isolate gives the test a home and a cache of its own, and returns a folder for its repositories.
func isolate(t *testing.T) string {
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData"} {
		t.Setenv(name, filepath.Join(base, "home"))
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	write(t, base, "home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	return base
}

func write(t failer, top, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(fspath.Under(top, name)), 0o755))
	must(t, os.WriteFile(fspath.Under(top, name), []byte(content), 0o644))
}

func read(t failer, top, name string) string {
	t.Helper()
	content, err := os.ReadFile(fspath.Under(top, name))
	must(t, err)
	return string(content)
}

func runGit(t failer, dir string, args ...string) string {
	t.Helper()
	out, err := git.Run(context.Background(), dir, args...)
	must(t, err)
	return string(out)
}

// stagedProject makes a repository with the files, given as names and contents in turn, and stages them.
func stagedProject(t failer, top string, files ...string) string {
	t.Helper()
	must(t, os.MkdirAll(top, 0o755))
	runGit(t, top, "init", "-q")
	for i := 0; i < len(files); i += 2 {
		write(t, top, files[i], files[i+1])
	}
	runGit(t, top, "add", ".")
	return top
}

// refreshed returns the copy as a commit's checks see it. It is unlocked, and passes for swept although it is not.
func refreshed(t failer, top string) *Copy {
	t.Helper()
	private := opened(t, top)
	must(t, private.writeOrigin(sweptMark))
	private.unlock()
	return private
}

// opened returns the copy as a commit's checks see it, locked.
func opened(t failer, top string) *Copy {
	t.Helper()
	index, err := ReadIndex(context.Background(), checkout.Find(top), "")
	must(t, err)
	private, err := Open(context.Background(), index, nil, nil)
	must(t, err)
	_, err = private.Verify(context.Background())
	must(t, err)
	must(t, private.CopyDependencies(context.Background()))
	return private
}

// contents describes every file and link under top, git's own aside.
func contents(t failer, top string) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, filepath.WalkDir(top, func(file string, item fs.DirEntry, err error) error {
		name, _ := checkout.Within(top, file)
		switch {
		case err != nil:
			return err
		case name == ".git" && item.IsDir():
			return filepath.SkipDir
		case item.Type()&fs.ModeSymlink != 0:
			found[name], err = os.Readlink(file)
		case !item.IsDir():
			info, _ := item.Info()
			found[name] = info.Mode().String()[:4] + read(t, top, name)
		}
		return err
	}))
	return found
}

func variable(c *Copy, name string) string {
	for _, entry := range c.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
