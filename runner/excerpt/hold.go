package excerpt

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxFreshLines = 16
	maxHeldBytes  = 96 << 10
	manyTests     = 256
)

// A holder keeps back what a test prints between its start and its result, as `go test -v` and GoogleTest
// show them. A passing test's lines are dropped, and a failing test's join the line that names it.
type holder struct {
	grouper grouper
	running string // the test that is printing; empty for none
	started line   // the line that said so
	logged  line   // the last line that it logged; blank for none
	held    map[string][]line
	bytes   int    // in held
	fresh   []line // the running test's latest lines; most tests end before these need copying
	swamped bool   // more tests await their results than can be held, so holding is futile until one has it
}

func (h *holder) add(l *line) {
	switch {
	case l.kind == passing || l.kind == failedTest:
		if h.addEvent(l) {
			return
		}
	case l.kind == crash || l.kind == gaveUp && l.indent == 0:
		if strings.HasPrefix(l.body, "WARNING") { // the test goes on
			h.release(h.running)
			h.resume("")
		}
		h.abandon()
	case l.kind == logging && h.running != "":
		h.logged = *l
	}
	if h.running == "" || h.swamped || l.kind == logging || l.kind == chatter {
		h.grouper.add(l)
		return
	}
	if l.kind == blank {
		return
	}
	if h.fresh = append(h.fresh, *l); len(h.fresh) == maxFreshLines {
		h.shelve()
	}
}

// resume makes test the one that is printing.
func (h *holder) resume(test string) {
	if test != h.running {
		h.shelve()
		h.running = test
	}
}

// shelve copies the running test's fresh lines, which may have long to wait.
func (h *holder) shelve() {
	if len(h.fresh) == 0 {
		return
	}
	if h.held == nil {
		h.held = map[string][]line{}
	}
	lines := h.held[h.running]
	for i := range h.fresh {
		l := &h.fresh[i]
		lines = append(lines, l.withText(strings.Clone(l.text)))
		h.bytes += len(l.text) + lineOverhead
	}
	h.held[strings.Clone(h.running)], h.fresh = lines, h.fresh[:0]
	if h.bytes > maxHeldBytes {
		h.swamped = len(h.held) > manyTests
		h.releaseAll()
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
		if l.kind == failedTest {
			h.abandon()
		}
		h.releaseAll()
		h.resume("")
		return false
	default:
		return false
	}
	name, _, _ = strings.Cut(trimLeft(name), " ")
	name = strings.TrimSuffix(name, ",")
	switch {
	case l.kind == failedTest:
		h.grouper.addFailedTest(l, h.take(name))
		h.resume("")
		return true
	case marker == "RUN" || marker == "CONT" || marker == "NAME":
		h.resume(name)
		h.started, h.logged.kind = *l, blank
	case marker == "PAUSE":
		h.resume("")
	default:
		h.take(name)
		h.resume("")
	}
	h.grouper.add(l)
	return true
}

// abandon reports the running test as failed, since its process ended before it did.
func (h *holder) abandon() {
	if h.running == "" {
		return
	}
	if strings.HasSuffix(h.started.body, " "+h.running) {
		output := h.take(h.running)
		if h.logged.kind == logging {
			h.logged.kind = plain
			output = append(output, h.logged)
		}
		h.started.kind, h.started.exact = failedTest, hashText(0, h.running)
		h.started.wording = hashLetters(h.running)
		h.started.traits |= unfinished
		h.grouper.addFailedTest(&h.started, output)
	}
	h.release(h.running)
	h.resume("")
}

// take removes a test's lines. They are valid until the next line is added.
func (h *holder) take(test string) []line {
	h.swamped = false
	var lines []line
	if len(h.held) > 0 {
		lines = h.held[test]
		delete(h.held, test)
	}
	for i := range lines {
		h.bytes -= len(lines[i].text) + lineOverhead
	}
	if test == h.running {
		fresh := h.fresh
		if h.fresh = h.fresh[:0]; lines == nil {
			return fresh
		}
		lines = append(lines, fresh...)
	}
	return lines
}

func (h *holder) release(test string) { h.passOn(h.take(test)) }

func (h *holder) passOn(lines []line) {
	for i := range lines {
		h.grouper.add(&lines[i])
	}
}

func (h *holder) releaseAll() {
	if h.shelve(); len(h.held) == 0 {
		return
	}
	byFirstLine := func(a, b []line) int { return cmp.Compare(a[0].number, b[0].number) }
	for _, lines := range slices.SortedFunc(maps.Values(h.held), byFirstLine) {
		h.passOn(lines)
	}
	clear(h.held)
	h.bytes = 0
}
