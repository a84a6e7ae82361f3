package shell

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/paths"
)

// A placement is one source and the name that it gets.
type placement struct{ from, to string }

// placements pairs the sources of cp, mv, ln or install with their destinations.
func (sh *shell) placements(name string, l line) (list []placement) {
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
		keepsLink := name == "ln" && l.has("-n -h --no-dereference")
		intoDir = !l.has("-T --no-target-directory") && (len(sources) > 1 || sh.kind(target, !keepsLink) == paths.Dir ||
			strings.HasSuffix(target, "/") && sh.kind(sources[0], true) != paths.Dir)
	}
	for _, source := range sources {
		sh.spend(1, 0)
		switch {
		case !intoDir:
			list = append(list, placement{source, target})
		case l.has("--parents"):
			list = append(list, placement{source, paths.Join(target, source)})
		default:
			list = append(list, placement{source, paths.Join(target, baseName(source))})
		}
	}
	return list
}

func (sh *shell) copy(name string, l line) {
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
		case name == "ln" || name == "link" || name == "cp" && l.has("-s --symbolic-link"):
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

func (sh *shell) copyFile(p placement, follow bool) {
	var text func() string
	if sh.kind(p.from, true) == paths.File {
		_, source := sh.resolve(p.from, true)
		text = source.Text
	}
	if file := sh.put(p.to, follow); file != nil {
		file.Text = text
	}
}

// link also notes a hard link as a symlink, since writing through either changes the source.
func (sh *shell) link(p placement, verbatim bool) {
	target := p.from
	if !verbatim {
		target = sh.abs(target)
	}
	if path, node := sh.note(Effect{Op: Write}, p.to, false); node != nil && node.Kind != paths.Dir && known(target) {
		sh.keep(path, &paths.Node{Kind: paths.Link, Target: target})
	}
}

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
	if path, node := sh.note(Effect{Op: Write, IsDir: kind == paths.Dir}, p.to, false); node != nil {
		sh.keep(path, moved)
		sh.spread(Effect{Op: Write}, path, false)
	}
}

func (sh *shell) duplicate(node *paths.Node) *paths.Node {
	made := 0
	twin := node.Copy(&made)
	sh.visit(made)
	return twin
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
		sh.keep(to, target)
	}
	sh.mergeInto(source, entry{Node: target, path: to}, skips)
}

func (sh *shell) mergeInto(source *paths.Node, dir entry, skips func(rel string) bool) {
	sh.enter()
	defer sh.leave()
	children, sampled := source.List(), 0
	sh.visit(len(children))
	for _, child := range children {
		e := entry{Node: sh.Disk.Child(dir.Node, child.Name()), rel: paths.Join(dir.rel, child.Name()), path: paths.Join(dir.path, child.Name())}
		if skips != nil && skips(e.rel) {
			continue
		}
		isDir := child.Kind == paths.Dir
		guarded := sh.Guarded(e.path, isDir) && (isDir || sampled < sampleGuarded)
		if guarded || e.Kind == paths.Link {
			sampled++
			sh.note(Effect{Op: Write, IsDir: isDir, Unmatched: isDir, Origin: dir.path}, e.path, true)
		}
		switch {
		case isDir && guarded && e.Kind == paths.Missing:
			e.Node = &paths.Node{Kind: paths.Dir}
			sh.keep(e.path, e.Node)
			sh.mergeInto(child, e, skips)
		case e.Kind == paths.Missing:
			sh.keep(e.path, child)
		case isDir && (guarded || e.Kind == paths.Link || sh.visits < sampleVisits):
			e.path, e.Node = sh.resolve(e.path, true)
			sh.mergeInto(child, e, skips)
		}
	}
}

// isRemote says whether an operand of rsync or scp is host:path.
func (sh *shell) isRemote(operand string) bool {
	host, _, found := strings.Cut(operand, ":")
	return found && !strings.Contains(host, "/") && !sh.Disk.IsAbs(sh.Disk.Slash(operand))
}

// transfer runs rsync, scp and ditto.
func (sh *shell) transfer(name string, l line) {
	if len(l.operands) < 2 {
		return
	}
	sources, target := l.operands[:len(l.operands)-1], l.operands[len(l.operands)-1]
	if l.has("--remove-source-files") {
		each(slices.DeleteFunc(slices.Clone(sources), sh.isRemote), sh.remove)
	}
	if sh.isRemote(target) {
		sh.unreadable("it copies to another machine")
		return
	}
	if l.has("--files-from --exclude-from --include-from --filter -f") {
		sh.writeUnder(target)
		return
	}
	for _, source := range sources {
		p, isDir := placement{source, target}, sh.kind(source, true) == paths.Dir
		contents := name == "ditto" && isDir || name == "rsync" && (strings.HasSuffix(source, "/") || path.Base(source) == ".")
		switch {
		case name == "rsync" && l.has("-R --relative"):
			p.to = paths.Join(target, source)
		case !contents && (isDir && name == "rsync" || len(sources) > 1 || strings.HasSuffix(target, "/") || sh.kind(target, true) == paths.Dir):
			p.to = paths.Join(target, baseName(source[strings.IndexByte(source, ':')+1:]))
		}
		switch {
		case isDir:
			sh.synchronise(p, l, contents)
		case contents:
			sh.writeUnder(p.to)
		default:
			sh.copyFile(p, name == "scp")
		}
	}
}

func (sh *shell) synchronise(p placement, l line, contents bool) {
	skips := func(rel string) bool {
		if !contents {
			rel = paths.Join(baseName(p.from), rel)
		}
		for _, o := range l.options {
			pattern := strings.TrimSuffix(strings.TrimSuffix(o.value, "/***"), "/")
			if among("--exclude --include", o.name) && (sh.match(strings.TrimPrefix(pattern, "/"), rel) || sh.match("*/"+pattern, rel)) {
				return o.name == "--exclude"
			}
		}
		return false
	}
	if slices.ContainsFunc(l.options, func(o option) bool { return strings.HasPrefix(o.name, "--del") && o.name != "--delay-updates" }) && known(sh.abs(p.to)) {
		sh.guardedUnder(p.to, func(e entry) bool {
			if skips(e.rel) {
				return false
			}
			if sh.kind(paths.Join(p.from, e.rel), false) == paths.Missing {
				sh.remove(e.path)
			}
			return true
		})
	}
	sh.copyTree(p, skips)
}
