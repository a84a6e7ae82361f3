package excerpt

import "strings"

const (
	draftLines = 96
	draftTail  = 24 // of those, how many are the latest when a block has more
	maxAlike   = 6  // lines in a row of one shape
)

// A rank says how sure it is that a block tells why the check failed.
type rank uint8

const (
	rankFailure rank = iota
	rankMention      // a failed test's name and no more
	rankSuspect
	rankWarning
	rankEnding // a tally, or a wrapper's last word
	rankLogged
	rankPlain
	rankCount
)

// A draft is the block being gathered.
type draft struct {
	lines []line // the head first
	lead  line   // a line above the head that explains it; blank if none
	count int    // of lines offered, kept or not

	rank           rank
	wording, shape uint64 // tell which blocks repeat each other
	identity       uint64 // salts the signature, so that one message under two tests makes two failures
	traits         trait  // of all lines
	hasLocation    bool
	hasException   bool
	removes        bool // it holds a line that a diff removes
	keyLines       int
	alike          int
	underForeign   bool // the latest line with a location was a dependency's frame
	foreignIndent  int32
}

func (d *draft) head() *line { return &d.lines[0] }

func (d *draft) reset(head, lead *line) {
	*d = draft{lines: append(d.lines[:0], *head), count: 1, wording: head.wording, shape: head.shape, identity: head.exact, traits: head.traits}
	d.hasLocation = head.inProject()
	d.removes = head.diffSide() == '-'
	d.hasException = head.kind == exception && !strings.HasPrefix(head.body, "Traceback")
	if lead != nil {
		d.lead = *lead
		if head.is(needsFile) || head.is(foreign) && lead.inProject() {
			d.wording, d.identity = mix(d.wording, lead.wording), mix(d.identity, lead.exact)
		}
	}
}

// isLogged reports whether the block is an exception that an application caught and logged.
func (d *draft) isLogged() bool {
	return d.head().kind == exception && d.lead.is(errorLevel)
}

func (d *draft) add(l *line, s *signature) {
	head := d.head()
	d.count++
	if l.is(pointsBack) && d.count == 2 {
		d.wording, d.identity = mix(d.wording, l.wording), mix(d.identity, l.exact)
	}
	if d.isForeignDetail(l) {
		return
	}
	d.traits |= l.traits
	d.removes = d.removes || l.diffSide() == '-'
	d.hasLocation = d.hasLocation || l.inProject()
	d.hasException = d.hasException || l.kind == exception && !strings.HasPrefix(l.body, "Traceback")
	d.sign(l, s)
	// A message tells failures apart, while the source quoted beside it does not.
	isMessage := l.kind == value || l.kind >= warning || head.kind == failedTest && l.kind == frame ||
		l.kind == note && l.is(saysWarning) || l.kind != code && strings.HasPrefix(l.body, "symbol:")
	if isMessage && d.keyLines < 4 {
		d.keyLines++
		d.wording, d.shape = mix(d.wording, l.wording), mix(d.shape, l.shape)
	}
	d.keep(l)
}

// isForeignDetail drops the frames and notes of dependencies, with the function above and the source below each.
func (d *draft) isForeignDetail(l *line) bool {
	if !l.is(located) {
		d.underForeign = d.underForeign && (l.kind == code || l.indent > d.foreignIndent && l.kind != value && l.kind < warning)
		return d.underForeign
	}
	d.underForeign = l.is(foreign) && (l.kind == frame || l.kind == note) && !l.is(pointsBack) || strings.HasPrefix(l.body, "from ") && d.head().kind == failure
	d.foreignIndent = l.indent
	if last := len(d.lines) - 1; d.underForeign && last > 0 && d.lines[last].kind == call {
		d.lines = d.lines[:last]
	}
	return d.underForeign
}

func (d *draft) sign(l *line, s *signature) {
	head := d.head()
	switch {
	case l.kind == code && l.body[0] == '>' && head.kind == failedTest: // the failing line, marked among its neighbours
		s.failing.add(mix(d.identity, hashText(0, strings.TrimLeft(l.body, ">0123456789| "))))
	case l.kind == code || l.kind == call || l.kind == rule, quotesSourceOf(head, l):
	case head.kind < warning:
		s.addStray(l)
	case head.kind == crash && l.kind == plain && d.count > 3:
		// Registers, memory dumps and the roles of racing threads differ in every run.
	default:
		// A message counts each time that it is given. How often a frame or a race repeats is chance.
		if l.is(located|compares) && l.kind != frame && head.kind == failedTest && !head.is(unfinished) {
			s.failing.addCounted(mix(d.identity, l.exact))
		} else {
			s.failing.add(mix(d.identity, l.exact))
		}
		if head.kind == failedTest && !head.is(unfinished) || head.kind == exception {
			s.cite(d.identity, l)
		}
		if above := &d.lines[len(d.lines)-1]; l.kind == frame && above.kind == call {
			function := above.body[:max(strings.LastIndexByte(above.body, '('), 0)] // without its arguments
			s.failing.add(hashText(d.identity, function))
		}
	}
}

// quotesSourceOf recognises "12   call(x);" under "a.ts:12:3 - error".
func quotesSourceOf(head, l *line) bool {
	digits := span(l.body, isDigit)
	return digits > 0 && head.is(located) && strings.Contains(head.body, ":"+l.body[:digits]+":")
}

// addPrinted takes a line that the failing test printed, which is context and no part of the failure.
func (d *draft) addPrinted(l *line) {
	printed := *l
	printed.kind, printed.traits = aside, 0
	if len(d.lines) < draftLines {
		d.keep(&printed)
	}
}

func (d *draft) keep(l *line) {
	last := &d.lines[len(d.lines)-1]
	isOneSide := l.diffSide() != 0 && l.diffSide() == last.diffSide()
	isAlike := l.shape == last.shape && l.kind != value && l.kind != frame && (l.shape != 0 || l.kind == aside)
	if l.kind != last.kind || !isOneSide && !isAlike {
		d.alike = 0
	} else if d.alike++; d.alike >= maxAlike && l.wording == last.wording && isAlike || d.alike >= 4*maxAlike {
		return
	}
	if l.kind == frame {
		place, _, _ := strings.Cut(l.body, " fp=")
		for i := range d.lines {
			if rest, ok := strings.CutPrefix(d.lines[i].body, place); ok && (rest == "" || rest[0] == ' ') { // recursion, or many threads in one place
				if last.kind == call && len(d.lines) > 1 {
					d.lines = d.lines[:len(d.lines)-1]
				}
				return
			}
		}
	}
	if len(d.lines) == draftLines+draftTail {
		d.lines = append(d.lines[:draftLines-draftTail], d.lines[draftLines:]...)
	}
	d.lines = append(d.lines, *l)
}

// finish ranks the block and signs its head.
func (d *draft) finish(s *signature) {
	d.rank = d.judge()
	head := d.head()
	switch {
	case head.kind == crash, d.isLogged():
		s.failing.add(d.identity) // how often a race or a retry happens is chance
	case head.kind >= warning:
		s.failing.addCounted(d.identity)
	default:
		s.addStray(head)
	}
	if head.kind == failedTest || head.kind == crash || head.kind == finding && head.is(compares) {
		s.cite(d.identity, head)
	}
	if rest, ok := strings.CutPrefix(head.body, "FAIL\t"); ok {
		importPath, _, _ := strings.Cut(rest, "\t")
		s.endGoPackage(importPath)
	}
	s.recognised = s.recognised || d.rank == rankFailure
	s.namesFailure = s.namesFailure || d.rank == rankMention
}

func (d *draft) judge() rank {
	switch head := d.head(); head.kind {
	case failedTest:
		if len(d.lines) == 1 && !head.is(located) {
			return rankMention
		}
		return rankFailure
	case finding:
		if d.traits&(saysError|saysWarning) == saysWarning {
			return rankWarning
		}
		return rankFailure
	case exception:
		if d.isLogged() {
			return rankLogged
		}
		return rankFailure
	case failure, crash, diffStart:
		return rankFailure
	case warning:
		return rankWarning
	case note:
		if head.is(located) {
			return rankWarning
		}
		return rankPlain
	case suspect, value, frame, fileName:
		if head.is(foreign) {
			return rankPlain
		}
		if d.hasLocation && d.count > 1 && head.kind != frame {
			return rankFailure
		}
		return rankSuspect
	case plain:
		if d.hasLocation {
			return rankSuspect
		}
	case tally, gaveUp:
		return rankEnding
	case logging:
		return rankLogged
	}
	return rankPlain
}
