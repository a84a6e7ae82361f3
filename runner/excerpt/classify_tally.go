package excerpt

import (
	"strconv"
	"strings"
)

// readTally recognises "3 failed, 5 passed" and "Failures: 3", and notes on l how many failed.
func (c *classifier) readTally(l *line) bool {
	if !c.says(badCount|otherCount) || !c.classes.has(digit) {
		return false
	}
	// "expected 3 errors" compares, while "3 expect() calls" and "3 assertions" count.
	if l.is(compares) && !containsAny(l.body, "expect()", "assertion") {
		return false
	}
	found := false
	l.failures = 0
	for i := range c.fields {
		word := &c.fields[i]
		if !word.means(badCount | otherCount) {
			continue
		}
		at := c.countOf(l, i)
		if at < 0 {
			continue
		}
		found = true
		if c.isTotal(at) {
			at -= 2
		}
		if count := c.fields[at].text; word.means(badCount) && count[0] != '0' {
			n, _ := strconv.ParseUint(count[:span(count, isDigit)], 10, 16) // the largest, if it is too large
			l.traits |= countsBad
			l.failures = max(l.failures, uint16(n))
		}
	}
	return found
}

// countOf returns the index of the field that counts the word in field i, or -1.
func (c *classifier) countOf(l *line, i int) int {
	word := &c.fields[i]
	if i+1 < len(c.fields) && c.fields[i+1].isCount() {
		isLastPair := len(c.fields) <= 3 && i+2 == len(c.fields)
		followsMark := isLower(word.text[0]) && l.body[0] != word.text[0]
		if word.last() == ':' || isLastPair && followsMark { // "Failures: 3", "ℹ fail 3"
			return i + 1
		}
	}
	if i > 0 && c.fields[i-1].isCount() && c.startsCount(l, i-1) { // 3 failed
		return i - 1
	}
	if i > 1 && c.fields[i-2].isCount() && c.fields[i-1].means(otherCount) && word.means(failWord) { // 3 tests failed
		return i - 2
	}
	return -1
}

// startsCount tells the number in "Found 2 errors" from that in "case 2 failed".
func (c *classifier) startsCount(l *line, i int) bool {
	if i == 0 {
		return true
	}
	before, word := &c.fields[i-1], &c.fields[i+1]
	if !isLower(before.last()) || before.means(badCount|otherCount|busyWord) {
		return true
	}
	startsSentence := i == 1 && isUpper(before.text[0]) && !word.means(failWord)
	isColumn := isUpper(before.text[0]) && strings.Contains(l.body, before.text+"  ") // Test Files  1 failed
	return startsSentence || isColumn || c.isTotal(i)
}

// isTotal recognises the 40 of "2 of 40 tests failed".
func (c *classifier) isTotal(i int) bool {
	return i >= 2 && c.fields[i-1].text == "of" && c.fields[i-2].isCount()
}

// countAssignedFailures sums the counts in "FAILED (failures=2, errors=1)".
func (c *classifier) countAssignedFailures() uint16 {
	if len(c.fields) < 2 || c.fields[1].text[0] != '(' {
		return 0
	}
	var sum uint16
	for _, f := range c.fields[1:] {
		word, number, _ := strings.Cut(strings.Trim(f.text, "(),"), "=")
		count, err := strconv.ParseUint(number, 10, 16)
		if err == nil && c.meaningOf(hashLetters(word))&badCount != 0 {
			sum += uint16(count)
		}
	}
	return sum
}

// isDots recognises a row with a character for each test's result: "..F.s".
func isDots(text string) bool {
	return (text[0] == '.' || text[0] == 'F' || text[0] == 'E') && strings.Trim(text, ".FEsSx*") == ""
}

// countFailedDots counts the failures in a row of dots, which may stand between its file and a "[ 50%]".
func (c *classifier) countFailedDots() uint16 {
	if len(c.fields) > 2 && c.lastField().last() != ']' {
		return 0
	}
	for _, f := range c.fields[:min(len(c.fields), 2)] {
		if isDots(f.text) {
			return uint16(strings.Count(f.text, "F") + strings.Count(f.text, "E"))
		}
	}
	return 0
}
