package excerpt

import "strings"

// A follower is a line that may continue the open block, with how it stands to the block's head.
type follower struct {
	*line
	head     *line
	deeper   bool // it is indented more than the head
	adjacent bool // no blank line is above it
	inTest   bool // the head is a failed test
	inReport bool // the head opens a report, whose lines need not be indented
}

// belongs decides whether l continues the block under head. There is a rule for each kind of line.
func (g *grouper) belongs(head, l *line) bool {
	f := follower{
		line:     l,
		head:     head,
		deeper:   l.indent > head.indent,
		adjacent: g.blanks == 0,
		inTest:   head.kind == failedTest,
		inReport: head.is(opensReport),
	}
	if !head.kind.canHeadBlock() {
		return g.continuesProse(f)
	}
	switch l.kind {
	case failedTest:
		return g.isNestedResult(f)
	case crash:
		return isCrashOfBlock(f)
	case failure, warning:
		return g.isDiagnosticOfBlock(f)
	case finding:
		return g.isFindingOfBlock(f)
	case exception:
		return g.isExceptionOfBlock(f)
	case diffStart:
		return f.inTest && (f.deeper || f.inReport || f.adjacent)
	case tally, gaveUp, banner: // only as part of a message
		return f.deeper && f.adjacent && l.indent > 2
	case fileName:
		return f.deeper
	case frame:
		return g.isFrameOfBlock(f)
	case note:
		return isNoteOfBlock(f)
	case value, code, call:
		return true
	}
	return g.isProseOfBlock(f)
}

// isNestedResult recognises a mark of failure that starts no new test:
//
//	src/cart.js:3:1 lint/style/noVar
//	  × Use let or const instead of var.
func (g *grouper) isNestedResult(f follower) bool {
	if f.inTest {
		return f.deeper && f.is(endsInMark)
	}
	return f.deeper && f.is(saysError) && g.block.count == 1
}

// isCrashOfBlock recognises a test's own panic, and the end of a crash: "SUMMARY: AddressSanitizer: ...".
func isCrashOfBlock(f follower) bool {
	if f.inTest {
		return f.deeper || f.inReport
	}
	return f.head.kind == crash && (f.deeper || strings.HasPrefix(f.body, "SUMMARY"))
}

// isDiagnosticOfBlock recognises an error or a warning that is the block's message: "  error: 'no tax'" in TAP.
func (g *grouper) isDiagnosticOfBlock(f follower) bool {
	switch {
	case f.inTest:
		return f.deeper || f.inReport && !g.block.hasLocation
	case f.is(located):
		return false
	}
	// ^-- SC2086 (warning): Double quote to prevent globbing.
	pointsAtSource := f.head.kind == finding && g.block.count <= 3 && f.adjacent && f.body[0] == '^'
	return f.deeper || pointsAtSource
}

// isFindingOfBlock tells a test's "    tax_test.go:7: got 18, want 19" from a linter's next finding.
func (g *grouper) isFindingOfBlock(f follower) bool {
	if f.inTest {
		// pytest ends its report with the place: "test_a.py:3: AssertionError".
		awaitsPlace := !g.block.hasLocation || f.head.isUnderlinedTest()
		return f.deeper || awaitsPlace && !f.head.is(endsInMark)
	}
	isNextInList := f.head.kind == finding && f.is(needsFile)
	inTrace := f.head.kind == exception || f.head.kind == crash
	isDetail := inTrace || !f.adjacent || f.is(foreign)
	return f.deeper && isDetail && !isNextInList
}

// isExceptionOfBlock takes a block's first exception, a test's every one, and "Caused by: java.io.IOException".
func (g *grouper) isExceptionOfBlock(f follower) bool {
	isOfTest := f.inTest && !f.head.is(endsInMark)
	return f.deeper || isOfTest || !g.block.hasException || strings.HasPrefix(f.body, "Caused by")
}

// isFrameOfBlock takes every frame but those that start the next report.
func (g *grouper) isFrameOfBlock(f follower) bool {
	// "test at cart.test.js:9:1", after the indented end of another test
	isOutdented := !f.deeper && !f.adjacent && g.previous.indent > f.indent
	if isOutdented && f.inTest && !f.inReport && g.block.hasLocation {
		return false
	}
	// " --> src/cart.py:3:1", under a message with no severity
	locatesNewMessage := f.is(pointsBack) && g.block.count > 1 && g.previous.kind.isProse()
	return !locatesNewMessage
}

// isNoteOfBlock takes every note but "tax.py:3: note: ...", which mypy prints on its own for another file.
func isNoteOfBlock(f follower) bool {
	file, position, _ := strings.Cut(f.body, ":")
	lacksColumn := strings.HasPrefix(position[span(position, isDigit):], ": note")
	return !f.is(located) || !lacksColumn || strings.Contains(f.head.body, file)
}

// isProseOfBlock decides on a line with no marker, of which a block takes only so many unless they are indented.
func (g *grouper) isProseOfBlock(f follower) bool {
	if !f.deeper && !f.adjacent && f.body == "failures:" { // the heading of a list of all failed tests
		return false
	}
	continuesValue := g.previous.kind == value && f.adjacent
	isTAPComment := f.body[0] == '#'
	if f.deeper || f.inTest && (continuesValue || isTAPComment) {
		return true
	}
	g.unrelated++
	return g.hasRoomAtMargin(f)
}

func (g *grouper) hasRoomAtMargin(f follower) bool {
	const (
		inReport     = 30
		inTest       = 8
		inDiagnostic = 3
	)
	head := f.head
	switch {
	case head.is(endsInMark):
		// What a failed program printed follows "1/3 Test #1: tax ***Failed", while a list of tests goes on as it was.
		return f.adjacent && f.indent == 0 && g.unrelated <= inTest && strings.Contains(head.body, "***")
	case f.inReport:
		// The report under "  1) adds tax" ends with its frames.
		isNumbered := isDigit(head.body[0]) && head.indent > 0
		hasEnded := isNumbered && g.previous.is(located) && g.block.count > 2
		return !hasEnded && g.unrelated <= inReport
	case head.kind == crash:
		return g.unrelated <= inTest
	case f.inTest:
		return f.adjacent && g.unrelated <= inTest
	}
	// A compiler may quote the source without indenting it, perhaps after a blank line and its number.
	awaitsMore := g.block.count <= 2 || head.kind == exception && !g.block.hasException
	isNumberedSource := g.block.count == 1 && isDigit(f.body[0])
	return isNumberedSource || f.adjacent && awaitsMore && g.unrelated <= inDiagnostic
}

// continuesProse continues a block whose head is no sure sign of a failure.
func (g *grouper) continuesProse(f follower) bool {
	if !f.adjacent || f.kind.canHeadBlock() || f.is(pointsBack) {
		return false
	}
	if f.head.is(errorLevel) && f.is(errorLevel) { // a tool puts "[ERROR]" before each line of its report
		return true
	}
	isSourceOrCall := f.kind == code || f.kind == call
	switch f.head.kind {
	case plain:
		return isSourceOrCall || f.deeper && (f.kind == plain || f.kind == frame)
	case suspect, value, frame, note:
		return isSourceOrCall || f.deeper && f.kind != fileName || g.continuesAtMargin(f)
	}
	return false
}

// continuesAtMargin recognises the unindented lines under a complaint: "these files differ:", then "a.txt and b.txt".
func (g *grouper) continuesAtMargin(f follower) bool {
	switch f.kind {
	case value:
		return !g.isTrace(f.line)
	case frame:
		return f.head.kind != frame
	case plain:
		isBareValue := f.head.is(compares) && f.wording == 0
		return g.block.count < 3 && (isBareValue || strings.HasSuffix(f.head.body, ":"))
	}
	return false
}

// endsTraceback recognises the exception under a traceback by its place, as its name may be any: "KeyboardInterrupt".
func (g *grouper) endsTraceback(head, l *line) bool {
	if head.kind != exception || g.block.hasException {
		return false
	}
	isOutdented := g.blanks == 0 && l.indent == head.indent && g.previous.indent > l.indent
	return isOutdented && l.kind.isProse()
}

// continuesDiff recognises the headers and the lines of the diff under head.
func (g *grouper) continuesDiff(head, l *line) bool {
	switch {
	case l.kind == diffStart: // "--- a/cart.go" under "diff --git"
		return g.block.count <= 3 && strings.HasPrefix(head.body, "diff ") && l.body[0] == '-'
	case l.indent > 0:
		return true
	case g.block.count == 1 && strings.HasPrefix(l.body, "index "):
		return true
	}
	hasSign := strings.IndexByte(`+-@<>\`, l.body[0]) >= 0
	return hasSign && l.kind != failedTest && l.kind != passing
}
