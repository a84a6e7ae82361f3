package excerpt

import "strings"

// cutStamp removes the time and the level with which a logger starts its lines.
// The level is one of logLevel's meanings, or zero.
func (c *classifier) cutStamp(body string) (rest string, level meaning, isTimed bool) {
	// A test runner's dots, or its "#", end up before whatever a test logs.
	rest = body[span(body, func(c byte) bool { return c == '.' || c == ' ' || c == '#' }):]
	for range 3 {
		n := timeLength(rest)
		if n == 0 {
			break
		}
		rest, isTimed = strings.TrimPrefix(rest[n:], " "), true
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
	if hasAnyPrefix(text, "[", "time=", `time="`) {
		digits = strings.TrimLeft(text, `["time=`)
	}
	if digits == "" || !isDigit(digits[0]) || !fits(digits, "0000-00-00") && !fits(digits, "0000/00/00") && !fits(digits, "00:00:00") {
		return 0
	}
	if end := strings.IndexByte(text, ' '); end >= 0 {
		return end
	}
	return 0
}

func (c *classifier) cutLevel(text string, afterTime bool) (level meaning, rest string) {
	word := text
	if afterTime {
		word = strings.TrimPrefix(strings.TrimLeft(text, " -|"), "level=")
	}
	if strings.HasPrefix(word, `{"`) {
		if _, after, ok := strings.Cut(word, `"level":`); ok {
			if hasAnyPrefix(after, `"error"`, `"ERROR"`, `"fatal"`, "50", "60") {
				return errorWord, text
			}
			return infoWord, text
		}
	}
	bracketed := strings.HasPrefix(word, "[")
	if bracketed {
		word = word[1:]
	}
	if word == "" || !afterTime && !bracketed && (len(word) < 4 || !isUpper(word[1])) {
		return 0, text
	}
	n := span(word, isLetter)
	level, rest = c.vocabulary.lookup(hashLetters(word[:n]))&logLevel, word[n:]
	switch {
	case level == 0:
	case bracketed && strings.HasPrefix(rest, "]"):
		return level, strings.TrimPrefix(rest[1:], " ")
	case strings.HasPrefix(rest, ": ") && level != infoWord && !afterTime:
		// "ERROR: no such table" is how a script complains.
	case hasAnyPrefix(rest, " ", ":", "\t"):
		return level, trimLeft(rest[1:])
	}
	return 0, text
}

// applyLevel adjusts the kind of a line that a tool printed under a level, as Maven and sbt do with all that they print.
func (c *classifier) applyLevel(l *line, level meaning, amidTests bool) {
	l.traits |= stamped
	startsAtFile := c.startsAtFile(l)
	namesFile := c.fields[0].last() == ':' && isFileName(&c.fields[0])
	switch {
	case level == warningWord && l.kind == fileName: // a formatter's list
	case level == warningWord && startsAtFile:
		l.kind = warning
	case level == warningWord:
		l.kind, l.traits = logging, l.traits&^saysError
	case level == errorWord && (startsAtFile && l.kind == finding || namesFile):
		l.kind = failure
	case amidTests && level == errorWord && l.kind != failedTest && l.kind != tally && l.diffSide() == 0: // the code under test logged it
		l.traits |= saysError | errorLevel
		l.kind = logging
	case level == errorWord:
		l.traits |= saysError | errorLevel
		if l.kind == plain || l.kind == chatter {
			l.kind = suspect
		}
	case l.indent == 0 && (l.kind == plain || l.kind == suspect || l.kind == value):
		l.kind = logging // news of progress, or the name of a passing test
	}
}

// applyStamp decides whether a logger's line is an application's chatter, or a report to which a wrapper added the time.
func (c *classifier) applyStamp(l *line, level meaning) {
	l.traits |= stamped
	startsAtFile := c.startsAtFile(l)
	switch {
	case level == warningWord && l.kind == fileName: // a formatter's list
	case level == warningWord && startsAtFile:
		l.kind = warning
	case level == warningWord:
		l.kind, l.traits = logging, l.traits&^saysError
	case l.kind == failedTest && (level == 0 || strings.Contains(l.body, "<<<")), l.kind == failure && startsAtFile:
	case level == 0 && (l.kind == passing || l.kind == crash), l.kind == gaveUp, l.kind == tally && l.is(countsBad) && c.meanings&otherCount != 0:
	default:
		l.traits |= saysError // a line with no level may be log.Fatal's
		if level == errorWord {
			l.traits |= errorLevel
		}
		l.kind = logging
	}
}

func (c *classifier) startsAtFile(l *line) bool {
	return l.is(located) && c.place.first == 0 && !strings.Contains(c.place.path, ":")
}
