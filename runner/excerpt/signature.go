package excerpt

import (
	"maps"
	"slices"
	"strings"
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
	count := s.add(hash)
	if count > 1 {
		s.add(mix(hash, uint64(count)))
	}
}

func (s *hashSet) appendTo(hashes []uint64) []uint64 {
	if s.overflow != 0 {
		hashes = append(hashes, s.overflow)
	}
	return slices.AppendSeq(hashes, maps.Keys(s.counts))
}

// A signature gathers the hashes by which two runs of a check are compared.
type signature struct {
	failing hashSet
	// Lines that may or may not be the failure. Beside a recognised failure only their words count;
	// without one they are all there is, and their numbers count too.
	wordings, others hashSet
	recognised       bool // some block has rankFailure
	namesFailure     bool // a failure is named, if not explained, so the exit code adds nothing
	tallied          int  // the sum of the failures that tallies and rows of dots count
	citations        []citation
}

// addHead takes the head of a block that has ended.
func (s *signature) addHead(b *openBlock) {
	head := b.head()
	switch {
	case head.kind == crash, b.isLogged():
		s.failing.add(b.identity) // how often a race or a retry happens is chance
	case head.kind.canHeadBlock():
		s.failing.addCounted(b.identity)
	default:
		s.addStray(head)
	}
	if head.kind.endsTest() || head.kind == finding && head.is(compares) {
		s.cite(b.identity, head)
	}
	if rest, ok := strings.CutPrefix(head.body, "FAIL\t"); ok {
		importPath, _, _ := strings.Cut(rest, "\t")
		s.endGoPackage(importPath)
	}
	s.recognised = s.recognised || b.rank == rankFailure
	s.namesFailure = s.namesFailure || b.rank == rankMention
}

// addDetail takes a line under the head of b, before b keeps it.
func (s *signature) addDetail(b *openBlock, l *line) {
	head := b.head()
	switch {
	case l.kind == code && l.body[0] == '>' && head.kind == failedTest: // the failing line, among its neighbours
		s.failing.add(mix(b.identity, hashText(0, strings.TrimLeft(l.body, ">0123456789| "))))
	case l.kind == code, l.kind == call, l.kind == rule, quotesSourceOf(head, l):
	case !head.kind.canHeadBlock():
		s.addStray(l)
	case head.kind == crash && l.kind == plain && b.count > 3:
		// Registers, memory dumps and the roles of racing threads differ in every run.
	default:
		s.addFailingLine(b, l)
	}
}

func (s *signature) addFailingLine(b *openBlock, l *line) {
	head := b.head()
	inFailedTest := head.kind == failedTest && !head.is(unfinished)
	// A message counts each time that it is given. How often a frame or a race repeats is chance.
	if inFailedTest && l.is(located|compares) && l.kind != frame {
		s.failing.addCounted(mix(b.identity, l.exact))
	} else {
		s.failing.add(mix(b.identity, l.exact))
	}
	if inFailedTest || head.kind == exception {
		s.cite(b.identity, l)
	}
	if above := b.last(); l.kind == frame && above.kind == call {
		function := above.body[:max(strings.LastIndexByte(above.body, '('), 0)] // without its arguments
		s.failing.add(hashText(b.identity, function))
	}
}

// quotesSourceOf recognises "12   call(x);" under "a.ts:12:3 - error".
func quotesSourceOf(head, l *line) bool {
	digits := span(l.body, isDigit)
	return digits > 0 && head.is(located) && strings.Contains(head.body, ":"+l.body[:digits]+":")
}

// addStray takes a line that belongs to no recognised failure.
func (s *signature) addStray(l *line) {
	switch l.kind {
	case rule, passing, aside, code, call:
	case chatter:
		s.addChatter(l)
	case logging:
		s.addLogged(l)
	case tally:
		s.tallied += int(l.failures)
		if l.is(countsBad) && !s.recognised {
			s.others.add(l.exact)
		}
	case plain, gaveUp, banner:
		s.addProse(l)
	default:
		if l.is(errorLevel) && !l.is(located) { // an application may log this way too
			s.addLogged(l)
			return
		}
		// Beside a recognised failure, an unlocated complaint may be an application's, and its repeats are chance.
		if l.is(located) || !s.recognised {
			s.failing.addCounted(l.exact)
		} else {
			s.failing.add(l.exact)
		}
	}
}

func (s *signature) addLogged(l *line) {
	if l.is(saysError) && !s.recognised {
		s.others.add(l.exact)
	}
	if l.is(saysError) && !l.is(timed) { // scripts write "[ERROR]" too
		s.wordings.add(l.wording)
	}
}

func (s *signature) addChatter(l *line) {
	s.tallied += int(l.failures)
	switch {
	case comparesPercentages(l):
		s.failing.add(l.exact)
	case s.recognised:
	case l.is(measures):
		s.others.add(l.exact)
	case l.is(busy):
		s.others.add(l.wording)
	}
}

func (s *signature) addProse(l *line) {
	if comparesPercentages(l) {
		s.failing.add(l.exact)
	}
	if l.is(saysPass) && l.kind == plain && !l.is(measures) { // a passing test, in a format that is not known
		return
	}
	if !s.recognised {
		s.others.add(l.exact)
	}
	if l.indent == 0 && l.wording != 0 {
		s.wordings.add(l.wording)
	}
}

// comparesPercentages recognises a figure beside its limit, as in "coverage 79% < 80%".
func comparesPercentages(l *line) bool {
	return l.is(measures) && strings.Count(l.body, "%") == 2 && !strings.Contains(l.body, "   ")
}

// hashes returns the finished signature, sorted.
func (s *signature) hashes(exitCode int, c *classifier, sources *sourceReader) []uint64 {
	hashes := s.wordings.appendTo(s.failing.appendTo(nil))
	for _, cited := range s.citations {
		if hash, ok := sources.hashCitation(c, cited); ok {
			hashes = append(hashes, hash)
		}
	}
	if !s.recognised {
		hashes = appendCount(s.others.appendTo(hashes), s.tallied)
	}
	if !s.recognised && !s.namesFailure {
		hashes = append(hashes, mix(hashPrime, uint64(exitCode)))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// appendCount appends a hash for each of so many failures, which makes a smaller count a subset of a larger one.
func appendCount(hashes []uint64, count int) []uint64 {
	salt := hashText(0, "failure")
	for n := range min(count, maxHashes) {
		hashes = append(hashes, mix(salt, uint64(n)))
	}
	if count > maxHashes {
		hashes = append(hashes, mix(salt, uint64(count)))
	}
	return hashes
}
