package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

const (
	cacheTag       = "CACHEDIR.TAG"
	virtualEnvMark = "pyvenv.cfg" // uv tags its environments as caches too

	// maxStamps ends a walk that a link has led into a whole disk.
	maxStamps = 2_000_000
)

// A stampWalk lists and stamps folders, a level at a time. It asks the disk only about what has moved.
//
// An entry that does not count is kept by name, with the role ignored, so that its folder need not be read again.
type stampWalk struct {
	*disk
	checkout checkout.Checkout
	old      *table
	entered  map[string]bool // the real paths of the folders outside the top that links have led to
	found    []entry
}

// A stampFolder is a folder on its way to being listed.
type stampFolder struct {
	entry
	resolved string // its absolute path, with links resolved
	depth    Depth
	children []entry
}

func (w *stampWalk) run(starts []stampStart) (table, error) {
	w.entered, w.found = map[string]bool{}, make([]entry, 0, len(w.old.paths))
	level, err := w.begin(starts)
	for err == nil && len(level) > 0 {
		err = w.each(len(level), 8, func(c *cursor, i int) error { return w.stampChildren(c, level[i]) })
		level = w.descend(level)
		if len(w.found) > maxStamps {
			err = fmt.Errorf("there are more than %d of them", maxStamps)
		}
	}
	slices.SortFunc(w.found, byPath)
	entries := newTable(len(w.found))
	for _, e := range w.found {
		// Roots may overlap. Of two entries for one path, the one that counts stays.
		last := len(entries.paths) - 1
		if last < 0 || entries.paths[last] != e.path {
			entries.add(e)
		} else if entries.facts[last].is(ignored) || e.is(root) {
			entries.facts[last] = e.fact
		}
	}
	return entries, err
}

func (w *stampWalk) begin(starts []stampStart) ([]*stampFolder, error) {
	c := cursor{top: w.top}
	defer c.close()
	var level []*stampFolder
	for _, start := range starts {
		e, err := w.stamp(&c, start.name)
		if err != nil {
			return nil, err
		}
		e.role |= root
		parent := filepath.Dir(absolute(w.top, start.name))
		if e.kind == folder || e.kind == otherLink {
			parent, _ = filepath.EvalSymlinks(parent)
		}
		level = w.place(level, e, parent, start.depth)
		if isTrackedLink := start.link != (Digest{}); isTrackedLink && e.kind == otherLink {
			w.skipUnlessFollowed(e.path)
		}
	}
	return level, nil
}

// skipUnlessFollowed leaves a link that was just placed to the scan, which counts it by its text.
func (w *stampWalk) skipUnlessFollowed(name string) {
	if last := len(w.found) - 1; last >= 0 && w.found[last].path == name && !w.found[last].is(followed) {
		w.found[last].role |= ignored
	}
}

// stamp makes the entry for a name, from the saved one if that has not moved. It follows no link to a folder.
func (w *stampWalk) stamp(c *cursor, name string) (entry, error) {
	if saved := w.old.get(name); !saved.doubted && !saved.is(ignored|followed) {
		saved.role = 0
		return saved, nil
	}
	if saved := w.old.get(name + "/"); !saved.doubted && !saved.is(ignored|followed) {
		saved.path, saved.role = name, 0
		return saved, nil
	}
	found, err := c.look(name, 0)
	return entry{path: name, fact: found}, err
}

// stampChildren lists a folder and stamps what counts in it.
func (w *stampWalk) stampChildren(c *cursor, dir *stampFolder) error {
	saved := w.old.get(dir.path)
	dir.doubted = saved.doubted || saved.is(ignored) || !saved.sameStamp(&dir.fact)
	dir.seen = saved.seen
	children, err := w.list(c, &dir.entry, w.old)
	if err != nil {
		return err
	}
	has := func(name string) bool { return child(children, dir.path, name) != nil }
	isTaggedCache := dir.depth == Everything && has(cacheTag) && !has(virtualEnvMark)
	if isTaggedCache {
		dir.depth = cacheTop
	}
	isWorktree := has(".git") && w.isOtherWorktree(dir.resolved)
	isWorkspace := has(".jj") && !has(".git")
	isOtherCheckout := !dir.is(followed) && (isWorktree || isWorkspace)
	for _, listed := range children {
		name, isDir := strings.CutSuffix(listed.path, "/")
		isDir = isDir || listed.kind == folder
		e := entry{path: name, fact: fact{kind: listed.kind, role: ignored}}
		if listed.is(followed) {
			e.kind = otherLink
		}
		// Most entries have not moved, and their names have been judged before.
		unmoved := !listed.doubted && listed.role == 0 && !isOtherCheckout
		switch {
		case unmoved:
			e.fact = listed.fact
		case !isOtherCheckout && !ecosystem.IsLitter(name, isDir):
			e, err = w.stamp(c, name)
			if err != nil {
				return err
			}
		}
		if !dir.depth.counts(e) {
			e.role = ignored
		}
		dir.children = append(dir.children, e)
	}
	return nil
}

// counts says whether an entry counts in a folder that is stamped to this depth.
func (d Depth) counts(e entry) bool {
	switch d {
	case cacheTop:
		return e.kind == folder
	case cacheTarget:
		return e.kind == folder && isProfile(e.path)
	case cacheProducts:
		return e.kind >= file && baseName(e.path)[0] != '.' && !strings.HasSuffix(e.path, ".d")
	default:
		return true
	}
}

// below is the depth of a subfolder.
func (d Depth) below(e entry) Depth {
	switch {
	case d == Everything:
		return Everything
	case (d == cacheTop || d == cacheTarget) && isProfile(e.path):
		return cacheProducts
	case d == cacheTop:
		return cacheTarget
	default:
		return Itself
	}
}

func isProfile(dir string) bool { return baseName(dir) == "debug" || baseName(dir) == "release" }

func (w *stampWalk) isOtherWorktree(dir string) bool {
	found, ok := checkout.At(dir)
	return ok && found.CommonDir == w.checkout.CommonDir
}

// descend stores a level that has been listed, and returns the next.
func (w *stampWalk) descend(level []*stampFolder) []*stampFolder {
	var next []*stampFolder
	for _, dir := range level {
		w.found = append(w.found, dir.entry)
		for _, e := range dir.children {
			if e.kind == folder && dir.depth == Entries {
				e.role |= transit
			}
			next = w.place(next, e, dir.resolved, dir.depth.below(e))
		}
	}
	return next
}

// place stores an entry or, if it is a folder to be listed, adds it to a level. parent is its folder's real path.
func (w *stampWalk) place(level []*stampFolder, e entry, parent string, depth Depth) []*stampFolder {
	var resolved string
	switch {
	case e.is(ignored) || depth == Itself:
	case e.kind == folder:
		resolved = filepath.Join(parent, baseName(e.path))
	case e.kind == otherLink:
		resolved = w.follow(&e, parent, depth)
	}
	if resolved == "" {
		w.found = append(w.found, e)
		return level
	}
	e.path += "/"
	return append(level, &stampFolder{entry: e, resolved: resolved, depth: depth})
}

// follow turns a link's entry into that of the folder behind it, and returns the folder's real path.
// It returns "" if there is no folder, or if that is scanned or stamped under another name.
func (w *stampWalk) follow(link *entry, parent string, depth Depth) string {
	name := absolute(w.top, link.path)
	target, _ := os.Readlink(name) // if it has gone, so has its stamp
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	// Most links, pnpm's thousands among them, can be told from their text.
	if w.isCovered(target) {
		return ""
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil && w.isCovered(resolved) {
		return ""
	}
	c := cursor{top: w.top}
	defer c.close()
	link.role |= followed
	behind, _ := c.look(link.path, followed)
	if err != nil || behind.kind != folder {
		return ""
	}
	behind.role = link.role
	link.fact = behind
	w.entered[resolved] = depth == Everything
	return resolved
}

// isCovered says whether what lies at a real path is scanned or stamped anyway.
func (w *stampWalk) isCovered(resolved string) bool {
	if name, inside := checkout.Within(w.top, resolved); inside && !ecosystem.InLitter(name) {
		return true
	}
	for ; resolved != filepath.Dir(resolved); resolved = filepath.Dir(resolved) {
		if w.entered[resolved] {
			return true
		}
	}
	return false
}
