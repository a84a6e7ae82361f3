package excerpt

import (
	"slices"
	"strings"
)

const firstLineWidth = 200

// HasFailure reports whether the output shows a definite failure: a failed test, a count of failures, a diff,
// or an error with its place in the project. It is meant for a check that was stopped, so application logs, warnings,
// a test that was still running and the traces of the stop itself do not count.
func (s *Summary) HasFailure() bool {
	return s.firstDefiniteFailure() != nil || s.firstBadCount() != nil
}

// FirstLine returns the line that best names the first failure, in at most 200 characters.
// It is empty only if the output is.
func (s *Summary) FirstLine() string {
	if s.Broken != nil {
		return clip(s.Broken.Cause, firstLineWidth)
	}
	if block := s.firstDefiniteFailure(); block != nil {
		return nameOf(block)
	}
	claims := s.claims(blockLines)
	if len(claims) == 0 {
		return ""
	}
	first := claims[0]
	if first.group != nil && first.priority < priorityEnding {
		return nameOf(first.lines)
	}
	if count := s.firstBadCount(); count != nil {
		return nameOf([]line{*count})
	}
	// Nothing is recognised. An unusual line says more than the last one, and a wrapper's last word says the least.
	says := func(c claim) bool { return headOf(c.lines).kind != gaveUp && headOf(c.lines).kind != rule }
	isUnusual := func(c claim) bool {
		return c.group != nil && c.priority <= priorityDoubtful && c.group.rank != rankEnding
	}
	at := slices.IndexFunc(claims, isUnusual)
	if at < 0 {
		at = max(slices.IndexFunc(claims, says), 0)
	}
	return nameOf(claims[at].lines)
}

// nameOf words a block in one line.
func nameOf(block []line) string {
	head := headOf(block)
	text := head.text
	switch {
	case head.is(needsFile) && head != &block[0]:
		text = block[0].body + " " + head.body
	case head.kind == failedTest && head.isUnderlinedTest():
		text = "FAILED " + strings.Trim(head.body, "_ ")
	case strings.HasPrefix(head.body, "Traceback"):
		for i := range block {
			if block[i].kind == exception {
				text = block[i].text
			}
		}
	}
	return clip(strings.Join(strings.Fields(text), " "), firstLineWidth)
}

// firstDefiniteFailure returns the earliest block that is surely a failure, or nil.
// A line that only names a failing file is passed over for the name of a test.
func (s *Summary) firstDefiniteFailure() []line {
	var first, file []line
	for _, g := range s.groups {
		block := g.blocks[0]
		switch head := headOf(block); {
		case !s.isDefinite(g) || s.followsStop(head):
		case g.rank == rankMention && namesNoTest(head):
			if file == nil {
				file = block
			}
		case first == nil || head.number < headOf(first).number:
			first = block
		}
	}
	if first == nil {
		return file
	}
	return first
}

// namesNoTest recognises "FAIL src/cart.test.js", and a heading such as "Failures:".
func namesNoTest(l *line) bool {
	words := strings.Fields(l.body)
	namesFile := len(words) == 2 && !strings.Contains(words[1], "::") && isFileName(words[1])
	return namesFile || len(words) == 1
}

// isDefinite reports whether the first block of g is surely a failure.
func (s *Summary) isDefinite(g *group) bool {
	block := g.blocks[0]
	head := headOf(block)
	wasStopped := s.cutShort && slices.ContainsFunc(block, func(l line) bool {
		return tellsOfStop(l) && (head.kind != failedTest || l.indent > head.indent)
	})
	if g.rank > rankMention || head.is(unfinished) || wasStopped {
		return false
	}
	if showsSymptom(block) {
		return false
	}
	hasPlace := namesProject(block)
	switch head.kind {
	case failedTest, diffStart, crash:
		return true
	case failure:
		return hasPlace || head.is(compares)
	case finding: // a logger may name its caller's line too, but no column
		return head.is(saysTrouble|saysError|compares|pointsBack|needsFile) || hasColumn(head) || len(block) > 2
	case exception: // one after which tests went on was caught
		return hasPlace && !s.passesAfter(g)
	}
	return false
}

// hasColumn recognises "a.py:1:80: E501", as against "main.go:12: listening".
func hasColumn(l *line) bool {
	place, _, _ := strings.Cut(l.body, " ")
	start, end := findPosition(place)
	return start > 0 && strings.ContainsAny(strings.Trim(place[start:end], ":(,"), ":,")
}

// firstBadCount returns a tally or a row of dots that counts a failure, or nil.
func (s *Summary) firstBadCount() *line {
	if s.badCount == nil || s.followsStop(s.badCount) {
		return nil
	}
	return s.badCount
}

// followsStop reports whether l was printed after the check was told to stop, when runners fail what was running.
func (s *Summary) followsStop(l *line) bool {
	if !s.cutShort {
		return false
	}
	isTrace := func(trace line) bool { return trace.number < l.number && tellsOfStop(trace) }
	return s.dumpStart > 0 && s.dumpStart < l.number || slices.ContainsFunc(s.tail, isTrace)
}

// tellsOfStop recognises what a program prints when a signal ends it.
func tellsOfStop(l line) bool {
	if l.kind == passing || l.kind == logging || l.kind == code {
		return false
	}
	if l.kind == failedTest || l.kind == finding { // a test may be about signals
		return strings.HasSuffix(l.body, ": KeyboardInterrupt")
	}
	return containsAny(l.body, "SIGTERM", "SIGKILL", "SIGINT", "SIGQUIT", "KeyboardInterrupt") ||
		hasAnySuffix(l.body, "Terminated", "Killed", "signal: terminated", "signal: killed", "signal: interrupt")
}
