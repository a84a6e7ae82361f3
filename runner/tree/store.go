package tree

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

// A stat cache is a header, the facts of the entries and of the sources, their paths, and zeros up to a
// whole word. It is in this machine's byte order; on another it fails its checksum.
type header struct {
	checksum uint64 // of all that follows
	format   uint64
	summary
	entries, sources uint32
}

const (
	// format changes with the layout or the meaning of anything stored.
	format     = 1
	headerSize = int(unsafe.Sizeof(header{}))
	factSize   = int(unsafe.Sizeof(fact{}))
	word       = 8
)

func (s *Snapshot) encode() []byte {
	count := len(s.entries.paths) + len(s.sources.paths)
	size := headerSize + count*factSize
	end := size
	for _, t := range []*table{&s.entries, &s.sources} {
		for _, path := range t.paths {
			size += len(path)
		}
	}
	data := make([]byte, (size+word-1)/word*word)
	facts := factsIn(data, count)
	for _, t := range []*table{&s.entries, &s.sources} {
		copy(facts, t.facts)
		for i, path := range t.paths {
			facts[i].length = uint32(len(path))
			end += copy(data[end:], path)
		}
		facts = facts[len(t.facts):]
	}
	head := headerIn(data)
	*head = header{
		format:  format,
		summary: s.summary,
		entries: uint32(len(s.entries.paths)),
		sources: uint32(len(s.sources.paths)),
	}
	head.checksum = checksum(data[word:])
	return data
}

// decode uses data where it lies. It leaves the snapshot alone unless all is well.
func (s *Snapshot) decode(data []byte) bool {
	if len(data) < headerSize || len(data)%word != 0 {
		return false
	}
	head := headerIn(data)
	count := uint64(head.entries) + uint64(head.sources)
	if head.format != format || count > uint64((len(data)-headerSize)/factSize) || head.checksum != checksum(data[word:]) {
		return false
	}
	facts, paths := factsIn(data, int(count)), make([]string, count)
	rest := data[headerSize+len(facts)*factSize:]
	text := unsafe.String(unsafe.SliceData(rest), len(rest))
	for i := range facts {
		length := facts[i].length
		if uint64(length) > uint64(len(text)) {
			return false
		}
		paths[i], text = text[:length], text[length:]
	}
	n := head.entries
	s.summary, s.entries, s.sources = head.summary, table{paths[:n:n], facts[:n:n]}, table{paths[n:], facts[n:]}
	return true
}

func headerIn(data []byte) *header { return (*header)(unsafe.Pointer(&data[0])) }

func factsIn(data []byte, count int) []fact {
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*fact)(unsafe.Pointer(&data[headerSize])), count)
}

// checksum catches damage, not malice. Every step can be undone, so a change to one word always shows.
// The standard library's are several times slower, or build tables when the program starts.
func checksum(data []byte) uint64 {
	sum := uint64(len(data))
	for ; len(data) >= word; data = data[word:] {
		sum = bits.RotateLeft64((sum^binary.NativeEndian.Uint64(data))*0x9e3779b97f4a7c15, 29)
	}
	return sum
}

// load fills the snapshot from its stat cache, if that is sound and was made in the same circumstances.
func (s *Snapshot) load() bool {
	loaded := *s
	data, err := os.ReadFile(s.file)
	if err != nil || !loaded.decode(data) || loaded.salt != s.salt {
		return false
	}
	*s = loaded
	return true
}

// save replaces the stat cache unless it was loaded and says the same. A failure only slows the next scan.
func (s *Snapshot) save(loaded bool) {
	s.summarize()
	data := s.encode()
	if !loaded || storedHeader(s.file) != *headerIn(data) {
		s.write(data)
	}
}

func (s *Snapshot) write(encoded []byte) {
	_ = state.WriteFile(s.file, encoded, 0o600)
	state.TrimHourly(filepath.Dir(s.file), limits())
}

// storedHeader is zero if there is none.
func storedHeader(path string) header {
	stored, err := os.Open(path)
	if err != nil {
		return header{}
	}
	defer stored.Close()
	data := make([]byte, headerSize)
	if _, err := io.ReadFull(stored, data); err != nil {
		return header{}
	}
	return *headerIn(data)
}

func limits() state.Limits {
	return state.Limits{Age: 14 * 24 * time.Hour, Count: 256, Bytes: 512 << 20}
}

func cachePath(c checkout.Checkout, name string) string {
	return filepath.Join(c.StateDir(), "stamps", name)
}

func keptPath(c checkout.Checkout, id Digest) string {
	return filepath.Join(c.StateDir(), "trees", id.String())
}

// emptyID is the ID of a snapshot without files, which needs no storing.
func emptyID() Digest { return sha256.Sum256(nil) }

// Keep saves the snapshot for Load, or renews it. Those kept least recently go after two weeks, or sooner
// if there are hundreds or they are large.
func (s *Snapshot) Keep() error { return s.KeepFor(s.checkout) }

// KeepFor is Keep in the state of another checkout, of which this snapshot's is a copy.
func (s *Snapshot) KeepFor(c checkout.Checkout) error {
	if s.id == emptyID() {
		return nil
	}
	path, now := keptPath(c, s.id), time.Now()
	if os.Chtimes(path, now, now) == nil {
		return nil
	}
	// A stat cache is replaced and never rewritten, so a second name for it is as good as a copy.
	// It may have been replaced already, so it gets its real name only once that is ruled out.
	link := fmt.Sprintf("%s.%x.tmp", path, rand.Uint64())
	defer os.Remove(link)
	linked := os.Link(s.file, link) == nil && storedHeader(link).id == s.id
	if !linked || os.Chtimes(link, now, now) != nil || os.Rename(link, path) != nil {
		if err := state.WriteFile(path, s.encode(), 0o600); err != nil {
			return fmt.Errorf("cannot keep the list of files: %w", err)
		}
	}
	state.Trim(filepath.Dir(path), limits())
	return nil
}

// Forget removes a kept snapshot before its time.
func Forget(c checkout.Checkout, id Digest) { _ = os.Remove(keptPath(c, id)) }

// Load returns a snapshot that was kept, to compare others with.
func Load(c checkout.Checkout, id Digest) (*Snapshot, error) {
	s := &Snapshot{checkout: c, clock: time.Now, file: keptPath(c, id), summary: summary{id: id}}
	if id == emptyID() {
		return s, nil
	}
	data, err := os.ReadFile(s.file)
	if err == nil && (!s.decode(data) || s.id != id) {
		// Out of the way, so that the next Keep does not take it for a good one.
		err = errors.Join(fmt.Errorf("%s is damaged", s.file), os.Remove(s.file))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load an earlier list of files: %w", err)
	}
	return s, nil
}
