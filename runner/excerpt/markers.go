package excerpt

import (
	"strconv"
	"strings"
)

// kindOfLayout recognises lines by their drawing: gutters, banners and diffs.
func (c *classifier) kindOfLayout(l *line) kind {
	first, count := &c.fields[0], len(c.fields)
	if l.is(located) && c.place.first <= 1 && hasAnyPrefix(first.text, "-->", "╭", "┌", ",-") {
		l.traits |= pointsBack
		return frame
	}
	if first.text == "E" && l.indent == 0 && (count == 1 || strings.HasPrefix(l.body, "E  ")) {
		l.traits |= compares
		return value
	}
	if first.makeup&hasLetter != 0 {
		return kindOfPhrase(first.text, l.body)
	}
	if count >= 3 && len(first.text) >= 3 && isRule(first.text) && isRule(c.fields[count-1].text) {
		return c.kindOfBanner(l)
	}
	for i := range min(count, 3) {
		f := &c.fields[i]
		if f.makeup&hasLetter != 0 {
			break
		}
		if hasAnySuffix(f.text, "|", "│", "┃", "╵") && (i > 0 || f.makeup&hasDigit != 0 || f.text == "|" || f.text == "╵") {
			if i == 0 && f.text == "|" && count > 2 && c.fields[count-1].text == "|" {
				return plain // a row of a table
			}
			if i+2 < count && c.fields[i+1].isShouted() && c.fields[i+1].means(errorWord|warningWord) {
				return plain // a table of findings
			}
			return code
		}
	}
	if l.indent > 0 && first.isCount() && first.last() == ':' && !l.is(located) {
		return code // numbered source, or a numbered frame
	}
	switch first.text {
	case "---":
		if l.indent == 0 && count > 1 && c.fields[1].makeup&(hasDot|hasSlash) != 0 {
			return diffStart
		}
	case ":", "·":
		if l.indent > 0 {
			return code
		}
	case ">":
		if strings.HasPrefix(l.body, ">  ") {
			return code
		}
	}
	return plain
}

// kindOfPhrase recognises set phrases: the start of a diff, and the last words of wrappers.
func kindOfPhrase(first, body string) kind {
	var isLastWord bool
	switch name := first[:span(first, func(c byte) bool { return c != '[' })]; name {
	case "diff", "Diff":
		if hasAnyPrefix(body, "diff -", "Diff in ") {
			return diffStart
		}
	case "make", "make:", "gmake", "gmake:":
		if strings.Contains(body, ", needed by ") { // a source file is gone
			return failure
		}
		isLastWord = containsAny(body, "***", ": Target ")
	case "error", "error:":
		isLastWord = hasAnyPrefix(body[len(name):], " could not compile", " test failed", " aborting due to", " Command failed",
			` script "`, " Recipe ", " recipe ")
	case "exit", "task:", "For", "collect2:", "BUILD":
		isLastWord = hasAnyPrefix(body, "exit status ", "task: Failed to run", "For more information about", "collect2: error", "BUILD FAIL")
	case "test":
		if isNumber(body[min(len("test "), len(body)):]) { // ctest announces the next test
			return chatter
		}
	case "-test.shuffle":
		return chatter
	case "FAIL":
		isLastWord = body == first || hasAnySuffix(body, "[build failed]", "[setup failed]")
	default:
		if isDigit(body[0]) && body == first && isHunkAddress(body) {
			return diffStart
		}
		isLastWord = body[0] > '~' && strings.Contains(first, "ELIFECYCLE") || first == "ELIFECYCLE" ||
			isDigit(body[len(body)-1]) && strings.HasSuffix(strings.TrimRight(body, "0123456789"), " exited with code ")
	}
	if isLastWord {
		return gaveUp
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
	case c.fields[1].text == "coverage:", c.fields[1].text == "live":
		return chatter
	case l.body[0] == '_', strings.HasSuffix(l.body, " stdout ----"):
		l.traits |= opensReport
		return failedTest
	case c.fields[1].text == "Captured", containsAny(l.body, " warnings summary ", " PASSES ", " XFAILURES "):
		return aside
	case c.isTally(l):
		return tally
	}
	return banner
}

// kindOfResult recognises the result of one test, by a mark before or after its name.
func (c *classifier) kindOfResult(l *line) kind {
	if c.meanings&(failWord|passWord|errorWord) == 0 && c.makeup&hasOther == 0 && !strings.HasSuffix(l.body, "= .") {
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
		first.text == "ERROR:" && len(fields) == 3 && fields[2].text[0] == '(', first.text == "Failure:":
		if first.last() == ':' && first.text != "FAILED:" && first.text != "FAILURE:" || len(fields) == 1 {
			l.traits |= opensReport
		}
		return c.failedOrTally(l)
	case first.means(passWord) && (isMark(first) || isUpper(first.text[0]) && l.body[len(l.body)-1] == ']') && !c.isTally(l):
		return passing
	case first.means(valueWord) || isDiffSign(first.text) && !strings.HasSuffix(l.body, " ***") || isPosition(first) || l.is(located) && c.place.first == 0 && !fields[len(fields)-1].means(failWord):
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
		case isCross(f.text) && f.text != "×", f.means(failWord) && (f.isShouted() || afterDots), f.means(errorWord) && (afterDots || f.isShouted() && strings.HasSuffix(l.body, "  "+f.text) || fields[i-1].text == "<<<"):
			l.traits |= endsInMark
			return c.failedOrTally(l)
		case f.text == "✔" || f.text == "✓", f.means(passWord) && (afterDots || f.isShouted() && !l.is(located|compares) && c.meanings&failWord == 0):
			return passing
		}
	}
	if l.indent == 0 && hasAnySuffix(l.body, ": ok", " - ok") && !l.is(located|compares) ||
		strings.HasSuffix(l.body, " s = .") || c.fields[0].text == "*" && strings.Contains(l.body, " [L#") {
		return passing
	}
	return plain
}

func (c *classifier) failedOrTally(l *line) kind {
	last := &c.fields[len(c.fields)-1]
	if len(c.fields) == 3 && c.fields[1].means(failWord) && last.means(otherCount) && last.last() == ':' {
		return banner // ✖ failing tests:
	}
	if count := c.countAssignedFailures(); count > 0 {
		l.traits |= countsBad
		l.failures = count
		return tally
	}
	if !l.is(located) && c.isTally(l) && (c.fields[0].makeup&hasLetter == 0 || c.meanings&otherCount != 0) && !strings.Contains(l.body, "::") {
		return tally
	}
	return failedTest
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
		if err == nil && c.vocabulary.lookup(hashLetters(word))&badCount != 0 {
			sum += uint16(count)
		}
	}
	return sum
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

// isPosition recognises a line and a column with no file.
func isPosition(f *field) bool {
	return f.makeup == hasDigit|hasOther && isDigit(f.text[0]) && isDigit(f.last()) && strings.Count(f.text, ":") == 1
}

func isDiffSign(text string) bool { return text == "-" || text == "+" }
