package excerpt

import "strings"

// testsLinger is for how many lines after a passing test an error level is taken for an application's.
const testsLinger = 12

// A classifier holds the fields of the line at hand, so that no line allocates.
type classifier struct {
	folders
	vocabulary *dictionary
	buffer     [maxFields]field
	fields     []field
	unscanned  string  // what follows the last field
	meanings   meaning // of all fields
	makeup     makeup  // likewise
	place      location

	nearTests int // positive for a few lines after a test has passed

	lastPath      string // most locations repeat the file of the one before
	lastIsForeign bool
}

func (c *classifier) classify(l *line, text, body string) {
	c.read(l, text, body)
	switch {
	case l.kind == passing, l.kind == chatter && !l.is(stamped) && isDots(l.body):
		c.nearTests = testsLinger
	case l.kind == tally, l.kind == gaveUp:
		c.nearTests = 0
	case l.kind != blank && c.nearTests > 0:
		c.nearTests--
	}
}

func (c *classifier) read(l *line, text, body string) {
	*l = line{text: text}
	afterDots := hasAnyPrefix(body, ".", "#") // a row of results, or a comment in TAP
	body, level, isTimed := c.cutStamp(body)
	for body != "" && isSpace(body[0]) {
		l.indent++
		if body[0] == '\t' {
			l.indent += 7
		}
		body = body[1:]
	}
	for body != "" && isSpace(body[len(body)-1]) {
		body = body[:len(body)-1]
	}
	if l.body = body; body == "" {
		return
	}
	// A level in brackets with no time is how a build tool reports. An application's logger tells the time.
	isReport := level != 0 && !isTimed && strings.HasSuffix(strings.TrimRight(text[:l.bodyStart()], " \t"), "]")
	if level == infoWord && !isReport {
		l.kind = logging
		return
	}
	if l.kind = kindByOpening(body); l.kind == passing || l.kind == chatter || l.kind == aside {
		return
	}
	c.scan(body)
	var isLocated bool
	if c.makeup&hasDigit != 0 {
		if c.place, isLocated = locate(c.fields); isLocated {
			l.traits |= located
			if c.place.path != c.lastPath {
				c.lastPath, c.lastIsForeign = c.place.path, c.isForeign(c.place.path)
			}
			if c.lastIsForeign {
				l.traits |= foreign
			}
		}
	}
	if c.meanings&valueWord != 0 || c.makeup&hasJoiner != 0 && containsAny(body, " != ", " !== ", " == ") {
		l.traits |= compares
	}
	l.traits |= c.traitsOfWords(body)
	if l.kind == plain {
		l.kind = c.kindByFields(l)
	}
	if isTimed {
		l.traits |= timed
	}
	switch {
	case isReport:
		c.applyLevel(l, level, afterDots || c.nearTests > 0)
	case isTimed || level != 0:
		c.applyStamp(l, level)
	}
	switch {
	case l.kind == passing, l.kind == chatter && !l.is(busy|measures):
	case l.kind == logging && !l.is(saysError):
	default:
		c.hashWords(l)
		l.layout = c.layout(l)
		l.exact = c.hashStable(l)
	}
}

func (c *classifier) traitsOfWords(body string) trait {
	var traits trait
	switch {
	case c.meanings&troubleWord != 0:
		traits = saysTrouble
	case c.meanings&passWord != 0:
		traits = saysPass
	}
	hasPercentage := c.makeup&(hasDigit|hasOther) == hasDigit|hasOther && strings.Contains(body, "%")
	if hasPercentage && !containsAny(body, "%]", "%|") {
		traits |= measures
	}
	return traits
}

// kindByOpening settles the lines that their first characters give away, and calls the others plain.
func kindByOpening(body string) kind {
	switch body[0] {
	case '=':
		if strings.HasPrefix(body, "=>0x") {
			return aside
		}
		if hasAnyPrefix(body, "=== RUN", "=== PAUSE", "=== CONT", "=== NAME") {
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
		case hasAnyPrefix(body, "npm warn", "npm WARN", "npm notice", "note: run with `RUST_BACKTRACE", "note: Some details are omitted"):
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
		if strings.HasPrefix(body, "console.") && span(body[len("console."):], isLower) == len(body)-len("console.") {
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
	case "✓"[0]:
		switch {
		case hasAnyPrefix(body, "✓", "✔", "√", "✅", "○", "↓", "▶"):
			return passing
		case body == "● Console":
			return aside
		}
	}
	return plain
}

func (c *classifier) kindByFields(l *line) kind {
	if c.makeup&(hasLetter|hasDigit) == 0 {
		return kindOfPunctuation(l.body)
	}
	if c.fields[0].text == "#" && len(c.fields) > 1 { // a comment in TAP, a frame in RSpec
		c.fields = c.fields[1:]
		c.place.first--
		c.place.last--
	}
	if first := &c.fields[0]; first.text[0] != '[' && endsInLevel(first.text) { // it landed after a row of results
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

func kindOfPunctuation(body string) kind {
	switch {
	case strings.Contains(body, "^") || strings.Trim(body, "~ ") == "" || hasAnyPrefix(body, "|", "│", "╵", ": ", "`-", "╰"):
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
