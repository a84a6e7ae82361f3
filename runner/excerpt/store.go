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

// A family is the groups that differ only in names, paths and quoted text.
type family struct{ groups, blocks int }

// A store keeps the first blocks of each rank. No rank can crowd out another, and no family its rank.
type store struct {
	signature signature
	groups    []*group
	byWording map[uint64]*group
	byShape   map[uint64]*family
	bytes     [rankCount + 1]int // the last is for failed tests and crashes, which no flood of findings may crowd out
	unstored  [rankCount]int
	layouts   [256]int // how many blocks of no sure rank start with each layout
	lone      draft
}

func (r rank) capacity() int {
	if r == rankFailure {
		return 128 << 10
	}
	return 24 << 10
}

func (s *store) add(d *draft) {
	if d.rank == rankSuspect || d.rank == rankPlain {
		s.layouts[d.head().layout]++
	}
	wording, shape := mix(d.wording, uint64(d.rank)), mix(d.shape, uint64(d.rank))
	used := &s.bytes[d.rank]
	if d.rank == rankFailure && d.head().kind >= crash {
		used = &s.bytes[rankCount]
	}
	roomy := *used < d.rank.capacity()*3/4 // the rest is saved for new families
	g := s.byWording[wording]
	if g == nil {
		f := s.byShape[shape]
		if f == nil && *used < d.rank.capacity() {
			f = s.addFamily(shape)
		}
		if f == nil || f.groups > 0 && (f.groups >= maxVariants || !roomy) {
			s.unstored[d.rank]++
			if f != nil {
				f.blocks++
			}
			return
		}
		g = &group{rank: d.rank, family: f, ordinal: f.groups}
		f.groups++
		s.byWording[wording] = g
		s.groups = append(s.groups, g)
	}
	g.count++
	g.family.blocks++
	g.last = d.head().number
	if g.count == 1 || g.count <= maxRepeats && roomy {
		lines := weigh(d)
		if *used > d.rank.capacity()/4 { // by now no excerpt has room for more
			lines = slices.DeleteFunc(lines, func(l line) bool { return l.weight != essential })
		}
		lines = slices.Clone(lines) // without spare capacity
		for i := range lines {
			*used += len(lines[i].text) + lineOverhead
		}
		g.blocks = append(g.blocks, lines)
	}
}

func (s *store) addFamily(shape uint64) *family {
	if s.byShape == nil {
		s.byShape, s.byWording = map[uint64]*family{}, map[uint64]*group{}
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
