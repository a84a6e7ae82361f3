package excerpt

import "slices"

const (
	maxRepeats   = 8   // blocks kept of one group
	maxVariants  = 128 // groups kept of one family
	lineOverhead = 120 // bytes
)

// A group is the blocks that differ only in their numbers.
type group struct {
	rank    rank
	blocks  [][]line // the first few
	count   int
	family  *family
	ordinal int // among its family's groups, from 0
	last    int // the line number of its latest block
}

// head returns the head of g's first block.
func (g *group) head() *line { return headOf(g.blocks[0]) }

// A family is the groups that differ only in names, paths and quoted text.
type family struct{ groups, blocks int }

// A store keeps the first blocks of each rank. No rank can crowd out another, and no family its rank.
type store struct {
	signature signature
	groups    []*group
	byWording map[uint64]*group
	byShape   map[uint64]*family
	bytes     [rankCount]int
	testBytes int            // of failed tests and crashes, which no flood of findings may crowd out
	unstored  [rankCount]int // blocks for which there was no room
	layouts   [256]int       // how many blocks of no sure rank start with each layout
	lone      openBlock      // reused by addLone
}

// capacity returns how many bytes the blocks of a rank may take.
func (r rank) capacity() int {
	if r == rankFailure {
		return 128 << 10
	}
	return 24 << 10
}

// add counts a finished block, and keeps its lines if it is among the first of its sort.
func (s *store) add(b *openBlock) {
	if b.rank == rankSuspect || b.rank == rankPlain {
		s.layouts[b.head().layout]++
	}
	used := &s.bytes[b.rank]
	if b.rank == rankFailure && b.head().kind.endsTest() {
		used = &s.testBytes
	}
	capacity := b.rank.capacity()
	isRoomy := *used < capacity*3/4 // the rest is saved for new families
	g := s.groupFor(b, isRoomy, *used >= capacity)
	if g == nil {
		s.unstored[b.rank]++
		return
	}
	g.count++
	g.last = b.head().number
	if g.count > 1 && (g.count > maxRepeats || !isRoomy) {
		return
	}
	lines := weigh(b)
	if *used > capacity/4 { // by now no excerpt has room for more
		lines = slices.DeleteFunc(lines, func(l line) bool { return l.weight != essential })
	}
	for i := range lines {
		*used += len(lines[i].text) + lineOverhead
	}
	g.blocks = append(g.blocks, slices.Clone(lines)) // without spare capacity
}

// groupFor counts b in its family and returns its group, or nil if it would be a new one and there is no room.
func (s *store) groupFor(b *openBlock, isRoomy, isFull bool) *group {
	wording, shape := mix(b.wording, uint64(b.rank)), mix(b.shape, uint64(b.rank))
	if g := s.byWording[wording]; g != nil {
		g.family.blocks++
		return g
	}
	f := s.byShape[shape]
	if f == nil && isFull {
		return nil
	}
	if f == nil {
		f = s.addFamily(shape)
	}
	f.blocks++
	if f.groups > 0 && (f.groups >= maxVariants || !isRoomy) {
		return nil
	}
	g := &group{rank: b.rank, family: f, ordinal: f.groups}
	f.groups++
	s.byWording[wording] = g
	s.groups = append(s.groups, g)
	return g
}

func (s *store) addFamily(shape uint64) *family {
	if s.byShape == nil {
		s.byShape = map[uint64]*family{}
		s.byWording = map[uint64]*group{}
	}
	f := new(family)
	s.byShape[shape] = f
	return f
}

// addLone stores a line that interrupted another block.
func (s *store) addLone(l *line) {
	s.lone.reset(l, nil)
	s.lone.finish(&s.signature)
	s.add(&s.lone)
}
