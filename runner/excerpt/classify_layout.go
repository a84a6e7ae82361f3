package excerpt

import "strings"

// kindOfLayout recognises lines by their drawing: gutters, banners and diffs.
func (c *classifier) kindOfLayout(l *line) kind {
	switch {
	case c.isArrowToPlace(l):
		l.traits |= pointsBack
		return frame
	case c.isErrorMargin(l):
		l.traits |= compares
		return value
	case c.firstField().has(letter):
		return kindOfPhrase(c.firstField().text, l.body)
	case c.isBetweenRules():
		return c.kindOfBanner(l)
	}
	if bar := c.findGutter(); bar >= 0 {
		if c.isTableRow(bar) {
			return plain
		}
		return code
	}
	switch {
	case c.isNumberedSource(l), c.isMarkedSource(l):
		return code
	case c.isDiffHeader(l):
		return diffStart
	}
	return plain
}

// isArrowToPlace recognises " --> src/lib.rs:3:5".
func (c *classifier) isArrowToPlace(l *line) bool {
	return l.is(located) && c.place.first <= 1 && hasAnyPrefix(c.firstField().text, "-->", "╭", "┌", ",-")
}

// isErrorMargin recognises "E       assert 2 == 1".
func (c *classifier) isErrorMargin(l *line) bool {
	return c.firstField().text == "E" && l.indent == 0 && (len(c.fields) == 1 || strings.HasPrefix(l.body, "E  "))
}

// isBetweenRules recognises "====== FAILURES ======".
func (c *classifier) isBetweenRules() bool {
	first := c.firstField().text
	return len(c.fields) >= 3 && len(first) >= 3 && isRule(first) && isRule(c.lastField().text)
}

func isRule(text string) bool {
	isASCIIRule := text[0] == text[len(text)-1] && strings.IndexByte("=-_*!#", text[0]) >= 0
	return isASCIIRule || hasAnyPrefix(text, "⎯⎯", "━━", "──", "══")
}

// findGutter returns the index of the field that ends in the bar of "> 12 | total += tax", or -1.
func (c *classifier) findGutter() int {
	for i := range min(len(c.fields), 3) {
		f := &c.fields[i]
		if f.has(letter) {
			break
		}
		isInPlace := i > 0 || f.has(digit) || f.text == "|" || f.text == "╵"
		if isInPlace && hasAnySuffix(f.text, "|", "│", "┃", "╵") {
			return i
		}
	}
	return -1
}

// isTableRow tells "| a | b |" and " 12 | ERROR | Missing doc comment" from source behind a gutter.
func (c *classifier) isTableRow(bar int) bool {
	isEnclosed := bar == 0 && c.firstField().text == "|" && len(c.fields) > 2 && c.lastField().text == "|"
	if isEnclosed || bar+2 >= len(c.fields) {
		return isEnclosed
	}
	next := &c.fields[bar+1]
	return next.isShouted() && next.means(errorWord|warningWord)
}

// isNumberedSource recognises "  12: total += tax", and a numbered frame such as "  4: app::tax".
func (c *classifier) isNumberedSource(l *line) bool {
	first := c.firstField()
	return l.indent > 0 && first.isCount() && first.last() == ':' && !l.is(located)
}

// isMarkedSource recognises ">       assert total == 19", and the remarks under source such as "  : `-- here".
func (c *classifier) isMarkedSource(l *line) bool {
	switch c.firstField().text {
	case ":", "·":
		return l.indent > 0
	case ">":
		return strings.HasPrefix(l.body, ">  ")
	}
	return false
}

// isDiffHeader recognises "--- a/cart.go".
func (c *classifier) isDiffHeader(l *line) bool {
	return c.firstField().text == "---" && l.indent == 0 && len(c.fields) > 1 && c.fields[1].has(dot|slash)
}

func (c *classifier) kindOfBanner(l *line) kind {
	title := c.fields[1].text
	switch {
	case title == "coverage:", title == "live":
		return chatter
	case l.isUnderlinedTest(), strings.HasSuffix(l.body, " stdout ----"):
		l.traits |= opensReport
		return failedTest
	case title == "Captured", containsAny(l.body, " warnings summary ", " PASSES ", " XFAILURES "):
		return aside
	case c.readTally(l):
		return tally
	}
	return banner
}

// kindOfPhrase recognises set phrases by their first word: the start of a diff, and the last words of wrappers.
func kindOfPhrase(first, body string) kind {
	var isLastWord bool
	name := first[:span(first, func(c byte) bool { return c != '[' })] // make[1]:
	switch name {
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
		isLastWord = hasAnyPrefix(body[len(name):], " could not compile", " test failed", " aborting due to",
			" Command failed", ` script "`, " Recipe ", " recipe ")
	case "exit", "task:", "For", "collect2:", "BUILD":
		isLastWord = hasAnyPrefix(body, "exit status ", "task: Failed to run", "For more information about",
			"collect2: error", "BUILD FAIL")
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
		isLastWord = isLifecycleError(first, body) || tellsExitCode(body)
	}
	if isLastWord {
		return gaveUp
	}
	return plain
}

// isLifecycleError recognises "ELIFECYCLE  Test failed", which pnpm may pad with a thin space.
func isLifecycleError(first, body string) bool {
	return first == "ELIFECYCLE" || body[0] > '~' && strings.Contains(first, "ELIFECYCLE")
}

// tellsExitCode recognises "npm run lint exited with code 1".
func tellsExitCode(body string) bool {
	return isDigit(body[len(body)-1]) && strings.HasSuffix(strings.TrimRight(body, "0123456789"), " exited with code ")
}

// isHunkAddress recognises the "3,4c3" of diff's default format.
func isHunkAddress(text string) bool {
	action := strings.Trim(text, "0123456789,")
	return (action == "a" || action == "c" || action == "d") && isDigit(text[len(text)-1])
}
