package staged

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
)

// A neighbourhood collects what a project uses outside its checkout, as with replace ../x in go.mod.
type neighbourhood struct {
	copy  *Copy
	top   string          // the user's
	links map[string]bool // children of the folders above top
	read  map[string]bool // manifests outside top
}

// linkNeighbours makes relative paths lead from the copy to where they lead from the checkout.
// It doubts the copy where an absolute path leads back to unstaged work.
func (c *Copy) linkNeighbours() (changed bool, err error) {
	n := neighbourhood{copy: c, top: c.index.user.Top, links: map[string]bool{}, read: map[string]bool{}}
	for _, r := range c.repositories {
		for _, e := range r.entries {
			if e.mode == modeSymlink {
				n.readLink(path.Join(r.folder, e.path))
			} else if isManifest(e.path[strings.LastIndexByte(e.path, '/')+1:]) {
				n.readManifest(path.Join(r.folder, e.path), c.Checkout.Top, true)
			}
		}
	}
	for _, name := range c.ignored.inputs {
		if base := path.Base(name); isManifest(base) || strings.Contains(base, ".env") {
			n.readManifest(name, n.top, base != "go.work") // go.work's paths are moved as it is carried
		}
	}
	for _, check := range c.checks {
		text := strings.Join(append([]string{string(check.Run), string(check.Fix)}, check.Env...), "\n")
		n.follow(text, under(n.top, check.Dir))
		n.doubtPaths(text, "check "+check.Name)
		for _, root := range check.Inputs.Roots() {
			if strings.HasPrefix(root, "..") {
				n.reach(under(n.top, root))
			}
		}
	}
	n.inherit()
	return n.link()
}

func isManifest(name string) bool {
	switch name {
	case "go.mod", "go.work", "Cargo.toml", "package.json", "pnpm-workspace.yaml", "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini",
		"Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift", "pom.xml", "settings.gradle", "settings.gradle.kts",
		"CMakeLists.txt", "Makefile", "GNUmakefile", "justfile", "build.zig.zon":
		return true
	}
	return strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "requirements") || strings.HasSuffix(name, ".csproj")
}

func (n *neighbourhood) readManifest(name, top string, verbatim bool) {
	file := under(top, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	text, _ := os.ReadFile(file)
	n.follow(string(text), under(n.top, path.Dir(name)))
	if verbatim {
		n.doubtPaths(string(text), name)
	}
}

func (n *neighbourhood) readLink(name string) {
	target, err := os.Readlink(under(n.copy.Checkout.Top, name))
	if err != nil {
		return
	}
	if filepath.IsAbs(target) {
		n.doubtPath(target, name)
	} else {
		n.reach(filepath.Join(under(n.top, path.Dir(name)), target))
	}
}

func (n *neighbourhood) follow(text, dir string) {
	for _, relative := range climbingPaths(text) {
		n.reach(under(dir, relative))
	}
}

// reach takes in the outermost folder that holds a path but not the checkout, with the rest of its project.
func (n *neighbourhood) reach(target string) {
	if _, inside := checkout.Within(n.top, target); inside {
		return
	}
	if n.isAbove(target) {
		n.takeAll(target)
		return
	}
	outermost := target
	for !n.isAbove(filepath.Dir(outermost)) {
		outermost = filepath.Dir(outermost)
	}
	if !exists(outermost) {
		return
	}
	n.links[outermost] = true
	// Cargo joins a dependency's own "../" to the path as written, which is beside the copy.
	if manifest := filepath.Join(target, "Cargo.toml"); !n.read[manifest] {
		n.read[manifest] = true
		text, _ := os.ReadFile(manifest)
		n.follow(string(text), target)
	}
}

func (n *neighbourhood) isAbove(dir string) bool {
	_, above := checkout.Within(dir, n.top)
	return above || dir == filepath.Dir(dir)
}

// takeAll takes in everything from a folder above the checkout down to it.
func (n *neighbourhood) takeAll(above string) {
	for dir := n.top; dir != above && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		items, _ := os.ReadDir(dir)
		for _, item := range items {
			if name := filepath.Join(dir, item.Name()); item.Name() != ".git" && !n.isAbove(name) {
				n.links[name] = true
			}
		}
	}
}

// inherit takes in what tools look for in the folders above a project.
func (n *neighbourhood) inherit() {
	for dir := n.top; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range []string{"go.work", "Cargo.toml", "pnpm-workspace.yaml"} {
			if exists(filepath.Join(dir, name)) {
				n.takeAll(dir)
			}
		}
		for _, name := range []string{
			"node_modules", ".cargo", ".editorconfig", ".tool-versions", "mise.toml", ".mise.toml",
			".nvmrc", ".node-version", ".python-version", ".ruby-version", "rust-toolchain.toml",
		} {
			if name = filepath.Join(dir, name); exists(name) && !n.isAbove(name) {
				n.links[name] = true
			}
		}
		if modules := filepath.Join(dir, "node_modules"); n.links[modules] {
			n.doubtPackages(modules)
		}
	}
}

// doubtPackages looks for workspace links among packages that were installed above the checkout.
func (n *neighbourhood) doubtPackages(dir string) {
	items, _ := os.ReadDir(dir)
	for _, item := range items {
		name := filepath.Join(dir, item.Name())
		if item.Type()&os.ModeSymlink != 0 {
			n.doubtPath(name, name)
		} else if strings.HasPrefix(item.Name(), "@") {
			n.doubtPackages(name)
		}
	}
}

func (n *neighbourhood) link() (changed bool, err error) {
	for below := n.top; below != filepath.Dir(below); below = filepath.Dir(below) {
		dir := filepath.Dir(below)
		keep := func(name string) bool { return name == filepath.Base(below) || n.links[filepath.Join(dir, name)] }
		if err := removeOthers(n.copy.mirrored(dir), keep); err != nil {
			return false, err
		}
	}
	for name := range n.links {
		changed = changed || !exists(n.copy.mirrored(name))
		if err := ensureLink(n.copy.mirrored(name), name); err != nil {
			n.copy.doubt("%q is not reachable from the copy: %v", name, err)
		}
	}
	return changed, nil
}

func (n *neighbourhood) doubtPaths(text, where string) {
	if !strings.Contains(text, filepath.Base(n.top)) {
		return
	}
	for start, end := range absolutePaths(text, n.top) {
		n.doubtPath(unescapePath(text[start:end]), where)
	}
}

func (n *neighbourhood) doubtPath(absolute, where string) {
	if n.copy.index.differsAt(absolute) {
		n.copy.doubt("%q leads to %q in the working tree, so checks may have read unstaged changes; use a relative path", where, absolute)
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
