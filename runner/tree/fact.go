package tree

import (
	"io/fs"
	"time"
)

// A Stamp moves whenever a file is written or replaced. Programs can set Mtime, but not Ctime.
type Stamp struct {
	Size         int64
	Mtime, Ctime int64 // nanoseconds since 1970
	Inode        uint64
}

// StampOf follows links.
func StampOf(path string) (Stamp, error) {
	stamp, _, err := statPath(path, true)
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return stamp, nil
}

// A kind is what stands at a path.
type kind uint8

const (
	absent  kind = iota
	special      // a FIFO, a socket or a device, which git does not see either
	folder
	otherLink // to a folder, or to nothing
	file
	program
	linkToFile
	linkToProgram
)

func (k kind) isLink() bool { return k == otherLink || k >= linkToFile }

// A role is a set of things that a walk decided about an entry.
type role uint16

const (
	ignored      role = 1 << iota // only its name matters, and its stamp tells only whether it was replaced
	watched                       // a .gitignore, which is read even if it is ignored
	nested                        // in or of a submodule or a nested repository
	submodule                     // a folder that the index has as one
	holdsTracked                  // a folder with tracked files, which a .git in it does not make a repository
	transit                       // a folder that is listed only to find what is in it
	followed                      // stands for the folder that it links to
	root                          // a walk starts here, even if nothing is here
	unsorted                      // new, with no role yet
)

// A fact is what is known of one path. It has no pointers and no padding, as it is stored as it lies in memory.
type fact struct {
	stamp   Stamp // of the target, for a link that is read through
	link    int64 // then the link's own Ctime
	seen    int64 // a time just before it was read
	sum     Digest
	length  uint32 // of its path; set only in a stored table
	role    role
	kind    kind
	doubted bool // it has to be examined again
}

// An entry's path ends in a slash if it is a folder, so that a folder sorts just before what it holds.
// The top is "".
type entry struct {
	path string
	fact
}

func (f *fact) is(r role) bool { return f.role&r != 0 }

// counts says whether the entry is part of a digest.
func (f *fact) counts() bool { return f.kind >= otherLink && !f.is(ignored) }

// read says whether a scan keeps the stamp and the sum up to date.
func (f *fact) read() bool { return !f.is(ignored) || f.is(watched) }

func (f *fact) holdsInputs() bool { return f.kind == folder && !f.is(ignored|transit) }

// mode includes whether Files lists the entry, as a check that is given other files may give another verdict.
func (f *fact) mode() [2]byte { return [2]byte{byte(f.kind), byte(f.role & nested)} }

func (f *fact) sameContent(other *fact) bool {
	if !f.counts() || !other.counts() {
		return f.counts() == other.counts()
	}
	return f.mode() == other.mode() && f.sum == other.sum
}

func (f *fact) sameStamp(other *fact) bool {
	return f.stamp == other.stamp && f.link == other.link && f.kind == other.kind
}

// assign gives an entry its role, and forgets what was learnt of it under a role that asks other things.
func (f *fact) assign(r role) {
	before := *f
	f.role = r
	if f.read() != before.read() || (r^before.role)&followed != 0 {
		*f = fact{kind: f.kind, role: r, doubted: true}
	}
}

// A clock tells the time. Tests have one that jumps.
type clock func() time.Time

// fineLag is the longest tick of a kernel's clock.
const fineLag = 20 * time.Millisecond

// lag is how far a stamp's times may be behind the clock. Some file systems round down to two seconds,
// and the others to the kernel's tick.
func (s Stamp) lag() int64 {
	if s.Ctime%int64(time.Second) == 0 {
		return int64(2100 * time.Millisecond)
	}
	return int64(fineLag)
}

// MayBeAfter says whether the last change may have come after a time, given how far the stamp may lag.
func (s Stamp) MayBeAfter(t time.Time) bool { return s.Ctime+s.lag() >= t.UnixNano() }

// settled says whether any write since the entry was read must have moved its stamp. A write gives the
// time at which it happens, rounded, so that holds unless the stamp has one of the times since then.
// The clock may have jumped either way.
func (f *fact) settled(now int64) bool {
	// A write is stamped when it begins, and may go on for a while.
	const slowestByte = 100 * time.Nanosecond
	slack := f.stamp.lag() + int64(80*time.Millisecond) + min(f.stamp.Size, 100<<20)*int64(slowestByte)
	from, to := min(f.seen, now)-slack, max(f.seen, now)+slack
	outside := func(t int64) bool { return t < from || t > to }
	return outside(f.stamp.Ctime) && outside(f.stamp.Mtime) && outside(f.link)
}

// update records what was just read. While reading again teaches nothing, the fact stays as it is, which
// spares rewriting the stat cache.
func (f *fact) update(found fact, now int64) {
	found.role, found.seen = f.role, now
	if f.sameStamp(&found) && f.sum == found.sum && f.seen != 0 && !found.settled(now) {
		found.seen = f.seen
	}
	*f = found
}
