package tree

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
)

// ScanMatching takes a snapshot of every file on disk that matches the patterns, even if it is ignored or
// outside the top. s must come from a recent Scan, whose names and sums it uses.
//
// It follows a link to a folder where a pattern names the link. It stays out of other worktrees of the
// repository, and out of .git, node_modules, virtual environments and tools' caches, except for the
// patterns that name them.
func (s *Snapshot) ScanMatching(ctx context.Context, patterns checks.Patterns) (*Snapshot, error) {
	found := &Snapshot{checkout: s.checkout, clock: s.clock, summary: summary{id: emptyID()}}
	if patterns.Empty() {
		return found, nil
	}
	d := &disk{ctx: ctx, top: s.checkout.Top, now: s.clock().UnixNano()}
	h := search{disk: d, main: s, patterns: patterns, roots: patterns.Roots()}
	key := digestOf(slices.Concat([]string{s.salt.String()}, patterns.Lines(), []string{""}, h.roots)...)
	found.file, found.salt = cachePath(s.checkout, key.String()[:32]), key
	if err := h.refresh(found); err != nil {
		return nil, fmt.Errorf("cannot tell what changed in %s: %w", strings.Join(patterns.Lines(), ", "), err)
	}
	return found, nil
}

// A search walks the folders that could hold a match. It stores the matches and the folders that the main
// scan does not list; the main scan's shape vouches for the other folders.
type search struct {
	*disk
	main     *Snapshot
	patterns checks.Patterns
	roots    []string
	old      *table
	cursor   cursor
	found    []entry
}

// A reach is how far the patterns go in a folder.
type reach struct {
	named  *checks.Patterns // among dependencies, the only patterns that apply; nil elsewhere
	linked bool             // a link led here, and following another could go in circles
}

func (h *search) refresh(s *Snapshot) error {
	loaded := s.load()
	doubts, err := h.verify(&s.entries)
	switch {
	case err != nil:
		return err
	case s.sources.get("").sum != h.main.shape || !loaded || doubts.names:
		h.old = &s.entries
		s.entries, err = h.run()
		s.sources = table{[]string{""}, []fact{{sum: h.main.shape}}}
	case !doubts.content:
		return nil
	}
	if err != nil {
		return err
	}
	return s.complete(h.disk, loaded)
}

func (h *search) run() (table, error) {
	h.cursor = cursor{top: h.top}
	defer h.cursor.close()
	for _, name := range h.roots {
		var err error
		if name == "" {
			err = h.enter(entry{}, reach{})
		} else {
			err = h.follow(name, root, reach{})
		}
		if err != nil {
			return table{}, err
		}
	}
	slices.SortFunc(h.found, byPath)
	entries := newTable(len(h.found))
	for _, e := range h.found {
		entries.add(e)
	}
	return entries, nil
}

// follow adds a root or a link, whatever it stands for now. It is stored even if it is not a match, so
// that its becoming one is noticed.
func (h *search) follow(name string, r role, within reach) error {
	current, err := h.cursor.look(name, followed)
	if err != nil {
		return err
	}
	if current.kind == folder {
		e := h.old.get(name + "/")
		e.assign(r | followed)
		e.doubted = e.doubted || !e.sameStamp(&current)
		within.linked = r != root
		return h.enter(e, within)
	}
	r |= followed
	if !h.matches(name, within) {
		r |= ignored | watched
	}
	h.add(h.old.get(name), r)
	return nil
}

func (h *search) matches(name string, within reach) bool {
	return h.patterns.Match(name) && (within.named == nil || within.named.Match(name))
}

func (h *search) matchesAllIn(dir string, within reach) bool {
	const anyName = "\x00"
	return h.matches(path.Join(dir, anyName), within)
}

func (h *search) mayMatchUnder(name string, within reach) bool {
	return (within.named == nil || within.named.MayMatchUnder(name)) && h.patterns.MayMatchUnder(name)
}

// add stores anything but a folder that is walked. The main scan may have saved it the reading.
func (h *search) add(e entry, r role) {
	if known := h.main.entries.get(e.path); e.doubted && known.counts() {
		e.fact, e.doubted = known.fact, true
	}
	e.assign(r)
	h.found = append(h.found, e)
}

func (h *search) enter(dir entry, within reach) error {
	known := h.main.entries.get(dir.path)
	listed, name := known.holdsInputs(), strings.TrimSuffix(dir.path, "/")
	var children []entry
	var err error
	if listed {
		children = h.main.entries.children(dir.path)
	} else {
		children, err = h.listUnknown(&dir, within)
	}
	if err != nil {
		return err
	}
	marker := cmp.Or(child(children, dir.path, ".git"), child(children, dir.path, ".jj"))
	if marker != nil && !dir.is(root) && h.isOtherWorktree(name) {
		children, dir.role = []entry{*marker}, dir.role|transit
	}
	if name != "" && (namesDependencies(dir) || slices.ContainsFunc(children, marksDependencies)) {
		within.named = h.naming(name)
	}
	if !h.matchesAllIn(name, within) {
		dir.role |= transit
	}
	if !listed {
		h.found = append(h.found, dir)
	}
	for i := 0; i < len(children) && err == nil; i++ {
		err = h.visit(children[i], name, listed, within)
	}
	return err
}

// listUnknown lists a folder that the main scan does not. Only the entries of interest were stored, so
// the folder's sum records the reach under which they were chosen.
func (h *search) listUnknown(dir *entry, within reach) ([]entry, error) {
	if err := h.ctx.Err(); err != nil {
		return nil, err
	}
	var chosen Digest
	if within.named != nil {
		chosen = digestOf(within.named.Lines()...)
	}
	if within.linked {
		chosen[0]++
	}
	dir.doubted, dir.sum = dir.doubted || dir.sum != chosen, Digest{}
	children, err := h.list(&h.cursor, dir, h.old)
	dir.sum = chosen
	return children, err
}

// visit handles one of a folder's entries, which comes from the main scan if that listed the folder.
func (h *search) visit(e entry, parent string, listed bool, within reach) error {
	name := strings.TrimSuffix(e.path, "/")
	if slices.Contains(h.roots, name) {
		return nil
	}
	own := listed && !e.is(ignored)
	if own && !isFolder(e.path) {
		within.named = nil // the project's own files count wherever they are
	}
	inner := within
	if namesDependencies(e) && !own {
		inner.named = h.naming(name)
	}
	recall := func() entry {
		if listed {
			return h.old.get(e.path)
		}
		return e
	}
	switch {
	case (e.kind.isLink() || e.is(followed)) && !within.linked && h.leadsTo(name, parent, inner):
		return h.follow(name, 0, inner)
	case isFolder(e.path) && (own && h.patterns.MayMatchUnder(name) || h.mayMatchUnder(name, inner)):
		dir := recall()
		dir.assign(0)
		return h.enter(dir, inner)
	case !isFolder(e.path) && h.matches(name, inner):
		h.add(recall(), 0)
	case !listed && (namesDependencies(e) || marksDependencies(e)):
		h.add(e, ignored) // for the next search to find in an unchanged folder
	}
	return nil
}

// leadsTo says whether a link is what a pattern means or a step on its way, as opposed to something that
// lies in a folder that matches, or that only a pattern for any depth would pass through.
func (h *search) leadsTo(link, parent string, within reach) bool {
	if h.matchesAllIn(parent, within) || !h.mayMatchUnder(link, within) {
		return false
	}
	return h.patterns.MatchDir(link) || h.subset(func(line string) bool {
		return names(line, link) || strings.Contains(strings.TrimSuffix(line, "/"), "/") && !strings.Contains(line, "**")
	}).MayMatchUnder(link)
}

func (h *search) naming(dir string) *checks.Patterns {
	return h.subset(func(line string) bool { return names(line, dir) })
}

func (h *search) subset(keep func(line string) bool) *checks.Patterns {
	lines := slices.DeleteFunc(slices.Clone(h.patterns.Lines()), func(line string) bool { return !keep(line) })
	kept, _ := checks.Compile(lines...) // each has compiled before
	return &kept
}

// names says whether a pattern names a folder, as opposed to passing through it with a star.
func names(line, dir string) bool {
	name := baseName(dir)
	parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("/{,}", r) })
	return slices.ContainsFunc(parts, func(part string) bool {
		matched, _ := path.Match(part, name) // half of a class matches nothing
		return part == name || matched && part[0] != '*'
	})
}

func (h *search) isOtherWorktree(dir string) bool {
	found, ok := checkout.At(filepath.Clean(absolute(h.top, dir)))
	if ok && !found.InGit() { // a jj workspace
		return true
	}
	return ok && found.CommonDir == h.main.checkout.CommonDir && found.GitDir != h.main.checkout.GitDir
}
