package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// allows says whether allow names an effect's path. It follows symlinks in the patterns, since the path has none.
func (j *judge) allows(e shell.Effect) bool {
	allow := j.Rules.Allow
	if allow.Empty() {
		return false
	}
	if j.matchAbsolute(allow, e.Path, e.IsDir) != "" {
		return true
	}
	return slices.ContainsFunc(allow.Roots(), func(root string) bool {
		rel, inside := j.style.Rel(j.real(j.style.Abs(j.top, root)), e.Path)
		return root != "" && inside && j.match(allow, path.Join(root, rel), e.IsDir) != ""
	})
}

// matchEffect returns the pattern that names the path which an effect changes, or a symlink that it goes through.
// Like the other match functions, it returns "" if none does.
func (j *judge) matchEffect(patterns checks.Patterns, e shell.Effect, at location) string {
	if e.Op == shell.AddWorktree {
		return j.matchAbsolute(patterns, e.Path, true)
	}
	if pattern := j.matchPath(patterns, e.Path, at, e.IsDir); pattern != "" || e.Origin == "" {
		return pattern
	}
	top := at.top
	if at.zone == outside {
		top = j.top
	}
	link, inside := j.style.Rel(top, e.Origin)
	throughLink := inside && !j.style.Holds(e.Origin, e.Path) // otherwise Origin is a folder above the path
	if !throughLink {
		return ""
	}
	return j.match(patterns, link, e.IsDir)
}

// matchPath tries a path from the top of its worktree, and as a place outside the root.
func (j *judge) matchPath(patterns checks.Patterns, name string, at location, isDir bool) string {
	if pattern := j.match(patterns, at.rel, isDir); pattern != "" || at.inRoot() {
		return pattern
	}
	return j.matchAbsolute(patterns, name, isDir)
}

// matchAbsolute tries both spellings that a pattern can give an absolute path: from the root, and as it is.
func (j *judge) matchAbsolute(patterns checks.Patterns, name string, isDir bool) string {
	return cmp.Or(j.match(patterns, j.style.Between(j.top, name), isDir), j.match(patterns, name, isDir))
}

// match tries one spelling of a path. A folder matches if all that it could hold does, as migrations
// does for "migrations/**".
func (j *judge) match(patterns checks.Patterns, name string, isDir bool) string {
	const anyName = "\x00"
	name = j.folded(name)
	if pattern := patterns.Which(name, isDir); pattern != "" || !isDir || name == "" {
		return pattern
	}
	return patterns.Which(paths.Join(name, anyName), false)
}

// detectCase finds out whether the file system ignores case, and if so puts the patterns in lower case.
// That takes a system call, so it waits for the first comparison.
func (j *judge) detectCase() {
	if j.caseKnown {
		return
	}
	j.caseKnown = true
	j.style.Fold = j.IgnoresCase != nil && j.IgnoresCase()
	if !j.style.Fold {
		return
	}
	j.Rules.Allow, j.Rules.Rules = j.Rules.Allow.Fold(), slices.Clone(j.Rules.Rules)
	for i, rule := range j.Rules.Rules {
		j.Rules.Rules[i].Paths = rule.Paths.Fold()
	}
}

// folded spells a name as the patterns expect it.
func (j *judge) folded(name string) string {
	if j.style.Fold {
		return strings.ToLower(name)
	}
	return name
}
