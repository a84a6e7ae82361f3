package excerpt

import "strings"

// cutStamp removes the time and the level with which a logger starts its lines.
// The level is one of logLevel's meanings, or zero.
func (c *classifier) cutStamp(body string) (rest string, level meaning, isTimed bool) {
	const mostTimes = 3 // a date and a time, perhaps after a wrapper's own
	// A test runner's dots, or its "#", end up before whatever a test logs.
	rest = body[span(body, func(c byte) bool { return c == '.' || c == ' ' || c == '#' }):]
	for range mostTimes {
		n := timeLength(rest)
		if n == 0 {
			break
		}
		rest = strings.TrimPrefix(rest[n:], " ")
		isTimed = true
	}
	if word, after := c.cutLevel(rest, isTimed); word != 0 {
		return after, word, isTimed
	}
	if !isTimed {
		return body, 0, false
	}
	return rest, 0, true
}

// timeLength measures the field that starts text, if it is a date or a time of day.
func timeLength(text string) int {
	digits := text
	if hasAnyPrefix(text, "[", "time=") {
		digits = strings.TrimLeft(text, `["time=`)
	}
	if digits == "" || !isDigit(digits[0]) {
		return 0
	}
	if !fits(digits, "0000-00-00") && !fits(digits, "0000/00/00") && !fits(digits, "00:00:00") {
		return 0
	}
	return max(strings.IndexByte(text, ' '), 0)
}

// cutLevel removes the level that starts text: "[warn]", "INFO", or "level=error" after a time.
func (c *classifier) cutLevel(text string, afterTime bool) (level meaning, rest string) {
	word := text
	if afterTime {
		word = strings.TrimPrefix(strings.TrimLeft(text, " -|"), "level=")
	}
	if strings.HasPrefix(word, `{"`) {
		return levelOfJSON(word), text
	}
	word, isBracketed := strings.CutPrefix(word, "[")
	mayBeShouted := len(word) >= len("INFO") && isUpper(word[1])
	if word == "" || !afterTime && !isBracketed && !mayBeShouted {
		return 0, text
	}
	n := span(word, isLetter)
	level, rest = c.meaningOf(hashLetters(word[:n]))&logLevel, word[n:]
	switch {
	case level == 0:
	case isBracketed && strings.HasPrefix(rest, "]"):
		return level, strings.TrimPrefix(rest[1:], " ")
	case strings.HasPrefix(rest, ": ") && level != infoWord && !afterTime:
		// "ERROR: no such table" is how a script complains.
	case hasAnyPrefix(rest, " ", ":", "\t"):
		return level, trimLeft(rest[1:])
	}
	return 0, text
}

// levelOfJSON returns the level of `{"level":"error",...}`, or zero if it has none.
func levelOfJSON(text string) meaning {
	_, level, found := strings.Cut(text, `"level":`)
	switch {
	case !found:
		return 0
	case hasAnyPrefix(level, `"error"`, `"ERROR"`, `"fatal"`, "50", "60"):
		return errorWord
	}
	return infoWord
}

// applyLevel adjusts the kind of a line that a tool printed under a level, as Maven and sbt do with every line.
func (c *classifier) applyLevel(l *line, level meaning, amidTests bool) {
	l.traits |= stamped
	switch level {
	case warningWord:
		c.applyWarning(l)
	case errorWord:
		c.applyError(l, amidTests)
	default:
		if l.indent == 0 && (l.kind.isProse() || l.kind == value) {
			l.kind = logging // news of progress, or the name of a passing test
		}
	}
}

func (c *classifier) applyWarning(l *line) {
	switch {
	case l.kind == fileName: // a formatter's list: [warn] src/cart.js
	case c.startsAtFile(l):
		l.kind = warning
	default:
		l.kind = logging
		l.traits &^= saysError
	}
}

func (c *classifier) applyError(l *line, amidTests bool) {
	first := c.firstField()
	namesFile := first.last() == ':' && isFileName(first.text) // [error] src/pay.js: SyntaxError
	if namesFile || l.kind == finding && c.startsAtFile(l) {
		l.kind = failure
		return
	}
	l.traits |= saysError | errorLevel
	isResult := l.kind == failedTest || l.kind == tally || l.diffSide() != noSide
	switch {
	case amidTests && !isResult: // the code under test logged it
		l.kind = logging
	case l.kind == plain || l.kind == chatter:
		l.kind = suspect
	}
}

// applyStamp makes a logger's line an application's log, unless it is a report to which a wrapper added the time.
func (c *classifier) applyStamp(l *line, level meaning) {
	l.traits |= stamped
	if level == warningWord {
		c.applyWarning(l)
		return
	}
	if c.isReportDespiteStamp(l, level) {
		return
	}
	l.kind = logging
	l.traits |= saysError // a line with no level may be log.Fatal's
	if level == errorWord {
		l.traits |= errorLevel
	}
}

func (c *classifier) isReportDespiteStamp(l *line, level meaning) bool {
	switch l.kind {
	case failedTest:
		return level == 0 || strings.Contains(l.body, "<<<")
	case failure:
		return c.startsAtFile(l)
	case passing, crash:
		return level == 0
	case tally:
		return l.is(countsBad) && c.says(otherCount)
	}
	return l.kind == gaveUp
}

// startsAtFile tells "cart.go:3: ..." from a logger's "shop:cart.go:3 ...".
func (c *classifier) startsAtFile(l *line) bool {
	return l.is(located) && c.place.first == 0 && !strings.Contains(c.place.path, ":")
}
