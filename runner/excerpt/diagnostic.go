package excerpt

import "strings"

// kindOfDiagnostic recognises what compilers, linters and runtimes print: a severity, a location, or both.
func (c *classifier) kindOfDiagnostic(l *line) kind {
	first := &c.fields[0]
	if sign := first.text[0]; sign == '+' || sign == '-' && !strings.HasPrefix(first.text, "--") || first.text == "@@" {
		l.traits |= compares
		return value
	}
	// The message starts after a leading location.
	start := 0
	switch {
	case l.is(located) && c.place.first <= 0:
		start = c.place.last + 1
	case len(c.fields) > 2 && l.indent > 0 && (isPosition(first) || first.isCount() && c.fields[1].text == "|"):
		l.traits |= located | needsFile
		c.place = location{}
		start = 1
	}
	if k := c.severity(l, start); k != plain {
		return k
	}
	if k := c.kindOfThrow(l, start); k != plain {
		return k
	}
	switch {
	case !l.is(located):
		return plain
	case c.place.first > 1 && c.fields[c.place.first-1].text == "#": // a comment on where a step is defined
		return chatter
	case start == 0 && c.place.first > 3 && c.fields[1].isCount() && c.fields[2].means(badCount) && c.isTally(l):
		return tally // Found 2 errors in a.ts:3
	case first.means(valueWord):
		return value
	case start > 0 && start < len(c.fields) && !c.isFrameSuffix(start), first.text == "In" && c.place.first == 1:
		return finding
	case start == 0 && len(c.fields)-c.place.last > 4 && first.text != "File" && first.text != "at":
		return finding
	case start == 0 && c.meanings&(troubleWord|valueWord) != 0 && l.indent == 0 && l.body[0] != '#':
		return finding
	}
	return frame
}

// isFrameSuffix recognises what follows the location in a frame: "in name" or "+0x1d".
func (c *classifier) isFrameSuffix(start int) bool {
	next := c.fields[start].text
	return next == "required" && strings.Contains(c.fields[0].text, ":") && len(c.fields) > start+1 && hasAnyPrefix(c.fields[start+1].text, "from", "by") ||
		next[0] == '(' && len(c.fields) == start+1 || next == "in" && len(c.fields) == start+2 || strings.HasPrefix(next, "+0x") ||
		strings.HasSuffix(c.fields[start-1].text, ":in") && c.fields[len(c.fields)-1].last() == '\''
}

// severity looks for "error", "warning" or "note" at the start of the message, or after a program's name.
func (c *classifier) severity(l *line, start int) kind {
	for i := start; i < min(start+3, len(c.fields)); i++ {
		f := &c.fields[i]
		m := f.meaning
		if bracket := strings.IndexByte(f.text, '['); m == 0 && bracket > 0 { // error[E0382]:
			m = c.vocabulary.lookup(hashLetters(f.text[:bracket]))
		}
		isLabel := f.last() == ':' || l.indent == 0 && (f.text == "warning" && i == 0 || i == 1 && c.fields[0].text == "CMake") || start > 0 && (!isUpper(f.text[0]) || f.isShouted()) ||
			i+1 < len(c.fields) && c.fields[i+1].last() == ':' && c.fields[i+1].makeup&hasDigit != 0
		switch {
		case i == 0 && (f.text == "!" || f.text == "i") && l.indent > 0, f.text == "ℹ" && start > 0:
			l.traits |= saysWarning
			return plain
		case start > 0 && isCross(f.text), m&errorWord != 0 && isLabel:
			l.traits |= saysError
			return failure
		case m&warningWord != 0 && isLabel, f.text == "⚠", f.text == "▲", start > 0 && i == start && (f.text == "C:" || f.text == "W:" || f.text == "R:"):
			l.traits |= saysWarning
			return warning
		case m&noteWord != 0 && isLabel:
			// Unlike a note, these stand alone.
			if m&infoWord != 0 || f.text[0] == '(' || f.text == "style:" {
				l.traits |= saysWarning
				if start > 0 {
					return warning
				}
			}
			return note
		}
		mayPrecede := f.makeup&hasLetter == 0 || f.last() == ':' || f.means(errorWord) || f.isShouted() || f.text == "runtime" || f.text == "Parse" || f.text == "Syntax" || f.text == "CMake"
		if !mayPrecede {
			break
		}
	}
	return plain
}

// kindOfThrow recognises exceptions and crashes.
func (c *classifier) kindOfThrow(l *line, start int) kind {
	for i := start; i < min(start+2, len(c.fields)); i++ {
		f := &c.fields[i]
		if f.makeup&hasLetter == hasLetter && f.makeup&hasQuote == 0 {
			name := strings.TrimSuffix(f.text, ":")
			isLabel := f.last() == ':' || i+1 == len(c.fields) && (i > 0 || f.makeup&hasDot != 0) || i+1 < len(c.fields) && c.fields[i+1].text[0] == '['
			switch {
			case isLabel && hasAnySuffix(name, "Error", "Exception", "Failure"):
				return exception
			case isLabel && strings.HasSuffix(name, "Warning"):
				return logging
			}
		}
		if f.makeup&hasLetter != 0 && f.text != "Uncaught" {
			break
		}
	}
	switch c.fields[0].text {
	case "Traceback", "Exception", "Caused", "Unhandled", "**":
		if hasAnyPrefix(l.body, "Traceback (most", "Exception in thread", "Caused by: ", "Unhandled exception", "** (") {
			return exception
		}
	case "thread", "terminate", "SUMMARY:":
		if containsAny(l.body, " panicked at ", " has overflowed its stack", "terminate called", "Sanitizer") {
			return crash
		}
	}
	switch last := &c.fields[len(c.fields)-1]; {
	case c.makeup&hasUpper == 0:
	case last.text[0] == '(' && hasAnySuffix(last.text, "Error)", "Exception)") && start == 0: // Ruby
		return exception
	case c.meanings&troubleWord != 0 && containsAny(l.body, "Segmentation fault", "Fatal Python error"),
		l.body[0] == '=' && strings.Contains(l.body, "==ERROR: "):
		return crash
	}
	return plain
}
