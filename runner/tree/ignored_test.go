//go:build unix

package tree

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"turngate/checks/checkout"
)

func shellIn(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

func TestStampIgnoredFindsEachChangeAndNoOther(t *testing.T) {
	outer := t.TempDir()
	shellIn(t, outer, `mkdir -p app/gen app/target/debug/deps app/.venv/lib lib/inner; cd app; git init -q
		printf '%s\n' gen target .venv node_modules >.gitignore; mkdir node_modules
		touch gen/a target/CACHEDIR.TAG .venv/CACHEDIR.TAG .venv/pyvenv.cfg ../lib/inner/a
		ln -s ../../lib node_modules/lib; ln -s ../gen node_modules/gen; ln -s .. ../lib/inner/loop`)
	top := checkout.Find(filepath.Join(outer, "app"))
	differences := func() string {
		snapshot, err := Scan(t.Context(), top)
		if err != nil {
			t.Fatal(err)
		}
		stamps, err := snapshot.StampIgnored(t.Context(), nil, false)
		if err != nil {
			t.Fatal(err)
		}
		stamps.Save()
		var paths []string
		for _, d := range stamps.Differences {
			paths = append(paths, d.Path)
		}
		return strings.Join(paths, " ")
	}
	differences()
	for _, step := range [][2]string{
		{"true", ""},
		{"echo x >gen/a", "gen/a"},
		{"touch gen/b.log; mkdir gen/__pycache__; touch gen/__pycache__/a", ""},
		{"echo x >../lib/inner/a", "node_modules/lib/inner/a"},
		{"touch .venv/lib/a", ".venv/lib/a"},
		{"touch target/debug/deps/a target/debug/a.d", ""},
		{"touch target/debug/app; chmod +x target/debug/app", "target/debug/app"},
		{"mkdir -p target/wasm/release; touch target/wasm/release/app.wasm", "target/wasm/release/app.wasm"},
		{"rm -r gen", "gen/a"},
	} {
		shellIn(t, top.Top, step[0])
		if got := differences(); got != step[1] {
			t.Errorf("%s: got %q, want %q", step[0], got, step[1])
		}
	}
}

func TestUnchangedRootsAreNotWalkedAgain(t *testing.T) {
	dir := t.TempDir()
	shellIn(t, dir, "git init -q")
	snapshot, err := Scan(t.Context(), checkout.Find(dir))
	if err != nil || !stampsFolders(dir) {
		t.Skipf("folders' stamps cannot be trusted here: %v", err)
	}
	roots := []Root{{Path: "/bin"}, {Path: "/usr/bin", Depth: Entries}}
	for _, wantsWalk := range []bool{true, false} {
		stamps, err := snapshot.StampIgnored(t.Context(), roots, false)
		if err != nil || (stamps.unsaved != nil) != wantsWalk {
			t.Fatalf("want a walk: %v; error: %v", wantsWalk, err)
		}
		stamps.Save()
	}
}

func TestHugeFileIsNotRead(t *testing.T) {
	dir := t.TempDir()
	shellIn(t, dir, "git init -q; touch data")
	ids := map[Digest]bool{}
	// Reading even one of these would outlast the test's time limit.
	for _, size := range []int64{1 << 40, 1<<40 + 1} {
		if err := os.Truncate(filepath.Join(dir, "data"), size); err != nil {
			t.Skipf("no sparse files here: %v", err)
		}
		snapshot, err := Scan(t.Context(), checkout.Find(dir))
		if err != nil {
			t.Fatal(err)
		}
		ids[snapshot.ID()] = true
	}
	if len(ids) != 2 {
		t.Error("a change to a huge file was missed")
	}
}
