package checkout

import (
	"os"
	"path/filepath"
	"strconv"
)

// StateDir is where this checkout's logs, passes and stamps are kept. It may not exist.
func (c Checkout) StateDir() string { return c.stateIn(c.GitDir) }

// SharedStateDir is the main checkout's StateDir, which every worktree can find.
func (c Checkout) SharedStateDir() string { return c.stateIn(c.CommonDir) }

func (c Checkout) stateIn(gitDir string) string {
	if gitDir != "" {
		return filepath.Join(gitDir, "turngate")
	}
	return filepath.Join(CacheDir(), "folders", c.ID())
}

// ID is a short file name that stands for the checkout's path.
func (c Checkout) ID() string { return PathID(c.Top) }

// CacheDir is turngate's folder in the user's cache. It may not exist.
func CacheDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join(os.TempDir(), "turngate-"+strconv.Itoa(os.Getuid()))
	}
	return filepath.Join(cache, "turngate")
}

// InstallRecord is the file that install writes and uninstall removes. It holds the PATH that install saw.
// Every release has written it under this name.
func (c Checkout) InstallRecord() string { return filepath.Join(c.SharedStateDir(), "install-path") }

// Installed says whether the user has run turngate install in this repository, and so has asked for its
// checks to run. The record is in the git directory or the user's cache, where a clone can put nothing.
func (c Checkout) Installed() bool {
	if c.hasInstallRecord() {
		return true
	}
	if c.InGit() {
		return false
	}
	first, ok := c.firstWorkspace()
	return ok && first.hasInstallRecord()
}

func (c Checkout) hasInstallRecord() bool {
	// A submodule's name, which its parent chooses, becomes a path of folders in the git directory.
	info, err := os.Lstat(c.InstallRecord())
	return err == nil && info.Mode().IsRegular()
}
