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

// maxIndex bounds how much of git's index is read. That of a million files is smaller.
const maxIndex = 256 << 20

// changesCommitted says whether an effect's path is in the HEAD of the checkout that holds it, or is a folder
// with such a file. A path with an unknown part counts if it could be one.
func (j *judge) changesCommitted(e shell.Effect) bool {
	c := j.checkoutOf(e.Path)
	rel, _ := j.style.Rel(j.style.Slash(c.Top), e.Path)
	if !c.InGit() { // nothing tells old from new but being there
		_, node := j.realDisk().Resolve(e.Path, false)
		return node.Kind != paths.Missing
	}
	found, err := j.headOf(c).Has(rel, func(wanted, name string) bool {
		return j.style.Same(wanted, name) || strings.Contains(wanted, "*") && matchesWord(wanted, name)
	})
	if err != nil {
		return j.mayBeTracked(c, rel)
	}
	return found
}

// checkoutOf returns the innermost checkout that holds a path. A worktree that the call adds has the root's files.
func (j *judge) checkoutOf(name string) checkout.Checkout {
	for _, top := range j.added {
		if j.style.Holds(top, name) {
			return checkout.Checkout{Top: j.native(top), GitDir: j.Root.GitDir, CommonDir: j.Root.CommonDir}
		}
	}
	if holders := j.neighboursOf(name, false, j.style.Holds(j.top, name)); len(holders) > 0 {
		return holders[0].Checkout
	}
	if j.style.Holds(j.top, name) {
		return j.Root
	}
	return checkout.Checkout{}
}

func (j *judge) headOf(c checkout.Checkout) *commit.Commit {
	if j.commits == nil {
		j.commits = map[string]*commit.Commit{}
	}
	if j.commits[c.GitDir] == nil {
		j.commits[c.GitDir] = commit.Head(c)
	}
	return j.commits[c.GitDir]
}

// mayBeTracked stands in where HEAD cannot be read, as with reftable. An index of version 2 or 3 spells out each path.
func (j *judge) mayBeTracked(c checkout.Checkout, rel string) bool {
	index, _ := checkout.ReadSmall(c.GitDir+"/index", maxIndex)
	spellsPaths := strings.HasPrefix(index, "DIRC\x00\x00\x00\x02") || strings.HasPrefix(index, "DIRC\x00\x00\x00\x03")
	if spellsPaths {
		return strings.Contains(index, rel+"\x00") || strings.Contains(index, rel+"/")
	}
	_, node := j.realDisk().Resolve(paths.Join(j.style.Slash(c.Top), rel), false)
	return node.Kind != paths.Missing
}

// isClean says whether a linked worktree is known to have no staged, changed or untracked file.
func (j *judge) isClean(top string) bool {
	c, exists := checkout.At(j.native(top))
	if !exists {
		_, node := j.realDisk().Resolve(top, false)
		return node.Kind == paths.Missing // only git's record of it is left
	}
	return c.Linked() && j.hasNothingStaged(c) && !j.hasUnstagedWork(top)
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
	ignored := ignoredAtTop(j.native(top))
	env := j.env(top, nil)
	env.Guarded = func(name string, isDir bool) bool {
		rel, _ := j.style.Rel(top, name)
		return rel != ".git" && (!isDir || !ignored.MatchDir(rel))
	}
	result := shell.Analyse("git reset --hard; git clean -fd", env)
	discardsFile := func(e shell.Effect) bool { return e.Op == shell.Write || e.Op == shell.Remove }
	return result.Limit != "" || slices.ContainsFunc(result.Effects, discardsFile)
}

// ignoredAtTop reads a checkout's own .gitignore, so that a search need not enter the largest folders.
func ignoredAtTop(top string) checks.Patterns {
	text, _ := checkout.ReadSmall(top+"/.gitignore", 1<<20)
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if _, err := checks.Compile(line); err == nil && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	patterns, _ := checks.Compile(lines...) // each line has just been compiled
	return patterns
}
