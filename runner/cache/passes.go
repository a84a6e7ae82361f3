// Package cache knows what a check depends on, and what has passed on it.
// A stale pass is the worst fault that turngate can have, so in doubt it misses.
package cache

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/runner/state"
)

const lifetime = 24 * time.Hour

// Passes is the cache in a state directory. What cannot be written there is simply not remembered.
type Passes struct {
	Dir   string
	Place string // names the folder that checks run in: the checkout, or its copy
}

// A Coverage is the files that a check was given. The zero value is all of them.
type Coverage struct {
	Only []string // sorted
}

type pass struct {
	Time  time.Time
	Place string
	Only  []byte // names parted by NUL, as JSON's strings would mangle those that are not UTF-8
}

// A list is already split into batches, so a pass on some files is a pass on any of them.
func (p pass) covers(wanted Coverage) bool {
	only := strings.Split(string(p.Only), "\x00")
	return len(p.Only) == 0 || wanted.Only != nil && !slices.ContainsFunc(wanted.Only, func(file string) bool {
		_, found := slices.BinarySearch(only, file)
		return !found
	})
}

// A Hit is a pass that still holds.
type Hit struct {
	Age  time.Duration
	Here bool // it ran in this Place, and so left there what it builds
}

// Find looks for a pass under this key.
func (p Passes) Find(key Key, coverage Coverage) (Hit, bool) {
	record, ok := state.Load[pass](p.path("passes", key))
	age := time.Since(record.Time)
	return Hit{age, record.Place == p.Place}, ok && age >= 0 && age < lifetime && record.covers(coverage)
}

// Add records a pass.
func (p Passes) Add(key Key, coverage Coverage) {
	if _, all := p.Find(key, Coverage{}); !all || coverage.Only == nil {
		_ = state.Save(p.path("passes", key), pass{time.Now(), p.Place, []byte(strings.Join(coverage.Only, "\x00"))})
	}
	_ = state.Save(filepath.Join(p.Dir, "keys", FileName(key.Check)), key)
	for _, folder := range [...]string{"passes", "locks", "keys"} {
		state.TrimHourly(filepath.Join(p.Dir, folder), state.Limits{Age: lifetime, Count: 5000})
	}
}

// Drop forgets the pass under a key, which a failure has just put in doubt.
func (p Passes) Drop(key Key) { _ = os.Remove(p.path("passes", key)) }

// DropAll forgets every pass of a check that failed when its key was not known.
func (p Passes) DropAll(check string) {
	for _, name := range listing(filepath.Join(p.Dir, "passes")) {
		if strings.HasPrefix(name, FileName(check)+".") {
			_ = os.Remove(filepath.Join(p.Dir, "passes", name))
		}
	}
}

// WhyMissed compares a key with that of the check's last pass.
func (p Passes) WhyMissed(key Key) string {
	last, ok := state.Load[Key](filepath.Join(p.Dir, "keys", FileName(key.Check)))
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
	id := key.ID()
	return filepath.Join(p.Dir, folder, FileName(key.Check)+"."+hex.EncodeToString(id[:]))
}

// FileName turns a name into one that is safe and distinct on every file system, and has no dot.
func FileName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return -1
	}, strings.ToLower(name))
	if safe == name && name != "" && len(name) <= 40 {
		return name
	}
	sum := sumOfNames([]string{name})
	return safe[:min(len(safe), 24)] + "+" + hex.EncodeToString(sum[:6])
}
