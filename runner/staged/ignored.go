package staged

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

// ignoredFiles sorts what git ignores in the working tree by how it gets into the copy.
type ignoredFiles struct {
	// These stay in the copy between runs.
	dependencies    []string // installed packages
	installedInputs []string // those in which a check names inputs
	virtualEnvs     []string // the tops of the virtual environments among both

	// These are copied for one run.
	inputs      []string // local settings, and what a check names under inputs
	output      []item   // generated code, build output and data
	outputRoots []string // the paths that git lists for output, deferred and tainted

	// These are left out. A folder's name ends in a slash.
	deferred []string // too large, or a build cache; copied if a check fails without it
	tainted  []string // may have been built from unstaged work
	sources  []string // that work
	unplaced []string // in an untracked folder, or where the commit has a file

	untracked []string // what is not ignored either, dependencies aside
	absent    pathSet  // what a path is better left pointing at: deferred, litter and the user's .git
}

// installed lists what stays in the copy.
func (f ignoredFiles) installed() []string { return slices.Concat(f.dependencies, f.installedInputs) }

// excluded lists what git must ignore in the copy, whatever the staged rules say.
func (f ignoredFiles) excluded() []string {
	return slices.Concat(f.installed(), f.inputs, f.outputRoots)
}

func (f *ignoredFiles) taint(name, source string) {
	f.tainted = append(f.tainted, name)
	if !slices.Contains(f.sources, source) {
		f.sources = append(f.sources, source)
	}
}

// sortIgnored fills in c.ignored.
func (c *Copy) sortIgnored(ctx context.Context) {
	top, sorted := c.index.user.Top, &c.ignored
	candidates := c.listIgnored()
	// A virtual environment may ignore itself from within, and then git lists its parts.
	for _, name := range candidates {
		dir := strings.TrimSuffix(strings.TrimSuffix(name, "/"), "/pyvenv.cfg")
		if ecosystem.IsVirtualEnv(fspath.Under(top, dir)) {
			sorted.virtualEnvs = append(sorted.virtualEnvs, dir)
		}
	}
	virtualEnvs := setOf(sorted.virtualEnvs)
	var output, litter []string
	for _, listed := range candidates {
		name, isDir := strings.CutSuffix(listed, "/")
		base := path.Base(name)
		installed := virtualEnvs.covers(name) || ecosystem.IsInstalled(name)
		switch {
		case ecosystem.IsToolCache(base):
		case !isDir && ecosystem.IsSetting(base) && !ecosystem.IsVirtualEnv(fspath.Under(top, name)):
			sorted.inputs = append(sorted.inputs, name)
		case installed && named(c.checks, checks.Patterns.MayMatchUnder, name):
			sorted.installedInputs = append(sorted.installedInputs, name)
		case installed:
			sorted.dependencies = append(sorted.dependencies, name)
		default:
			inputs := inputsIn(top, name, isDir, c.checks)
			sorted.inputs = append(sorted.inputs, inputs...)
			// An empty folder for logs is worth having, as a program may not make it.
			isLitter := ecosystem.IsLitter(name, isDir) && base != "log" && base != "logs"
			switch {
			case slices.Contains(inputs, name):
			case isLitter || ecosystem.InLitter(path.Dir(name)):
				litter = append(litter, name)
			default:
				output = append(output, listed)
				sorted.outputRoots = append(sorted.outputRoots, name)
			}
		}
	}
	c.chooseOutput(ctx, output)
	inputs := setOf(sorted.inputs)
	sorted.deferred = slices.DeleteFunc(sorted.deferred, inputs.covers)
	sorted.tainted = slices.DeleteFunc(sorted.tainted, inputs.covers)
	sorted.absent = setOf(slices.Concat([]string{".git"}, litter, sorted.deferred))
}

// listIgnored gives the ignored paths that have a place in the commit's tree.
func (c *Copy) listIgnored() []string {
	var all []string
	for _, r := range c.repositories {
		all = append(all, r.ignored...)
	}
	// A rule with a final slash misses a link to a folder, and a new project may have no rule yet.
	for _, name := range c.index.Untracked() {
		if path.Base(name) == "node_modules" || ecosystem.IsVirtualEnv(fspath.Under(c.index.user.Top, name)) {
			all = append(all, name)
		} else {
			c.ignored.untracked = append(c.ignored.untracked, name)
		}
	}
	uncommitted := setOf(slices.Concat(c.ignored.untracked, c.index.vanished))
	var placed []string
	for _, name := range all {
		if uncommitted.covers(name) {
			c.ignored.unplaced = append(c.ignored.unplaced, name)
		} else {
			placed = append(placed, name)
		}
	}
	return placed
}

// inputsIn lists what checks name as inputs at or under an ignored path.
func inputsIn(top, name string, isDir bool, list []checks.Check) (found []string) {
	if !isDir {
		// It may be a link to a folder.
		if named(list, checks.Patterns.Match, name) || named(list, checks.Patterns.MatchDir, name) {
			return []string{name}
		}
		return nil
	}
	if !named(list, checks.Patterns.MayMatchUnder, name) {
		return nil
	}
	_ = filepath.WalkDir(fspath.Under(top, name), func(absolute string, item fs.DirEntry, err error) error {
		name, _ := checkout.Within(top, absolute)
		switch {
		case err != nil:
		case !item.IsDir():
			if named(list, checks.Patterns.Match, name) {
				found = append(found, name)
			}
		case fspath.Lexists(filepath.Join(absolute, ".git")) && !named(list, checks.Patterns.MatchDir, name):
			return filepath.SkipDir
		case named(list, checks.Patterns.MatchDir, name):
			found = append(found, name)
			return filepath.SkipDir
		case !named(list, checks.Patterns.MayMatchUnder, name):
			return filepath.SkipDir
		}
		return nil
	})
	return found
}

// named says whether the inputs of any check pass a test on a path.
func named(list []checks.Check, test func(checks.Patterns, string) bool, name string) bool {
	return slices.ContainsFunc(list, func(check checks.Check) bool { return test(check.Inputs, name) })
}

// LeftOut lists the user's ignored files and folders that the copy does without. A folder's name ends in a slash.
func (c *Copy) LeftOut() []string {
	return slices.Concat(c.ignored.deferred, c.ignored.tainted, c.ignored.unplaced)
}

// Deferred lists what is left out for its size or as a build cache, unless the checks have made their own.
func (c *Copy) Deferred() []string {
	tainted := setOf(c.ignored.tainted)
	return slices.DeleteFunc(slices.Clone(c.ignored.deferred), func(name string) bool {
		return tainted[name] || c.holds(name)
	})
}

// Tainted lists what is left out because it may have been built from unstaged work, unless the checks have
// made their own. sources names that work.
func (c *Copy) Tainted() (generated, sources []string) {
	return slices.DeleteFunc(slices.Clone(c.ignored.tainted), c.holds), c.ignored.sources
}
