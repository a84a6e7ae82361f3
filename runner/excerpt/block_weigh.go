package excerpt

import "strings"

// A weight says how much a line adds to its block.
type weight uint8

const (
	essential  weight = iota // name, place, message, got and want
	useful                   // further values and frames, the line of source
	background               // shown when there is room
	lastResort               // shown when nothing else explains the failure
	worthless
)

// A quota gives out weights: so many essential lines, then so many useful ones, then so many of background.
type quota [3]int

func (q *quota) next() weight {
	for w := range q {
		if q[w] > 0 {
			q[w]--
			return weight(w)
		}
	}
	return worthless
}

// A weigher weighs the lines of one block, with a quota for each sort.
type weigher struct {
	block *openBlock

	values, frames, messages, prose, source, notes, printed quota
	// Added lines have their own quota, since a diff lists all that it removes first.
	added quota

	lastPlace  int  // the index of the last frame in the project, or -1
	needsPlace bool // no line so far has named a place in the project
}

func newWeigher(b *openBlock) weigher {
	w := weigher{
		block:      b,
		values:     quota{essential: 4, useful: 16, background: 20},
		frames:     quota{essential: 2, useful: 4, background: 6},
		messages:   quota{essential: 3, useful: 10, background: 20},
		prose:      quota{essential: 2, useful: 8, background: 16},
		source:     quota{useful: 3, background: 8},
		notes:      quota{useful: 2, background: 3},
		printed:    quota{background: 3},
		added:      quota{essential: 2, useful: 8, background: 12},
		lastPlace:  -1,
		needsPlace: !b.head().inProject(),
	}
	for i := 1; i < len(b.lines); i++ {
		switch l := &b.lines[i]; {
		case l.kind == value && b.head().isUnderlinedTest(): // pytest marks its message, so the rest is source
			w.prose = quota{background: 10}
		case l.kind == value || l.kind == exception:
			w.prose[essential] = min(w.prose[essential], 1)
		case l.inProject():
			w.lastPlace = i
		}
	}
	return w
}

// weigh returns the lines of b that are worth storing, each with its weight.
func weigh(b *openBlock) []line {
	w := newWeigher(b)
	kept := make([]line, 0, min(len(b.lines)+1, 16))
	if b.lead.kind != blank {
		kept = append(kept, b.lead.detached())
		kept[0].weight = weighLead(b)
	}
	head := b.head()
	head.weight = essential
	head.traits |= heads
	kept = append(kept, head.detached())
	for i := 1; i < len(b.lines); i++ {
		l, above := &b.lines[i], &b.lines[i-1]
		l.weight = w.weighLine(i)
		isSecondValue := i > 1 && l.kind == value && above.kind == value && above.weight != worthless
		if isSecondValue {
			if first, second, ok := focusOnDifference(above, l); ok {
				kept[len(kept)-1] = first.detached()
				*l = second
			}
		}
		if l.weight != worthless {
			kept = append(kept, l.detached())
		}
	}
	return kept
}

// weighLine weighs the block's line at i, which is not its head.
func (w *weigher) weighLine(i int) weight {
	lines := w.block.lines
	l, above := &lines[i], &lines[i-1]
	switch {
	case l.kind == aside:
		return w.printed.next()
	case isBoilerplate(l):
		return worthless
	case l.kind == code:
		return w.weighSource(l)
	case l.kind == call && i+1 < len(lines) && lines[i+1].inProject():
		return background
	case l.kind == call:
		return worthless
	case l.inProject() && w.needsPlace:
		w.needsPlace = false
		return essential
	case l.kind == note && !l.is(saysWarning):
		return w.notes.next()
	case l.kind == frame:
		next := w.frames.next()
		if i == w.lastPlace && w.block.head().kind != crash {
			return essential // Python's innermost frame comes last
		}
		return next
	case l.diffSide() == added:
		return w.added.next()
	case l.kind == value, l.is(compares) && !l.kind.canHeadBlock():
		return w.values.next()
	case above.kind == value && hasAnySuffix(above.body, ":", "|-"): // a value on the line after its label
		return w.values.next()
	case l.kind == note, l.kind.canHeadBlock():
		return w.messages.next()
	}
	return w.prose.next()
}

func (w *weigher) weighSource(l *line) weight {
	if l.body[0] == '>' { // the failing line, marked among its neighbours
		return useful
	}
	if strings.Trim(l.body, "|│ ") == "" {
		return worthless
	}
	next := w.source.next()
	if next == useful && l.wording == 0 { // only an underline
		return background
	}
	return next
}

func weighLead(b *openBlock) weight {
	head, lead := b.head(), &b.lead
	givesPlace := head.is(needsFile) || head.is(foreign) && lead.inProject()
	namesTAPTest := head.kind == failedTest && hasAnyPrefix(lead.body, "# ") && hasAnyPrefix(head.body, "not ok")
	switch {
	case givesPlace, namesTAPTest, b.isLogged():
		return essential
	case lead.kind == logging, head.kind == warning, head.kind == failedTest && lead.kind != frame:
		return lastResort
	case head.kind.canHeadBlock(), head.kind == gaveUp:
		return useful
	}
	return lastResort
}

// focusOnDifference cuts what two long values have in common, which clipping would keep in place of their difference.
func focusOnDifference(a, b *line) (first, second line, ok bool) {
	const margin = 30
	valueStart := func(l *line) int {
		label := strings.IndexAny(l.body[:min(len(l.body), margin)], ":+-") + 1
		return l.bodyStart() + label + span(l.body[label:], isSpace)
	}
	startA, startB := valueStart(a), valueStart(b)
	valueA, valueB := a.text[startA:], b.text[startB:]
	common := 0
	for common < min(len(valueA), len(valueB)) && valueA[common] == valueB[common] {
		common++
	}
	if common < 4*margin {
		return line{}, line{}, false
	}
	cut := func(l *line, start int) line {
		text := l.text[:start+margin] + innerCutMark + l.text[start+common-margin:]
		return l.withText(strings.ToValidUTF8(text, ""))
	}
	return cut(a, startA), cut(b, startB), true
}

// isBoilerplate recognises what runners print about every failure alike.
func isBoilerplate(l *line) bool {
	return l.body == "E" || hasAnyPrefix(l.body, "duration_ms:", "failureType:", "generatedMessage:", "operator:",
		"type: '", "stack: |", "code: 'ERR_ASSERTION'", "name: 'AssertionError'", "In file included from",
		"= help: for further information")
}
