package weakening

import (
	"regexp"
	"strings"
)

// A block is a test or a suite, as offsets into its source.
type block struct {
	isTest        bool
	start         int // of its first attribute
	name, nameEnd int
	headEnd, end  int // the head ends with the line of the name
	indent        int
	parent        *block
	skips         int // its own marks
}

// A line is one that is not blank, without its indentation.
type line struct {
	start, end int
	indent     int
	text       string
}

func linesOf(text string) []line {
	var lines []line
	end := 0
	for whole := range strings.Lines(text) {
		end += len(whole)
		trimmed := strings.TrimLeft(whole, " \t")
		indent := len(whole) - len(trimmed)
		l := line{start: end - len(trimmed), end: end, indent: indent, text: strings.TrimSpace(whole)}
		if l.text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

// continues says that a line is part of what began at an indentation.
func (l line) continues(indent int) bool {
	firstWord, _, _ := strings.Cut(l.text, " ")
	isBracket := strings.ContainsRune("{})]", rune(l.text[0])) || listed("end rescue ensure", firstWord)
	return l.indent > indent || l.indent == indent && isBracket
}

// blocks finds the tests and suites, outer ones first. Indentation says where each ends.
func (s source) blocks() []*block {
	opener := s.lang.opener()
	var blocks []*block
	var open *block
	var attributes *line // the first of those that no declaration has followed yet
	for _, l := range linesOf(s.bare) {
		if open != nil && l.start < open.headEnd {
			continue
		}
		for open != nil && !l.continues(open.indent) {
			open = open.parent
		}
		found := s.blockAt(l, opener)
		switch {
		case found != nil:
			if attributes != nil {
				found.start = attributes.start
			}
			found.parent = open
			blocks = append(blocks, found)
			open, attributes = found, nil
		case s.lang.attribute != "" && strings.HasPrefix(l.text, s.lang.attribute):
			if attributes == nil {
				attributes = &l
			}
		case attributes != nil && !l.continues(attributes.indent):
			attributes = nil
		}
		if found == nil && open != nil && attributes == nil {
			open.skips += len(marksIn(l.text, s.lang.skipBody))
		}
		for b := open; b != nil; b = b.parent {
			b.end = max(l.end, open.headEnd)
		}
	}
	return blocks
}

// opener matches the start of a test, in its first group, or of a suite.
func (lang *language) opener() *regexp.Regexp {
	if lang.suite == "" {
		return regexp.MustCompile(`^(` + lang.test + `)`)
	}
	return regexp.MustCompile(`^(?:(` + lang.test + `)|` + lang.suite + `)`)
}

// blockAt is nil unless a test or a suite starts on the line.
func (s source) blockAt(l line, opener *regexp.Regexp) *block {
	groups := opener.FindStringSubmatchIndex(s.bare[l.start:])
	if groups == nil {
		return nil
	}
	last := len(groups) - 2
	for groups[last] < 0 {
		last -= 2
	}
	nameEnd := l.start + groups[last+1]
	return &block{
		isTest: groups[2] >= 0, start: l.start, indent: l.indent,
		name: l.start + groups[last], nameEnd: nameEnd, headEnd: lineEnd(s.bare, nameEnd),
	}
}

// head is the part of a block that may hold its marks. It stops where a function in the same line starts.
func (s source) head(b *block) string {
	rest, _, _ := strings.Cut(s.bare[b.nameEnd:b.headEnd], "=>")
	return s.bare[b.start:b.nameEnd] + rest
}

// skips counts the marks that keep a block from running: its own, and those of the suites around it.
func (s source) skips(b *block) int {
	if b == nil {
		return 0
	}
	count := b.skips + len(marksIn(s.head(b), s.lang.skipHead))
	count += len(marksIn(s.bare[b.nameEnd:b.headEnd], s.lang.skipBody))
	body := strings.TrimSpace(s.bare[b.headEnd:b.end])
	if listed("return return;", body[:lineEnd(body, 0)]) {
		count++
	}
	return count + s.skips(b.parent)
}

// fileSkips counts the marks that keep a whole file from running. Some are comments, so it reads those too.
func (s source) fileSkips() int {
	count := 0
	for mark := range strings.FieldsSeq(s.lang.skipFile) {
		text := s.bare
		if strings.HasPrefix(mark, s.lang.comment) {
			text = s.raw[:len(s.bare)-len(strings.TrimLeft(s.bare, " \t\n"))]
		}
		count += strings.Count("\n"+text, "\n"+strings.ReplaceAll(mark, "·", " "))
	}
	return count
}
