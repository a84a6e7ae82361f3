package excerpt

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	exitNotExecutable = 126
	exitNotFound      = 127
	causeWidth        = 240
)

// A diagnosis weighs the signs of a broken environment against those of a failure.
type diagnosis struct {
	*Summary
	sources *sourceReader

	couldNotRun    bool // an exit code says that a command could not be started
	wrapperStopped bool // and a wrapper such as make, which stops at the first failure, passed it on
	symptoms       []symptom
	doubts         []*line // lines that may tell of a failure
}

// diagnose returns the breakage that the output shows, unless it also shows anything that may be a real failure.
func (s *Summary) diagnose(exitCode int, sources *sourceReader) *Breakage {
	if exitCode < 0 || s.unstored[rankFailure]+s.unstored[rankMention] > 0 {
		return nil
	}
	exitSaysSo := exitCode == exitNotFound || exitCode == exitNotExecutable
	if s.lineCount == 0 && exitSaysSo {
		cause := "exit code " + strconv.Itoa(exitCode) + ", which a shell gives when it cannot start a command"
		return &Breakage{Cause: cause, Fix: fixCommand}
	}
	d := diagnosis{Summary: s, sources: sources, wrapperStopped: s.wrapperEndsIn(" 127", " 126", " 127.")}
	d.couldNotRun = exitSaysSo || d.wrapperStopped || s.wrapperEndsIn(" 127 (ignored)")
	hasFailure := d.examineBlocks()
	if hasFailure || len(d.symptoms) == 0 {
		return nil
	}
	d.doubtLooseLines()
	for _, doubt := range d.doubts {
		if !d.isSettled(doubt) {
			return nil
		}
	}
	first := d.symptoms[0]
	return &Breakage{
		Cause: clip(trimLeft(first.line.text), causeWidth),
		Fix:   first.fix,
		Names: missingNames(d.symptoms, sources.top),
	}
}

// wrapperEndsIn reports whether a wrapper's last word, near the end of the output, has one of the suffixes.
func (s *Summary) wrapperEndsIn(suffixes ...string) bool {
	return slices.ContainsFunc(s.tail, func(l line) bool {
		return l.kind == gaveUp && hasAnySuffix(l.body, suffixes...)
	})
}

// examineBlocks gathers symptoms and doubts. It stops and reports true at a block that proves a failure.
func (d *diagnosis) examineBlocks() bool {
	for _, g := range d.groups {
		for _, block := range g.blocks {
			found, isSymptom := findSymptom(block, d.couldNotRun, d.sources)
			// What an application logged counts only if a tool's complaint is among its last words.
			counts := g.rank != rankLogged || found.isWordy && g.last > d.lineCount-tailLines
			switch head := headOf(block); {
			case isSymptom && counts:
				d.addSymptom(found, block)
			case isMakeRemark(head):
				d.doubts = append(d.doubts, head)
			case provesFailure(g.rank, block):
				return true
			case d.mayBeFailure(g, block):
				d.doubts = append(d.doubts, head)
			}
		}
	}
	return false
}

func (d *diagnosis) addSymptom(found symptom, block []line) {
	d.symptoms = append(d.symptoms, found)
	if found.isWordy {
		return
	}
	for i := range block {
		if l := &block[i]; l.number > found.line.number && l.kind == suspect {
			d.doubts = append(d.doubts, l)
		}
	}
}

// doubtLooseLines adds the doubts that head no block: odd rows, and the last line.
func (d *diagnosis) doubtLooseLines() {
	for i := range d.oddRows {
		d.doubts = append(d.doubts, &d.oddRows[i])
	}
	// Unless an exit code says that a command could not run, the check went on, and its last word may be why it failed.
	last := &d.tail[len(d.tail)-1]
	mayComplain := last.kind.isProse() || last.kind == logging
	if !d.couldNotRun && mayComplain && !isReassuring(last.body) {
		d.doubts = append(d.doubts, last)
	}
}

// isSettled reports whether some symptom accounts for a doubt.
func (d *diagnosis) isSettled(doubt *line) bool {
	return slices.ContainsFunc(d.symptoms, func(found symptom) bool {
		isTalk := d.couldNotRun && found.endsTalk(doubt, d.wrapperStopped)
		wasFollowedByPasses := isStatement(doubt) && d.passesBetween(doubt.number, found.line.number)
		return isTalk || wasFollowedByPasses || found.explains(doubt)
	})
}

// provesFailure reports whether a block of rank r is a failure, whatever else is broken.
func provesFailure(r rank, block []line) bool {
	switch head := headOf(block); {
	case head.kind == failedTest:
		return !isBuildVerdict(head.body)
	case head.kind == tally:
		return head.is(countsBad)
	case r != rankFailure:
		return false
	case head.kind == diffStart, head.kind == crash:
		return true
	}
	return slices.ContainsFunc(block, func(l line) bool { return l.inProject() && l.weight == essential })
}

// mayBeFailure reports whether a block casts doubt on a breakage.
func (d *diagnosis) mayBeFailure(g *group, block []line) bool {
	head := headOf(block)
	switch {
	case isReassuring(head.body):
		return false
	case g.rank == rankSuspect && head.is(errorLevel): // an application's, if tests went on after it
		return !d.passesAfter(g)
	case g.rank <= rankSuspect:
		return true
	case g.rank == rankLogged && head.kind == logging:
		return g.family.blocks == 1 && head.is(errorLevel)
	case g.rank == rankLogged: // an exception, which was fatal unless tests went on after it
		return g.last >= d.tail[0].number && !d.passesAfter(g)
	case g.rank == rankPlain:
		return g.isRare() && isStatement(head)
	case head.kind == gaveUp:
		anotherRecipeFailed := d.couldNotRun && strings.HasSuffix(head.body, "] Error 1")
		return anotherRecipeFailed || head.body == "exit status 1" || strings.HasPrefix(head.body, "npm error code E")
	}
	return g.rank == rankWarning && !d.couldNotRun && namesProject(block)
}

// isStatement recognises a sentence, with which a home-made script may report a failure in any words.
// Headings, echoed commands and news of success are none.
func isStatement(l *line) bool {
	const (
		fewestWords = 4
		goodNews    = "ok pass passed success successful successfully done clean built finished"
	)
	if l.kind != plain || l.indent > 0 || !isAlphanumeric(l.body[0]) || hasAnySuffix(l.body, "...", ":") {
		return false
	}
	words := strings.Fields(strings.ToLower(l.body))
	if len(words) < fewestWords {
		return false
	}
	isEcho := isKnownTool(path.Base(words[0])) || isAmong(words[0], "cd cp mv rm mkdir echo find for if test")
	isHeading := strings.HasSuffix(words[0], "ing") || isAmong(words[0], "step check run lint build verify info")
	hasFlagOrGoodNews := slices.ContainsFunc(words, func(word string) bool {
		return word[0] == '-' && len(word) > 1 || isAmong(strings.Trim(word, ".,:!"), goodNews)
	})
	return !isEcho && !isHeading && !hasFlagOrGoodNews
}

// isReassuring recognises what tools say when they have found nothing: "3 files left unchanged".
func isReassuring(body string) bool {
	text := strings.ToLower(body)
	if text == "done" || text == "done." {
		return true
	}
	hasGoodNews := containsAny(text, "left unchanged", "all done", "checks passed", "already formatted",
		"files use prettier", "rated at 10.00/10", "total test time")
	return hasGoodNews && !strings.Contains(text, "reformat")
}

// isMakeRemark recognises what $(warning) prints, which looks like a finding in the Makefile.
func isMakeRemark(l *line) bool {
	file, _, _ := strings.Cut(l.body, ":")
	return l.is(located) && hasAnySuffix(file, "akefile", ".mk") && !strings.Contains(l.body, "***")
}

// isBuildVerdict recognises a tool's own last word, which looks like a failed test's.
func isBuildVerdict(body string) bool {
	return hasAnyPrefix(body, "FAILURE: Build failed", "BUILD FAIL", "> Task ", "● Validation Error")
}
