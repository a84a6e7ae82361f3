package runner

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

// A surveyor keeps the latest look at the tree, and lets checks that end together share the next one.
type surveyor struct {
	checkout checkout.Checkout
	home     string
	begun    atomic.Int64
	running  atomic.Int64 // checks whose commands have yet to end
	mu       sync.Mutex
	latest   *cache.Survey // nil if the tree could not be fingerprinted
}

func (s *surveyor) current() *cache.Survey {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

// awaitOthers gives the running checks a moment to end, which saves each of them a scan of its own.
func (s *surveyor) awaitOthers() {
	const patience, step = 10 * time.Millisecond, 200 * time.Microsecond
	for start := time.Now(); s.running.Load() > 0 && time.Since(start) < patience; {
		time.Sleep(step)
	}
}

// refresh returns a survey that began after the call did.
func (s *surveyor) refresh(ctx context.Context) *cache.Survey {
	before := s.begun.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun.Load() == before {
		s.awaitOthers()
		s.begun.Add(1)
		s.latest = nil // without one, the checks simply run
		if snapshot, err := tree.Scan(ctx, s.checkout); err == nil {
			s.latest = cache.SurveyOf(snapshot, s.checkout, s.home)
		}
	}
	return s.latest
}
