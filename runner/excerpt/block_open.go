package excerpt

import "strings"

const (
	blockLines  = 96
	blockTail   = 24 // of those, how many are the latest when a block has more
	maxAlike    = 6  // lines in a row of one wording
	maxRun      = 24 // lines in a row of one shape, or on one side of a diff
	maxKeyLines = 4  // messages that tell a block from another
)

// A rank says how sure it is that a block tells why the check failed. A lower rank is surer.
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

// An openBlock is the block being gathered.
type openBlock struct {
	lines []line // the head first
	lead  line   // a line above the head that explains it; blank if none
	count int    // of lines offered, kept or not

	rank           rank   // set by finish
	wording, shape uint64 // tell which blocks repeat each other
	identity       uint64 // salts the signature, so that one message under two tests makes two failures
	traits         trait  // of all lines
	hasLocation    bool   // in the project
	hasException   bool
	removes        bool // it holds a line that a diff removes
	keyLines       int  // messages that went into wording and shape
	alike          int  // how many of the latest lines are like the one before
	underForeign   bool // the latest line with a location was a dependency's frame
	foreignIndent  int32
}

func (b *openBlock) head() *line { return &b.lines[0] }
func (b *openBlock) last() *line { return &b.lines[len(b.lines)-1] }

// reset starts a new block. lead may be nil.
func (b *openBlock) reset(head, lead *line) {
	*b = openBlock{
		lines:        append(b.lines[:0], *head),
		count:        1,
		wording:      head.wording,
		shape:        head.shape,
		identity:     head.exact,
		traits:       head.traits,
		hasLocation:  head.inProject(),
		hasException: head.namesException(),
		removes:      head.diffSide() == removed,
	}
	if lead == nil {
		return
	}
	b.lead = *lead
	if head.is(needsFile) || head.is(foreign) && lead.inProject() {
		b.addPlace(lead)
	}
}

// addPlace makes a line that says where the failure is part of what the block is known by.
func (b *openBlock) addPlace(l *line) {
	b.wording = mix(b.wording, l.wording)
	b.identity = mix(b.identity, l.exact)
}

// isLogged reports whether the block is an exception that an application caught and logged.
func (b *openBlock) isLogged() bool {
	return b.head().kind == exception && b.lead.is(errorLevel)
}

func (b *openBlock) add(l *line, s *signature) {
	b.count++
	if l.is(pointsBack) && b.count == 2 {
		b.addPlace(l)
	}
	b.followForeign(l)
	if b.underForeign {
		return
	}
	b.traits |= l.traits
	b.removes = b.removes || l.diffSide() == removed
	b.hasLocation = b.hasLocation || l.inProject()
	b.hasException = b.hasException || l.namesException()
	s.addDetail(b, l)
	if b.keyLines < maxKeyLines && b.isMessage(l) {
		b.keyLines++
		b.wording = mix(b.wording, l.wording)
		b.shape = mix(b.shape, l.shape)
	}
	b.keep(l)
}

// isMessage reports whether l tells failures apart, as the source quoted beside a message does not.
func (b *openBlock) isMessage(l *line) bool {
	switch {
	case l.kind == value, l.kind.canHeadBlock():
		return true
	case l.kind == frame && b.head().kind == failedTest, l.kind == note && l.is(saysWarning):
		return true
	}
	return l.kind != code && strings.HasPrefix(l.body, "symbol:") // javac's "cannot find symbol" names it here
}

// followForeign notes whether l is a dependency's frame or note, or the source below one. It drops the function above.
func (b *openBlock) followForeign(l *line) {
	if !l.is(located) {
		isDetail := l.indent > b.foreignIndent && l.kind != value && !l.kind.canHeadBlock()
		b.underForeign = b.underForeign && (l.kind == code || isDetail)
		return
	}
	isForeignFrame := l.is(foreign) && (l.kind == frame || l.kind == note) && !l.is(pointsBack)
	isIncludeChain := b.head().kind == failure && strings.HasPrefix(l.body, "from ")
	b.underForeign = isForeignFrame || isIncludeChain
	b.foreignIndent = l.indent
	if b.underForeign {
		b.dropLastCall()
	}
}

// dropLastCall removes the function that stands above a frame which is not kept.
func (b *openBlock) dropLastCall() {
	if len(b.lines) > 1 && b.last().kind == call {
		b.lines = b.lines[:len(b.lines)-1]
	}
}

// addPrinted takes a line that the failing test printed, which is context and no part of the failure.
func (b *openBlock) addPrinted(l *line) {
	printed := *l
	printed.kind, printed.traits = aside, 0
	if len(b.lines) < blockLines {
		b.keep(&printed)
	}
}

// keep stores l, unless it is one too many of a run or a frame that the block has. A full block loses its middle.
func (b *openBlock) keep(l *line) {
	if b.extendsLongRun(l) {
		return
	}
	if l.kind == frame && b.hasFrame(l) { // recursion, or many threads in one place
		b.dropLastCall()
		return
	}
	if len(b.lines) == blockLines+blockTail {
		b.lines = append(b.lines[:blockLines-blockTail], b.lines[blockLines:]...)
	}
	b.lines = append(b.lines, *l)
}

// extendsLongRun counts l if it is like the line before, and reports whether there are now too many.
func (b *openBlock) extendsLongRun(l *line) bool {
	last := b.last()
	var inRun, isRepeat bool
	switch {
	case l.kind != last.kind, l.kind == frame:
	case l.kind == value:
		side := l.diffSide()
		inRun = side != noSide && side == last.diffSide()
	default:
		inRun = l.shape == last.shape && (l.shape != 0 || l.kind == aside)
		isRepeat = l.wording == last.wording
	}
	if !inRun {
		b.alike = 0
		return false
	}
	b.alike++
	return b.alike >= maxRun || b.alike >= maxAlike && isRepeat
}

func (b *openBlock) hasFrame(l *line) bool {
	place, _, _ := strings.Cut(l.body, " fp=") // Go's frame pointer differs in every frame
	for i := range b.lines {
		rest, ok := strings.CutPrefix(b.lines[i].body, place)
		if ok && (rest == "" || rest[0] == ' ') {
			return true
		}
	}
	return false
}

// finish ranks the block and signs its head.
func (b *openBlock) finish(s *signature) {
	b.rank = b.judge()
	s.addHead(b)
}

func (b *openBlock) judge() rank {
	switch head := b.head(); head.kind {
	case failedTest:
		if len(b.lines) == 1 && !head.is(located) {
			return rankMention
		}
		return rankFailure
	case finding:
		if b.traits&(saysError|saysWarning) == saysWarning {
			return rankWarning
		}
		return rankFailure
	case exception:
		if b.isLogged() {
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
	case suspect, value, frame, fileName:
		if head.is(foreign) {
			return rankPlain
		}
		if b.hasLocation && b.count > 1 && head.kind != frame {
			return rankFailure
		}
		return rankSuspect
	case plain:
		if b.hasLocation {
			return rankSuspect
		}
	case tally, gaveUp:
		return rankEnding
	case logging:
		return rankLogged
	}
	return rankPlain
}
