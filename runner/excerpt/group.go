package excerpt

import "strings"

// A grouper gathers lines into blocks. A line that can head a block closes the open one, unless it is part of it.
type grouper struct {
	store *store
	block draft
	open  bool

	blanks    int  // since the last line that was not blank
	skipped   int  // lines of chatter since the open block last grew
	unrelated int  // lines that joined the open block only by following it
	tracing   bool // a shell is echoing its commands, which look like lines of a diff
	afterPass bool // the open block began right after a passing test
	previous  line
	file      line // the last line that was only a file's name
	aside     line // introduces the lines being passed over; its kind is blank when there are none
}

func (g *grouper) inFailure() bool { return g.open && g.block.head().kind >= warning }

// inReport reports whether the latest line was part of a diagnostic, or of what a test printed.
func (g *grouper) inReport() bool {
	return g.inFailure() || g.aside.kind == aside || g.open && g.block.head().kind == note
}

func (g *grouper) add(l *line) {
	if l.kind == blank {
		if g.blanks++; g.blanks > 3 {
			g.close()
		}
		return
	}
	switch {
	case g.aside.kind == aside && g.withinAside(l):
		l.kind = chatter
	case g.tracing && g.isTrace(l):
		l.kind = chatter
		g.close()
	case l.kind == aside:
		if !strings.Contains(l.body, " Captured ") {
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
	g.blanks, g.previous = 0, *l
}

// withinAside passes over what tests printed, where a runner sets that apart from their results.
func (g *grouper) withinAside(l *line) bool {
	var within bool
	switch opening := &g.aside; opening.body[0] {
	case 's': // "stdout | name", up to a blank line
		within = g.blanks == 0
	case '-': // "--- Captured stdout ---", up to the next test or part
		within = !isPartEnd(l) && (l.kind != failedTest || l.body[0] != '_')
		if within && g.open && l.kind >= plain {
			g.block.addPrinted(l)
		}
	case '=': // "=== PASSES ===", up to the next part
		within = !isPartEnd(l)
	default: // "console.log", as far as it is indented
		within = l.indent > opening.indent || l.kind == logging || l.is(stamped)
	}
	if !within {
		g.aside.kind = blank
	}
	return within
}

// isTrace recognises a command that a shell echoes, unless it continues a diff.
func (g *grouper) isTrace(l *line) bool {
	if g.blanks == 0 && g.previous.diffSide() != 0 && g.open && g.block.removes {
		return false
	}
	command := strings.TrimLeft(l.body, "+")
	return l.indent == 0 && l.body[0] == '+' && len(command) > 1 && command[0] == ' ' && command[1] != ' ' &&
		!hasAnyPrefix(command, " Received", " actual", " expected")
}

func isPartEnd(l *line) bool {
	return l.indent == 0 && (strings.HasPrefix(l.body, "===") && l.kind != rule || l.kind == tally && strings.Contains(l.body, " in "))
}

// offer reports whether the open block took l or stays open past it.
func (g *grouper) offer(l *line) bool {
	head := g.block.head()
	if head.kind == diffStart && continuesDiff(head, l, g.block.count) {
		if l.indent == 0 {
			l.kind = value
		} else {
			l.kind = code
		}
		g.join(l)
		return true
	}
	if g.endsTraceback(head, l) {
		l.kind = exception
	}
	switch l.kind {
	case logging:
		if head.is(stamped) && head.kind != logging && (l.is(saysError) || l.indent > head.indent) {
			l.kind = plain
			g.join(l)
			return true
		}
		return g.passOver(l)
	case chatter:
		if l.indent > head.indent && head.kind >= warning && !strings.HasPrefix(l.body, "duration") {
			l.kind = code
			g.join(l)
			return true
		}
		return g.passOver(l)
	case passing:
		return l.indent > head.indent && head.kind >= warning && g.passOver(l)
	case rule:
		return head.kind >= warning && g.passOver(l)
	}
	if !g.belongs(head, l) {
		return false
	}
	g.join(l)
	return true
}

// endsTraceback recognises the exception under a traceback by its place, as its name may be any.
func (g *grouper) endsTraceback(head, l *line) bool {
	isOutdented := g.blanks == 0 && l.indent == head.indent && g.previous.indent > l.indent
	isProse := l.kind == plain || l.kind == suspect
	return head.kind == exception && !g.block.hasException && isOutdented && isProse
}

func continuesDiff(head, l *line, count int) bool {
	if l.kind == diffStart {
		return count <= 3 && strings.HasPrefix(head.body, "diff ") && l.body[0] == '-'
	}
	return l.indent > 0 || strings.IndexByte(`+-@<>\`, l.body[0]) >= 0 && l.kind != failedTest && l.kind != passing ||
		count == 1 && strings.HasPrefix(l.body, "index ")
}

func (g *grouper) passOver(l *line) bool {
	const patience = 4
	if g.skipped++; g.skipped > patience && !g.block.head().is(opensReport) || !g.inFailure() {
		return false
	}
	if l.kind == logging && l.is(saysError) {
		g.store.addLone(l)
	}
	return true
}

// belongs decides whether l continues the block under head.
func (g *grouper) belongs(head, l *line) bool {
	deeper, adjacent := l.indent > head.indent, g.blanks == 0
	if head.kind < warning {
		return g.belongsToProse(head, l)
	}
	isTest := head.kind == failedTest
	isReport := head.is(opensReport)
	switch l.kind {
	case failedTest:
		// Under a location, a cross marks the message.
		return !isTest && deeper && l.is(saysError) && g.block.count == 1 || isTest && deeper && l.is(endsInMark)
	case crash:
		return isTest && (deeper || isReport) || head.kind == crash && (deeper || strings.HasPrefix(l.body, "SUMMARY"))
	case failure, warning:
		return deeper && !l.is(located) || isTest && (deeper || isReport && !g.block.hasLocation) ||
			head.kind == finding && g.block.count <= 3 && adjacent && !l.is(located) && l.body[0] == '^'
	case finding:
		return deeper && (head.kind != finding || !l.is(needsFile)) && (isTest || head.kind >= exception && head.kind != failure || !adjacent || l.is(foreign)) ||
			isTest && !head.is(endsInMark) && (!g.block.hasLocation || head.body[0] == '_')
	case exception:
		return deeper || isTest && !head.is(endsInMark) || !g.block.hasException || strings.HasPrefix(l.body, "Caused by")
	case diffStart:
		return isTest && (deeper || isReport || adjacent)
	case tally, gaveUp, banner:
		return deeper && adjacent && l.indent > 2
	case fileName:
		return deeper
	case frame:
		if isTest && !isReport && !deeper && !adjacent && g.block.hasLocation && g.previous.indent > l.indent {
			return false // it introduces the next test
		}
		return !l.is(pointsBack) || g.block.count == 1 || g.previous.kind != plain && g.previous.kind != suspect
	case note:
		// mypy's notes have no column, and those on another file are no part of this error.
		file, position, _ := strings.Cut(l.body, ":")
		return !l.is(located) || strings.Contains(head.body, file) || !strings.HasPrefix(position[span(position, isDigit):], ": note")
	case value, code, call:
		return true
	}
	if !deeper && !adjacent && l.body == "failures:" { // the heading of a list of all failed tests
		return false
	}
	if deeper || g.previous.kind == value && adjacent && isTest || l.body[0] == '#' && isTest {
		return true
	}
	g.unrelated++
	switch {
	case head.is(endsInMark):
		// What a failed program printed follows at the margin, while a list of tests goes on as it was.
		return adjacent && l.indent == 0 && g.unrelated <= 8 && strings.Contains(head.body, "***")
	case isReport && isDigit(head.body[0]) && g.previous.is(located) && head.indent > 0 && g.block.count > 2:
		return false
	case isReport:
		return g.unrelated <= 30
	case head.kind == crash:
		return g.unrelated <= 8
	case isTest:
		return adjacent && g.unrelated <= 8
	}
	// A compiler may quote the source without indenting it.
	return adjacent && g.unrelated <= 3 && (g.block.count <= 2 || !g.block.hasException && head.kind == exception) || g.block.count == 1 && isDigit(l.body[0])
}

// belongsToProse continues a block whose head is no sure sign of a failure.
func (g *grouper) belongsToProse(head, l *line) bool {
	if g.blanks > 0 || l.kind >= warning || l.is(pointsBack) {
		return false
	}
	if head.is(errorLevel) && l.is(errorLevel) { // a tool puts the level before each line of its report
		return true
	}
	switch head.kind {
	case plain:
		return (l.kind == plain || l.kind == frame) && l.indent > head.indent || l.kind == code || l.kind == call
	case suspect, value, frame, note:
		return l.indent > head.indent && l.kind != fileName || l.kind == code || l.kind == call ||
			l.kind == value && !g.isTrace(l) || l.kind == frame && head.kind != frame || l.kind == plain && g.block.count < 3 && (strings.HasSuffix(head.body, ":") || head.is(compares) && l.wording == 0)
	}
	return false
}

func (g *grouper) join(l *line) {
	g.skipped = 0
	g.block.add(l, &g.store.signature)
}

// start closes the open block, and opens one under l if l can head one.
func (g *grouper) start(l *line) {
	previous := &g.previous

	if l.kind == passing && g.open && g.afterPass {
		g.block.head().traits |= amidTests
	}
	g.afterPass = previous.kind == passing
	isNamedAbove := l.is(pointsBack) && g.blanks == 0 && previous.kind >= tally
	if g.open && g.block.count == 1 && (isNamedAbove || l.is(located) && l.indent > 0 && g.block.head().kind == fileName) {
		g.open = false
	}
	isNear := g.blanks == 0 || g.open && !g.inFailure() // past a blank line, only what belongs to no other failure
	g.close()
	switch {
	case l.kind == chatter || l.kind == rule || l.kind == passing || l.kind == logging && !l.is(saysError):
		g.store.signature.addStray(l)
		return
	case g.isTrace(l):
		l.kind, g.tracing = chatter, true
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
	var lead *line
	switch {
	case l.is(needsFile) && g.file.kind == fileName:
		lead = &g.file
	case l.kind == plain || l.kind == fileName || l.kind == logging || l.kind == banner:
	case previous.kind == banner, previous.kind == frame && !previous.is(foreign) && (l.kind != failedTest || g.blanks == 0),
		isNear && (previous.kind == plain || previous.kind == suspect), g.blanks == 0 && previous.kind == logging:
		lead = previous
	}
	g.block.reset(l, lead)
}

func (g *grouper) close() {
	if g.open {
		g.open = false
		g.block.finish(&g.store.signature)
		g.store.add(&g.block)
	}
}

func (g *grouper) finish() {
	if g.open && g.block.isLogged() {
		g.block.lead.traits &^= errorLevel // nothing followed the exception, so nothing caught it
	}
	g.close()
}
