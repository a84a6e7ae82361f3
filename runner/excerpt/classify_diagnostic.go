package excerpt

import "strings"

// kindOfDiagnostic recognises what compilers, linters and runtimes print: a severity, a location, or both.
func (c *classifier) kindOfDiagnostic(l *line) kind {
	if isDiffLine(c.firstField().text) {
		l.traits |= compares
		return value
	}
	start := 0 // of the message, which follows a leading location
	switch {
	case l.is(located) && c.place.first <= 0:
		start = c.place.last + 1
	case c.startsWithPosition(l):
		l.traits |= located | needsFile
		c.place = location{}
		start = 1
	}
	if k := c.kindOfSeverity(l, start); k != plain {
		return k
	}
	if k := c.kindOfThrow(l, start); k != plain {
		return k
	}
	if !l.is(located) {
		return plain
	}
	return c.kindOfLocated(l, start)
}

func isDiffLine(first string) bool {
	return first[0] == '+' || first[0] == '-' && !strings.HasPrefix(first, "--") || first == "@@"
}

// startsWithPosition recognises "  3:10  error  'x' is not defined" and " 12 | ERROR | Missing doc comment".
func (c *classifier) startsWithPosition(l *line) bool {
	if len(c.fields) <= 2 || l.indent == 0 {
		return false
	}
	return isPosition(c.firstField()) || c.firstField().isCount() && c.fields[1].text == "|"
}

// kindOfLocated judges a line with a location and no severity: mostly, whether it has a message or is a frame.
func (c *classifier) kindOfLocated(l *line, start int) kind {
	first := c.firstField()
	switch {
	case c.place.first > 1 && c.fields[c.place.first-1].text == "#": // Given a cart # steps.rb:3
		return chatter
	case start == 0 && c.countsBeforePlace() && c.readTally(l): // Found 2 errors in a.ts:3
		return tally
	case first.means(valueWord):
		return value
	case first.text == "In" && c.place.first == 1: // In check.sh line 3:
		return finding
	case start > 0 && start < len(c.fields) && !c.isFrameSuffix(start): // cart.go:3:1: undefined: tax
		return finding
	case start == 0 && c.isSentenceWithPlace(l):
		return finding
	}
	return frame
}

func (c *classifier) countsBeforePlace() bool {
	return c.place.first > 3 && c.fields[1].isCount() && c.fields[2].means(badCount)
}

// isSentenceWithPlace recognises "Can't locate Tax.pm at t/cart.t line 3."
func (c *classifier) isSentenceWithPlace(l *line) bool {
	first := c.firstField().text
	goesOn := len(c.fields)-c.place.last > 4 && first != "File" && first != "at"
	complains := c.says(troubleWord|valueWord) && l.indent == 0 && l.body[0] != '#'
	return goesOn || complains
}

// isFrameSuffix recognises what follows the location in a frame, from the field at start on.
func (c *classifier) isFrameSuffix(start int) bool {
	rest := c.fields[start:]
	next := rest[0].text
	switch {
	case strings.HasSuffix(c.fields[start-1].text, ":in") && c.lastField().last() == '\'': // cart.rb:3:in `total'
		return true
	case next == "required": // a.cpp:3:5:   required from here
		return strings.Contains(c.firstField().text, ":") && len(rest) > 1 && hasAnyPrefix(rest[1].text, "from", "by")
	case next == "in": // cart.py:3: in total
		return len(rest) == 2
	case next[0] == '(': // test/cart_test.exs:3: (test)
		return len(rest) == 1
	}
	return strings.HasPrefix(next, "+0x") // cart.go:3 +0x1d
}

// kindOfSeverity looks for "error", "warning" or "note" at the start of the message, or after a program's name.
func (c *classifier) kindOfSeverity(l *line, start int) kind {
	followsPlace := start > 0
	for i := start; i < min(start+3, len(c.fields)); i++ {
		f := &c.fields[i]
		severity := c.severityAt(l, i, followsPlace)
		switch {
		case i == 0 && l.indent > 0 && (f.text == "!" || f.text == "i"), // "  ! `debugger` is not allowed"
			followsPlace && f.text == "ℹ":
			l.traits |= saysWarning
			return plain
		case severity&errorWord != 0, followsPlace && isCross(f.text):
			l.traits |= saysError
			return failure
		case severity&warningWord != 0, f.text == "⚠", f.text == "▲",
			followsPlace && i == start && isWarningLetter(f.text):
			l.traits |= saysWarning
			return warning
		case severity&noteWord != 0:
			return kindOfRemark(l, f, severity, followsPlace)
		}
		if !mayPrecedeSeverity(f) {
			break
		}
	}
	return plain
}

// severityAt returns the meaning of the field at i if it stands as a label, and zero if it is a word in a sentence.
func (c *classifier) severityAt(l *line, i int, followsPlace bool) meaning {
	f := &c.fields[i]
	severity := f.meaning
	if bracket := strings.IndexByte(f.text, '['); severity == 0 && bracket > 0 { // error[E0382]:
		severity = c.meaningOf(hashLetters(f.text[:bracket]))
	}
	switch {
	case severity == 0, f.last() == ':': // error: no tax
		return severity
	case l.indent == 0 && i == 0 && f.text == "warning": // warning package.json: No license field
		return severity
	case l.indent == 0 && i == 1 && c.firstField().text == "CMake": // CMake Error at CMakeLists.txt:3
		return severity
	case followsPlace && (!isUpper(f.text[0]) || f.isShouted()): // 3:10  error  'x' is not defined
		return severity
	case i+1 < len(c.fields) && c.fields[i+1].last() == ':' && c.fields[i+1].has(digit): // error TS2304:
		return severity
	}
	return 0
}

// isWarningLetter recognises the "C:" of "cart.rb:1:1: C: Style/Documentation".
func isWarningLetter(text string) bool { return text == "C:" || text == "W:" || text == "R:" }

// kindOfRemark tells "a.sh:3:1: style: use $(...)", which stands alone, from "note: declared here".
func kindOfRemark(l *line, label *field, severity meaning, followsPlace bool) kind {
	standsAlone := severity&infoWord != 0 || label.text[0] == '(' || label.text == "style:"
	if !standsAlone {
		return note
	}
	l.traits |= saysWarning
	if followsPlace {
		return warning
	}
	return note
}

// mayPrecedeSeverity recognises the first words of "gcc: fatal error:" and "PHP Parse error:".
func mayPrecedeSeverity(f *field) bool {
	switch f.text {
	case "runtime", "Parse", "Syntax", "CMake":
		return true
	}
	return !f.has(letter) || f.last() == ':' || f.means(errorWord) || f.isShouted()
}

// kindOfThrow recognises exceptions and crashes.
func (c *classifier) kindOfThrow(l *line, start int) kind {
	if k := c.kindOfClassName(start); k != plain {
		return k
	}
	switch c.firstField().text {
	case "Traceback", "Exception", "Caused", "Unhandled", "**":
		if hasAnyPrefix(l.body, "Traceback (most", "Exception in thread", "Caused by: ",
			"Unhandled exception", "** (") {
			return exception
		}
	case "thread", "terminate", "SUMMARY:":
		if containsAny(l.body, " panicked at ", " has overflowed its stack", "terminate called", "Sanitizer") {
			return crash
		}
	}
	last := c.lastField().text
	switch {
	case !c.classes.has(upper):
		return plain
	case start == 0 && last[0] == '(' && hasAnySuffix(last, "Error)", "Exception)"): // no tax (RuntimeError)
		return exception
	case c.says(troubleWord) && containsAny(l.body, "Segmentation fault", "Fatal Python error"):
		return crash
	case l.body[0] == '=' && strings.Contains(l.body, "==ERROR: "): // ==42==ERROR: AddressSanitizer
		return crash
	}
	return plain
}

// kindOfClassName recognises "KeyError: 'tax'" and "DeprecationWarning: ..." at the start of the message.
func (c *classifier) kindOfClassName(start int) kind {
	for i := start; i < min(start+2, len(c.fields)); i++ {
		f := &c.fields[i]
		if f.classes.hasAll(letter) && !f.has(quote) && c.standsAsClass(i) {
			name := strings.TrimSuffix(f.text, ":")
			switch {
			case hasAnySuffix(name, "Error", "Exception", "Failure"):
				return exception
			case strings.HasSuffix(name, "Warning"):
				return logging
			}
		}
		if f.has(letter) && f.text != "Uncaught" {
			break
		}
	}
	return plain
}

// standsAsClass reports whether the field at i has a colon or a "[CODE]" after it, or is all that is said.
func (c *classifier) standsAsClass(i int) bool {
	f := &c.fields[i]
	switch {
	case f.last() == ':':
		return true
	case i+1 == len(c.fields):
		return i > 0 || f.has(dot)
	}
	return c.fields[i+1].text[0] == '['
}
