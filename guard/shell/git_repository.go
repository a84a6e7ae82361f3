package shell

import (
	"cmp"
	"path"
	"strings"

	"turngate/guard/paths"
)

// A repository is what one git command works on. Finding it costs system calls, so that waits until needed.
type repository struct {
	*shell
	global commandLine // git's own options, which come before the subcommand
}

// repository returns what git, given these global options, would work on from the shell's folder.
func (sh *shell) repository(global commandLine) repository {
	return repository{shell: sh, global: global}
}

// top returns the top of the checkout that holds the current folder, or that folder itself outside git.
func (r repository) top() string {
	if tree := r.global.last("--work-tree", r.exported("GIT_WORK_TREE")); tree != "" {
		return r.realPath(tree)
	}
	start := r.realPath(".")
	if !known(start) || r.namedGitDir() != "" {
		return start
	}
	return r.topOf(start)
}

// topOf returns the nearest folder, from start upwards, that has a .git, or start itself if none has.
func (r repository) topOf(start string) string {
	for dir := start; ; dir = r.Disk.Parent(dir) {
		if r.kind(paths.Join(dir, ".git"), false) != paths.Missing {
			return dir
		}
		if dir == r.Disk.Parent(dir) {
			return start
		}
	}
}

// namedGitDir returns the folder that --git-dir or $GIT_DIR names, or "".
func (r repository) namedGitDir() string { return r.global.last("--git-dir", r.exported("GIT_DIR")) }

// owner returns the checkout whose index and HEAD the command uses, which --git-dir can set apart from top.
func (r repository) owner() string {
	start := r.realPath(cmp.Or(r.namedGitDir(), "."))
	if !known(start) {
		return start
	}
	if r.namedGitDir() != "" {
		// The git folder of a linked worktree has a file that leads back to it.
		if dotGit := r.followPathFile(paths.Join(start, "gitdir"), ""); dotGit != "" {
			return r.Disk.Parent(dotGit)
		}
		if path.Base(start) != ".git" {
			return start
		}
	}
	return r.topOf(start)
}

// followPathFile follows one of git's one-line files that name another place. It returns "" if there is none.
func (r repository) followPathFile(file, prefix string) string {
	_, node := r.resolve(file, true)
	text, _ := node.Read()
	if target, ok := strings.CutPrefix(strings.TrimSpace(text), prefix); ok && target != "" {
		return r.realPath(r.under(dirName(file), target))
	}
	return ""
}

// gitDir returns the folder with the checkout's index and HEAD. In a linked worktree, the file .git names it.
func (r repository) gitDir() string {
	dotGit := r.realPath(cmp.Or(r.namedGitDir(), paths.Join(r.owner(), ".git")))
	if r.kind(dotGit, true) == paths.File {
		return cmp.Or(r.followPathFile(dotGit, "gitdir: "), unknown)
	}
	return dotGit
}

// commonDir returns the folder with what all the repository's worktrees share, such as refs and hooks.
func (r repository) commonDir() string {
	gitDir := r.gitDir()
	if !known(gitDir) {
		return unknown
	}
	return cmp.Or(r.followPathFile(paths.Join(gitDir, "commondir"), ""), gitDir)
}
