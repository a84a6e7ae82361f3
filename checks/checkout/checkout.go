// Package checkout finds a checkout, its git directory and its worktrees without starting git,
// which would cost as much as all the rest of a hook call.
package checkout

import (
	"os"
	"path/filepath"

	"turngate/checks/fspath"
)

// A Checkout is a working tree. Its paths are absolute, with symlinks resolved.
type Checkout struct {
	Top       string
	GitDir    string // empty outside git: in a plain folder, or in a jj workspace that has no .git
	CommonDir string // shared by a repository's worktrees; GitDir itself in the main checkout
}

// Find returns the innermost checkout that holds dir, which need not exist. If none does, Top is dir.
func Find(dir string) Checkout {
	start := dir
	if !leadsToWorkingDirectory(dir) {
		start = resolve(dir)
	}
	if found, ok := innermost(start, At); ok {
		return found
	}
	return Checkout{Top: start}
}

// innermost asks at about a folder and then about each one above it, until it finds a checkout.
func innermost(dir string, at func(top string) (Checkout, bool)) (Checkout, bool) {
	for ; ; dir = filepath.Dir(dir) {
		found, ok := at(dir)
		if ok || dir == filepath.Dir(dir) {
			return found, ok
		}
	}
}

// At returns the checkout whose top is exactly the given folder, which must have its symlinks resolved.
// That is the one which the environment names, or a folder with a .git, or else one with a .jj.
func At(top string) (Checkout, bool) {
	if named, ok := FromEnvironment(); ok && named.Top == top {
		return named, true
	}
	if found, ok := withDotGit(top); ok {
		return found, true
	}
	if hasDotJJ(top) {
		return Checkout{Top: top}, true
	}
	return Checkout{}, false
}

// withDotGit returns the checkout that a .git directly in the folder makes of it.
func withDotGit(top string) (Checkout, bool) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Lstat(dotGit)
	switch {
	case err != nil:
		return Checkout{}, false
	case !info.IsDir():
		return followPointer(top, dotGit)
	case !isGitDir(dotGit):
		return Checkout{}, false
	}
	return Checkout{Top: top, GitDir: dotGit, CommonDir: dotGit}, true
}

// followPointer completes a checkout from a path that leads to its git directory: a file that names it,
// a symlink, or the directory itself.
func followPointer(top, pointer string) (Checkout, bool) {
	gitDir := readPath(pointer, "gitdir: ", filepath.Dir(pointer))
	if gitDir == "" {
		gitDir = resolve(pointer)
	}
	if !isGitDir(gitDir) {
		return Checkout{}, false
	}
	commonDir := readPath(filepath.Join(gitDir, "commondir"), "", gitDir)
	if commonDir == "" {
		commonDir = gitDir
	}
	return Checkout{Top: top, GitDir: gitDir, CommonDir: commonDir}, true
}

func isGitDir(dir string) bool { return fspath.Lexists(filepath.Join(dir, "HEAD")) }

// InGit is false for a plain folder, and for a jj workspace that has no .git.
func (c Checkout) InGit() bool { return c.GitDir != "" }

// Linked says whether this is a worktree made by git worktree add.
func (c Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// Main returns the repository's main checkout, or c itself if there is none, as in a bare repository.
func (c Checkout) Main() Checkout {
	if c.Linked() && filepath.Base(c.CommonDir) == ".git" {
		return Checkout{Top: filepath.Dir(c.CommonDir), GitDir: c.CommonDir, CommonDir: c.CommonDir}
	}
	return c
}

// SameRepository says whether two checkouts are git worktrees or jj workspaces of one repository.
func (c Checkout) SameRepository(other Checkout) bool {
	if c.InGit() && other.InGit() {
		return c.CommonDir == other.CommonDir
	}
	repository := jjRepository(c.Main().Top)
	return repository != "" && repository == jjRepository(other.Main().Top)
}

// Worktrees lists every checkout of the repository that git knows of, the main one and c included.
func (c Checkout) Worktrees() []Checkout {
	if !c.InGit() {
		return []Checkout{c}
	}
	var all []Checkout
	if main := c.Main(); !main.Linked() {
		all = append(all, main)
	}
	entries, _ := os.ReadDir(filepath.Join(c.CommonDir, "worktrees")) // absent until there is one
	for _, entry := range entries {
		gitDir := filepath.Join(c.CommonDir, "worktrees", entry.Name())
		if gitDir == c.GitDir {
			all = append(all, c)
		} else if dotGit := readPath(filepath.Join(gitDir, "gitdir"), "", gitDir); dotGit != "" {
			all = append(all, Checkout{Top: filepath.Dir(dotGit), GitDir: gitDir, CommonDir: c.CommonDir})
		}
	}
	return all
}
