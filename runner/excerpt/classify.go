package excerpt

import "strings"

// testsLinger is for how many lines after a passing test an error level is taken for an application's.
const testsLinger = 12

// A classifier gives each line its kind and traits. It holds the fields of the line at hand, so that no line allocates.
type classifier struct {
	folders
	*lexicon

	buffer    [maxFields]field
	fields    []field
	unscanned string      // what follows the last field
	meanings  meaning     // of all fields
	classes   charClasses // likewise
	place     location    // valid if the line is located

	nearTests int // positive for a few lines after a test has passed

	lastPath      string // most locations repeat the file of the one before
	lastIsForeign bool
}

// classify fills in l for a line's text, whose body is the part after a task's label.
func (c *classifier) classify(l *line, text, body string) {
	c.read(l, text, body)
	isRowOfDots := l.kind == chatter && !l.is(stamped) && isDots(l.body)
	switch {
	case l.kind == passing, isRowOfDots:
		c.nearTests = testsLinger
	case l.kind.isSummary():
		c.nearTests = 0
	case l.kind != blank && c.nearTests > 0:
		c.nearTests--
	}
}

// read does no more work on a line than its kind needs, as most lines of a long output are passing tests or logs.
func (c *classifier) read(l *line, text, body string) {
	*l = line{text: text}
	followsResults := hasAnyPrefix(body, ".", "#") // a row of dots, or a comment in TAP
	body, level, isTimed := c.cutStamp(body)
	l.body, l.indent = cutIndent(body)
	if l.body == "" {
		return
	}
	// A level in brackets with no time is how a build tool reports. An application's logger tells the time.
	isReport := level != 0 && !isTimed && strings.HasSuffix(strings.TrimRight(text[:l.bodyStart()], " \t"), "]")
	if level == infoWord && !isReport {
		l.kind = logging
		return
	}
	l.kind = kindByOpening(l.body)
	if l.kind == passing || l.kind == chatter || l.kind == aside {
		return
	}

	c.scan(l.body)
	l.traits |= c.traitsOfPlace() | c.traitsOfWords(l.body)
	if l.kind == plain {
		l.kind = c.kindByFields(l)
	}
	if isTimed {
		l.traits |= timed
	}
	switch {
	case isReport:
		c.applyLevel(l, level, followsResults || c.nearTests > 0)
	case isTimed || level != 0:
		c.applyStamp(l, level)
	}
	if needsHashes(l) {
		c.hashWords(l)
		l.layout = c.layout(l)
		l.exact = c.hashStable(l)
	}
}

// cutIndent trims the space around text, and measures the part before it in columns.
func cutIndent(text string) (body string, indent int32) {
	const tabWidth = 8
	for text != "" && isSpace(text[0]) {
		if text[0] == '\t' {
			indent += tabWidth
		} else {
			indent++
		}
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text, indent
}

// needsHashes reports whether l may be compared with other lines.
func needsHashes(l *line) bool {
	switch l.kind {
	case passing:
		return false
	case chatter:
		return l.is(busy | measures)
	case logging:
		return l.is(saysError)
	}
	return true
}

// traitsOfPlace sets c.place, and tells whose code it is in.
func (c *classifier) traitsOfPlace() trait {
	if !c.classes.has(digit) {
		return 0
	}
	place, ok := locate(c.fields)
	c.place = place
	if !ok {
		return 0
	}
	if place.path != c.lastPath {
		c.lastPath, c.lastIsForeign = place.path, c.isForeign(place.path)
	}
	if c.lastIsForeign {
		return located | foreign
	}
	return located
}

func (c *classifier) traitsOfWords(body string) trait {
	var traits trait
	switch {
	case c.says(troubleWord):
		traits = saysTrouble
	case c.says(passWord):
		traits = saysPass
	}
	if c.says(valueWord) || c.classes.has(joiner) && containsAny(body, " != ", " !== ", " == ") {
		traits |= compares
	}
	hasPercentage := c.classes.hasAll(digit|symbol) && strings.Contains(body, "%")
	if hasPercentage && !containsAny(body, "%]", "%|") {
		traits |= measures
	}
	return traits
}

// says reports whether any word of the line has one of the meanings in m.
func (c *classifier) says(m meaning) bool { return c.meanings&m != 0 }

func (c *classifier) firstField() *field { return &c.fields[0] }
func (c *classifier) lastField() *field  { return &c.fields[len(c.fields)-1] }

// kindByOpening settles the lines that their first characters give away, and calls the others plain.
func kindByOpening(body string) kind {
	switch body[0] {
	case '=':
		switch {
		case strings.HasPrefix(body, "=>0x"): // a sanitizer's dump of memory
			return aside
		case hasAnyPrefix(body, "=== RUN", "=== PAUSE", "=== CONT", "=== NAME"):
			return passing
		}
	case '-':
		switch {
		case hasAnyPrefix(body, "--- PASS", "--- SKIP"):
			return passing
		case strings.HasPrefix(body, "--- FAIL"):
			return failedTest
		}
	case 'o':
		if body == "ok" || hasAnyPrefix(body, "ok ", "ok\t") {
			return passing
		}
	case 'n':
		switch {
		case strings.HasPrefix(body, "not ok") && containsAny(body, "# TODO", "# SKIP", "# todo", "# skip"):
			return passing
		case strings.HasPrefix(body, "not ok"):
			return failedTest
		case hasAnyPrefix(body, "npm error", "npm ERR!", "ninja: build stopped"):
			return gaveUp
		case hasAnyPrefix(body, "npm warn", "npm WARN", "npm notice"),
			hasAnyPrefix(body, "note: run with `RUST_BACKTRACE", "note: Some details are omitted"):
			return chatter
		}
	case '#':
		if strings.HasPrefix(body, "# Subtest") {
			return passing
		}
	case '[':
		if hasAnyPrefix(body, "[ RUN ", "[ ok ]", "[ OK ]", "[       OK ]", "[----------]", "[==========]") {
			return passing
		}
	case '?':
		if strings.HasSuffix(body, "[no test files]") {
			return passing
		}
	case 'c':
		method, ok := strings.CutPrefix(body, "console.")
		if ok && span(method, isLower) == len(method) {
			return aside
		}
	case 'S':
		if strings.HasPrefix(body, "Shadow byte") { // a sanitizer's dump of memory
			return aside
		}
	case 's':
		if hasAnyPrefix(body, "stdout | ", "stderr | ") {
			return aside
		}
	case 'p', 'f', 'W':
		if hasAnyPrefix(body, "panic: ", "fatal error: ", "WARNING: DATA RACE", "WARNING: ThreadSanitizer") {
			return crash
		}
	case "✓"[0]: // the first byte of most symbols
		switch {
		case hasAnyPrefix(body, "✓", "✔", "√", "✅", "○", "↓", "▶"):
			return passing
		case body == "● Console":
			return aside
		}
	}
	return plain
}

// kindByFields tries the sorts of rule from the surest to the weakest. Each answers plain if it has no opinion.
func (c *classifier) kindByFields(l *line) kind {
	if !c.classes.has(letter | digit) {
		return kindOfPunctuation(l.body)
	}
	if c.firstField().text == "#" && len(c.fields) > 1 { // a comment in TAP, a frame in RSpec
		c.fields = c.fields[1:]
		c.place.first--
		c.place.last--
	}
	if first := c.firstField(); first.text[0] != '[' && endsInLevel(first) { // +++[WARN] slow query
		c.nearTests = testsLinger
		return logging
	}
	if c.hasLevelAfterTime() {
		return logging
	}
	if k := c.kindOfLayout(l); k != plain {
		return k
	}
	if k := c.kindOfResult(l); k != plain {
		return k
	}
	if k := c.kindOfDiagnostic(l); k != plain {
		return k
	}
	return c.kindOfProse(l)
}

// kindOfPunctuation judges a line with neither letters nor digits.
func kindOfPunctuation(body string) kind {
	underlines := strings.Contains(body, "^") || strings.Trim(body, "~ ") == ""
	switch {
	case underlines, hasAnyPrefix(body, "|", "│", "╵", ": ", "`-", "╰"):
		return code
	case len(body) >= 3 && strings.Trim(body, "-=_*.#+|─━⎯═ ") == "":
		return rule
	case body[0] == '+' || body[0] == '-':
		return value
	case body == "#" || body == ".":
		return rule
	}
	return plain
}
