package excerpt

import (
	"slices"
	"strings"
)

const (
	lastWords = 3  // lines that are shown whatever they look like, if nothing else explains the failure
	lastLines = 12 // lines that have room beside a recognised failure
)

// addTail claims the last lines, which is where a tool of unknown habits most likely says what went wrong.
// They have room beside a recognised failure too, which may be a harmless one.
func (c *chooser) addTail() {
	hasOtherClaims := len(c.claims) > 0
	shapes := map[uint64]int{} // how many lines of each were taken
	taken := 0
	afterReports := true // no report lies between the line and the end
	for i := range slices.Backward(c.tail) {
		l, fromEnd := &c.tail[i], len(c.tail)-1-i
		claimAt := func(p priority) {
			c.claims = append(c.claims, claim{priority: p, round: fromEnd, lines: c.tail[i : i+1], opens: true})
		}
		afterReports = afterReports && !l.is(inReport)
		switch {
		case fromEnd < lastWords && c.isLastWord(l, hasOtherClaims):
			claimAt(priorityEnding)
		case !c.isWorthEnding(l, shapes[l.shape] >= rare, afterReports):
			continue
		case l.kind == logging:
			claimAt(priorityBackground)
		case !c.isExplained():
			claimAt(priorityUseful)
		case taken < lastLines:
			claimAt(priorityLastWords)
			claimAt(priorityUseful) // in case the room for last words runs out
		default:
			claimAt(priorityBackground)
		}
		shapes[l.shape]++
		taken++
	}
}

// isLastWord reports whether one of the very last lines may say what failed, or what was running at a timeout.
func (c *chooser) isLastWord(l *line, hasOtherClaims bool) bool {
	switch {
	case c.cutShort && !l.is(foreign):
		return true
	case c.isExplained():
		return false
	case !l.kind.isNoise():
		return true
	}
	hasNoClue := c.best > rankWarning
	return hasNoClue && (l.kind != passing || !hasOtherClaims)
}

// isWorthEnding reports whether a line of the tail adds to the excerpt. isRepeat tells that several like it are taken.
func (c *chooser) isWorthEnding(l *line, isRepeat, afterReports bool) bool {
	hasOwnClaim := l.is(inReport) && !l.is(errorLevel)
	isTableRow := l.kind == chatter && !l.is(busy) && strings.Contains(l.body, "   ")
	switch {
	case l.kind == passing, l.kind == aside, l.is(foreign), hasOwnClaim, isTableRow:
		return false
	case l.kind == logging:
		return c.best > rankWarning && !isRepeat
	case !c.isExplained():
		return true
	case l.kind.isNoise(), l.kind == fileName, l.kind == call, l.is(saysWarning), isRepeat:
		return false
	}
	mayBeTestName := l.kind == plain && c.hasCommonLayout(l) && !afterReports
	return !mayBeTestName
}
