package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/guard/grant"
)

// Local returns a Policy for a root on this machine, without rules or a client.
func Local(root checkout.Checkout) Policy {
	return Policy{
		Root:        root,
		Patience:    700 * time.Millisecond,
		Windows:     runtime.GOOS == "windows",
		IgnoresCase: func() bool { return ignoresCase(root) },
		Getenv:      getenv,
		Temporary:   temporary,
		Granted:     func() []string { return grant.Paths(root, time.Now()) },
	}
}

// ignoresCase says whether the root's file system ignores letter case. It tries a name in the other case,
// since any operating system can have either kind.
func ignoresCase(root checkout.Checkout) bool {
	name := root.Top
	if root.InGit() {
		name = filepath.Join(name, ".git")
	}
	dir, base := filepath.Split(name)
	other := strings.ToUpper(base)
	if other == base {
		other = strings.ToLower(base)
	}
	if other == base { // the name has no letters
		return runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	}
	respelled, err := os.Lstat(dir + other)
	if err != nil {
		return false
	}
	original, err := os.Lstat(name)
	// Through FUSE, each spelling of a name can have its own inode number.
	return err == nil && (os.SameFile(original, respelled) || original.ModTime().Equal(respelled.ModTime()))
}

// getenv is os.Getenv, with a HOME on every system.
func getenv(name string) string {
	value := os.Getenv(name)
	if value == "" && name == "HOME" { // Git Bash sets it only for itself
		value, _ = os.UserHomeDir()
	}
	return value
}

// temporary lists the temp and cache folders, and that of the devices.
func temporary() []string {
	dirs := []string{os.TempDir(), "/tmp", "/var/tmp", "/dev"}
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, cache)
	}
	if runtime.GOOS == "darwin" { // where tools from other systems keep their caches
		dirs = append(dirs, "/var/folders", filepath.Join(getenv("HOME"), ".cache"))
	}
	return dirs
}
