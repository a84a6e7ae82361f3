package staged

import (
	"context"
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/checks/ecosystem"
	"turngate/runner/tree"
)

// A mirror makes ignored files and folders of the copy equal to the user's.
//
// They are copied, not linked. Through a link, npm install, prisma generate or Python's bytecode would
// change the user's files, and Node would resolve a package's real path and from there find unstaged code.
// Only what differs on either side is copied again.
type mirror struct {
	known   map[match]bool  // from the last run
	skipped map[string]bool // absolute paths of the user's that are not to be copied
	slots   chan struct{}
	running conc.WaitGroup

	mutex   sync.Mutex
	matches []byte   // what the next run will know
	secrets []string // absolute paths of the copies that must not stay
	err     error
}

// An item is what stands under one name in a folder.
type item struct {
	name  string
	mode  fs.FileMode
	stamp tree.Stamp
}

// A match is a hash of the stamps under which an item and its copy were found equal.
type match uint64

const matchSize = 8

func (m match) with(word uint64) match {
	mixed := (uint64(m) ^ word) * 0x9e3779b97f4a7c15
	return match(mixed ^ mixed>>29)
}

func (m match) withText(text string) match {
	for i := range len(text) {
		m = m.with(uint64(text[i]))
	}
	return m.with(0)
}

func (m match) withStamp(s tree.Stamp) match {
	return m.with(uint64(s.Size)).with(uint64(s.Mtime)).with(uint64(s.Ctime)).with(s.Inode)
}

// newMirror takes the matches of the last run, if there was one.
func newMirror(saved []byte) *mirror {
	m := &mirror{
		known: make(map[match]bool, len(saved)/matchSize),
		slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
	}
	for ; len(saved) >= matchSize; saved = saved[matchSize:] {
		m.known[match(binary.LittleEndian.Uint64(saved))] = true
	}
	return m
}

// copyAll brings the named paths of a copy up to date.
func (m *mirror) copyAll(ctx context.Context, c *Copy, names []string) error {
	for _, name := range names {
		if err := ensureFolder(c.Checkout.Top, path.Dir(name)); err != nil {
			return err
		}
	}
	for _, name := range names {
		m.fail(m.copyRoot(ctx, c.relocationOf(name)))
	}
	m.running.Wait()
	m.fail(ctx.Err())
	return m.failed()
}

func (m *mirror) fail(err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.err == nil {
		m.err = err
	}
}

func (m *mirror) failed() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.err
}

// start works on the spot when every slot is taken, as waiting for one could wait for itself.
func (m *mirror) start(work func()) {
	select {
	case m.slots <- struct{}{}:
		m.running.Go(func() {
			defer func() { <-m.slots }()
			work()
		})
	default:
		work()
	}
}

func (m *mirror) copyRoot(ctx context.Context, r *relocation) error {
	if target, tracked := r.trackedTarget(); tracked {
		return ensureLink(r.to, target)
	}
	info, err := os.Stat(r.from)
	switch {
	case err != nil:
		return removeAll(r.to)
	case info.IsDir():
		if err := ensureFolder(filepath.Dir(r.to), filepath.Base(r.to)); err != nil {
			return err
		}
		return m.copyFolder(ctx, r, r.from, r.to)
	case info.Mode().IsRegular():
		if err := removeAll(r.to); err != nil {
			return err
		}
		return m.copyItem(r, r.from, r.to, itemOf(info))
	default:
		return ensureLink(r.to, r.from) // a password manager's .env is a pipe
	}
}

func itemOf(info fs.FileInfo) item {
	stamp := tree.Stamp{Size: info.Size(), Mtime: info.ModTime().UnixNano()}
	return item{name: info.Name(), mode: info.Mode(), stamp: stamp}
}

func (m *mirror) copyFolder(ctx context.Context, r *relocation, from, to string) error {
	if ctx.Err() != nil || m.failed() != nil {
		return nil
	}
	wanted := m.list(from)
	if err := m.fill(r, from, to, wanted); err != nil {
		return err
	}
	for _, child := range wanted {
		if child.mode.IsDir() {
			m.start(func() { m.fail(m.copyFolder(ctx, r, childPath(from, child.name), childPath(to, child.name))) })
		}
	}
	return nil
}

// childPath is filepath.Join without its cleaning, which shows in a walk.
func childPath(dir, name string) string { return dir + string(filepath.Separator) + name }

// list gives what is to be copied of a folder. What the user cannot read, a check in place could not either.
func (m *mirror) list(dir string) []item {
	source, err := openFolder(dir)
	if err != nil {
		return nil
	}
	defer source.close()
	names, _ := source.names()
	items := make([]item, 0, len(names))
	for _, name := range names {
		if ecosystem.IsToolCache(name) || len(m.skipped) > 0 && m.skipped[childPath(dir, name)] {
			continue
		}
		if found, ok := source.stat(name); ok && found.mode&fs.ModeIrregular == 0 {
			items = append(items, found)
		}
	}
	return items
}

// fill gives one folder of the copy the wanted items. The folders among them may still be empty.
//
// It keeps two kinds of match: one for each file, and one for the folder's names, which spares listing the copy.
func (m *mirror) fill(r *relocation, from, to string, wanted []item) error {
	target, err := openFolder(to)
	if err != nil {
		return err
	}
	defer target.close()
	place := match(0).withText(to)
	listing := place
	for _, original := range wanted {
		listing += place.withText(original.name).with(uint64(original.mode.Type())) // a sum, as the order may vary
	}
	self, _ := target.stat(".")
	sameNames, wasEmpty := m.known[listing.withStamp(self.stamp)], false
	if !sameNames {
		wasEmpty, err = removeUnwanted(target, wanted)
		if err != nil {
			return err
		}
	}

	matches := make([]match, 0, len(wanted)+1)
	for _, original := range wanted {
		isFolder := original.mode.IsDir()
		if isFolder && sameNames {
			continue
		}
		copied, present := item{}, false
		if !wasEmpty {
			copied, present = target.stat(original.name)
		}
		pair := place.withText(original.name).withStamp(original.stamp)
		isCurrent := present && (isFolder || m.known[pair.withStamp(copied.stamp)])
		if !isCurrent {
			source, destination := childPath(from, original.name), childPath(to, original.name)
			if present {
				_ = os.Remove(destination) // if it stays, making it anew fails
			}
			if err := m.copyItem(r, source, destination, original); err != nil {
				return err
			}
			copied, _ = target.stat(original.name)
		}
		if !isFolder {
			matches = append(matches, pair.withStamp(copied.stamp))
		}
	}
	if !sameNames {
		// A file that a check adds within this tick of the clock must still move the folder's time.
		_ = os.Chtimes(to, time.Time{}, longAgo())
		self, _ = target.stat(".")
	}
	m.remember(append(matches, listing.withStamp(self.stamp)))
	return nil
}

// longAgo is earlier than any file of a checkout.
func longAgo() time.Time { return time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC) }

// removeUnwanted leaves the tool caches in a folder, and what has the name and the type of a wanted item.
func removeUnwanted(target folder, wanted []item) (wasEmpty bool, err error) {
	names, err := target.names()
	if len(names) == 0 {
		return true, err
	}
	types := make(map[string]fs.FileMode, len(wanted))
	for _, original := range wanted {
		types[original.name] = original.mode.Type()
	}
	for _, name := range slices.DeleteFunc(names, ecosystem.IsToolCache) {
		present, _ := target.stat(name)
		if kind, ok := types[name]; ok && kind == present.mode.Type() {
			continue
		}
		if err := removeAll(childPath(target.path, name)); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (m *mirror) remember(matches []match) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, found := range matches {
		m.matches = binary.LittleEndian.AppendUint64(m.matches, uint64(found))
	}
}

// copyItem makes the counterpart of a file, a link or a folder, without what the folder holds.
func (m *mirror) copyItem(r *relocation, from, to string, original item) error {
	switch {
	case original.mode.IsDir():
		return os.Mkdir(to, 0o755)
	case !original.mode.IsRegular():
		return r.copyLink(from, to)
	}
	if ecosystem.MayHoldSecret(filepath.ToSlash(to)) {
		m.mutex.Lock()
		m.secrets = append(m.secrets, to)
		m.mutex.Unlock()
	}
	return copyFile(from, to, original, r.rewriterFor(from))
}
