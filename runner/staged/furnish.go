package staged

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/runner/state"
	"turngate/runner/tree"
)

// Furnish carries the user's dependencies into the copy. It can wait until a check really runs.
func (c *Copy) Furnish(ctx context.Context) error {
	if err := c.carry(ctx, c.ignored.dependencies, "dependencies"); err != nil {
		return c.explain(err)
	}
	return nil
}

// carry brings ignored files and folders up to date, and keeps what it learns under the name of their kind.
//
// They are copied, not linked. Through a link, npm install, prisma generate or Python's bytecode would
// change the user's files, and Node would resolve a package's real path and from there find unstaged code.
// Only what differs on either side is copied again.
func (c *Copy) carry(ctx context.Context, names []string, kind string) error {
	if len(names) == 0 {
		return nil
	}
	ledger := filepath.Join(c.home, kind)
	saved, _ := os.ReadFile(ledger)
	m := &mover{current: make(map[uint64]bool, len(saved)/8), slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	for pair := range slices.Chunk(saved[:len(saved)&^7], 8) {
		m.current[binary.LittleEndian.Uint64(pair)] = true
	}
	for _, name := range names {
		m.fail(ensureFolder(c.Checkout.Top, path.Dir(name)))
	}
	for _, name := range names {
		if m.failed() != nil {
			break
		}
		r := c.relocationOf(name)
		if target, tracked := r.trackedTarget(); tracked {
			m.fail(ensureLink(r.to, target))
		} else {
			m.carry(ctx, r)
		}
	}
	m.running.Wait()
	m.fail(ctx.Err())
	m.fail(state.WriteFile(ledger, m.pairs, 0o600))
	return m.failed()
}

// A mover makes folders of the copy equal to the user's.
type mover struct {
	current map[uint64]bool // pairs of stamps under which a file and its copy were found equal
	slots   chan struct{}
	running conc.WaitGroup

	mutex sync.Mutex
	pairs []byte // the next run's current
	err   error
}

func (m *mover) fail(err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.err == nil {
		m.err = err
	}
}

func (m *mover) failed() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.err
}

func (m *mover) carry(ctx context.Context, r *relocation) {
	switch info, err := os.Stat(r.from); {
	case err != nil:
		m.fail(removeAll(r.to))
	case info.IsDir():
		m.fail(ensureFolder(filepath.Dir(r.to), filepath.Base(r.to)))
		m.folder(ctx, r, r.from, r.to)
	case info.Mode().IsRegular():
		m.fail(m.file(r, r.from, r.to))
	default:
		m.fail(ensureLink(r.to, r.from)) // a password manager's .env is a pipe
	}
}

func (m *mover) folder(ctx context.Context, r *relocation, from, to string) {
	if ctx.Err() != nil || m.failed() != nil {
		return
	}
	items, _ := os.ReadDir(from) // what the user cannot read, a check in place could not either
	wanted := make(map[string]fs.FileMode, len(items))
	for _, item := range items {
		if !isToolCache(item.Name()) {
			wanted[item.Name()] = item.Type()
		}
	}
	present := map[string]bool{}
	existing, _ := os.ReadDir(to)
	for _, item := range existing {
		if kind, ok := wanted[item.Name()]; ok && kind == item.Type() {
			present[item.Name()] = true
		} else if !isToolCache(item.Name()) {
			m.fail(removeAll(filepath.Join(to, item.Name())))
		}
	}
	for name, kind := range wanted {
		from, to := from+string(filepath.Separator)+name, to+string(filepath.Separator)+name
		switch {
		case kind.IsDir():
			if !present[name] {
				m.fail(os.Mkdir(to, 0o755))
			}
			m.start(func() { m.folder(ctx, r, from, to) })
		case kind.IsRegular():
			m.fail(m.file(r, from, to))
		default:
			if target, err := os.Readlink(from); err == nil {
				m.fail(ensureLink(to, r.link(from, to, target)))
			}
		}
	}
}

// start works on the spot when every slot is taken, as waiting for one could wait for itself.
func (m *mover) start(work func()) {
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

func (m *mover) file(r *relocation, from, to string) error {
	original, err := tree.StampOf(from)
	if err != nil {
		return removeAll(to)
	}
	pair := pairOf(original, to)
	if !m.current[pair] {
		if err := copyFile(r, from, to); err != nil {
			return err
		}
		pair = pairOf(original, to)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.pairs = binary.LittleEndian.AppendUint64(m.pairs, pair)
	return nil
}

func pairOf(original tree.Stamp, copied string) uint64 {
	stamp, _ := tree.StampOf(copied)
	hash := fnv.New64a()
	fmt.Fprint(hash, original, stamp, copied)
	return hash.Sum64()
}

// copyFile keeps the mode and the time, by which tools tell whether their packages are current.
func copyFile(r *relocation, from, to string) error {
	if err := removeAll(to); err != nil {
		return err
	}
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	if mayHoldPaths(from, info.Size()) {
		var text []byte
		if text, err = io.ReadAll(source); err == nil {
			_, err = target.Write(r.text(text))
		}
	} else {
		_, err = io.Copy(target, source) // shares the blocks where the file system can
	}
	if err = errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}
