package runner

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

const (
	slotPoll = 10 * time.Millisecond
	// slotPatience ends the wait for a run that holds its slots and gets no further, as after Ctrl-Z.
	slotPatience = 10 * time.Minute
)

// slots are the limit that all runs in a repository's worktrees share: a lock file for each core. A running check
// has one, and an exclusive check has all. A run that has them all to itself may start more checks than that.
//
// A run takes slots only while it holds the turnstile, so runs get their turns one by one, and an exclusive check
// is not overtaken for ever. Where the files cannot be locked, there is no limit.
type slots struct {
	dir string // empty for no limit

	turn    sync.Mutex // this run's place at the turnstile
	mu      sync.Mutex
	held    map[int]func() // by number, with the function that frees it
	running int
}

func newSlots(c checkout.Checkout) *slots {
	s := &slots{dir: filepath.Join(c.SharedStateDir(), "slots"), held: map[int]func(){}}
	// A check that runs turngate in another worktree would wait for its own slot.
	if slices.Contains(strings.Fields(os.Getenv(insideVariable)), repositoryID(c)) {
		s.dir = ""
	}
	return s
}

func repositoryID(c checkout.Checkout) string { return checkout.PathID(c.SharedStateDir()) }

func slotCount() int { return max(runtime.NumCPU(), 2) }

// acquire waits until a check may start, and calls waiting once if that is not at once. release follows it.
func (s *slots) acquire(ctx context.Context, exclusive bool, waiting func()) {
	waiting = sync.OnceFunc(waiting)
	ctx, cancel := context.WithTimeout(ctx, slotPatience)
	defer cancel()
	s.turn.Lock()
	defer s.turn.Unlock()
	admitted := false
	if s.dir != "" {
		if leave, err := state.Lock(ctx, filepath.Join(s.dir, "turnstile"), waiting); err == nil {
			defer leave()
			for admitted = s.tryAdmit(exclusive); !admitted && ctx.Err() == nil; admitted = s.tryAdmit(exclusive) {
				waiting()
				time.Sleep(slotPoll)
			}
		}
	}
	if !admitted {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running++
	}
}

// tryAdmit takes what free slots a check needs, and counts it as running if that is enough.
func (s *slots) tryAdmit(exclusive bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	needed := min(s.running+1, slotCount())
	if exclusive {
		needed = slotCount()
	}
	for i := 0; i < slotCount() && len(s.held) < needed; i++ {
		if s.held[i] != nil {
			continue
		}
		if free, taken := state.TryLock(filepath.Join(s.dir, strconv.Itoa(i))); taken {
			s.held[i] = free
		}
	}
	if len(s.held) < needed {
		return false
	}
	s.running++
	return true
}

// release frees the slots that the checks which still run do not need.
func (s *slots) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
	for i, free := range s.held {
		if len(s.held) > s.running {
			free()
			delete(s.held, i)
		}
	}
}
