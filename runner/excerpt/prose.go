package excerpt

import (
	"strconv"
	"strings"
)

// kindOfProse judges a line with no marker by its words.
func (c *classifier) kindOfProse(l *line) kind {
	first, last := &c.fields[0], &c.fields[len(c.fields)-1]
	switch {
	case first.text == "left:" || first.text == "right:":
		l.traits |= compares
		return value
	case c.hasLevelInside():
		return logging
	case first.means(valueWord) && (!isLower(first.text[0]) || l.indent == 0 || c.makeup != hasLower):
		return value
	case c.isTally(l):
		return tally
	case len(c.fields) == 2 && first.makeup&hasDot != 0 && isDots(last.text) && isFileName(first): // not yet ended
		l.failures = c.countFailedDots()
		return chatter
	case len(c.fields) == 1 && first.makeup&hasDot != 0 && isFileName(first), len(c.fields) == 2 && first.text == "FILE:":
		return fileName
	case last.last() == ')' && first.makeup&hasDot != 0 && strings.IndexByte(first.text, '(') > 0 && l.indent <= 2,
		first.text == "at" && l.indent > 0, hasAnyPrefix(l.body, "goroutine ", "Goroutine ", "created by "):
		return call
	case c.meanings&(troubleWord|valueWord) != 0 && (c.isAllClear() || c.isHeading(l)):
		return chatter
	case l.indent > 0 && c.makeup&^hasLetter == 0:
		return plain // reporters list the names of passing tests this way, whatever words are in them
	case c.meanings&(troubleWord|valueWord) != 0 || l.is(compares):
		return suspect
	case first.means(busyWord), l.indent == 0 && first.text == ">":
		l.traits |= busy
		return chatter
	case c.isProgress(l):
		l.failures = c.countFailedDots()
		return chatter
	}
	return plain
}

// hasLevelInside recognises a logger's line that landed after a test's name or a row of dots.
func (c *classifier) hasLevelInside() bool {
	for i := range c.fields {
		f := &c.fields[i]
		if f.makeup&(hasUpper|hasOther) == hasUpper|hasOther &&
			(endsInLevel(f.text) ||
				strings.Count(f.text, ":") > 1 && containsAny(f.text, "ERROR:", "WARNING:", "INFO:", "DEBUG:")) {
			return true
		}
	}
	return false
}

func endsInLevel(text string) bool {
	return hasAnySuffix(text, "[ERROR]", "[WARN]", "[WARNING]", "[INFO]", "[DEBUG]")
}

// hasLevelAfterTime recognises a logger whose lines start with more than a time: "Apr 12 14:34:26 host DEBUG".
func (c *classifier) hasLevelAfterTime() bool {
	if c.meanings&infoWord == 0 || c.makeup&hasDigit == 0 {
		return false
	}
	afterTime := false
	for _, f := range c.fields[:min(len(c.fields), 6)] {
		if afterTime && f.isShouted() && f.means(infoWord) {
			return true
		}
		afterTime = afterTime || fits(f.text, "00:00:00")
	}
	return false
}

// isHeading recognises a script's "==> Checking for errors".
func (c *classifier) isHeading(l *line) bool {
	if first := &c.fields[0]; first.makeup&hasLetter != 0 {
		return first.means(busyWord) && strings.HasSuffix(l.body, "...")
	}
	return len(c.fields) > 1 && c.fields[1].means(busyWord) && c.meanings&failWord == 0
}

// isAllClear recognises "no issues found" and the like.
func (c *classifier) isAllClear() bool {
	for i := 1; i < min(len(c.fields), 5); i++ {
		if strings.EqualFold(c.fields[i-1].text, "no") && c.fields[i].means(badCount) && c.meanings&valueWord == 0 {
			return i == 1 || c.fields[0].means(passWord) || c.fields[0].makeup&hasLetter == 0
		}
	}
	return false
}

// isProgress recognises dots, percentages, counters and the rows of a coverage table.
func (c *classifier) isProgress(l *line) bool {
	first := c.fields[0].text
	if isDots(first) {
		return true
	}
	switch first {
	case "TAP", "Start", "g++", "c++":
		return true
	case "Run", "File", "Name", "make:":
		return containsAny(l.body, "Run options:", "| % Stmts", "Stmts   Miss", "ing directory")
	}
	if hasAnyPrefix(first, "1..", "make[") || len(c.fields) > 1 && c.fields[1].text == "actionable" {
		return true
	}
	if c.makeup&hasDigit == 0 {
		return false
	}
	numbers := 0
	for i := range c.fields {
		f := &c.fields[i]
		if f.makeup&hasDigit == 0 {
			continue
		}
		if strings.HasSuffix(f.text, "%]") || strings.Contains(f.text, "%|") || i == 0 && f.makeup&(hasSlash|hasLetter) == hasSlash {
			return true
		}
		if f.makeup&hasLetter == 0 {
			numbers++
		}
	}
	return numbers >= 3 && numbers*3 >= len(c.fields) && strings.Contains(l.body, "   ")
}

// isDots recognises a row with a character for each test's result.
func isDots(text string) bool {
	return (text[0] == '.' || text[0] == 'F' || text[0] == 'E') && strings.Trim(text, ".FEsSx*") == ""
}

// countFailedDots counts the failures in a row of dots, which may follow the name of its file.
func (c *classifier) countFailedDots() uint16 {
	for _, f := range c.fields[:min(len(c.fields), 2)] {
		isAlone := len(c.fields) <= 2 || c.fields[len(c.fields)-1].last() == ']'
		if isAlone && isDots(f.text) {
			return uint16(strings.Count(f.text, "F") + strings.Count(f.text, "E"))
		}
	}
	return 0
}

// isTally recognises "3 failed, 5 passed" and "Failures: 3", and notes whether anything failed.
func (c *classifier) isTally(l *line) bool {
	if c.meanings&(badCount|otherCount) == 0 || c.makeup&hasDigit == 0 || l.is(compares) && !strings.Contains(l.body, "expect()") && !strings.Contains(l.body, "assertion") {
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
		if at >= 2 && c.fields[at-1].text == "of" && c.fields[at-2].isCount() { // 2 of 40 tests failed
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
		// ℹ fail 2
		isMarkedPair := len(c.fields) <= 3 && i+2 == len(c.fields) && isLower(word.text[0]) && l.body[0] != word.text[0]
		if word.last() == ':' || isMarkedPair { // Failures: 3
			return i + 1
		}
	}
	if i > 0 && c.fields[i-1].isCount() && c.startsCount(l, i-1) {
		return i - 1
	}
	if i > 1 && c.fields[i-2].isCount() && c.fields[i-1].means(otherCount) && word.means(failWord) { // 2 tests failed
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
	startsSentence := i == 1 && isUpper(before.text[0]) && !word.means(failWord)
	isTotal := i >= 2 && before.text == "of" && c.fields[i-2].isCount()
	if !isLower(before.last()) || before.means(badCount|otherCount|busyWord) {
		return true
	}
	isColumn := isUpper(before.text[0]) && strings.Contains(l.body, before.text+"  ") // Test Files  1 failed
	return startsSentence || isTotal || isColumn
}
