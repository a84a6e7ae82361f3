package excerpt

import (
	"cmp"
	"slices"
)

// A priority says when lines may claim room in the excerpt: lower priorities first.
type priority uint8

const (
	priorityDistinct   priority = iota // the essentials of one failure of each family
	priorityLastWords                  // the end of the output, beside a failure
	prioritySimilar                    // the essentials of a family's other failures, if they are few
	priorityEnding                     // tallies, and the end of output in which no failure was recognised
	priorityUseful                     // the useful lines of the blocks so far
	priorityDoubtful                   // what may be a further failure, in a format that was not recognised
	priorityMany                       // the essentials of failures in large families
	priorityBackground                 // surrounding source, and what a test printed
	priorityRemark                     // unusual lines beside a failure
	priorityNever
)

const (
	fewFailures = 12
	rare        = 3 // a line whose shape is more frequent is a habit of the program, not news
)

// A claim is lines that are shown together or not at all.
type claim struct {
	priority     priority
	round        int // within a priority every block has its first claim before any has its second
	lines        []line
	group        *group // nil for odd rows and lines of the tail
	opens        bool   // holds the block's essentials, without which its other claims are void
	block        *line  // identifies the block
	standsForAll bool   // the other blocks of its group are only counted
	isDistinct   bool   // opens a failure that repeats no other
}

// A chooser turns a summary's blocks into claims.
type chooser struct {
	*Summary
	best       rank                // the surest rank that the output has
	namesFiles bool                // some findings stand under a file's name, so such names are headings
	depth      int                 // how many lines under a head may be essential
	distinct   [failedTest + 1]int // how many distinct failures have a head of each kind
	claims     []claim
}

// claims returns all claims in the order in which they get room.
func (s *Summary) claims(depth int) []claim {
	c := chooser{Summary: s, best: rankPlain, depth: depth}
	for _, g := range s.groups {
		c.namesFiles = c.namesFiles || g.head().is(needsFile)
		if g.rank != rankMention && g.rank != rankEnding {
			c.best = min(c.best, g.rank)
		}
	}
	for _, g := range s.groups {
		c.addGroup(g)
	}
	if !c.isExplained() {
		for i := range s.oddRows {
			c.claims = append(c.claims, claim{priority: prioritySimilar, lines: s.oddRows[i : i+1], opens: true})
		}
	}
	c.addTail()
	slices.SortStableFunc(c.claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.round, b.round))
	})
	return c.claims
}

// isExplained reports whether the output has a recognised failure, beside which guesses get little room.
func (c *chooser) isExplained() bool { return c.best == rankFailure }

func (c *chooser) addGroup(g *group) {
	blocks := g.blocks
	if !g.showsRepeats() {
		blocks = blocks[:1]
	}
	for i, block := range blocks {
		wasPrinted := slices.ContainsFunc(blocks[:i], func(earlier []line) bool { return sameText(earlier, block) })
		if !wasPrinted {
			c.addBlock(g, block, i)
		}
	}
}

// showsRepeats reports whether g's blocks are few enough to be shown one by one, each with its own place.
func (g *group) showsRepeats() bool {
	return g.count == len(g.blocks) && g.rank <= rankWarning && g.family.blocks <= 3*fewFailures
}

// sameText recognises a report that a runner printed twice.
func sameText(a, b []line) bool {
	digest := func(block []line) (hash uint64) {
		for i := range block {
			if block[i].weight == essential {
				hash = hashText(hash, block[i].body)
			}
		}
		return hash
	}
	return digest(a) == digest(b)
}

// addBlock makes one claim for a block's essentials, and one for each of its other lines.
// repeat is the block's index in its group.
func (c *chooser) addBlock(g *group, block []line, repeat int) {
	first := c.placeBlock(g, headOf(block), len(block), repeat)
	if first.priority == priorityNever {
		return
	}
	block = abridge(block, c.depth)
	opening := claim{
		priority:     first.priority,
		round:        first.round,
		group:        g,
		opens:        true,
		block:        &block[0],
		standsForAll: g.count > 1 && !g.showsRepeats() && (g.rank <= rankWarning || g.count > maxRepeats),
		isDistinct:   g.rank == rankFailure && repeat == 0 && first.priority != priorityBackground,
	}
	for _, l := range block {
		if l.weight == essential {
			opening.lines = append(opening.lines, l)
		}
	}
	c.claims = append(c.claims, opening)
	for i := range block {
		if p := c.priorityOfDetail(g, block[i].weight, first.priority); p != priorityNever {
			detail := claim{priority: p, round: first.round + i + 1, lines: block[i : i+1], group: g, block: &block[0]}
			c.claims = append(c.claims, detail)
		}
	}
}

// priorityOfDetail returns the priority of a line of weight w, in a block whose essentials have the priority first.
func (c *chooser) priorityOfDetail(g *group, w weight, first priority) priority {
	isMinorBlock := first > priorityUseful && g.rank != c.best || first == priorityMany && g.rank == rankFailure
	switch {
	case w == essential, w == lastResort && c.isExplained(), w != useful && isMinorBlock:
		return priorityNever
	case w == useful && first <= priorityEnding, w == lastResort:
		return max(priorityUseful, first)
	}
	return max(priorityBackground, first)
}

// abridge returns block with at most depth essential lines under its head: a place, an exception and
// the first line that a diff adds come before the others.
func abridge(block []line, depth int) []line {
	if depth >= len(block) {
		return block
	}
	block = slices.Clone(block)
	head := headOf(block)
	var key, others []*line
	hasAdded := false
	for i := range block {
		l := &block[i]
		isLead := i == 0 && l.number <= head.number
		if l.weight != essential || l == head || isLead {
			continue
		}
		isFirstAdded := !hasAdded && l.diffSide() == added
		hasAdded = hasAdded || isFirstAdded
		if l.inProject() || l.kind == exception || isFirstAdded {
			key = append(key, l)
		} else {
			others = append(others, l)
		}
	}
	essentials := slices.Concat(key, others)
	for _, l := range essentials[min(depth, len(essentials)):] {
		l.weight = useful
	}
	return block
}
