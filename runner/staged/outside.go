package staged

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

// A linker puts beside the copy what a project uses outside its checkout, as with replace ../x in go.mod.
type linker struct {
	copy  *Copy
	top   string          // the user's
	links map[string]bool // children of the folders above top
	read  map[string]bool // manifests outside top
}

// linkOutside makes relative paths lead from the copy to where they lead from the checkout.
// It warns where an absolute path leads back to unstaged work.
func (c *Copy) linkOutside() (changed bool, err error) {
	l := linker{copy: c, top: c.index.user.Top, links: map[string]bool{}, read: map[string]bool{}}
	for _, r := range c.repositories {
		for _, e := range r.entries {
			if e.mode == modeSymlink {
				l.readLink(path.Join(r.folder, e.path))
			} else if ecosystem.MayNameOtherFolders(e.path[strings.LastIndexByte(e.path, '/')+1:]) {
				l.readManifest(path.Join(r.folder, e.path), c.Checkout.Top, true)
			}
		}
	}
	for _, name := range c.ignored.inputs {
		if base := path.Base(name); ecosystem.MayNameOtherFolders(base) || strings.Contains(base, ".env") {
			l.readManifest(name, l.top, base != "go.work") // go.work's paths are moved as it is copied
		}
	}
	for _, check := range c.checks {
		text := strings.Join(append([]string{string(check.Run), string(check.Fix)}, check.Env...), "\n")
		l.follow(text, fspath.Under(l.top, check.Dir))
		l.warnOfPaths(text, "check "+check.Name)
		for _, root := range check.Inputs.Roots() {
			if strings.HasPrefix(root, "..") {
				l.reach(fspath.Under(l.top, root))
			}
		}
	}
	l.inherit()
	return l.link()
}

// readManifest follows the paths in a file. verbatim says that its absolute ones are the same in the copy.
func (l *linker) readManifest(name, top string, verbatim bool) {
	file := fspath.Under(top, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	text, _ := os.ReadFile(file)
	l.follow(string(text), fspath.Under(l.top, path.Dir(name)))
	if verbatim {
		l.warnOfPaths(string(text), name)
	}
}

// readLink follows a tracked link.
func (l *linker) readLink(name string) {
	target, err := os.Readlink(fspath.Under(l.copy.Checkout.Top, name))
	if err != nil {
		return
	}
	if filepath.IsAbs(target) {
		l.warnOfPath(target, name)
	} else {
		l.reach(filepath.Join(fspath.Under(l.top, path.Dir(name)), target))
	}
}

// follow takes in what the "../" paths of a text lead to from a folder.
func (l *linker) follow(text, dir string) {
	for _, relative := range climbingPaths(text) {
		l.reach(fspath.Under(dir, relative))
	}
}

// reach takes in the outermost folder that holds a path but not the checkout, with the rest of its project.
func (l *linker) reach(target string) {
	if _, inside := checkout.Within(l.top, target); inside {
		return
	}
	if l.isAbove(target) {
		l.takeAll(target)
		return
	}
	outermost := target
	for !l.isAbove(filepath.Dir(outermost)) {
		outermost = filepath.Dir(outermost)
	}
	if !fspath.Lexists(outermost) {
		return
	}
	l.links[outermost] = true
	// Cargo joins a dependency's own "../" to the path as written, which is beside the copy.
	if manifest := filepath.Join(target, "Cargo.toml"); !l.read[manifest] {
		l.read[manifest] = true
		text, _ := os.ReadFile(manifest)
		l.follow(string(text), target)
	}
}

// isAbove says whether a folder holds the checkout.
func (l *linker) isAbove(dir string) bool {
	_, above := checkout.Within(dir, l.top)
	return above || dir == filepath.Dir(dir)
}

// takeAll takes in everything from a folder above the checkout down to it.
func (l *linker) takeAll(above string) {
	for dir := l.top; dir != above && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		items, _ := os.ReadDir(dir)
		for _, item := range items {
			if name := filepath.Join(dir, item.Name()); item.Name() != ".git" && !l.isAbove(name) {
				l.links[name] = true
			}
		}
	}
}

// inherit takes in what tools look for in the folders above a project.
func (l *linker) inherit() {
	for dir := l.top; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range ecosystem.WorkspaceManifests() {
			if fspath.Lexists(filepath.Join(dir, name)) {
				l.takeAll(dir)
			}
		}
		for _, base := range ecosystem.SoughtAboveProject() {
			if name := filepath.Join(dir, base); fspath.Lexists(name) && !l.isAbove(name) {
				l.links[name] = true
			}
		}
		if modules := filepath.Join(dir, "node_modules"); l.links[modules] {
			l.warnOfPackages(modules)
		}
	}
}

// warnOfPackages looks for workspace links among packages that were installed above the checkout.
func (l *linker) warnOfPackages(dir string) {
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		name := filepath.Join(dir, item.Name())
		if item.Type()&os.ModeSymlink != 0 {
			l.warnOfPath(name, name)
		} else if strings.HasPrefix(item.Name(), "@") {
			l.warnOfPackages(name)
		}
	}
}

// link leaves beside the copy only links to what was taken in. It says whether any is new.
func (l *linker) link() (changed bool, err error) {
	for below := l.top; below != filepath.Dir(below); below = filepath.Dir(below) {
		dir := filepath.Dir(below)
		keep := func(name string) bool { return name == filepath.Base(below) || l.links[filepath.Join(dir, name)] }
		if err := removeOthers(l.copy.mirrored(dir), keep); err != nil {
			return false, err
		}
	}
	for name := range l.links {
		changed = changed || !fspath.Lexists(l.copy.mirrored(name))
		if err := ensureLink(l.copy.mirrored(name), name); err != nil {
			l.copy.warn("%q is not reachable from the copy: %v", name, err)
		}
	}
	return changed, nil
}

func (l *linker) warnOfPaths(text, where string) {
	if !strings.Contains(text, filepath.Base(l.top)) {
		return
	}
	for start, end := range absolutePaths(text, l.top) {
		l.warnOfPath(unescapePath(text[start:end]), where)
	}
}

func (l *linker) warnOfPath(absolute, where string) {
	if l.copy.index.differsAt(absolute) {
		l.copy.warn("%q leads to %q in the working tree, so checks may have read unstaged changes; "+
			"use a relative path", where, absolute)
	}
}

// differsAt says whether an absolute path holds work that is not staged.
func (x *Index) differsAt(absolute string) bool {
	rel, inside := x.relative(absolute)
	if !inside {
		return false
	}
	differing := slices.Concat(x.unstaged, x.Untracked())
	return setOf(differing).covers(rel) ||
		slices.ContainsFunc(differing, func(name string) bool { return rel == "." || strings.HasPrefix(name, rel+"/") })
}
