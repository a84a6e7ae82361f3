package guard

import (
	"strings"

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
