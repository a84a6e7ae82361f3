// Package tree says what the files of a checkout are: the content of every file that is tracked, or
// untracked and not ignored.
//
// A scan trusts nothing but stamps. A file whose stamp has not moved is not read again, a folder whose
// stamp has not moved is not listed again, and git is asked only about new names and after its rules or
// its index changed. It takes no git lock and writes no git object.
package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"turngate/checks/checkout"
)

// A Digest stands for content.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText gives hexadecimal digits.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return fmt.Errorf("digest %q does not have %d digits", text, hex.EncodedLen(len(d)))
	}
	_, err := hex.Decode(d[:], text)
	return err
}

// A Snapshot is a set of files at one time. It never changes, so goroutines may share it.
//
// Paths have slashes and are relative to the top. A keep function selects among them; nil selects all.
type Snapshot struct {
	checkout checkout.Checkout
	clock    clock
	file     string // the stat cache that holds it, unless that has been replaced since
	summary
	entries table
	sources table // what git's verdicts on the entries rest on; see repository
}

// A summary is what a stat cache says of itself.
type summary struct {
	salt  Digest // the circumstances outside which its entries say nothing
	id    Digest
	shape Digest // of the names and their roles, whatever the files hold
}

// ID is Digest(nil), and costs nothing.
func (s *Snapshot) ID() Digest { return s.id }

// Digest depends on the path, the mode and the content of the kept files, and so is the same for a copy
// of them. A link's content is its text and, if it leads to a file, that file's content.
func (s *Snapshot) Digest(keep func(path string) bool) Digest {
	if keep == nil {
		return s.id
	}
	return s.entries.digest(keep)
}

// Files lists, in order, the kept regular files and links to them. Those of submodules and nested
// repositories are left out: they are not this project's to check one by one.
func (s *Snapshot) Files(keep func(path string) bool) []string { return s.entries.files(keep) }

// Sum is the SHA-256 of a regular file. For a link it is a digest of its content as Digest sees it.
func (s *Snapshot) Sum(path string) (Digest, bool) {
	if f := s.entries.get(path); f.counts() {
		return f.sum, true
	}
	return Digest{}, false
}

// Mode tells a program from another file, and a link from both.
func (s *Snapshot) Mode(path string) string {
	return strconv.Itoa(int(s.entries.get(path).kind))
}

// Diff lists, in order, the files that were added, removed or changed since an older snapshot.
func (s *Snapshot) Diff(older *Snapshot) []string {
	if s.id == older.id {
		return nil
	}
	var paths []string
	pair(&older.entries, &s.entries, func(path string, before, after *fact) {
		if !before.sameContent(after) {
			paths = append(paths, path)
		}
	})
	return paths
}

// Disturbed lists, in order, the kept files that were written between two snapshots, even if they were
// changed back. It also lists, as "dir/" (the top is "./"), each folder in which something came and went:
// its stamp moved, and nothing in it was added, removed or replaced. What came and went has left no
// name, so keep is not asked about folders.
func (s *Snapshot) Disturbed(later *Snapshot, keep func(path string) bool) []string {
	var paths []string
	pair(&s.entries, &later.entries, func(path string, before, after *fact) {
		switch {
		case before.counts() || after.counts():
			same := before.sameContent(after) && before.sameStamp(after)
			if !same && (keep == nil || keep(path)) {
				paths = append(paths, path)
			}
		case before.holdsInputs() && after.holdsInputs() && !before.sameStamp(after):
			if !explained(s.entries.children(path), later.entries.children(path)) {
				if path == "" {
					path = "./"
				}
				paths = append(paths, path)
			}
		}
	})
	slices.Sort(paths)
	return paths
}

// AnyFile says whether a list from Disturbed has more than folders.
func AnyFile(disturbed []string) bool {
	return slices.ContainsFunc(disturbed, func(path string) bool { return !isFolder(path) })
}

// ChangedSince says whether a file or a folder may have been written at or after a time. File systems'
// clocks lag, so a write just before that time counts too.
func (s *Snapshot) ChangedSince(t time.Time) bool {
	return slices.ContainsFunc(s.entries.facts, func(f fact) bool {
		return !f.is(ignored|transit) && max(f.stamp.Ctime, f.link)+f.stamp.lag() >= t.UnixNano()
	})
}

// explained says whether a folder's entries, before and after, account for a move of its stamp.
func explained(before, after []entry) bool {
	// Tools' caches keep out of git with a .gitignore that ignores everything, itself included.
	ignoresAll := slices.ContainsFunc(after, func(e entry) bool { return e.is(watched) }) &&
		!slices.ContainsFunc(after, func(e entry) bool { return !e.is(ignored) })
	return ignoresAll || !slices.EqualFunc(before, after, func(a, b entry) bool {
		if a.is(ignored) && b.is(ignored) && !a.is(watched) {
			return a.path == b.path && a.stamp == b.stamp
		}
		return a.path == b.path && a.stamp.Inode == b.stamp.Inode && a.link == b.link
	})
}

// summarize completes a snapshot whose entries have all been examined.
func (s *Snapshot) summarize() {
	s.id = s.entries.digest(nil)
	s.shape = s.entries.hash(func(to []byte, path string, f *fact) []byte {
		to = append(append(to, path...), 0, byte(f.role), byte(f.role>>8))
		return strconv.AppendBool(to, f.kind.isLink())
	})
}
