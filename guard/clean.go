package guard

import (
	"crypto/sha1"
	"os"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard/commit"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// isClean says whether a linked worktree is known to have no staged, changed or untracked file.
func (j *judge) isClean(top string) bool {
	c, exists := checkout.At(j.native(top))
	if !exists {
		_, node := j.realDisk().Resolve(top, false)
		return node.Kind == paths.Missing // only git's record of it is left
	}
	return c.Linked() && j.hasNothingStaged(c) && !j.hasUnstagedWork(top)
}

// hasNothingToStash says whether "git stash" is known to make no entry in a checkout.
func (j *judge) hasNothingToStash(top string) bool {
	c, exists := checkout.At(j.native(top))
	return exists && j.hasNothingStaged(c) && !j.hasUnstagedWork(top)
}

// hasNothingStaged looks for HEAD's tree in the index. Git keeps there the id of the tree that the index would
// make, after a line break, and drops it when a file is staged.
func (j *judge) hasNothingStaged(c checkout.Checkout) bool {
	index, _ := checkout.ReadSmall(c.GitDir+"/index", maxIndex)
	tree, _ := j.headOf(c).Tree() // empty if it cannot be read
	return isPlainIndex(c, index, tree) && strings.Contains(index, "\n"+string(tree))
}

// isPlainIndex says whether the analysis can read an index. In a split, a sparse or a SHA-256 one it sees no change.
func isPlainIndex(c checkout.Checkout, index string, tree commit.ID) bool {
	const sparseMark = "sdir\x00\x00\x00\x00"
	entries, _ := os.ReadDir(c.GitDir)
	isShared := func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "sharedindex.") }
	return len(tree) == sha1.Size && !strings.Contains(index, sparseMark) && !slices.ContainsFunc(entries, isShared)
}

// hasUnstagedWork asks the analysis what git's own commands would discard in a worktree.
func (j *judge) hasUnstagedWork(top string) bool {
	// The search need not enter what the top's .gitignore names, which are the largest folders.
	gitignore, _ := checkout.ReadSmall(j.native(top)+"/.gitignore", 1<<20)
	ignored := checks.CompileGitignore(gitignore)
	env := j.env(top, nil)
	env.Guarded = func(name string, isDir bool) bool {
		rel, _ := j.style.Rel(top, name)
		return rel != ".git" && (!isDir || !ignored.MatchDir(rel))
	}
	result := shell.Analyse("git reset --hard; git clean -fd", env)
	discardsFile := func(e shell.Effect) bool { return e.Op == shell.Write || e.Op == shell.Remove }
	return result.Limit != "" || slices.ContainsFunc(result.Effects, discardsFile)
}
