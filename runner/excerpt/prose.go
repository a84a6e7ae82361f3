package excerpt

import "strings"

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
		return chatter
	}
	return plain
}

// hasLevelInside recognises a logger's line that landed after a test's name or a row of dots.
func (c *classifier) hasLevelInside() bool {
	for i := range c.fields {
		f := &c.fields[i]
		if f.makeup&(hasUpper|hasOther) == hasUpper|hasOther &&
			(hasAnySuffix(f.text, "[ERROR]", "[WARN]", "[WARNING]", "[INFO]", "[DEBUG]") ||
				strings.Count(f.text, ":") > 1 && containsAny(f.text, "ERROR:", "WARNING:", "INFO:", "DEBUG:")) {
			return true
		}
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
	if (first[0] == '.' || first[0] == 'F' || first[0] == 'E') && strings.Trim(first, ".FEsSx*") == "" {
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

// isTally recognises "3 failed, 5 passed" and "Failures: 3", and notes whether anything failed.
func (c *classifier) isTally(l *line) bool {
	if c.meanings&(badCount|otherCount) == 0 || c.makeup&hasDigit == 0 || l.is(compares) && !strings.Contains(l.body, "expect()") && !strings.Contains(l.body, "assertion") {
		return false
	}
	found := false
	for i := range c.fields {
		word := &c.fields[i]
		if !word.means(badCount | otherCount) {
			continue
		}
		var count *field
		switch next := i + 1; {
		case next < len(c.fields) && c.fields[next].isCount() && (word.last() == ':' || len(c.fields) <= 3 && next == len(c.fields)-1 && isLower(word.text[0]) && l.body[0] != word.text[0]):
			count = &c.fields[next]
		case i > 0 && c.fields[i-1].isCount() && (i == 1 || !isLower(c.fields[i-2].last()) || c.fields[i-2].means(badCount|otherCount|busyWord) || i == 2 && isUpper(c.fields[0].text[0]) && !word.means(failWord)):
			count = &c.fields[i-1]
		case i > 1 && c.fields[i-2].isCount() && c.fields[i-1].means(otherCount) && word.means(failWord): // 2 tests failed
			count = &c.fields[i-2]
		default:
			continue
		}
		found = true
		if word.means(badCount) && count.text[0] != '0' {
			l.traits |= countsBad
		}
	}
	return found
}
