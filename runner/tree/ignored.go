package tree

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// A Root is a place outside a scan's reach at which stamping begins.
type Root struct {
	Path  string // an absolute slash path
	Depth Depth
}

// A Depth is how much of a folder is stamped. A file is stamped the same at every depth.
type Depth int

// The last three are for the inside of a tagged cache. Nothing counts there but what Cargo has built, in
// target/release or target/TRIPLE/release, and the same for debug.
const (
	Itself Depth = iota
	Entries
	Everything
	cacheTop
	cacheTarget
	cacheProducts
)

// Stamps are the stamps of all that a scan leaves out and a check may still read: ignored files, what links
// lead to, and the given roots. Tools' caches, logs, editors' files and other worktrees have none.
type Stamps struct {
	// First says that there were no earlier stamps to compare with, so that everything is a Difference.
	First bool
	// Differences are what changed since stamps were last saved.
	Differences []Difference

	unsaved *Snapshot // nil if the saved stamps still hold
}

// StampIgnored compares stamps with those that were saved last, or with none if afresh is set. It reads no
// file's content. s must come from a recent scan, whose verdicts on what is ignored it uses.
func (s *Snapshot) StampIgnored(ctx context.Context, roots []Root, afresh bool) (*Stamps, error) {
	saved := &Snapshot{checkout: s.checkout, file: cachePath(s.checkout, "ignored"), summary: summary{salt: s.salt}}
	loaded := !afresh && saved.load()
	w := &stampWalk{
		disk:     &disk{ctx: ctx, top: s.checkout.Top, now: s.clock().UnixNano()},
		checkout: s.checkout,
		old:      &saved.entries,
	}
	starts := s.stampStarts(roots)
	shape := digestOfStarts(starts)
	moved, err := w.markMoved()
	if err == nil && loaded && !moved && saved.shape == shape {
		return &Stamps{}, nil
	}
	next := &Snapshot{file: saved.file, summary: summary{salt: s.salt, shape: shape}}
	if err == nil {
		next.entries, err = w.run(starts)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell which ignored files changed in %s: %w", s.checkout.Top, err)
	}
	differences := compareStamps(s.checkout.Top, &saved.entries, &next.entries)
	return &Stamps{First: !loaded, Differences: differences, unsaved: next}, nil
}

// Save makes these the stamps that the next call compares with. If it fails, the same differences are found again.
func (s *Stamps) Save() {
	if s.unsaved != nil {
		s.unsaved.write(s.unsaved.encode())
	}
}

// IgnoredRoots lists, in order, the outermost ignored files and folders that a check may read.
// A folder's path ends in a slash.
func (s *Snapshot) IgnoredRoots() []string {
	var roots []string
	gitDir, _ := checkout.Within(s.checkout.Top, s.checkout.GitDir) // under --git-dir it has any name
	parent, skipped := "\x00", false
	for i, name := range s.entries.paths {
		if !s.entries.facts[i].is(ignored) {
			continue
		}
		if dir, _ := path.Split(strings.TrimSuffix(name, "/")); dir != parent {
			parent, skipped = dir, s.holdsOnlyLitter(dir)
		}
		if !skipped && name != gitDir+"/" && !ecosystem.IsLitter(name, isFolder(name)) {
			roots = append(roots, name)
		}
	}
	return roots
}

// holdsOnlyLitter says that no ignored file in a scanned folder counts, as in another worktree or a tool's cache.
func (s *Snapshot) holdsOnlyLitter(dir string) bool {
	has := func(name string) bool { return s.entries.get(dir+name).kind != absent }
	scanned := s.entries.get(dir)
	return scanned.is(transit) || ecosystem.InLitter(dir) || has(cacheTag) && !has(virtualEnvMark)
}

// A stampStart is a name at which the walk begins.
type stampStart struct {
	name  string // without a folder's slash
	depth Depth
	link  Digest // of its text, if it is a link that the scan counts; otherwise zero
}

func (s *Snapshot) stampStarts(roots []Root) []stampStart {
	var starts []stampStart
	for _, name := range s.IgnoredRoots() {
		starts = append(starts, stampStart{name: strings.TrimSuffix(name, "/"), depth: Everything})
	}
	for _, name := range s.FolderLinks() {
		starts = append(starts, stampStart{name: name, depth: Everything, link: s.entries.get(name).sum})
	}
	for _, root := range roots {
		starts = append(starts, stampStart{name: root.Path, depth: root.Depth})
	}
	return starts
}

// FolderLinks lists, in order, the links among the files that lead to a folder or to nothing.
func (s *Snapshot) FolderLinks() []string {
	var links []string
	for i := range s.entries.facts {
		if f := &s.entries.facts[i]; f.kind == otherLink && !f.is(ignored) {
			links = append(links, s.entries.paths[i])
		}
	}
	return links
}

func digestOfStarts(starts []stampStart) Digest {
	var parts []string
	for _, start := range starts {
		parts = append(parts, start.name, strconv.Itoa(int(start.depth)), string(start.link[:]))
	}
	return digestOf(parts...)
}

// markMoved doubts the saved entries whose stamps have moved. It is all that is done when none has.
func (w *stampWalk) markMoved() (bool, error) {
	var moved atomic.Bool
	trustFolders := stampsFolders(w.top)
	err := w.each(len(w.old.paths), 256, func(c *cursor, i int) error {
		f := &w.old.facts[i]
		if f.is(ignored) {
			return nil
		}
		found, err := c.look(w.old.paths[i], f.role)
		c.approach(w.old.paths[i:])
		// A name may have come in the same tick of the clock in which its folder was listed.
		mayHaveNewNames := isFolder(w.old.paths[i]) && (!trustFolders || !f.settled(w.now))
		if mayHaveNewNames || !f.sameStamp(&found) {
			f.doubted = true
			moved.Store(true)
		}
		return err
	})
	return moved.Load(), err
}
