// Package cache knows what a check depends on, and what has passed on it.
// A stale pass is the worst fault that turngate can have, so in doubt it misses.
//
// A pass is found by its Key, which holds what counts by content. What counts by its stamp is in the checkout's
// journal, and git's state counts only for a check that was seen to start git. The Pass has its place in both.
package cache

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/runner/journal"
	"turngate/runner/state"
	"turngate/runner/tree"
)

const lifetime = 24 * time.Hour

// Passes is the cache in a state directory. What cannot be written there is simply not remembered.
type Passes struct {
	Dir string
}

// A Pass is one that was kept.
type Pass struct {
	Time     time.Time
	Place    string // names the folder that it ran in: the checkout, or its copy
	Partial  bool   // the copy lacked ignored files that count, so it holds nowhere else
	Position journal.Position
	Settings map[string]uint32 // as in its Key
	Git      tree.Digest       // zero unless the check started git
	Only     FileList          // empty if it was given all its files
}

// A FileList is sorted names, parted by NUL. JSON's strings would mangle those that are not UTF-8.
type FileList []byte

// ListFiles makes a FileList of sorted names.
func ListFiles(names []string) FileList { return FileList(strings.Join(names, "\x00")) }

// covers says whether a pass on this list is one on the wanted files, which are nil for all.
// A list is split into batches anyway, so a pass on some files is a pass on any of them.
func (l FileList) covers(wanted []string) bool {
	if len(l) == 0 {
		return true
	}
	only := strings.Split(string(l), "\x00")
	return wanted != nil && !slices.ContainsFunc(wanted, func(file string) bool {
		_, found := slices.BinarySearch(only, file)
		return !found
	})
}

// Find looks for a pass under a key, on the given files or, if those are nil, on all.
// Sources.WhyStale says whether it still holds.
func (p Passes) Find(key Key, files []string) (Pass, bool) {
	pass, found := state.Load[Pass](p.path("passes", key))
	age := time.Since(pass.Time)
	return pass, found && age >= 0 && age < lifetime && pass.Only.covers(files)
}

// WhyStale says what has changed since a pass, beside its key. It is empty if the pass holds.
func (s *Sources) WhyStale(ctx context.Context, key Key, pass Pass) string {
	if names := differingSettings(pass.Settings, key.Settings); len(names) > 0 && s.project.mayUse(ctx, names) {
		return "changed since its last pass: the environment (" + strings.Join(names, ", ") + ")"
	}
	if pass.Partial && pass.Place != s.project.Checkout.ID() {
		return "its last pass was in a commit's copy, which lacked ignored files"
	}
	record, err := s.project.Journal(ctx)
	if err != nil {
		return err.Error()
	}
	changed, known := record.Since(pass.Position)
	if !known {
		return "the stamps of ignored files were lost"
	}
	if read := s.Reads(changed); len(read) > 0 {
		const shown = 3
		return "changed since its last pass: " + strings.Join(read[:min(len(read), shown)], ", ")
	}
	if pass.Git == (tree.Digest{}) {
		return ""
	}
	if now, err := s.project.GitState(ctx); err != nil || now != pass.Git {
		return "changed since its last pass: what git shows it"
	}
	return ""
}

// Add records a pass.
func (p Passes) Add(key Key, pass Pass) {
	pass.Settings = key.Settings
	_ = state.Save(p.path("passes", key), pass)
	_ = state.Save(p.lastKeyPath(key), key)
	for _, folder := range [...]string{"passes", "locks", "keys"} {
		state.TrimHourly(filepath.Join(p.Dir, folder), state.Limits{Age: lifetime, Count: 5000})
	}
}

// Drop forgets the pass under a key, which a failure has just put in doubt.
func (p Passes) Drop(key Key) { _ = os.Remove(p.path("passes", key)) }

// DropAll forgets every pass of a check that failed when its key was not known.
func (p Passes) DropAll(check string) {
	dir := filepath.Join(p.Dir, "passes")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), state.FileName(check)+".") {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// WhyMissed compares a key with that of the check's last pass.
func (p Passes) WhyMissed(key Key) string {
	last, ok := state.Load[Key](p.lastKeyPath(key))
	if !ok {
		return "no pass is on record"
	}
	if changes := key.Since(last); len(changes) > 0 {
		return "changed since its last pass: " + strings.Join(changes, ", ")
	}
	return "its last pass has expired, was dropped, or covered fewer files"
}

// Claim keeps other processes from running the same check on the same inputs, and waits for one that does.
func (p Passes) Claim(ctx context.Context, key Key, waiting func()) (release func(), err error) {
	return state.Lock(ctx, p.path("locks", key), waiting)
}

func (p Passes) path(folder string, key Key) string {
	return filepath.Join(p.Dir, folder, state.FileName(key.Check)+"."+key.ID().String())
}

func (p Passes) lastKeyPath(key Key) string {
	return filepath.Join(p.Dir, "keys", state.FileName(key.Check))
}
