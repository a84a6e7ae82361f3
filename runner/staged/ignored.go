package staged

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/cache"
)

// ignoredFiles sorts what git ignores in the working tree. Build output is never carried into the copy:
// it was made from unstaged code, and a build tool would take it for current.
type ignoredFiles struct {
	dependencies []string // installed packages
	inputs       []string // local settings, and what a check names under inputs
	leftOut      []string
	virtualEnvs  []string
	absent       pathSet // leftOut, and the user's own .git
}

func (f ignoredFiles) carried() []string { return slices.Concat(f.dependencies, f.inputs) }

func (c *Copy) sortIgnored(list []checks.Check) ignoredFiles {
	top := c.index.user.Top
	var sorted ignoredFiles
	var candidates []string
	for _, r := range c.repositories {
		candidates = append(candidates, r.ignored...)
	}
	// A rule with a final slash misses a link to a folder, and a new project may have no rule yet.
	var untracked []string
	for _, name := range c.index.untracked {
		if path.Base(name) == "node_modules" || isVirtualEnv(under(top, name)) {
			candidates = append(candidates, name)
		} else {
			untracked = append(untracked, name)
		}
	}
	uncommitted := setOf(untracked)
	candidates = slices.DeleteFunc(candidates, uncommitted.covers)

	// A virtual environment may ignore itself from within, and then git lists its parts.
	for _, name := range candidates {
		dir := strings.TrimSuffix(strings.TrimSuffix(name, "/"), "/pyvenv.cfg")
		if isVirtualEnv(under(top, dir)) {
			sorted.virtualEnvs = append(sorted.virtualEnvs, dir)
		}
	}
	virtualEnvs := setOf(sorted.virtualEnvs)
	for _, listed := range candidates {
		name, isDir := strings.CutSuffix(listed, "/")
		switch installed := virtualEnvs.covers(name) || isDependency(name); {
		case isToolCache(path.Base(name)):
		case !isDir && cache.IsSetting(path.Base(name)) && !buildsIn(top, name):
			sorted.inputs = append(sorted.inputs, name)
		case installed && named(list, checks.Patterns.MayMatchUnder, name):
			sorted.inputs = append(sorted.inputs, name)
		case installed:
			sorted.dependencies = append(sorted.dependencies, name)
		default:
			inputs := inputsIn(top, name, isDir, list)
			sorted.inputs = append(sorted.inputs, inputs...)
			if !slices.Contains(inputs, name) {
				sorted.leftOut = append(sorted.leftOut, listed)
			}
		}
	}
	sorted.absent = setOf(append([]string{".git"}, sorted.leftOut...))
	return sorted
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
	_ = filepath.WalkDir(under(top, name), func(absolute string, item fs.DirEntry, err error) error {
		name, _ := checkout.Within(top, absolute)
		switch {
		case err != nil:
		case !item.IsDir():
			if named(list, checks.Patterns.Match, name) {
				found = append(found, name)
			}
		case exists(filepath.Join(absolute, ".git")) && !named(list, checks.Patterns.MatchDir, name):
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

func isVirtualEnv(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

func isDependency(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case "node_modules", "bower_components", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", ".pnp.data.json",
			"vendor", ".bundle", "Pods", "deps", "__pypackages__", ".terraform", ".dart_tool":
			return true
		}
	}
	return false
}

// isToolCache knows the folders in which tools keep results, beside the packages or the sources.
// The copy grows its own.
func isToolCache(name string) bool {
	switch name {
	case "__pycache__", ".cache", ".vite", ".vite-temp", ".vitest", ".tmp",
		".pytest_cache", ".mypy_cache", ".ruff_cache", ".eslintcache", ".DS_Store":
		return true
	}
	return false
}

// buildsIn knows a makefile that was generated for the working tree, and would build there from anywhere.
func buildsIn(top, name string) bool {
	if base := strings.ToLower(path.Base(name)); base != "makefile" && base != "gnumakefile" && path.Ext(base) != ".mk" {
		return false
	}
	const largest = 16 << 20
	text, err := checkout.ReadSmall(under(top, name), largest)
	return err != nil || strings.Contains(text, filepath.ToSlash(top))
}

// LeftOut lists the ignored files and folders of the working tree that the copy does without.
func (c *Copy) LeftOut() []string {
	return slices.DeleteFunc(slices.Clone(c.ignored.leftOut), func(name string) bool {
		return exists(under(c.Checkout.Top, name)) // the checks have made their own
	})
}
