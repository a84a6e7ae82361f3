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
	running string            // the test that is printing; empty for none
	started line              // the line that said so
	logged  line              // the last line that it logged; blank for none
	held    map[string][]line // by test
	bytes   int               // in held
	fresh   []line            // the running test's latest lines; most tests end before these need copying
	swamped bool              // more tests await their results than can be held, so holding is futile until one has it
}

func (h *holder) add(l *line) {
	switch {
	case l.kind == passing || l.kind == failedTest:
		if event, ok := parseTestEvent(l.body); ok {
			h.addEvent(l, event)
			return
		}
		if hasAnyPrefix(l.body, "FAIL\t", "ok  \t") {
			h.endPackage(l)
		}
	case l.kind == crash || l.kind == gaveUp && l.indent == 0:
		if strings.HasPrefix(l.body, "WARNING") { // a race, after which the test goes on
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
	h.fresh = append(h.fresh, *l)
	if len(h.fresh) == maxFreshLines {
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
	h.held[strings.Clone(h.running)] = lines
	h.fresh = h.fresh[:0]
	if h.bytes > maxHeldBytes {
		h.swamped = len(h.held) > manyTests
		h.releaseAll()
	}
}

// A testEvent is the start or the result of a test.
type testEvent struct{ marker, test string }

// parseTestEvent reads "=== RUN   TestTax", "--- PASS: TestTax (0.00s)" and "[ RUN      ] Cart.Tax".
func parseTestEvent(body string) (testEvent, bool) {
	const bracket = len("[ RUN      ") // the index of the closing one
	var marker, rest string
	switch {
	case hasAnyPrefix(body, "=== ", "--- "):
		marker, rest, _ = cutByte(body[len("=== "):], ' ')
	case len(body) > bracket+1 && body[0] == '[' && body[bracket] == ']':
		marker, rest = strings.Trim(body[:bracket], "[ "), body[bracket+1:]
	default:
		return testEvent{}, false
	}
	test, _, _ := cutByte(trimLeft(rest), ' ')
	return testEvent{marker: marker, test: strings.TrimSuffix(test, ",")}, true
}

func (h *holder) addEvent(l *line, event testEvent) {
	if l.kind == failedTest {
		h.grouper.addFailedTest(l, h.take(event.test))
		h.resume("")
		return
	}
	switch event.marker {
	case "RUN", "CONT", "NAME":
		h.resume(event.test)
		h.started = *l
		h.logged.kind = blank
	case "PAUSE":
		h.resume("")
	default: // it passed, so its lines are dropped
		h.take(event.test)
		h.resume("")
	}
	h.grouper.add(l)
}

// endPackage passes on all that is held at the result of a Go package, after which its tests have none.
func (h *holder) endPackage(result *line) {
	if result.kind == failedTest {
		h.abandon()
	}
	h.releaseAll()
	h.resume("")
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
		h.fresh = h.fresh[:0]
		if lines == nil {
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

// releaseAll passes on the lines of every test, in the order of their first lines.
func (h *holder) releaseAll() {
	h.shelve()
	if len(h.held) == 0 {
		return
	}
	byFirstLine := func(a, b []line) int { return cmp.Compare(a[0].number, b[0].number) }
	for _, lines := range slices.SortedFunc(maps.Values(h.held), byFirstLine) {
		h.passOn(lines)
	}
	clear(h.held)
	h.bytes = 0
}
