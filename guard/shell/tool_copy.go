package shell

import (
	"strings"

	"turngate/guard/paths"
)

// A placement is one source and the name that it gets.
type placement struct{ from, to string }

// placements pairs the sources of cp, mv, ln or install with their destinations.
func (sh *shell) placements(name string, l commandLine) (list []placement) {
	sources, target, intoDir := l.operands, l.last("-t --target-directory", ""), true
	switch {
	case target != "":
	case name == "ln" && len(sources) == 1:
		target = "."
	case len(sources) == 1 && strings.Contains(sources[0], unknown): // it may be several words
		sh.unreadable("the path that it changes is not known")
		return nil
	case len(sources) < 2:
		return nil
	default:
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		intoDir = sh.copiesIntoDir(name, l, sources, target)
	}
	for _, source := range sources {
		sh.spend(1, 0)
		to := target
		if intoDir && l.has("--parents") {
			to = paths.Join(target, source)
		} else if intoDir {
			to = paths.Join(target, baseName(source))
		}
		list = append(list, placement{from: source, to: to})
	}
	return list
}

// copiesIntoDir says whether the last operand is a folder to put the sources in, as opposed to their new name.
func (sh *shell) copiesIntoDir(name string, l commandLine, sources []string, target string) bool {
	if l.has("-T --no-target-directory") {
		return false
	}
	keepsLink := name == "ln" && l.has("-n -h --no-dereference")
	if len(sources) > 1 || sh.kind(target, !keepsLink) == paths.Dir {
		return true
	}
	// A missing "new/" can be the new name of a folder, but not of a file.
	return strings.HasSuffix(target, "/") && sh.kind(sources[0], true) != paths.Dir
}

// copy runs cp, mv, ln, link and install.
func (sh *shell) copy(name string, l commandLine) {
	if name == "install" && l.has("-d --directory") {
		each(l.operands, sh.makeDir)
		return
	}
	for _, p := range sh.placements(name, l) {
		if name != "ln" && l.has("-n --no-clobber --update=none") && sh.kind(p.to, true) == paths.File {
			continue
		}
		switch {
		case name == "mv":
			sh.move(p)
		case name == "ln", name == "link", name == "cp" && l.has("-s --symbolic-link"):
			sh.link(p, l.has("-s --symbolic --symbolic-link") && !l.has("-r --relative"))
		case name == "cp" && l.has("-r -R -a --recursive --archive") && sh.kind(p.from, true) == paths.Dir:
			sh.copyTree(p, nil)
		case name == "cp" && sh.kind(p.from, true) == paths.Dir: // which it refuses, though the aim is plain
			sh.note(Effect{Op: Write, Unmatched: true}, p.to, true)
		default:
			sh.copyFile(p, name == "cp" && !l.has("--remove-destination"))
		}
	}
}

// copyFile notes the copy of one file. If this command line wrote the source, the copy has the same text.
func (sh *shell) copyFile(p placement, follow bool) {
	var text func() string
	if sh.kind(p.from, true) == paths.File {
		_, source := sh.resolve(p.from, true)
		text = source.Text
	}
	file := sh.writeFile(p.to, follow)
	if file != nil {
		file.Text = text
	}
}

// link notes a new link, whose target is as it was typed if verbatim is set. It also notes a hard link as a
// symlink, since writing through either changes the source.
func (sh *shell) link(p placement, verbatim bool) {
	target := p.from
	if !verbatim {
		target = sh.abs(target)
	}
	path, node := sh.note(Effect{Op: Write}, p.to, false)
	if node != nil && node.Kind != paths.Dir && known(target) {
		sh.putOnDisk(path, &paths.Node{Kind: paths.Link, Target: target})
	}
}

// move notes the removal of the source and the write of the destination, and puts what the source held there.
func (sh *shell) move(p placement) {
	kind := sh.kind(p.from, false)
	if kind == paths.Missing {
		sh.remove(p.from)
		sh.overwrite(p.to)
		return
	}
	_, source := sh.resolve(p.from, false)
	moved := sh.duplicate(source)
	sh.remove(p.from)
	path, node := sh.note(Effect{Op: Write, IsDir: kind == paths.Dir}, p.to, false)
	if node != nil {
		sh.putOnDisk(path, moved)
		sh.noteRecursive(Effect{Op: Write}, path, false)
	}
}

// duplicate copies a node with all that it holds, so that later changes to one do not show in the other.
func (sh *shell) duplicate(node *paths.Node) *paths.Node {
	made := 0
	clone := node.Copy(&made)
	sh.countVisits(made)
	return clone
}

// copyTree copies what the folder p.from holds into the folder p.to, except for the names that skips accepts.
func (sh *shell) copyTree(p placement, skips func(rel string) bool) {
	// Naming a guarded folder is not yet a change to it: that depends on what is copied.
	to, target := sh.note(Effect{Op: Write, IsDir: true, Unmatched: true}, p.to, true)
	if target == nil {
		return
	}
	_, source := sh.resolve(p.from, true)
	source = sh.duplicate(source)
	if target.Kind != paths.Dir {
		target = &paths.Node{Kind: paths.Dir}
		sh.putOnDisk(to, target)
	}
	sh.mergeInto(source, entry{Node: target, path: to}, skips)
}

// mergeInto copies the entries of source into dir. It notes only a sample of the guarded paths, and the symlinks
// that the copy would write through: the note on the folder stands for the rest.
func (sh *shell) mergeInto(source *paths.Node, dir entry, skips func(rel string) bool) {
	sh.enter()
	defer sh.leave()
	children, sampled := source.List(), 0
	sh.countVisits(len(children))
	for _, child := range children {
		e := entry{
			Node: sh.Disk.Child(dir.Node, child.Name()),
			rel:  paths.Join(dir.rel, child.Name()),
			path: paths.Join(dir.path, child.Name()),
		}
		if skips != nil && skips(e.rel) {
			continue
		}
		isDir := child.Kind == paths.Dir
		guarded := sh.Guarded(e.path, isDir) && (isDir || sampled < sampleGuarded)
		if guarded || e.Kind == paths.Link {
			sampled++
			sh.note(Effect{Op: Write, IsDir: isDir, Unmatched: isDir, Origin: dir.path}, e.path, true)
		}
		worthEntering := guarded || e.Kind == paths.Link || sh.visits < sampleVisits
		switch {
		case isDir && guarded && e.Kind == paths.Missing:
			e.Node = &paths.Node{Kind: paths.Dir}
			sh.putOnDisk(e.path, e.Node)
			sh.mergeInto(child, e, skips)
		case e.Kind == paths.Missing:
			sh.putOnDisk(e.path, child)
		case isDir && worthEntering:
			e.path, e.Node = sh.resolve(e.path, true)
			sh.mergeInto(child, e, skips)
		}
	}
}
