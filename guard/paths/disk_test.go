//go:build unix

package paths

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

func linkedTree(t *testing.T) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.MkdirAll(top+"/a/b", 0o700))
	check(t, os.WriteFile(top+"/a/f", []byte("text"), 0o600))
	for link, target := range map[string]string{
		"deep": "a/b", "a/up": "..", "a/b/abs": top + "/a", "file": "deep/../f", "dangling": "a/new", "loop": "loop",
	} {
		check(t, os.Symlink(target, top+"/"+link))
	}
	return top
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResolveAgreesWithTheKernel(t *testing.T) {
	top := linkedTree(t)
	names := rapid.SampledFrom(strings.Fields("a b f deep up abs file . .."))
	rapid.Check(t, func(t *rapid.T) {
		// Most walks lead nowhere, so each is followed for as long as the kernel finds something.
		path := top
		for _, name := range rapid.SliceOfN(names, 1, 20).Draw(t, "names") {
			want, err := os.Stat(path + "/" + name)
			if err != nil {
				continue
			}
			path += "/" + name
			resolved, _ := new(Disk).Resolve(path, true)
			if got, err := os.Lstat(resolved); err != nil || !os.SameFile(got, want) {
				t.Fatalf("%s resolves to %s, which is another file (%v)", path, resolved, err)
			}
		}
	})
}

func TestResolveWhatIsNotThere(t *testing.T) {
	top := linkedTree(t)
	for _, c := range []struct {
		path   string
		follow bool
		want   string
		kind   Kind
	}{
		{"deep/new/file", true, "a/b/new/file", Missing},
		{"dangling", true, "a/new", Missing},
		{"dangling", false, "dangling", Link},
		{"deep/", false, "a/b", Dir},
		{"loop", true, "loop", Link},
	} {
		if got, node := new(Disk).Resolve(top+"/"+c.path, c.follow); got != top+"/"+c.want || node.Kind != c.kind {
			t.Errorf("%s: %s of kind %d, want %s of kind %d", c.path, got, node.Kind, c.want, c.kind)
		}
	}
}

func TestNotedChangesHideTheRealDisk(t *testing.T) {
	top, disk := linkedTree(t), new(Disk)
	_, a := disk.Resolve(top+"/a", true)
	disk.Put(top+"/moved/here", a.Copy(new(int)))
	disk.Put(top+"/a", &Node{})
	if _, node := disk.Resolve(top+"/a/f", true); node.Kind != Missing {
		t.Error("a file is still in the removed folder")
	}
	_, node := disk.Resolve(top+"/moved/here/f", true)
	if text, _ := node.Read(); text != "text" {
		t.Errorf("the moved file holds %q", text)
	}
	if _, err := os.Stat(top + "/a/f"); err != nil {
		t.Errorf("the real disk changed: %v", err)
	}
}

func TestReadDoesNotWaitForAPipe(t *testing.T) {
	pipe := t.TempDir() + "/pipe"
	check(t, syscall.Mkfifo(pipe, 0o600))
	_, node := new(Disk).Resolve(pipe, true)
	if _, ok := node.Read(); ok {
		t.Error("a pipe was read")
	}
}
