package cache

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"turngate/checks"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// A digest that is quicker than this to work out is not worth writing down.
const worthKeeping = 300 * time.Microsecond

// A selection is the digest of the files that some patterns pick from one tree.
type selection struct {
	Tree, Files tree.Digest
}

// filesDigest is worked out once for all the checks that look at the same files, and once for all the
// processes that see the same large tree.
func (s *Survey) filesDigest(check checks.Check) tree.Digest {
	if check.Glob.Empty() && check.Exclude.Empty() {
		return s.Tree.ID()
	}
	patterns := strings.Join(slices.Concat(check.Glob.Lines(), []string{""}, check.Exclude.Lines()), "\x00")
	s.mu.Lock()
	if s.digests[patterns] == nil {
		s.digests[patterns] = sync.OnceValue(func() tree.Digest { return s.selectFiles(check, patterns) })
	}
	once := s.digests[patterns]
	s.mu.Unlock()
	return once()
}

func (s *Survey) selectFiles(check checks.Check, patterns string) tree.Digest {
	path := filepath.Join(s.checkout.StateDir(), "selections", FileName(patterns))
	if known, ok := state.Load[selection](path); ok && known.Tree == s.Tree.ID() {
		return known.Files
	}
	start := time.Now()
	files := s.Tree.Digest(check.Filter())
	if time.Since(start) > worthKeeping {
		_ = state.Save(path, selection{s.Tree.ID(), files})
		state.TrimHourly(filepath.Dir(path), state.Limits{Age: 7 * lifetime})
	}
	return files
}
