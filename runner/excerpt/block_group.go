package excerpt

import "strings"

// A grouper gathers lines into blocks. A line that can head a block closes the open one, unless it is part of it.
type grouper struct {
	store *store
	block openBlock
	open  bool

	blanks    int  // since the last line that was not blank
	skipped   int  // lines of chatter since the open block last grew
	unrelated int  // lines that joined the open block only by following it
	tracing   bool // a shell is echoing its commands, which look like lines of a diff
	afterPass bool // the open block began right after a passing test
	previous  line // the last line that was not blank
	file      line // the last line that was only a file's name
	aside     line // introduces the lines being passed over; its kind is blank when there are none
}

// inFailure reports whether a block is open under a head that is a sure sign of a report.
func (g *grouper) inFailure() bool { return g.open && g.block.head().kind.canHeadBlock() }

// inReport reports whether the latest line was part of a diagnostic, or of what a test printed.
func (g *grouper) inReport() bool {
	return g.inFailure() || g.aside.kind == aside || g.open && g.block.head().kind == note
}

// add takes the next line. It may change the line's kind, now that its neighbours are known.
func (g *grouper) add(l *line) {
	const mostBlanks = 3 // within a block
	if l.kind == blank {
		g.blanks++
		if g.blanks > mostBlanks {
			g.close()
		}
		return
	}
	if g.aside.kind == aside && !g.continuesAside(l) {
		g.aside.kind = blank
	}
	switch {
	case g.aside.kind == aside:
		g.passOverAside(l)
	case g.tracing && g.isTrace(l):
		l.kind = chatter
		g.close()
	case l.kind == aside:
		if !strings.Contains(l.body, " Captured ") { // which belongs to the failure above it
			g.close()
		}
		g.aside = *l
	case g.open && g.offer(l):
	default:
		g.start(l)
	}
	g.blanks = 0
	g.previous = *l
}

// addFailedTest opens a block for a test whose output came before its result.
func (g *grouper) addFailedTest(l *line, output []line) {
	g.aside.kind = blank
	g.start(l)
	for i := range output {
		g.join(&output[i])
	}
	g.blanks = 0
	g.previous = *l
}

// continuesAside reports whether l is more of what tests printed, where a runner sets that apart from their results.
func (g *grouper) continuesAside(l *line) bool {
	switch g.aside.body[0] {
	case 's': // "stdout | name", up to a blank line
		return g.blanks == 0
	case '-': // "--- Captured stdout ---", up to the next test or part
		return !isPartEnd(l) && (l.kind != failedTest || !l.isUnderlinedTest())
	case '=': // "=== PASSES ===", up to the next part
		return !isPartEnd(l)
	}
	// "console.log", as far as it is indented. A logger's line has lost its indentation with its stamp.
	return l.indent > g.aside.indent || l.kind == logging || l.is(stamped)
}

func (g *grouper) passOverAside(l *line) {
	isCaptured := g.aside.body[0] == '-'
	if isCaptured && g.open && l.kind.isContent() {
		g.block.addPrinted(l)
	}
	l.kind = chatter
}

// isPartEnd recognises pytest's "=== short test summary info ===" and "1 failed in 0.02s".
func isPartEnd(l *line) bool {
	isTitle := strings.HasPrefix(l.body, "===") && l.kind != rule
	isTotal := l.kind == tally && strings.Contains(l.body, " in ")
	return l.indent == 0 && (isTitle || isTotal)
}

// isTrace recognises "+ make test", which a shell echoes, unless it continues a diff.
func (g *grouper) isTrace(l *line) bool {
	if l.indent > 0 || l.body[0] != '+' {
		return false
	}
	inDiff := g.open && g.block.removes && g.blanks == 0 && g.previous.diffSide() != noSide
	command := strings.TrimLeft(l.body, "+")
	isCommand := len(command) > 1 && command[0] == ' ' && command[1] != ' '
	return !inDiff && isCommand && !hasAnyPrefix(command, " Received", " actual", " expected")
}

// offer reports whether the open block took l or stays open past it.
func (g *grouper) offer(l *line) bool {
	head := g.block.head()
	if head.kind == diffStart && g.continuesDiff(head, l) {
		if l.indent == 0 {
			return g.joinAs(value, l)
		}
		return g.joinAs(code, l)
	}
	if g.endsTraceback(head, l) {
		l.kind = exception
	}
	isUnderReport := l.indent > head.indent && head.kind.canHeadBlock()
	switch l.kind {
	case logging:
		// A tool that stamped the head stamps the rest of its report as well.
		if head.is(stamped) && head.kind != logging && (l.is(saysError) || l.indent > head.indent) {
			return g.joinAs(plain, l)
		}
		return g.passOver(l)
	case chatter:
		if isUnderReport && !strings.HasPrefix(l.body, "duration") {
			return g.joinAs(code, l)
		}
		return g.passOver(l)
	case passing:
		return isUnderReport && g.passOver(l)
	case rule:
		return head.kind.canHeadBlock() && g.passOver(l)
	}
	return g.belongs(head, l) && g.joinAs(l.kind, l)
}

// joinAs adds l to the open block as a line of kind k, and reports that it was taken.
func (g *grouper) joinAs(k kind, l *line) bool {
	l.kind = k
	g.join(l)
	return true
}

func (g *grouper) join(l *line) {
	g.skipped = 0
	g.block.add(l, &g.store.signature)
}

// passOver reports whether the open block stays open past a line that is no part of it.
func (g *grouper) passOver(l *line) bool {
	const patience = 4
	g.skipped++
	if !g.inFailure() || g.skipped > patience && !g.block.head().is(opensReport) {
		return false
	}
	if l.kind == logging && l.is(saysError) {
		g.store.addLone(l)
	}
	return true
}

// start closes the open block, and opens one under l unless l is noise.
func (g *grouper) start(l *line) {
	previous := &g.previous
	if l.kind == passing && g.open && g.afterPass {
		g.block.head().traits |= amidTests
	}
	g.afterPass = previous.kind == passing

	// "--> src/lib.rs:3:5" makes a finding of the line above it.
	isNamedAbove := l.is(pointsBack) && g.blanks == 0 && (previous.kind.isContent() || previous.kind.isSummary())
	if g.open && g.block.count == 1 {
		isUnderFileName := l.is(located) && l.indent > 0 && g.block.head().kind == fileName
		if isNamedAbove || isUnderFileName {
			g.open = false // its one line becomes part of the new block
		}
	}
	isNear := g.blanks == 0 || g.open && !g.inFailure() // past a blank line, only what belongs to no other failure
	g.close()

	isLoggedError := l.kind == logging && l.is(saysError)
	switch {
	case l.kind.isNoise() && !isLoggedError:
		g.store.signature.addStray(l)
		return
	case g.isTrace(l):
		l.kind = chatter
		g.tracing = true
		return
	case l.kind == fileName:
		g.file = *l
	}
	g.open, g.skipped, g.unrelated = true, 0, 0
	if isNamedAbove {
		previous.kind = finding
		g.block.reset(previous, nil)
		g.join(l)
		return
	}
	g.block.reset(l, g.leadOf(l, isNear))
}

// leadOf returns the earlier line that explains a new head, or nil.
func (g *grouper) leadOf(head *line, isNear bool) *line {
	if head.is(needsFile) && g.file.kind == fileName {
		return &g.file
	}
	switch head.kind {
	case plain, fileName, logging, banner:
		return nil
	}
	var leads bool
	switch previous := &g.previous; previous.kind {
	case banner:
		leads = true
	case frame:
		leads = !previous.is(foreign) && (head.kind != failedTest || g.blanks == 0)
	case plain, suspect:
		leads = isNear
	case logging:
		leads = g.blanks == 0
	}
	if !leads {
		return nil
	}
	return &g.previous
}

func (g *grouper) close() {
	if g.open {
		g.open = false
		g.block.finish(&g.store.signature)
		g.store.add(&g.block)
	}
}

// finish closes the last block of the output.
func (g *grouper) finish() {
	if g.open && g.block.isLogged() {
		g.block.lead.traits &^= errorLevel // nothing followed the exception, so nothing caught it
	}
	g.close()
}
