package excerpt

import (
	"maps"
	"slices"
)

const maxHashes = 2048

// A hashSet keeps its first maxHashes members, and one digest of all the others.
// A new member therefore always shows, at the price that a lost one may look new as well.
type hashSet struct {
	counts   map[uint64]uint32
	overflow uint64
}

// add returns how often hash has now been added, or zero if there was no room for it.
func (s *hashSet) add(hash uint64) uint32 {
	count, known := s.counts[hash]
	if !known && len(s.counts) >= maxHashes {
		s.overflow += mix(hash, 0) // a sum, so that order does not matter
		return 0
	}
	if s.counts == nil {
		s.counts = map[uint64]uint32{}
	}
	s.counts[hash] = count + 1
	return count + 1
}

// addCounted makes a repeat a member of its own: the same error on one more line is a new failure.
func (s *hashSet) addCounted(hash uint64) {
	if count := s.add(hash); count > 1 {
		s.add(mix(hash, uint64(count)))
	}
}

func (s *hashSet) appendTo(hashes []uint64) []uint64 {
	if s.overflow != 0 {
		hashes = append(hashes, s.overflow)
	}
	return slices.AppendSeq(hashes, maps.Keys(s.counts))
}

type signature struct {
	failing hashSet
	// Lines that may or may not be the failure. Beside a recognised failure only their words count;
	// without one they are all there is, and their numbers count too.
	wordings, others hashSet
	recognised       bool
}

// addStray takes a line that belongs to no recognised failure.
func (s *signature) addStray(l *line) {
	switch l.kind {
	case rule, passing, aside, code, call:
	case chatter:
		if !s.recognised && l.is(busy) {
			s.others.add(l.wording)
		}
	case logging:
		if l.is(saysError) && !s.recognised {
			s.others.add(l.exact)
		}
		if l.is(saysError) && !l.is(timed) { // scripts write "[ERROR]" too
			s.wordings.add(l.wording)
		}
	case tally:
		if l.is(countsBad) && !s.recognised {
			s.others.add(l.exact)
		}
	case plain, gaveUp, banner:
		if !s.recognised {
			s.others.add(l.exact)
		}
		if l.indent == 0 && l.wording != 0 {
			s.wordings.add(l.wording)
		}
	default:
		s.failing.add(l.exact)
	}
}

func (s *signature) hashes(exitCode int) []uint64 {
	hashes := s.wordings.appendTo(s.failing.appendTo(nil))
	if !s.recognised {
		hashes = append(s.others.appendTo(hashes), mix(hashPrime, uint64(exitCode)))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
