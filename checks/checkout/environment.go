package checkout

import (
	"os"
	"path/filepath"
)

// FromEnvironment returns the checkout that GIT_DIR names, if no .git at its top leads to it. Dotfiles are
// often kept so. As for git, its top is GIT_WORK_TREE, or else core.worktree, or else the working directory.
func FromEnvironment() (Checkout, bool) {
	gitDir := os.Getenv("GIT_DIR")
	if gitDir == "" {
		return Checkout{}, false
	}
	named, ok := followPointer("", resolve(gitDir))
	if !ok {
		return Checkout{}, false
	}
	named.Top = named.workTree()
	if named.Top == "" {
		return Checkout{}, false
	}
	if usual, ok := withDotGit(named.Top); ok && usual == named {
		return Checkout{}, false
	}
	return named, true
}

// workTree finds the top that goes with the environment's git directory. It returns "" if there is none.
func (c Checkout) workTree() string {
	if top := os.Getenv("GIT_WORK_TREE"); top != "" {
		return resolve(top)
	}
	if !c.Linked() {
		if c.GitSetting("core.bare") == "true" {
			return ""
		}
		if top := c.GitSetting("core.worktree"); top != "" {
			return resolveFrom(c.GitDir, top)
		}
	}
	// Git leaves GIT_DIR set for the hooks of an ordinary checkout too, and a hook may change its folder.
	working := resolve(".")
	holder, held := innermost(working, withDotGit)
	ordinary := c.Linked() || filepath.Base(c.GitDir) == ".git" || holder.GitDir == c.GitDir
	if held && ordinary {
		return ""
	}
	return working
}
