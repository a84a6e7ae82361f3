package state

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"turngate/checks/checkout"
)

func TestDamagedRecordIsAbsent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "record")
	if err := Save(path, []int{12}); err != nil {
		t.Fatal(err)
	}
	if got, ok := Load[[]int](path); !ok || got[0] != 12 {
		t.Fatalf("got %v, %v", got, ok)
	}
	good, _ := os.ReadFile(path)
	for _, bad := range [][]byte{
		nil, good[:len(good)-1], []byte("[12]"),
		bytes.Replace(good, []byte("[12]"), []byte("[13]"), 1),
		bytes.Replace(good, []byte("turngate 1"), []byte("turngate 9"), 1),
	} {
		if err := WriteFile(path, bad, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, ok := Load[[]int](path); ok || got != nil {
			t.Errorf("%q was read as %v", bad, got)
		}
	}
}

func TestOnlyInstallsRecordsOutliveAVersion(t *testing.T) {
	inGit := checkout.Checkout{Top: "/app", GitDir: "/app/.git", CommonDir: "/app/.git"}
	outsideGit := checkout.Checkout{Top: "/app"}
	for path, want := range map[string]bool{
		inGit.InstallRecord():      true,
		outsideGit.InstallRecord(): true,
		filepath.Join(checkout.CacheDir(), InstallPrefix+"receipt"):  true,
		filepath.Join(inGit.StateDir(), "last"):                      false,
		filepath.Join(inGit.StateDir(), "results", "install-deps"):   false,
		filepath.Join(outsideGit.StateDir(), "keys", "install-path"): false,
	} {
		if got := isInstallRecord(path); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(t.Context(), path, func() { t.Error("waited for a free lock") })
	if err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithCancel(t.Context())
	if _, err := Lock(ctx, path, giveUp); err == nil {
		t.Fatal("took a lock that was held")
	}
	unlock, err = Lock(t.Context(), path, unlock)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestTrimKeepsTheNewest(t *testing.T) {
	for _, limits := range []Limits{{Age: 90 * time.Minute}, {Count: 2}, {Bytes: 25}} {
		dir := t.TempDir()
		for age, name := range []string{"a", "b", "c"} {
			path, when := filepath.Join(dir, name), time.Now().Add(-time.Duration(age)*time.Hour)
			if WriteFile(path, make([]byte, 10), 0o600) != nil || os.Chtimes(path, when, when) != nil {
				t.Fatal("cannot write", path)
			}
		}
		Trim(dir, limits)
		if left, _ := os.ReadDir(dir); len(left) != 2 || left[1].Name() != "b" {
			t.Errorf("%+v left %v", limits, left)
		}
	}
}
