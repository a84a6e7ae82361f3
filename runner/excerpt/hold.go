package excerpt

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxHeldLines = 400
	maxHeldBytes = 64 << 10
)

// A holder keeps back what a test prints between its start and its result, as `go test -v` and GoogleTest
// show them. A passing test's lines are dropped, and a failing test's join the line that names it.
type holder struct {
	grouper      grouper
	running      string // the test that is printing; empty for none
	held         map[string][]line
	lines, bytes int
}

func (h *holder) resume(test string) { h.running = test }

func (h *holder) add(l *line) {
	switch {
	case l.kind == passing || l.kind == failedTest:
		if h.addEvent(l) {
			return
		}
	case l.kind == crash || l.kind == gaveUp && l.indent == 0:
		h.release(h.running)
		h.running = ""
	}
	if h.running == "" || l.kind == logging || l.kind == chatter {
		h.grouper.add(l)
		return
	}
	if l.kind == blank {
		return
	}
	if h.held == nil {
		h.held = map[string][]line{}
	}
	kept := l.detached()
	h.held[h.running] = append(h.held[h.running], kept)
	h.lines++
	h.bytes += len(kept.text)
	if h.lines > maxHeldLines || h.bytes > maxHeldBytes {
		h.releaseAll()
		h.running = ""
	}
}

// addEvent handles the start or the result of a test, and reports whether l was one.
func (h *holder) addEvent(l *line) bool {
	var marker, name string
	switch {
	case hasAnyPrefix(l.body, "=== ", "--- "):
		marker, name, _ = strings.Cut(l.body[len("=== "):], " ")
	case len(l.body) > len("[ RUN      ]") && l.body[0] == '[' && l.body[len("[ RUN      ")] == ']':
		marker, name = strings.Trim(l.body[:len("[ RUN      ")], "[ "), l.body[len("[ RUN      ]"):]
	case hasAnyPrefix(l.body, "FAIL\t", "ok  \t"): // the end of a package
		h.releaseAll()
		h.running = ""
		return false
	default:
		return false
	}
	name, _, _ = strings.Cut(trimLeft(name), " ")
	name = strings.TrimSuffix(name, ",")
	switch {
	case l.kind == failedTest:
		h.running = ""
		h.grouper.addFailedTest(l, h.take(name))
		return true
	case marker == "RUN" || marker == "CONT" || marker == "NAME":
		h.running = name
	case marker == "PAUSE":
		h.running = ""
	default:
		h.running = ""
		h.take(name)
	}
	h.grouper.add(l)
	return true
}

func (h *holder) take(test string) []line {
	if h.lines == 0 {
		return nil
	}
	lines := h.held[test]
	delete(h.held, test)
	h.lines -= len(lines)
	for i := range lines {
		h.bytes -= len(lines[i].text)
	}
	return lines
}

func (h *holder) release(test string) {
	lines := h.take(test)
	for i := range lines {
		h.grouper.add(&lines[i])
	}
}

func (h *holder) releaseAll() {
	if h.lines == 0 {
		return
	}
	byFirstLine := func(a, b string) int { return cmp.Compare(h.held[a][0].number, h.held[b][0].number) }
	for _, test := range slices.SortedFunc(maps.Keys(h.held), byFirstLine) {
		h.release(test)
	}
}
