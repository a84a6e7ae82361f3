package excerpt

import "strings"

// hashStable hashes a line without what varies between two runs of the same failure.
// Where a number might be a value under test it stays, since a needless block costs less than a missed one.
func (c *classifier) hashStable(l *line) uint64 {
	if l.kind == tally && !l.is(measures) {
		return 0 // its words change with its numbers, which are compared as a count
	}
	// A test's name may hold "expected" without the line comparing anything.
	holdsValues := l.is(compares) && l.kind != tally && (l.kind != failedTest || containsAny(l.body, "got ", "actual ", "= ", " but "))
	if c.makeup&(hasDigit|hasSlash) == 0 && holdsValues {
		return hashText(0, l.body)
	}
	var h uint64
	if holdsValues && !l.is(needsFile) {
		h = uint64(strings.Count(l.body, " ")) // values may differ in spacing alone
	}
	for i := range c.fields {
		f := &c.fields[i]
		switch f.makeup & (hasDigit | hasSlash) {
		case 0:
			// Banners are padded to a width, and a unit goes with its duration.
			if holdsValues || f.letters != 0 && !f.means(timeUnit) || f.letters == 0 && len(f.text) < 4 && f.text != "[" {
				h = hashText(h, f.text)
			}
		default:
			mayBeValue := holdsValues && !c.isCircumstance(i)
			if !c.isVolatileField(l, i, mayBeValue) {
				h = c.hashStableField(h, f, mayBeValue, !mayBeValue || i == c.place.first)
			}
		}
	}
	return hashText(h, c.unscanned)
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

// isVolatileField judges a number by its place in the line.
func (c *classifier) isVolatileField(l *line, i int, holdsValues bool) bool {
	f := &c.fields[i]
	isPercentage := strings.Contains(f.text, "%") && !strings.HasSuffix(f.text, "%]") // "[ 25%]" is progress
	if f.makeup&hasDigit == 0 || isPercentage {
		return false
	}
	if f.makeup&hasLetter != 0 {
		if holdsValues {
			return f.text[0] == '[' && i == len(c.fields)-1 && isDuration(f.text)
		}
		isAddress := strings.HasPrefix(f.text, "0x") && c.isCircumstance(i)
		return isAddress || isDuration(f.text) || fits(f.text, "0000-00-00T")
	}
	var before, after field
	if i > 0 {
		before = c.fields[i-1]
	}
	if i+1 < len(c.fields) {
		after = c.fields[i+1]
	}
	switch {
	case l.is(located) && i == c.place.last, hasAnySuffix(after.text, "/s", "/s,", "/s."), f.text[0] == '(' && c.fields[0].text == "thread", strings.HasSuffix(f.text, "%]"):
		return true
	case l.kind == failedTest && (i == 0 || before.text == "ok" || before.text == "-" && f.last() == ')'): // its ordinal
		return true
	case i == 1 && f.last() == ':' && strings.HasSuffix(before.text, "sh:"): // the line of a script
		return true
	case l.kind == frame && i == 0 && len(c.fields) == 2: // a count or an ordinal before a place
		return true
	case holdsValues:
		return c.fields[0].text == "@@" || (f.text[0] == '(' || i == 0) && after.means(timeUnit)
	case l.kind == tally:
		return !after.means(badCount) && !before.means(badCount)
	}
	if strings.EqualFold(before.text, "lines:") { // a count, unlike "lines 3-7"
		return false
	}
	isSeconds := f.text[0] == '(' && f.makeup&hasDot != 0 && after.text == "" // as in "name (0.0031)"
	return isSeconds || before.means(volatileKey) || after.means(timeUnit) || f.text[0] == '#' || strings.HasPrefix(f.text, "==") ||
		fits(f.text, "0000-00-00") || fits(f.text, "0000/00/00") || fits(strings.TrimPrefix(f.text, "["), "00:00")
}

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

func (c *classifier) hashStableField(h uint64, f *field, holdsValues, mayLocate bool) uint64 {
	text := f.text
	if f.makeup&hasLetter == 0 && len(text) < len("0.0.0.0:32768") {
		return hashText(h, text)
	}
	if mayLocate && f.makeup&(hasDigit|hasOther) == hasDigit|hasOther {
		if start, end := findPosition(text); start > 0 {
			h, text = hashText(h, text[end:]), text[:start]
		}
	}
	if f.makeup&hasSlash != 0 {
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
		if n := span(text[2:], isHex); n >= shortestAddress || before == "+" || !holdsValues && n >= 6 {
			return n + 2
		}
		return 0
	}
	n := span(text, isHex)
	switch {
	case n < 3:
	case n >= 6 && strings.HasSuffix(before, "@"), n == 5 && hasAnySuffix(before, "localhost:", "127.0.0.1:", "[::1]:"):
		return n
	case holdsValues:
	case n == 8 && len(text) >= uuidLength && text[8] == '-' && text[13] == '-':
		return uuidLength
	case n == 16 && strings.HasSuffix(before, "-"), hasAnySuffix(before, "==", "seed=", "pid=", "(node:", "id=", "req="):
		return n
	}
	return 0
}

// withoutTempFolder reduces a temporary path to its file's name, or to nothing if that may be random too.
func (f folders) withoutTempFolder(text string) string {
	slash := strings.IndexAny(text, `/\`)
	if slash < 0 || slash > 0 && isLower(text[slash-1]) { // a relative path
		return text
	}
	path := text[slash:]
	if rest, ok := f.inTop(strings.TrimPrefix(path, "//")); ok {
		return rest
	}
	inCustomTemp := len(f.temp) > 1 && strings.HasPrefix(path, f.temp)
	if !inCustomTemp && !containsAny(text, "/tmp/", "/var/folders/", `\Temp\`, "$WORK/") {
		return text
	}
	name := strings.TrimRight(text[strings.LastIndexAny(text, `/\`)+1:], `"',:)`)
	stem, extension, _ := strings.Cut(name, ".")
	if extension == "" || stem == "tmp" || strings.Count(path, "/") == 2 || strings.HasPrefix(stem, "tmp") {
		return text[:slash]
	}
	return name
}
