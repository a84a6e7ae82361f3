package excerpt

// A slot is a block's place in the queue for room.
type slot struct {
	priority priority
	round    int
}

// placeBlock returns the slot of a block's essentials. There is a rule for each rank.
// size is the block's number of lines, and repeat its index in its group.
func (c *chooser) placeBlock(g *group, head *line, size, repeat int) slot {
	round := g.ordinal + repeat
	switch {
	case head.kind == fileName && c.namesFiles: // "src/cart.js", which is shown with its findings
		return slot{priority: priorityNever}
	case c.isListed(g):
		return c.placeListed(g, round)
	}
	switch g.rank {
	case rankEnding:
		return c.placeEnding(g, head)
	case rankLogged:
		return c.placeLogged(g, head)
	case rankPlain:
		return c.placePlain(g, head, size, round)
	}
	if g.rank == rankFailure || !c.isExplained() {
		return c.placeFailure(g, head, round)
	}
	return placeBesideFailure(g, head, round)
}

// isListed reports whether g is prose that looks like many other lines, as the names of passing tests do.
func (s *Summary) isListed(g *group) bool {
	head := g.head()
	isProse := g.rank == rankPlain || g.rank == rankSuspect && head.kind == suspect && !head.is(located)
	return isProse && s.hasCommonLayout(head)
}

func (s *Summary) hasCommonLayout(l *line) bool { return s.layouts[l.layout] > 2*fewFailures }

// isRare reports whether few blocks are like g's.
func (g *group) isRare() bool { return g.family.blocks <= rare }

// nearness is the round of a block for which later is likelier. All that are far from the end are equal.
func (c *chooser) nearness(g *group) int { return min(c.lineCount-g.last, blockLines) }

// placeListed places "    rejects a negative amount", one of hundreds like it.
func (c *chooser) placeListed(g *group, round int) slot {
	if c.isExplained() || !g.isRare() && round >= rare {
		return slot{priority: priorityNever}
	}
	return slot{priority: priorityBackground, round: c.nearness(g)}
}

// placeEnding places "1 failed, 40 passed" and "make: *** [Makefile:2: test] Error 1".
func (c *chooser) placeEnding(g *group, head *line) slot {
	fromEnd := c.lineCount - g.last
	switch {
	case head.kind == tally && !head.is(countsBad), g.ordinal >= rare:
		return slot{priority: priorityNever}
	case head.kind != gaveUp:
		return slot{priority: priorityEnding, round: fromEnd}
	case c.isExplained():
		return slot{priority: priorityRemark, round: fromEnd}
	}
	// A wrapper that itself failed gives the cause first, and its usage after.
	return slot{priority: priorityEnding, round: g.last}
}

// placeLogged places "2031-05-06 10:11:12 ERROR migration add_tax drops a column".
func (c *chooser) placeLogged(g *group, head *line) slot {
	switch {
	case !c.isExplained() && (g.isRare() || c.best == rankLogged):
		return slot{priority: priorityDoubtful, round: g.family.blocks}
	case g.family.blocks == 1 && head.is(errorLevel):
		return slot{priority: priorityRemark, round: c.lineCount - g.last}
	}
	return slot{priority: priorityNever}
}

// placePlain places "docs/pay.md links to setup.md, which is gone", which only its rarity marks out.
func (c *chooser) placePlain(g *group, head *line, size, round int) slot {
	isLoneRemark := g.family.blocks == 1 && size <= rare && head.kind == plain && !head.is(amidTests)
	switch {
	case !c.isExplained() && g.isRare():
		return slot{priority: priorityDoubtful, round: c.nearness(g)}
	case c.best == rankPlain && round == 0:
		return slot{priority: priorityBackground, round: c.nearness(g)}
	case isLoneRemark:
		return slot{priority: priorityRemark, round: c.lineCount - g.last}
	}
	return slot{priority: priorityNever}
}

// placeFailure places "--- FAIL: TestTax", and the names, complaints and warnings that stand in when there is none.
func (c *chooser) placeFailure(g *group, head *line, round int) slot {
	if round == 0 && (g.rank != rankSuspect || g.isRare()) {
		c.distinct[head.kind]++ // sorts of failure take turns, so that a linter's many do not hide a test's
		return slot{priority: priorityDistinct, round: c.distinct[head.kind]}
	}
	hasFewVariants := g.count <= rare && g.family.groups <= fewFailures
	switch {
	case round == 0, g.family.blocks <= fewFailures, hasFewVariants:
		return slot{priority: prioritySimilar, round: round}
	case g.count > maxRepeats && g.ordinal >= rare:
		return slot{priority: priorityBackground, round: round}
	}
	return slot{priority: priorityMany, round: round}
}

// placeBesideFailure places "FAILED test_a.py::test_tax", a complaint or a warning, when a failure is recognised.
func placeBesideFailure(g *group, head *line, round int) slot {
	isFew := g.family.blocks <= fewFailures
	mayBeFailure := g.isRare() || head.kind == fileName || g.count == 1 && isFew
	switch {
	case g.rank == rankMention && isFew:
		return slot{priority: priorityUseful, round: round}
	case g.rank == rankMention:
		return slot{priority: priorityMany, round: round + fewFailures}
	case g.rank == rankSuspect && mayBeFailure:
		return slot{priority: priorityDoubtful, round: round}
	case g.rank == rankWarning && g.isRare():
		return slot{priority: priorityMany, round: round}
	}
	return slot{priority: priorityNever}
}
