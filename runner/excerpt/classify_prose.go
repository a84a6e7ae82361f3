package excerpt

import "strings"

// kindOfProse judges a line with no marker by its words.
func (c *classifier) kindOfProse(l *line) kind {
	first := c.firstField()
	hasWordOfTrouble := c.says(troubleWord | valueWord)
	switch {
	case first.text == "left:" || first.text == "right:":
		l.traits |= compares
		return value
	case c.hasLevelInside():
		return logging
	case c.startsWithValueLabel(l):
		return value
	case c.readTally(l):
		return tally
	case c.isOpenRowOfDots():
		l.failures = c.countFailedDots()
		return chatter
	case c.isOnlyFileName():
		return fileName
	case c.isCall(l):
		return call
	case hasWordOfTrouble && (c.isAllClear() || c.isHeading(l)):
		return chatter
	case l.indent > 0 && c.classes&^letter == 0:
		return plain // reporters list the names of passing tests this way, whatever words are in them
	case hasWordOfTrouble || l.is(compares):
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

// startsWithValueLabel tells "  want: 19" from a test's name, such as "  expects a tax".
func (c *classifier) startsWithValueLabel(l *line) bool {
	first := c.firstField()
	mayBeTestName := isLower(first.text[0]) && l.indent > 0 && c.classes == lower
	return first.means(valueWord) && !mayBeTestName
}

// isOpenRowOfDots recognises "test_cart.py ..F", which a test run that was stopped leaves.
func (c *classifier) isOpenRowOfDots() bool {
	first := c.firstField()
	return len(c.fields) == 2 && first.has(dot) && isDots(c.fields[1].text) && isFileName(first.text)
}

// isOnlyFileName recognises "src/cart.js" and "FILE: src/Cart.php".
func (c *classifier) isOnlyFileName() bool {
	first := c.firstField()
	if len(c.fields) == 1 {
		return first.has(dot) && isFileName(first.text)
	}
	return len(c.fields) == 2 && first.text == "FILE:"
}

// isCall recognises "app.total(0x1)", "    at Cart.total" and "goroutine 7 [running]:".
func (c *classifier) isCall(l *line) bool {
	first := c.firstField()
	isQualified := first.has(dot) && strings.IndexByte(first.text, '(') > 0
	switch {
	case isQualified && c.lastField().last() == ')' && l.indent <= 2:
		return true
	case first.text == "at":
		return l.indent > 0
	}
	return hasAnyPrefix(l.body, "goroutine ", "Goroutine ", "created by ")
}

// hasLevelInside recognises a logger's line that landed after a test's name or a row of dots.
func (c *classifier) hasLevelInside() bool {
	for i := range c.fields {
		f := &c.fields[i]
		if !f.classes.hasAll(upper | symbol) {
			continue
		}
		// ERROR:root:no tax
		isJoined := strings.Count(f.text, ":") > 1 && containsAny(f.text, "ERROR:", "WARNING:", "INFO:", "DEBUG:")
		if isJoined || endsInLevel(f) {
			return true
		}
	}
	return false
}

func endsInLevel(f *field) bool {
	return f.last() == ']' && hasAnySuffix(f.text, "[ERROR]", "[WARN]", "[WARNING]", "[INFO]", "[DEBUG]")
}

// hasLevelAfterTime recognises a logger whose lines start with more than a time: "Apr 12 14:34:26 host DEBUG".
func (c *classifier) hasLevelAfterTime() bool {
	if !c.says(infoWord) || !c.classes.has(digit) {
		return false
	}
	afterTime := false
	for i := range min(len(c.fields), 6) {
		f := &c.fields[i]
		if afterTime && f.isShouted() && f.means(infoWord) {
			return true
		}
		afterTime = afterTime || fits(f.text, "00:00:00")
	}
	return false
}

// isHeading recognises a script's "==> Checking for errors".
func (c *classifier) isHeading(l *line) bool {
	if first := c.firstField(); first.has(letter) {
		return first.means(busyWord) && strings.HasSuffix(l.body, "...")
	}
	return len(c.fields) > 1 && c.fields[1].means(busyWord) && !c.says(failWord)
}

// isAllClear recognises "no issues found" and "Success: no issues found".
func (c *classifier) isAllClear() bool {
	if c.says(valueWord) {
		return false
	}
	for i := 1; i < min(len(c.fields), 5); i++ {
		if c.fields[i].means(badCount) && strings.EqualFold(c.fields[i-1].text, "no") {
			return i == 1 || c.firstField().means(passWord) || !c.firstField().has(letter)
		}
	}
	return false
}

// isProgress recognises dots, percentages, counters and the rows of a coverage table.
func (c *classifier) isProgress(l *line) bool {
	first := c.firstField().text
	switch first {
	case "TAP", "Start", "g++", "c++":
		return true
	case "Run", "File", "Name", "make:":
		return containsAny(l.body, "Run options:", "| % Stmts", "Stmts   Miss", "ing directory")
	}
	countsTasks := len(c.fields) > 1 && c.fields[1].text == "actionable" // 3 actionable tasks: 3 executed
	if isDots(first) || hasAnyPrefix(first, "1..", "make[") || countsTasks {
		return true
	}
	if !c.classes.has(digit) {
		return false
	}
	numbers := 0
	for i := range c.fields {
		f := &c.fields[i]
		if !f.has(digit) {
			continue
		}
		isCounter := i == 0 && f.classes&(slash|letter) == slash // [3/40]
		if isCounter || strings.HasSuffix(f.text, "%]") || strings.Contains(f.text, "%|") {
			return true
		}
		if !f.has(letter) {
			numbers++
		}
	}
	isMostlyNumbers := numbers >= 3 && numbers*3 >= len(c.fields)
	return isMostlyNumbers && strings.Contains(l.body, "   ")
}
