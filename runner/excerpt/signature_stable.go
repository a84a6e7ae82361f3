package excerpt

import "strings"

// hashStable hashes a line without what varies between two runs of the same failure.
// Where a number might be a value under test it stays, since a needless block costs less than a missed one.
func (c *classifier) hashStable(l *line) uint64 {
	if l.kind == tally && !l.is(measures) {
		return 0 // its words change with its numbers, which are compared as a count
	}
	holdsValues := holdsValues(l)
	if holdsValues && !c.classes.has(digit|slash) {
		return hashText(0, l.body)
	}
	var hash uint64
	if holdsValues && !l.is(needsFile) {
		hash = uint64(strings.Count(l.body, " ")) // values may differ in spacing alone
	}
	for i := range c.fields {
		f := &c.fields[i]
		if !f.has(digit | slash) {
			if holdsValues || !isPadding(f) {
				hash = hashText(hash, f.text)
			}
			continue
		}
		mayBeValue := holdsValues && !c.isCircumstance(i)
		if !c.isVolatileField(l, i, mayBeValue) {
			hash = c.hashStableField(hash, f, mayBeValue, !mayBeValue || i == c.place.first)
		}
	}
	return hashText(hash, c.unscanned)
}

// holdsValues reports whether l has a got or a want. A test's name may hold "expected" and compare nothing.
func holdsValues(l *line) bool {
	if !l.is(compares) || l.kind == tally {
		return false
	}
	return l.kind != failedTest || containsAny(l.body, "got ", "actual ", "= ", " but ")
}

// isPadding recognises a field whose presence depends on a number: a banner's rule, the bracket of "[ 25%]",
// or the unit of a duration.
func isPadding(f *field) bool {
	if f.letters != 0 {
		return f.means(timeUnit)
	}
	return len(f.text) >= 4 || f.text == "["
}

// isCircumstance reports whether a field tells when or where, as in "got 1, want 2 after 3s".
func (c *classifier) isCircumstance(i int) bool {
	if i == 0 {
		return false
	}
	if f := &c.fields[i]; f.text[0] == '(' && f.last() == ')' && !c.fields[i-1].means(valueWord) {
		return true
	}
	switch strings.TrimLeft(c.fields[i-1].text, "([") {
	case "in", "after", "took", "elapsed", "at", "line", "pid", "seed", "goroutine", "address", "addr":
		return true
	}
	return false
}

// isVolatileField reports whether the field at i is a number that varies between runs, judging by its place.
func (c *classifier) isVolatileField(l *line, i int, mayBeValue bool) bool {
	f := &c.fields[i]
	if !f.has(digit) {
		return false
	}
	if f.has(symbol) && strings.Contains(f.text, "%") && !strings.HasSuffix(f.text, "%]") { // "[ 25%]" is progress
		return false
	}
	switch {
	case !f.has(letter):
		return c.isVolatileNumber(l, i, mayBeValue)
	case mayBeValue: // only a closing "[3ms]"
		return f.text[0] == '[' && i == len(c.fields)-1 && isDuration(f.text)
	}
	isAddress := strings.HasPrefix(f.text, "0x") && c.isCircumstance(i)
	return isAddress || isDuration(f.text) || fits(f.text, "0000-00-00T")
}

func (c *classifier) isVolatileNumber(l *line, i int, mayBeValue bool) bool {
	f, before, after := &c.fields[i], &field{}, &field{}
	if i > 0 {
		before = &c.fields[i-1]
	}
	if i+1 < len(c.fields) {
		after = &c.fields[i+1]
	}
	switch {
	case l.is(located) && i == c.place.last: // line 12
		return true
	case hasAnySuffix(after.text, "/s", "/s,", "/s."), strings.HasSuffix(f.text, "%]"): // 312 runs/s, [ 25%]
		return true
	case f.text[0] == '(' && c.firstField().text == "thread": // thread 'tax' (94) panicked
		return true
	case l.kind == failedTest && isOrdinal(i, f, before):
		return true
	case i == 1 && f.last() == ':' && strings.HasSuffix(before.text, "sh:"): // sh: 7: ruff: not found
		return true
	case l.kind == frame && i == 0 && len(c.fields) == 2: // 2  src/a.ts:3
		return true
	case mayBeValue: // only "@@ -3 +3 @@" and "(3 ms)"
		return c.firstField().text == "@@" || (f.text[0] == '(' || i == 0) && after.means(timeUnit)
	case l.kind == tally:
		return !after.means(badCount) && !before.means(badCount)
	case strings.EqualFold(before.text, "lines:"): // a count, unlike "lines 3-7"
		return false
	case before.means(volatileKey), after.means(timeUnit): // seed 4711, 3 seconds
		return true
	case f.text[0] == '(' && f.has(dot) && after.text == "": // adds tax (0.0031)
		return true
	}
	return hasAnyPrefix(f.text, "#", "==") || isDateOrTime(f.text) // "#3" is a frame, "==42==" a process
}

// isOrdinal recognises the numbers of "3) adds tax", "not ok 3" and "(FAILED - 3)".
func isOrdinal(i int, f, before *field) bool {
	return i == 0 || before.text == "ok" || before.text == "-" && f.last() == ')'
}

func isDateOrTime(text string) bool {
	return fits(text, "0000-00-00") || fits(text, "0000/00/00") || fits(strings.TrimPrefix(text, "["), "00:00")
}

// isDuration recognises "3ms", "(1m2.5s)" and their like.
func isDuration(text string) bool {
	text = text[span(text, func(c byte) bool { return c == '(' || c == '[' }):]
	if text == "" || !isDigit(text[0]) {
		return false
	}
	switch strings.TrimLeft(strings.TrimRight(text, ")],.:;"), "0123456789.hm") {
	case "s", "µs", "μs", "us", "ns", "sec":
		return true
	}
	return false
}

// hashStableField adds a field to h, without its line number, temporary folder, addresses and ids.
func (c *classifier) hashStableField(h uint64, f *field, holdsValues, mayLocate bool) uint64 {
	text := f.text
	if !f.has(letter) && len(text) < len("0.0.0.0:32768") {
		return hashText(h, text)
	}
	if mayLocate && f.classes.hasAll(digit|symbol) {
		if start, end := findPosition(text); start > 0 {
			h = hashText(h, text[end:])
			text = text[:start]
		}
	}
	if f.has(slash) {
		text = c.withoutTempFolder(text)
	}
	start := 0
	for i := 0; i < len(text); i++ {
		if !isHex(text[i]) || i > 0 && isAlphanumeric(text[i-1]) {
			continue
		}
		if n := volatileLength(text[:i], text[i:], holdsValues); n > 0 {
			h = hashText(h, text[start:i])
			i += n
			start = i
		}
	}
	return hashText(h, text[start:])
}

// volatileLength measures the address, port, process id or random id that starts text.
func volatileLength(before, text string, holdsValues bool) int {
	const (
		shortestAddress = 9 // digits; fewer may well be a value
		uuidLength      = 36
	)
	if strings.HasPrefix(text, "0x") {
		n := span(text[2:], isHex)
		isOffset := before == "+"
		if n >= shortestAddress || isOffset || !holdsValues && n >= 6 {
			return n + 2
		}
		return 0
	}
	n := span(text, isHex)
	switch {
	case n < 3:
	case n >= 6 && strings.HasSuffix(before, "@"): // Cart@1b6d3586
		return n
	case n == 5 && hasAnySuffix(before, "localhost:", "127.0.0.1:", "[::1]:"):
		return n
	case holdsValues:
	case n == 8 && len(text) >= uuidLength && text[8] == '-' && text[13] == '-':
		return uuidLength
	case n == 16 && strings.HasSuffix(before, "-"): // app-71ce70495b798487
		return n
	case hasAnySuffix(before, "==", "seed=", "pid=", "(node:", "id=", "req="):
		return n
	}
	return 0
}

// withoutTempFolder reduces a temporary path to its file's name, or to nothing if that may be random too.
func (f folders) withoutTempFolder(text string) string {
	root := strings.IndexAny(text, `/\`)
	if root < 0 || root > 0 && isLower(text[root-1]) { // a relative path
		return text
	}
	path := text[root:]
	if rest, ok := f.inTop(strings.TrimPrefix(path, "//")); ok {
		return rest
	}
	inCustomTemp := len(f.temp) > 1 && strings.HasPrefix(path, f.temp)
	if !inCustomTemp && !containsAny(text, "/tmp/", "/var/folders/", `\Temp\`, "$WORK/") {
		return text
	}
	name := strings.TrimRight(text[strings.LastIndexAny(text, `/\`)+1:], `"',:)`)
	stem, extension, _ := strings.Cut(name, ".")
	mayBeRandom := extension == "" || strings.HasPrefix(stem, "tmp") || strings.Count(path, "/") == 2
	if mayBeRandom {
		return text[:root]
	}
	return name
}
