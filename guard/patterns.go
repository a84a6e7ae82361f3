package guard

import (
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// protects says whether protect names the path that an effect changes, or a symlink that it goes through.
func (j *judge) protects(e shell.Effect, at location) bool {
	switch {
	case j.Rules.Protect.Empty():
		return false
	case e.Op == shell.AddWorktree:
		return j.matchesAbsolute(j.Rules.Protect, e.Path, true)
	case j.isProtected(e.Path, at, e.IsDir):
		return true
	}
	top := at.top
	if at.zone == outside {
		top = j.top
	}
	link, inside := j.style.Rel(top, e.Origin)
	throughLink := inside && !j.style.Holds(e.Origin, e.Path) // otherwise Origin is a folder above the path
	return throughLink && j.matches(j.Rules.Protect, link, e.IsDir)
}

// isProtected says whether protect names a path: from the top of its worktree, or as a place outside the root.
func (j *judge) isProtected(name string, at location, isDir bool) bool {
	if j.matches(j.Rules.Protect, at.rel, isDir) {
		return true
	}
	return !at.inRoot() && j.matchesAbsolute(j.Rules.Protect, name, isDir)
}

// allows says whether allow names an effect's path. It follows symlinks in the patterns, since the path has none.
func (j *judge) allows(e shell.Effect) bool {
	allow := j.Rules.Allow
	if allow.Empty() {
		return false
	}
	if j.matchesAbsolute(allow, e.Path, e.IsDir) {
		return true
	}
	return slices.ContainsFunc(allow.Roots(), func(root string) bool {
		rel, inside := j.style.Rel(j.real(j.style.Abs(j.top, root)), e.Path)
		return root != "" && inside && j.matches(allow, path.Join(root, rel), e.IsDir)
	})
}

// matchesAbsolute tries both spellings that a pattern can give an absolute path: from the root, and as it is.
func (j *judge) matchesAbsolute(patterns checks.Patterns, name string, isDir bool) bool {
	return j.matches(patterns, j.style.Between(j.top, name), isDir) || j.matches(patterns, name, isDir)
}

// matches tries one spelling of a path. A folder matches if all that it could hold does, as migrations
// does for "migrations/**".
func (j *judge) matches(patterns checks.Patterns, name string, isDir bool) bool {
	const anyName = "\x00"
	name = j.folded(name)
	if !isDir || name == "" {
		return patterns.Match(name)
	}
	return patterns.MatchDir(name) || patterns.Match(paths.Join(name, anyName))
}

// detectCase finds out whether the file system ignores case, and if so puts the patterns in lower case.
// That takes a system call, so it waits for the first comparison.
func (j *judge) detectCase() {
	if j.caseKnown {
		return
	}
	j.caseKnown = true
	j.style.Fold = j.IgnoresCase != nil && j.IgnoresCase()
	if j.style.Fold {
		j.Rules.Protect, j.Rules.Allow = j.Rules.Protect.Fold(), j.Rules.Allow.Fold()
	}
}

// folded spells a name as the patterns expect it.
func (j *judge) folded(name string) string {
	if j.style.Fold {
		return strings.ToLower(name)
	}
	return name
}
