// Package journal records changes to what a tree's fingerprint leaves out: ignored files, what links lead to,
// programs, and files outside the checkout. A pass notes its Position, and holds until a later change concerns it.
//
// What the checks themselves write is no change. Nothing tells who wrote a file, so that is learnt from when
// it is written; see outputs.go.
package journal

import (
	"maps"
	"slices"
	"strings"
	"time"

	"turngate/checks/ecosystem"
	"turngate/runner/tree"
)

const (
	// retention is how long a change or a root is remembered. It is longer than any pass lasts.
	retention = 48 * time.Hour
	// maxPerRoot is the number of changes at once above which their folder is recorded in their place.
	maxPerRoot = 100
)

// A Position is a moment in one journal. The zero value is in none.
type Position struct {
	Journal    uint64 // is new whenever the earlier stamps were lost
	Generation int
}

// A Change is the latest change to one path.
type Change struct {
	// Path is relative to the top, or absolute under a root. It ends in a slash if anything in that folder
	// may have changed.
	Path       string
	Generation int
	Made       time.Time // by its stamp, rounded up
	Found      time.Time
}

// A Journal is one checkout's record.
type Journal struct {
	Position
	Changes []Change
	Roots   map[string]watch
	Outputs map[string]output
}

// A watch is a root that some check has asked for. It stays for a while, so that runs with another PATH or
// other checks do not take each other's roots for added and removed.
type watch struct {
	Depth tree.Depth
	Asked time.Time
}

// Since lists the paths that changed after a position. It is false if the position is not in this journal.
func (j *Journal) Since(p Position) ([]string, bool) {
	return j.paths(func(c Change) bool { return c.Generation > p.Generation }), p.Journal == j.Journal
}

// After lists the paths that changed after a time from tree.Now.
func (j *Journal) After(t time.Time) []string {
	return j.paths(func(c Change) bool { return !c.Made.Before(t) && c.Found.After(t) })
}

func (j *Journal) paths(keep func(Change) bool) []string {
	var paths []string
	for _, change := range j.Changes {
		if keep(change) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// watchRoots adds roots, drops those that nobody has asked for lately, and says whether that is worth saving.
func (j *Journal) watchRoots(roots []tree.Root, now time.Time) (changed bool) {
	for _, root := range roots {
		known, watched := j.Roots[root.Path]
		if !watched || root.Depth > known.Depth || now.Sub(known.Asked).Abs() > time.Hour {
			j.Roots[root.Path] = watch{Depth: max(root.Depth, known.Depth), Asked: now}
			changed = true
		}
	}
	count := len(j.Roots)
	maps.DeleteFunc(j.Roots, func(_ string, w watch) bool { return now.Sub(w.Asked) > retention })
	return changed || len(j.Roots) < count
}

func (j *Journal) watchedRoots() []tree.Root {
	var roots []tree.Root
	for _, path := range slices.Sorted(maps.Keys(j.Roots)) {
		roots = append(roots, tree.Root{Path: path, Depth: j.Roots[path].Depth})
	}
	return roots
}

// record starts a generation with the differences.
func (j *Journal) record(differences []tree.Difference, now time.Time) {
	if len(differences) == 0 {
		return
	}
	j.Generation++
	perRoot := map[string]int{}
	for _, d := range differences {
		perRoot[d.Root]++
	}
	latest := map[string]Change{}
	for _, d := range differences {
		path := d.Path
		if name, installed := ecosystem.PackageOf(path); installed && perRoot[d.Root] <= maxPerRoot {
			path = name
		} else if perRoot[d.Root] > maxPerRoot && strings.HasSuffix(d.Root, "/") {
			path = folderFor(d)
		}
		made := madeAt(d)
		if made.After(latest[path].Made) {
			latest[path] = Change{Path: path, Generation: j.Generation, Made: made, Found: now}
		}
	}
	j.Changes = slices.DeleteFunc(j.Changes, func(c Change) bool {
		_, replaced := latest[c.Path]
		return replaced || now.Sub(c.Found) > retention
	})
	for _, path := range slices.Sorted(maps.Keys(latest)) {
		j.Changes = append(j.Changes, latest[path])
	}
}

// madeAt dates a change by the clock of tree.Now. Some file systems round that down to whole seconds.
func madeAt(d tree.Difference) time.Time {
	if d.Lag < time.Second {
		return d.Time
	}
	return d.Time.Add(d.Lag)
}

// folderFor gives the folder that stands for one of many differences under a root. Dependencies deeper down
// keep a path that shows them to be such.
func folderFor(d tree.Difference) string {
	name, installed := ecosystem.PackageOf(d.Path)
	if end := strings.LastIndexByte(name, '/') + 1; installed && end > len(d.Root) {
		return name[:end]
	}
	return d.Root
}
