package worktree

import (
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
)

// workFolders lists the folders here that the check works in or names, with those above them up to the top.
func (c command) workFolders() []string {
	starts := []string{c.own(c.check.Dir)}
	for _, each := range c.calls {
		starts = appendNew(starts, each.dir)
		if !each.namesFolder() {
			continue
		}
		for _, arg := range each.args {
			named := fspath.From(each.dir, arg[strings.IndexByte(arg, '=')+1:])
			if fspath.Exists(named) {
				starts = appendNew(starts, named)
			}
		}
	}
	var dirs []string
	for _, start := range starts {
		for _, dir := range fspath.Upwards(start) {
			if _, inside := checkout.Within(c.here.Top, dir); inside {
				dirs = appendNew(dirs, dir)
			}
		}
	}
	return dirs
}

// projectFolders adds where a program such as make may go next: the folders directly in the check's,
// and the members of workspaces.
func (c command) projectFolders() []string {
	dirs := appendNew(c.workFolders(), subfolders(c.own(c.check.Dir))...)
	for _, dir := range slices.Clone(dirs) {
		if fspath.Exists(filepath.Join(dir, packageManifest)) || dir == c.here.Top {
			dirs = appendNew(dirs, workspaceMembers(dir)...)
		}
	}
	return dirs
}

// subfolders leaves out what is hidden, installed, or a checkout of its own.
func subfolders(dir string) []string {
	var found []string
	for _, entry := range readFolder(dir) {
		sub := filepath.Join(dir, entry.Name())
		isProjects := entry.IsDir() && entry.Name()[0] != '.' && entry.Name() != nodeModules
		if isProjects && !fspath.Exists(filepath.Join(sub, ".git")) {
			found = append(found, sub)
		}
	}
	return found
}
