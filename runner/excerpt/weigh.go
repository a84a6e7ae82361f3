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

// weigh returns the lines of d that are worth storing.
func weigh(d *draft) []line {
	head := d.head()
	values, frames, messages := quota{4, 16, 20}, quota{2, 4, 6}, quota{3, 10, 20}
	added := quota{2, 8, 12} // apart from values, since a diff lists all that it removes first
	prose, source, notes, printed := quota{2, 8, 16}, quota{0, 3, 8}, quota{0, 2, 3}, quota{0, 0, 3}
	lastFrame, needsPlace := -1, !head.inProject()
	for i := 1; i < len(d.lines); i++ {
		switch l := &d.lines[i]; {
		case l.kind == value && head.body[0] == '_': // pytest marks its message, so the rest is source
			prose = quota{0, 0, 10}
		case l.kind == value || l.kind == exception:
			prose[essential] = min(prose[essential], 1)
		case l.inProject():
			lastFrame = i
		}
	}

	kept := make([]line, 0, min(len(d.lines)+1, 16))
	if d.lead.kind != blank {
		kept = append(kept, d.lead.detached())
		kept[0].weight = weighLead(d)
	}
	head.weight = essential
	head.traits |= heads
	kept = append(kept, head.detached())
	for i := 1; i < len(d.lines); i++ {
		l, above := &d.lines[i], &d.lines[i-1]
		switch {
		case l.kind == aside:
			l.weight = printed.next()
		case isBoilerplate(l):
			l.weight = worthless
		case l.kind == code:
			l.weight = weighSource(l, &source)
		case l.kind == call:
			l.weight = worthless
			if i+1 < len(d.lines) && d.lines[i+1].inProject() {
				l.weight = background
			}
		case l.inProject() && needsPlace:
			l.weight, needsPlace = essential, false
		case l.kind == note && !l.is(saysWarning):
			l.weight = notes.next()
		case l.kind == frame:
			if l.weight = frames.next(); i == lastFrame && head.kind != crash {
				l.weight = essential // Python's innermost frame comes last
			}
		case l.diffSide() == '+':
			l.weight = added.next()
		case l.kind == value, l.is(compares) && l.kind < warning, above.kind == value && hasAnySuffix(above.body, ":", "|-"):
			l.weight = values.next()
		case l.kind >= note:
			l.weight = messages.next()
		default:
			l.weight = prose.next()
		}
		if l.kind == value && above.kind == value && above.weight != worthless && i > 1 {
			if first, second, ok := focusOnDifference(above, l); ok {
				kept[len(kept)-1], *l = first.detached(), second
			}
		}
		if l.weight != worthless {
			kept = append(kept, l.detached())
		}
	}
	return kept
}

// focusOnDifference cuts what two long values have in common, which clipping would keep in place of their difference.
func focusOnDifference(a, b *line) (first, second line, ok bool) {
	const margin = 30
	valueStart := func(l *line) int {
		label := strings.IndexAny(l.body[:min(len(l.body), margin)], ":+-") + 1
		return l.bodyStart() + label + span(l.body[label:], isSpace)
	}
	startA, startB := valueStart(a), valueStart(b)
	common := 0
	for startA+common < len(a.text) && startB+common < len(b.text) && a.text[startA+common] == b.text[startB+common] {
		common++
	}
	if common < 4*margin {
		return first, second, false
	}
	cut := func(l *line, start int) line {
		return l.withText(strings.ToValidUTF8(l.text[:start+margin]+"["+cutMark+"]"+l.text[start+common-margin:], ""))
	}
	return cut(a, startA), cut(b, startB), true
}

func weighLead(d *draft) weight {
	head := d.head()
	switch {
	case head.is(needsFile), d.isLogged(), head.is(foreign) && d.lead.inProject(),
		head.kind == failedTest && strings.HasPrefix(d.lead.body, "# ") && strings.HasPrefix(head.body, "not ok"):
		return essential
	case d.lead.kind == logging, head.kind == tally:
		return lastResort
	case head.kind == failedTest && d.lead.kind != frame, head.kind == warning, head.kind < warning && head.kind != gaveUp:
		return lastResort
	}
	return useful
}

func weighSource(l *line, source *quota) weight {
	if l.body[0] == '>' { // the failing line, marked among its neighbours
		return useful
	}
	if strings.Trim(l.body, "|│ ") == "" {
		return worthless
	}
	if w := source.next(); w != useful || l.wording != 0 {
		return w
	}
	return background
}

// isBoilerplate recognises what runners print about every failure alike.
func isBoilerplate(l *line) bool {
	return l.body == "E" || hasAnyPrefix(l.body, "duration_ms:", "failureType:", "generatedMessage:", "operator:", "type: '", "stack: |",
		"code: 'ERR_ASSERTION'", "name: 'AssertionError'", "In file included from", "= help: for further information")
}
