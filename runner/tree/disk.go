package tree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/sourcegraph/conc"
)

// maxHashed is the size above which a file counts by its stamp. Reading gigabytes would stall a prompt.
const maxHashed = 16 << 20

// A disk reads the files around one top folder for one scan.
type disk struct {
	ctx context.Context
	top string
	now int64 // when the scan began

	presumed func(path string) bool // nil, or as for ScanTrusting
}

func absolute(top, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return top + "/" + path
}

// each shares the numbers below count among the processors, a batch at a time, and stops at an error.
func (d *disk) each(count, batch int, work func(c *cursor, i int) error) error {
	const maxWorkers = 16 // more would only contend for the kernel's locks
	failures := make([]error, min(runtime.GOMAXPROCS(0), maxWorkers, (count+batch-1)/batch))
	var next atomic.Int64
	run := func(failure *error) {
		c := cursor{top: d.top}
		defer c.close()
		for *failure == nil {
			start := int(next.Add(int64(batch))) - batch
			if start >= count {
				return
			}
			err := d.ctx.Err()
			for i := start; i < min(start+batch, count) && err == nil; i++ {
				err = work(&c, i)
			}
			if err != nil {
				*failure = err
			}
		}
		next.Store(int64(count))
	}
	if len(failures) == 0 {
		return nil
	}
	var others conc.WaitGroup
	for i := range failures[1:] {
		others.Go(func() { run(&failures[i+1]) })
	}
	run(&failures[0])
	others.Wait()
	return errors.Join(failures...)
}

// hidden says whether an error means that a check would find nothing at the path either.
func hidden(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

// look returns the kind and the stamp of what is at a path.
func (c *cursor) look(path string, r role) (fact, error) {
	stamp, found, err := c.stat(path, false)
	switch {
	case err != nil && hidden(err):
		return fact{}, nil
	case err != nil:
		return fact{}, &fs.PathError{Op: "stat", Path: absolute(c.top, path), Err: err}
	case found == special:
		return fact{kind: special}, nil
	case found == otherLink:
		switch target, behind, _ := c.stat(path, true); {
		case behind == file:
			return fact{stamp: target, link: stamp.Ctime, kind: linkToFile}, nil
		case behind == program:
			return fact{stamp: target, link: stamp.Ctime, kind: linkToProgram}, nil
		case behind == folder && r&followed != 0:
			return fact{stamp: target, link: stamp.Ctime, kind: folder}, nil
		}
	}
	return fact{stamp: stamp, kind: found}, nil
}

// A doubt says how much of a table has to be made again.
type doubt struct {
	content bool
	names   bool
}

// verify marks the entries whose stamps do not prove them unchanged. It is all that a scan of an
// unchanged tree does.
func (d *disk) verify(t *table) (doubt, error) {
	var content, names atomic.Bool
	trustFolders := len(t.paths) == 0 || stampsFolders(d.top)
	err := d.each(len(t.paths), 256, func(c *cursor, i int) error {
		f := &t.facts[i]
		if f.doubted { // an earlier scan did not get this far
			content.Store(true)
		}
		if !f.read() || d.isPresumed(t.paths[i], f) {
			return nil
		}
		found, err := c.look(t.paths[i], f.role)
		c.approach(t.paths[i:])
		if !f.sameStamp(&found) || !f.settled(d.now) || f.kind == folder && !trustFolders {
			f.doubted = true
			content.Store(true)
			if isFolder(t.paths[i]) || found.kind == folder || f.is(watched) {
				names.Store(true)
			}
		}
		return err
	})
	return doubt{content.Load(), names.Load()}, err
}

// isPresumed says that an ordinary file is taken to be as the last scan found it.
func (d *disk) isPresumed(path string, f *fact) bool {
	isOrdinary := (f.kind == file || f.kind == program) && f.role == 0
	return d.presumed != nil && isOrdinary && f.settled(d.now) && d.presumed(path)
}

// examineAll brings the doubted entries up to date.
func (d *disk) examineAll(t *table) error {
	var doubted []int
	for i := range t.facts {
		if t.facts[i].doubted {
			doubted = append(doubted, i)
		}
	}
	return d.each(len(doubted), 8, func(c *cursor, n int) error {
		return d.examine(c, t.paths[doubted[n]], &t.facts[doubted[n]])
	})
}

// examine brings up to date anything but a folder that is to be listed. The stamp is taken before the
// content, so a write in between shows next time.
func (d *disk) examine(c *cursor, path string, f *fact) error {
	if !f.read() {
		*f = fact{stamp: c.identity(path), kind: f.kind, role: f.role}
		return nil
	}
	found, err := c.look(path, 0)
	if err != nil {
		return err
	}
	if f.sameStamp(&found) && f.settled(d.now) {
		f.doubted = false
		return nil
	}
	if found.kind == folder {
		found = fact{} // it came after its parent was listed, whose stamp will bring it into the next scan
	}
	if found.kind >= file && found.stamp.Size > maxHashed {
		found.sum = digestOf("large", fmt.Sprint(found.stamp))
	} else if found.kind >= file {
		found.sum, err = d.hashFile(c, path)
		if hidden(err) {
			// The stamp has to stand for content that cannot be read.
			found.sum = digestOf("unreadable", fmt.Sprint(found.stamp))
		} else if err != nil {
			return err
		}
	}
	if found.kind.isLink() {
		text, _ := os.Readlink(absolute(d.top, path)) // if it has gone, so has its stamp
		found.sum = digestOf("link", text, string(found.sum[:]))
	}
	f.update(found, d.now)
	return nil
}

func (d *disk) hashFile(c *cursor, path string) (Digest, error) {
	// A FIFO may have taken the file's place, and opening that would wait for a writer.
	opened, err := os.OpenFile(absolute(d.top, path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Digest{}, err
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil || !info.Mode().IsRegular() {
		return Digest{}, errors.Join(err, fs.ErrNotExist)
	}
	if c.buffer == nil {
		c.buffer = make([]byte, 64<<10)
	}
	hash := sha256.New()
	for err == nil {
		var n int
		n, err = opened.Read(c.buffer)
		hash.Write(c.buffer[:n])
		if err == nil {
			err = d.ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return Digest{}, err
	}
	return Digest(hash.Sum(c.buffer[:0])), nil
}

// list returns a folder's entries in order, with what old knows of each. It reads them from disk only if
// the folder is doubted, and then brings the folder's own fact up to date.
func (d *disk) list(c *cursor, dir *entry, old *table) ([]entry, error) {
	if !dir.doubted {
		return old.children(dir.path), nil
	}
	found, err := c.look(dir.path, dir.role)
	if err != nil || found.kind != folder {
		dir.update(fact{}, d.now)
		return nil, err
	}
	dir.update(found, d.now)
	path := absolute(d.top, dir.path)
	names, err := os.ReadDir(path)
	if err != nil {
		// A check can open files in a folder that may be entered but not listed, and they cannot be known.
		if _, closed := os.Stat(path + "."); !hidden(err) || closed == nil && errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		return nil, nil
	}
	children := make([]entry, len(names))
	for i, name := range names {
		children[i] = old.recall(dir.path, name)
	}
	slices.SortFunc(children, byPath)
	return children, nil
}

// recall makes the entry for a name that was just read from a folder.
func (t *table) recall(dir string, name fs.DirEntry) entry {
	found, slash := kindOf(name.Type()), ""
	if found == folder {
		slash = "/"
	}
	e := t.get(dir + name.Name() + slash)
	if e.is(unsorted) || !e.read() || e.kind.isLink() != found.isLink() {
		e.kind, e.doubted = found, true
	}
	return e
}

func kindOf(mode fs.FileMode) kind {
	switch {
	case mode.IsDir():
		return folder
	case mode.IsRegular():
		return file
	case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a junction on Windows is irregular
		return otherLink
	default:
		return special
	}
}

func isFolder(path string) bool { return path == "" || strings.HasSuffix(path, "/") }

func baseName(path string) string {
	path = strings.TrimSuffix(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}
