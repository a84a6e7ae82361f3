package excerpt

import "strings"

// kindOfResult recognises the result of one test, by a mark before or after its name.
func (c *classifier) kindOfResult(l *line) kind {
	mayHaveMark := c.says(failWord|passWord|errorWord) || c.classes.has(symbol) || strings.HasSuffix(l.body, "= .")
	if !mayHaveMark {
		return plain
	}
	fields := withoutBullets(c.fields)
	first := &fields[0]
	switch {
	case isCross(first.text):
		l.traits |= saysError
		return c.failedOrTally(l)
	case startsWithOrdinal(fields):
		l.traits |= opensReport
		return failedTest
	case startsWithFailMark(l, fields), startsFailureReport(l, fields):
		// The reports of ninja and Gradle are no test's, and have their own markers.
		isLabel := first.last() == ':' && first.text != "FAILED:" && first.text != "FAILURE:"
		if isLabel || len(fields) == 1 {
			l.traits |= opensReport
		}
		return c.failedOrTally(l)
	case startsWithPassMark(l, first) && !c.readTally(l):
		return passing
	case c.isMessage(l, fields):
		return plain
	}
	if k := c.kindOfLaterMark(l, fields); k != plain {
		return k
	}
	if c.endsQuietly(l) {
		return passing
	}
	return plain
}

// withoutBullets drops a tree's branches, a bullet or an opening bracket.
func withoutBullets(fields []field) []field {
	for len(fields) > 1 && fields[0].classes == symbol && !isCross(fields[0].text) && !isDiffSign(fields[0].text) {
		fields = fields[1:]
	}
	return fields
}

// startsWithOrdinal recognises "1) cart adds tax".
func startsWithOrdinal(fields []field) bool {
	number, ok := strings.CutSuffix(fields[0].text, ")")
	return ok && isNumber(number) && len(fields) > 1
}

// startsWithFailMark recognises "FAILED test_a.py::test_tax", "Failed test 'tax'" and "Failed AddsTax [3 ms]".
func startsWithFailMark(l *line, fields []field) bool {
	first := &fields[0]
	if first.text == "Failed" && len(fields) > 1 {
		return fields[1].text == "test" || strings.HasSuffix(l.body, "]")
	}
	return first.means(failWord) && isMark(first)
}

// startsFailureReport recognises "Failure -> cart_spec.lua @ 92", "Error:" alone, and "ERROR: test_tax (CartTest)".
func startsFailureReport(l *line, fields []field) bool {
	first := &fields[0]
	switch {
	case !first.means(failWord | errorWord):
		return false
	case first.text == "Failure:":
		return true
	case len(fields) == 1:
		return first.last() == ':' && isUpper(first.text[0]) && l.indent == 0
	}
	namesTestCase := first.text == "ERROR:" && len(fields) == 3 && fields[2].text[0] == '('
	return namesTestCase || hasAnyPrefix(fields[1].text, "->", "→")
}

// startsWithPassMark recognises "PASS src/cart.test.js" and "Passed AddsTax [3 ms]".
func startsWithPassMark(l *line, first *field) bool {
	return first.means(passWord) && (isMark(first) || isUpper(first.text[0]) && strings.HasSuffix(l.body, "]"))
}

// isMessage recognises a line in which a mark would only be quoted: "want: PASS", "cart.go:3: status is FAILED here".
func (c *classifier) isMessage(l *line, fields []field) bool {
	first, last := &fields[0], &fields[len(fields)-1]
	isInDiff := isDiffSign(first.text) && !strings.HasSuffix(l.body, " ***") // but "- adds tax *** FAILED ***"
	isAtPlace := l.is(located) && c.place.first == 0 && !last.means(failWord)
	return first.means(valueWord) || isInDiff || isPosition(first) || isAtPlace
}

// kindOfLaterMark looks for the last mark after the test's name.
func (c *classifier) kindOfLaterMark(l *line, fields []field) kind {
	for i := len(fields) - 1; i > 0; i-- {
		f, before := &fields[i], &fields[i-1]
		switch {
		case f.meaning == 0 && f.classes != symbol, f.has(quote):
		case isLaterFailMark(l, f, before):
			l.traits |= endsInMark
			return c.failedOrTally(l)
		case c.isLaterPassMark(l, f, before):
			return passing
		}
	}
	return plain
}

// isLaterFailMark recognises the end of "test tax ... FAILED", "tax <<< ERROR!" and "tax        ERROR".
func isLaterFailMark(l *line, f, before *field) bool {
	switch {
	case isCross(f.text):
		return f.text != "×" // may multiply
	case f.means(failWord):
		return f.isShouted() || followsDots(f, before)
	case f.means(errorWord):
		isLastColumn := f.isShouted() && strings.HasSuffix(l.body, "  "+f.text)
		return followsDots(f, before) || isLastColumn || before.text == "<<<"
	}
	return false
}

// isLaterPassMark recognises the end of "test tax ... ok" and "test_a.py::test_tax PASSED".
func (c *classifier) isLaterPassMark(l *line, f, before *field) bool {
	if !f.means(passWord) {
		return f.text == "✔" || f.text == "✓"
	}
	mayBeQuoted := l.is(located|compares) || c.says(failWord)
	return followsDots(f, before) || f.isShouted() && !mayBeQuoted
}

// followsDots reports whether dots or stars lead from a test's name to f.
func followsDots(f, before *field) bool {
	return strings.HasSuffix(before.text, "..") || hasAnyPrefix(f.text, "..", "***")
}

// endsQuietly recognises passes with a faint mark: "tax: ok", "CartTest#test_tax = 0.00 s = ." and "* test tax [L#3]".
func (c *classifier) endsQuietly(l *line) bool {
	endsInOK := l.indent == 0 && hasAnySuffix(l.body, ": ok", " - ok") && !l.is(located|compares)
	isTraced := c.firstField().text == "*" && strings.Contains(l.body, " [L#")
	return endsInOK || isTraced || strings.HasSuffix(l.body, " s = .")
}

// failedOrTally tells a failed test from a heading or a count that has the same mark.
func (c *classifier) failedOrTally(l *line) kind {
	last := c.lastField()
	isHeading := len(c.fields) == 3 && c.fields[1].means(failWord) && last.means(otherCount) && last.last() == ':'
	if isHeading { // ✖ failing tests:
		return banner
	}
	if count := c.countAssignedFailures(); count > 0 {
		l.traits |= countsBad
		l.failures = count
		return tally
	}
	if l.is(located) || !c.readTally(l) {
		return failedTest
	}
	// "FAIL: reports 3 errors" and "FAILED a.py::test_x - 3 errors" name tests.
	isOnlyCounts := !c.firstField().has(letter) || c.says(otherCount)
	if isOnlyCounts && !strings.Contains(l.body, "::") {
		return tally
	}
	return failedTest
}

// isMark tells FAIL, (fail) and [Fail] from the same word in a sentence.
func isMark(f *field) bool {
	isEnclosed := f.text[0] == '(' && f.last() == ')' || f.text[0] == '[' && f.last() == ']'
	return !f.has(quote) && (f.isShouted() || isEnclosed)
}

func isCross(text string) bool {
	switch text {
	case "✕", "✗", "✘", "✖", "×", "❌", "⨯", "●", "[X]":
		return true
	}
	return false
}

// isPosition recognises a line and a column with no file.
func isPosition(f *field) bool {
	return f.classes == digit|symbol && isDigit(f.text[0]) && isDigit(f.last()) && strings.Count(f.text, ":") == 1
}

func isDiffSign(text string) bool { return text == "-" || text == "+" }
