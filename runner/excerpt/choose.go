package excerpt

import (
	"cmp"
	"slices"
	"strings"
)

// A turn says when lines may claim room in the excerpt: earlier turns first.
type turn uint8

const (
	turnDistinct  turn = iota // the essentials of one failure of each family
	turnLastWords             // the end of the output, beside a failure
	turnSimilar               // those of its other failures, if they are few
	turnEnding
	turnUseful
	turnDoubtful // what may be a further failure, in a format that was not recognised
	turnMany     // the essentials of failures in large families
	turnBackground
	turnRemark
	turnNever
)

const (
	fewFailures = 12
	rare        = 3 // a line whose shape is more frequent is a habit of the program, not news
)

// A claim is lines that are shown together or not at all.
type claim struct {
	turn         turn
	round        int // within a turn every block has its first claim before any has its second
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
	best       rank // the surest rank that the output has
	namesFiles bool // some findings stand under a file's name, so such names are headings
	depth      int  // how many lines under a head may be essential
	distinct   [failedTest + 1]int
	claims     []claim
}

func (s *Summary) claims(depth int) []claim {
	c := chooser{Summary: s, best: rankPlain, depth: depth}
	for _, g := range s.groups {
		c.namesFiles = c.namesFiles || headOf(g.blocks[0]).is(needsFile)
		if g.rank != rankMention && g.rank != rankEnding {
			c.best = min(c.best, g.rank)
		}
	}
	for _, g := range s.groups {
		blocks := g.blocks
		if !g.showsRepeats() {
			blocks = blocks[:1]
		}
		for i, block := range blocks {
			if i == 0 || !slices.ContainsFunc(blocks[:i], func(earlier []line) bool { return sameText(earlier, block) }) {
				c.addBlock(g, block, i)
			}
		}
	}
	if c.best != rankFailure {
		for i := range s.oddRows {
			c.claims = append(c.claims, claim{turn: turnSimilar, lines: s.oddRows[i : i+1], opens: true})
		}
	}
	c.addTail()
	slices.SortStableFunc(c.claims, func(a, b claim) int { return cmp.Or(cmp.Compare(a.turn, b.turn), cmp.Compare(a.round, b.round)) })
	return c.claims
}

// showsRepeats reports whether g's blocks are few enough to be shown one by one, each with its own place.
func (g *group) showsRepeats() bool {
	return g.count == len(g.blocks) && g.rank <= rankWarning && g.family.blocks <= 3*fewFailures
}

// sameText recognises a report that a runner printed twice.
func sameText(a, b []line) bool {
	digest := func(block []line) (h uint64) {
		for i := range block {
			if block[i].weight == essential {
				h = hashText(h, block[i].body)
			}
		}
		return h
	}
	return digest(a) == digest(b)
}

func (c *chooser) addBlock(g *group, block []line, repeat int) {
	first, round := c.opening(g, block, repeat)
	if first == turnNever {
		return
	}
	block = abridge(block, c.depth)
	opening := claim{turn: first, round: round, group: g, opens: true, block: &block[0]}
	opening.standsForAll = g.count > 1 && !g.showsRepeats() && (g.rank <= rankWarning || g.count > maxRepeats)
	opening.isDistinct = g.rank == rankFailure && repeat == 0 && first != turnBackground
	for _, l := range block {
		if l.weight == essential {
			opening.lines = append(opening.lines, l)
		}
	}
	c.claims = append(c.claims, opening)
	for i, l := range block {
		t := turnBackground
		switch {
		case l.weight == essential, l.weight == lastResort && c.best == rankFailure:
			continue
		case first > turnUseful && g.rank != c.best && l.weight != useful:
			continue
		case first == turnMany && g.rank == rankFailure && l.weight != useful:
			continue
		case l.weight == useful && first <= turnEnding, l.weight == lastResort:
			t = turnUseful
		}
		c.claims = append(c.claims, claim{turn: max(t, first), round: round + i + 1, lines: block[i : i+1], group: g, block: &block[0]})
	}
}

// abridge returns block with at most depth essential lines under its head: a place, an exception and
// the first line that a diff adds come before the others.
func abridge(block []line, depth int) []line {
	if depth >= len(block) {
		return block
	}
	block = slices.Clone(block)
	var essentials []*line
	for i := range block {
		if l := &block[i]; l.weight == essential && l != headOf(block) && (i > 0 || l.number > headOf(block).number) {
			essentials = append(essentials, l)
		}
	}
	firstAdded := slices.IndexFunc(essentials, func(l *line) bool { return l.diffSide() == '+' })
	isKey := func(l *line) bool {
		return l.inProject() || l.kind == exception || firstAdded >= 0 && l == essentials[firstAdded]
	}
	for _, key := range []bool{true, false} {
		for _, l := range essentials {
			if isKey(l) == key {
				if depth--; depth < 0 {
					l.weight = useful
				}
			}
		}
	}
	return block
}

// opening returns the turn and the round of a block's essentials.
func (c *chooser) opening(g *group, block []line, repeat int) (turn, int) {
	explained := c.best == rankFailure
	isRare := g.family.blocks <= rare
	fromEnd := c.lineCount - g.last
	round := g.ordinal + repeat
	head := headOf(block)
	switch {
	case head.kind == fileName && c.namesFiles, c.isListed(g) && explained:
		return turnNever, 0
	case c.isListed(g) && !isRare && round >= rare:
		return turnNever, 0
	case c.isListed(g):
		return turnBackground, min(fromEnd, draftLines)
	case g.rank == rankEnding:
		if head.kind == tally && !head.is(countsBad) || g.ordinal >= rare {
			return turnNever, 0
		}
		if explained && head.kind == gaveUp {
			return turnRemark, fromEnd
		}
		if head.kind == gaveUp { // a wrapper that itself failed gives the cause first, and its usage after
			return turnEnding, g.last
		}
		return turnEnding, fromEnd
	case g.rank == rankMention && explained:
		if g.family.blocks > fewFailures {
			return turnMany, round + fewFailures
		}
		return turnUseful, round
	case g.rank == rankFailure, g.rank == rankMention, g.rank == rankWarning && !explained, g.rank == rankSuspect && !explained:
		switch {
		case round == 0 && (g.rank != rankSuspect || isRare):
			c.distinct[head.kind]++ // sorts of failure take turns, so that a linter's many do not hide a test's
			return turnDistinct, c.distinct[head.kind]
		case g.family.blocks <= fewFailures || round == 0 || g.count <= rare && g.family.groups <= fewFailures:
			return turnSimilar, round
		case g.count > maxRepeats && g.ordinal >= rare:
			return turnBackground, round
		}
		return turnMany, round
	case g.rank == rankSuspect && (isRare || head.kind == fileName || g.count == 1 && g.family.blocks <= fewFailures):
		return turnDoubtful, round
	case g.rank == rankWarning && isRare:
		return turnMany, round
	case g.rank == rankLogged && !explained && (isRare || c.best == rankLogged):
		return turnDoubtful, g.family.blocks
	case g.rank == rankLogged && g.family.blocks == 1 && head.is(errorLevel):
		return turnRemark, fromEnd
	case g.rank == rankPlain && !explained && isRare:
		return turnDoubtful, min(fromEnd, draftLines)
	case g.rank == rankPlain && c.best == rankPlain && round == 0:
		return turnBackground, min(fromEnd, draftLines)
	case g.rank == rankPlain && g.family.blocks == 1 && len(block) <= rare && head.kind == plain && !head.is(amidTests):
		return turnRemark, fromEnd
	}
	return turnNever, 0
}

// isListed reports whether g is prose that looks like many other lines, as the names of passing tests do.
func (s *Summary) isListed(g *group) bool {
	head := headOf(g.blocks[0])
	return (g.rank == rankPlain || g.rank == rankSuspect && head.kind == suspect && head.traits&located == 0) &&
		s.layouts[head.layout] > 2*fewFailures
}

func (s *Summary) isListedLine(l *line) bool { return s.layouts[l.layout] > 2*fewFailures }

// addTail claims the last lines, which is where a tool of unknown habits most likely says what went wrong.
// They have room beside a recognised failure too, which may be a harmless one.
func (c *chooser) addTail() {
	const (
		lastWords = 3
		lastLines = 12
	)
	explained := c.best == rankFailure
	seen, hasOthers := map[uint64]int{}, len(c.claims) > 0
	taken, afterReports := 0, true
	for i, l := range slices.Backward(c.tail) {
		fromEnd := len(c.tail) - 1 - i
		isNoise := l.kind <= passing
		afterReports = afterReports && !l.is(inReport)
		t := turnBackground
		switch {
		case fromEnd < lastWords && (c.cutShort && !l.is(foreign) || !explained && (!isNoise || c.best > rankWarning && (l.kind != passing || !hasOthers))):
			t = turnEnding
		case l.kind == passing, l.is(foreign), isNoise && explained, l.is(inReport) && !l.is(errorLevel), l.kind == aside:
			continue
		case l.kind == logging && (c.best <= rankWarning || seen[l.shape] >= lastWords):
			continue
		case l.kind == logging:
		case l.kind == chatter && !l.is(busy) && strings.Contains(l.body, "   "): // a row of a table
			continue
		case explained && (l.is(saysWarning) || c.isListedLine(&l) && l.kind == plain && !afterReports || l.kind == fileName || l.kind == call || seen[l.shape] >= lastWords):
			continue
		case explained && taken < lastLines:
			c.claims = append(c.claims, claim{turn: turnLastWords, round: fromEnd, lines: c.tail[i : i+1], opens: true})
			t = turnUseful
		case taken < lastLines || !explained:
			t = turnUseful
		}
		seen[l.shape]++
		taken++
		c.claims = append(c.claims, claim{turn: t, round: fromEnd, lines: c.tail[i : i+1], opens: true})
	}
}
