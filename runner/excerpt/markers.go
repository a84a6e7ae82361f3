package excerpt

import "strings"

// kindOfLayout recognises lines by their drawing: gutters, banners and diffs.
func (c *classifier) kindOfLayout(l *line) kind {
	first, count := &c.fields[0], len(c.fields)
	if l.is(located) && c.place.first == 1 && hasAnyPrefix(first.text, "-->", "╭", "┌", ",-") || strings.HasPrefix(first.text, "╭─[") {
		l.traits |= pointsBack
		return frame
	}
	if first.text == "E" && l.indent == 0 && (count == 1 || strings.HasPrefix(l.body, "E  ")) {
		l.traits |= compares
		return value
	}
	if first.makeup&hasLetter != 0 {
		switch {
		case hasAnyPrefix(l.body, "diff -", "Diff in "), isDigit(first.text[0]) && count == 1 && isHunkAddress(first.text):
			return diffStart
		case hasAnyPrefix(l.body, "make: ***", "gmake: ***", "make: Target", "exit status ", "error: could not compile",
			"error: test failed", "error: aborting due to", "error Command failed", "ELIFECYCLE", "error: script \"", "error: Recipe ",
			"error: recipe ", "task: Failed to run", "For more information about", "collect2: error", "BUILD FAIL"),
			strings.HasPrefix(first.text, "make[") && strings.Contains(l.body, "***"),
			first.text == "FAIL" && (count == 1 || hasAnySuffix(l.body, "[build failed]", "[setup failed]")):
			return gaveUp
		}
		return plain
	}
	if count >= 3 && len(first.text) >= 3 && isRule(first.text) && isRule(c.fields[count-1].text) {
		return c.kindOfBanner(l)
	}
	for i := range min(count, 3) {
		f := &c.fields[i]
		if f.makeup&hasLetter != 0 {
			break
		}
		if hasAnySuffix(f.text, "|", "│", "┃") && (i > 0 || f.makeup&hasDigit != 0 || f.text == "|") {
			if i+2 < count && c.fields[i+1].isShouted() && c.fields[i+1].means(errorWord|warningWord) {
				return plain // a table of findings
			}
			return code
		}
	}
	switch first.text {
	case "---":
		if l.indent == 0 && count > 1 && c.fields[1].makeup&(hasDot|hasSlash) != 0 {
			return diffStart
		}
	case ">":
		if strings.HasPrefix(l.body, ">  ") {
			return code
		}
	}
	return plain
}

func isRule(text string) bool {
	return text[0] == text[len(text)-1] && strings.IndexByte("=-_*!#", text[0]) >= 0 || hasAnyPrefix(text, "⎯⎯", "━━", "──", "══")
}

// isHunkAddress recognises the "3,4c3" of diff's default format.
func isHunkAddress(text string) bool {
	rest := strings.Trim(text, "0123456789,")
	return (rest == "a" || rest == "c" || rest == "d") && isDigit(text[len(text)-1])
}

func (c *classifier) kindOfBanner(l *line) kind {
	switch {
	case l.body[0] == '_', strings.HasSuffix(l.body, " stdout ----"):
		l.traits |= opensReport
		return failedTest
	case c.fields[1].text == "Captured", containsAny(l.body, " warnings summary ", " PASSES ", " XFAILURES "):
		return aside
	case c.fields[1].text == "live":
		return chatter
	case c.isTally(l):
		return tally
	}
	return banner
}

// kindOfResult recognises the result of one test, by a mark before or after its name.
func (c *classifier) kindOfResult(l *line) kind {
	if c.meanings&(failWord|passWord|errorWord) == 0 && c.makeup&hasOther == 0 {
		return plain
	}
	fields := c.fields
	for len(fields) > 1 && fields[0].makeup == hasOther && !isCross(fields[0].text) && !isDiffSign(fields[0].text) {
		fields = fields[1:] // a tree's branches, a bullet, an opening bracket
	}
	first := &fields[0]
	switch {
	case isCross(first.text) || first.text == "●":
		l.traits |= saysError
		return c.failedOrTally(l)
	case first.last() == ')' && isNumber(first.text[:len(first.text)-1]) && len(fields) > 1:
		l.traits |= opensReport
		return failedTest
	case first.means(failWord) && isMark(first) || first.text == "Failed" && len(fields) > 1 && (fields[1].text == "test" || l.body[len(l.body)-1] == ']'),
		first.means(failWord|errorWord) && (len(fields) > 1 && hasAnyPrefix(fields[1].text, "->", "→") || len(fields) == 1 && first.last() == ':' && isUpper(first.text[0]) && l.indent == 0),
		first.text == "ERROR:" && len(fields) == 3 && fields[2].text[0] == '(':
		if len(fields) == 1 || first.text == "ERROR:" || first.text == "FAIL:" {
			l.traits |= opensReport
		}
		return c.failedOrTally(l)
	case first.means(passWord) && (isMark(first) || first.text == "Passed" || first.text == "Skipped") && !c.isTally(l):
		return passing
	case first.means(valueWord) || isDiffSign(first.text) || l.is(located) && c.place.first == 0 && !fields[len(fields)-1].means(failWord):
		return plain
	}
	for i := len(fields) - 1; i > 0; i-- {
		f := &fields[i]
		if f.meaning == 0 && f.makeup != hasOther {
			continue
		}
		afterDots := strings.HasSuffix(fields[i-1].text, "..") || strings.HasPrefix(f.text, "..") || strings.HasPrefix(f.text, "***")
		switch {
		case f.makeup&hasQuote != 0:
		case isCross(f.text) && f.text != "×", f.means(failWord) && (f.isShouted() || afterDots), f.means(errorWord) && (afterDots || fields[i-1].text == "<<<"):
			l.traits |= endsInMark
			return c.failedOrTally(l)
		case f.text == "✔" || f.text == "✓", f.means(passWord) && (afterDots || f.isShouted() && !l.is(located|compares) && c.meanings&failWord == 0):
			return passing
		}
	}
	if strings.HasSuffix(l.body, " s = .") {
		return passing
	}
	return plain
}

func (c *classifier) failedOrTally(l *line) kind {
	if !l.is(located) && c.isTally(l) && (c.fields[0].makeup&hasLetter == 0 || c.meanings&otherCount != 0) && !strings.Contains(l.body, "::") {
		return tally
	}
	return failedTest
}

// isMark tells FAIL, (fail) and [Fail] from the same word in a sentence.
func isMark(f *field) bool {
	return f.makeup&hasQuote == 0 && (f.isShouted() || f.text[0] == '(' && f.last() == ')' || f.text[0] == '[' && f.last() == ']')
}

func isCross(text string) bool {
	switch text {
	case "✕", "✗", "✘", "✖", "×", "❌", "⨯", "●", "[X]":
		return true
	}
	return false
}

func isDiffSign(text string) bool { return text == "-" || text == "+" }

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
	case isDigit(first.text[0]) && len(c.fields) > 2 && first.makeup&hasLetter == 0 && l.indent > 0 &&
		(strings.IndexByte(first.text, ':') > 0 && isDigit(first.last()) || c.fields[1].text == "|"):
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
	return next == "in" && len(c.fields) == start+2 || strings.HasPrefix(next, "+0x") ||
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
		isLabel := f.last() == ':' || start > 0 && (!isUpper(f.text[0]) || f.isShouted()) ||
			i+1 < len(c.fields) && c.fields[i+1].last() == ':' && c.fields[i+1].makeup&hasDigit != 0
		switch {
		case i == 0 && (f.text == "!" || f.text == "i") && l.indent > 0, f.text == "⚠", f.text == "ℹ" && start > 0:
			l.traits |= saysWarning
			if f.text == "⚠" {
				return warning
			}
			return plain
		case start > 0 && isCross(f.text), m&errorWord != 0 && isLabel:
			l.traits |= saysError
			return failure
		case m&warningWord != 0 && isLabel, start > 0 && i == start && (f.text == "C:" || f.text == "W:" || f.text == "R:"):
			l.traits |= saysWarning
			return warning
		case m&noteWord != 0 && isLabel:
			if m&infoWord != 0 || f.text[0] == '(' {
				l.traits |= saysWarning
			}
			return note
		}
		mayPrecede := f.makeup&hasLetter == 0 || f.last() == ':' || f.means(errorWord) || f.isShouted() || f.text == "Parse" || f.text == "Syntax"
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
	switch {
	case hasAnyPrefix(l.body, "Traceback (most", "Exception in thread", "Caused by: ", "Unhandled exception", "** ("):
		return exception
	case c.fields[0].text == "thread" && containsAny(l.body, " panicked at ", " has overflowed its stack"),
		c.makeup&hasUpper != 0 && containsAny(l.body, "Segmentation fault", "Fatal Python error"),
		l.body[0] == '=' && strings.Contains(l.body, "==ERROR: "), hasAnyPrefix(l.body, "terminate called", "SUMMARY: "):
		return crash
	}
	return plain
}
