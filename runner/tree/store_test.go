//go:build unix

package tree

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestKeepAndLoad(t *testing.T) {
	p := newProject(t, usual)
	var kept []*Snapshot
	for i := range 3 {
		p.sh(fmt.Sprint("put a.txt ", i))
		kept = append(kept, p.scan())
	}
	// Only the last is still in the stat cache; the first must not take it for its own.
	for _, i := range []int{0, 1, 2, 2} {
		must(t, kept[i].Keep())
	}
	p.sh("rm src/b.txt")
	now := p.scan()
	for i, s := range kept {
		loaded, err := Load(p.Checkout, s.ID())
		must(t, err)
		equal(t, "Diff", now.Diff(loaded), []string{"a.txt", "src/b.txt"}[i/2:]...)
	}
	if _, err := Load(p.Checkout, now.ID()); err == nil {
		t.Error("a snapshot that was never kept was loaded")
	}

	must(t, os.Truncate(keptPath(p.Checkout, kept[0].ID()), 200))
	if _, err := Load(p.Checkout, kept[0].ID()); err == nil {
		t.Error("a damaged snapshot was loaded")
	}
	must(t, kept[0].Keep())
	_, err := Load(p.Checkout, kept[0].ID())
	must(t, err)
}

func TestKeepTrimsWhatWasNotKeptLately(t *testing.T) {
	p := newProject(t, "put a 1")
	renewed := p.scan()
	p.sh("put a 2")
	forgotten := p.scan()
	longAgo := time.Now().AddDate(0, -1, 0)
	must(t, renewed.Keep())
	must(t, forgotten.Keep())
	for _, s := range []*Snapshot{renewed, forgotten} {
		must(t, os.Chtimes(keptPath(p.Checkout, s.ID()), longAgo, longAgo))
	}
	must(t, renewed.Keep())
	p.sh("put a 3")
	must(t, p.scan().Keep())
	_, err := Load(p.Checkout, renewed.ID())
	must(t, err)
	if _, err := Load(p.Checkout, forgotten.ID()); err == nil {
		t.Error("an old snapshot is still there")
	}
}

func TestEveryDamageIsNoticed(t *testing.T) {
	data := newProject(t, usual).scan().encode()
	if !new(Snapshot).decode(data) {
		t.Fatal("sound data was refused")
	}
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		if new(Snapshot).decode(flipped) || new(Snapshot).decode(data[:i]) {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
	}
}

func TestUnusableState(t *testing.T) {
	p := newProject(t, usual)
	for i, damage := range []string{
		":", "put .git/turngate/stamps/tree garbage", ": >.git/turngate/stamps/tree",
		"rm .git/turngate/stamps/tree; mkdir .git/turngate/stamps/tree", "rm -r .git/turngate; put .git/turngate",
	} {
		p.sh(fmt.Sprint(damage, "; forge a.txt on", i))
		s := p.verified()
		if found := p.matching("a.txt"); found.ID() != s.Digest(func(path string) bool { return path == "a.txt" }) {
			t.Errorf("after %q, ScanMatching is wrong", damage)
		}
	}
	if p.scan().Keep() == nil {
		t.Error("Keep reported no error")
	}
}

// A countdown is a context that ends after it has been asked a number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestScansThatRunOutOfTimeAddUp(t *testing.T) {
	p := newProject(t, usual+"for i in $(seq 60); do put src/$i $i; done; commit")
	for attempt := range 30 {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(20)
		if s, err := scanAt(ctx, p.Checkout, p.now); err == nil {
			if attempt == 0 || s.ID() != p.verified().ID() {
				t.Errorf("attempt %d should have run out of time, or is wrong", attempt)
			}
			return
		}
	}
	t.Error("no scan got to the end")
}

func TestScansAtOnce(t *testing.T) {
	p := newProject(t, usual)
	p.ahead = 0
	var scans sync.WaitGroup
	for worker := range 6 {
		scans.Go(func() {
			for round := range 8 {
				name, text := fmt.Sprint("src/", worker, "-", round/2), fmt.Sprint(round)
				if err := os.WriteFile(p.Top+"/"+name, []byte(text), 0o600); err != nil {
					t.Error(err)
				}
				s, err := Scan(t.Context(), p.Checkout)
				if err != nil {
					t.Error(err)
					return
				}
				if sum, _ := s.Sum(name); sum != digestOf(text) || s.Keep() != nil {
					t.Errorf("%s is stale, or was not kept", name)
				}
				if _, err := Load(p.Checkout, s.ID()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	scans.Wait()
	p.verified()
}

func FuzzDecode(f *testing.F) {
	seed := Snapshot{entries: table{[]string{"", "a"}, []fact{{kind: folder}, {kind: file}}}}
	f.Add(seed.encode())
	f.Fuzz(func(t *testing.T, input []byte) {
		data := append(make([]byte, 0, headerSize), input...)
		if len(data) >= headerSize {
			headerIn(data).checksum = checksum(data[word:]) // or nothing past it would be tried
		}
		var s, again Snapshot
		if s.decode(data) && (!again.decode(s.encode()) || !slices.Equal(again.entries.paths, s.entries.paths)) {
			t.Error("what was decoded does not survive being stored")
		}
	})
}
