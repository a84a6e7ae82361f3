package runner

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"turngate/runner/cache"
)

// A scanner keeps the latest scan of the tree, and lets checks that end together share the next one.
type scanner struct {
	place   cache.Place
	begun   atomic.Int64
	running atomic.Int64 // checks whose commands have yet to end
	mu      sync.Mutex
	latest  *cache.Project // nil if the tree could not be fingerprinted
}

func (s *scanner) current() *cache.Project {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

// awaitOthers gives the running checks a moment to end, which saves each of them a scan of its own.
func (s *scanner) awaitOthers() {
	const patience, step = 10 * time.Millisecond, 200 * time.Microsecond
	for start := time.Now(); s.running.Load() > 0 && time.Since(start) < patience; {
		time.Sleep(step)
	}
}

// refresh returns a scan that began after the call did.
func (s *scanner) refresh(ctx context.Context) *cache.Project {
	before := s.begun.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun.Load() == before {
		s.awaitOthers()
		s.begun.Add(1)
		earlier := s.latest
		s.latest, _ = cache.Scan(ctx, s.place) // without one, the checks simply run
		if earlier != nil && s.latest != nil {
			s.latest.Follow(earlier)
		}
	}
	return s.latest
}
