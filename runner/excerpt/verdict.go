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

// A symptom is a line that shows a broken environment.
type symptom struct {
	line  *line
	fix   string
	names []string
	// A tool that cannot start explains itself at length, and those lines are no further failure.
	// A shell that cannot find a command says so in one line and may carry on.
	isWordy bool
}

// diagnose returns the breakage that the output shows, unless it also shows anything that may be a real failure.
func (s *Summary) diagnose(exitCode int, sources *sourceReader) *Breakage {
	if exitCode < 0 || s.unstored[rankFailure]+s.unstored[rankMention] > 0 {
		return nil
	}
	// A wrapper stops at the first command that fails, and passes on its exit code.
	wrapperStopped := slices.ContainsFunc(s.tail, func(l line) bool {
		return l.kind == gaveUp && hasAnySuffix(l.body, " 127", " 126", " 127.")
	})
	couldNotRun := exitCode == exitNotFound || exitCode == exitNotExecutable || wrapperStopped ||
		slices.ContainsFunc(s.tail, func(l line) bool { return l.kind == gaveUp && strings.HasSuffix(l.body, " 127 (ignored)") })
	var symptoms []symptom
	var doubts []*line
	for i := range s.oddRows {
		doubts = append(doubts, &s.oddRows[i])
	}
	for _, g := range s.groups {
		for _, block := range g.blocks {
			found, isSymptom := findSymptom(block, couldNotRun, sources)
			switch head := headOf(block); {
			case isSymptom && (g.rank != rankLogged || found.isWordy && g.last > s.lineCount-tailLines):
				symptoms = append(symptoms, found)
				for i := range block {
					if l := &block[i]; !found.isWordy && l.number > found.line.number && l.kind == suspect {
						doubts = append(doubts, l)
					}
				}
			case isMakeRemark(head):
				doubts = append(doubts, head)
			case provesFailure(g.rank, block):
				return nil
			case s.mayBeFailure(g, block, couldNotRun):
				doubts = append(doubts, head)
			}
		}
	}
	// Unless an exit code says that a command could not run, the check went on, and its last word may be why it failed.
	if len(symptoms) > 0 && !couldNotRun {
		if last := &s.tail[len(s.tail)-1]; (last.kind == plain || last.kind == suspect || last.kind == logging) && !isReassuring(last.body) {
			doubts = append(doubts, last)
		}
	}
	for _, doubt := range doubts {
		isSettled := func(found symptom) bool {
			if couldNotRun && found.endsTalk(doubt, wrapperStopped) {
				return true
			}
			return found.explains(doubt) || isStatement(doubt) && s.passesBetween(doubt.number, found.line.number)
		}
		if !slices.ContainsFunc(symptoms, isSettled) {
			return nil
		}
	}
	if len(symptoms) > 0 {
		return &Breakage{Cause: clip(trimLeft(symptoms[0].line.text), causeWidth), Fix: symptoms[0].fix, Names: missingNames(symptoms, sources.top)}
	}
	if s.lineCount == 0 && (exitCode == exitNotFound || exitCode == exitNotExecutable) {
		return &Breakage{Cause: "exit code " + strconv.Itoa(exitCode) + ", which a shell gives when it cannot start a command", Fix: fixCommand}
	}
	return nil
}

// mayBeFailure reports whether a block casts doubt on a breakage.
func (s *Summary) mayBeFailure(g *group, block []line, couldNotRun bool) bool {
	head := headOf(block)
	switch {
	case isReassuring(head.body):
		return false
	case g.rank == rankSuspect && head.is(errorLevel) && s.passesBetween(g.last, s.lineCount+1):
		return false
	case g.rank <= rankSuspect:
		return true
	case g.rank == rankLogged && head.kind == logging:
		return g.family.blocks == 1 && head.is(errorLevel)
	case g.rank == rankLogged: // an exception, which was fatal unless tests went on after it
		return g.last >= s.tail[0].number && !s.passesBetween(g.last, s.lineCount+1)
	case g.rank == rankPlain:
		return g.family.blocks <= rare && isStatement(head)
	case head.kind == gaveUp:
		return couldNotRun && strings.HasSuffix(head.body, "] Error 1") || head.body == "exit status 1" || strings.HasPrefix(head.body, "npm error code E")
	case g.rank == rankWarning && !couldNotRun:
		return slices.ContainsFunc(block, func(l line) bool { return l.inProject() })
	}
	return false
}

// passesBetween reports whether a test passed, or a tool summed up, between the lines with these numbers.
func (s *Summary) passesBetween(first, last int) bool {
	passes := func(l line) bool {
		return l.number > first && l.number < last && (l.kind == passing || l.kind == tally)
	}
	return slices.ContainsFunc(s.tail, passes) || slices.ContainsFunc(s.groups, func(g *group) bool { return passes(*headOf(g.blocks[0])) })
}

// isStatement recognises a sentence, with which a home-made script may report a failure in any words.
// Headings, echoed commands and news of success are none.
func isStatement(l *line) bool {
	const fewestWords = 4
	words := strings.Fields(strings.ToLower(l.body))
	if l.kind != plain || l.indent > 0 || len(words) < fewestWords || !isAlphanumeric(l.body[0]) || hasAnySuffix(l.body, "...", ":") {
		return false
	}
	isEcho := isKnownTool(path.Base(words[0])) || isAmong(words[0], "cd cp mv rm mkdir echo find for if test")
	isHeading := strings.HasSuffix(words[0], "ing") || isAmong(words[0], "step check run lint build verify info")
	return !isEcho && !isHeading && !slices.ContainsFunc(words, func(word string) bool {
		return word[0] == '-' && len(word) > 1 || isAmong(strings.Trim(word, ".,:!"), "ok pass passed success successful successfully done clean built finished")
	})
}

func isReassuring(body string) bool {
	text := strings.ToLower(body)
	return containsAny(text, "left unchanged", "all done", "checks passed", "already formatted", "files use prettier",
		"rated at 10.00/10", "total test time") &&
		!strings.Contains(text, "reformat") || text == "done" || text == "done."
}

// headOf skips the line that may lead into a block.
func headOf(block []line) *line {
	if len(block) > 1 && block[1].is(heads) {
		return &block[1]
	}
	return &block[0]
}

func provesFailure(r rank, block []line) bool {
	head := headOf(block)
	switch {
	case head.kind == failedTest:
		return !isBuildVerdict(head.body)
	case head.kind == tally:
		return head.is(countsBad)
	case r != rankFailure:
		return false
	}
	return head.kind == diffStart || head.kind == crash || slices.ContainsFunc(block, func(l line) bool { return l.inProject() && l.weight == essential })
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

func (s symptom) explains(doubt *line) bool {
	const before, after = 6, 30
	distance := doubt.number - s.line.number
	if command, _, _ := strings.Cut(doubt.body, " "); distance == -1 && strings.Contains(s.line.body, ": "+command+": ") {
		return true // make echoed the command that it then could not run
	}
	return distance == 0 || s.isWordy && distance >= -before && distance <= after && doubt.kind != fileName
}

// endsTalk reports whether doubt is only what a script said on its way to the command that could not be run.
func (s symptom) endsTalk(doubt *line, wrapperStopped bool) bool {
	if s.isWordy || doubt.number > s.line.number {
		return false
	}
	namesCommand := slices.ContainsFunc(s.names, func(name string) bool {
		return slices.Contains(significantWords(doubt.body), path.Base(name))
	})
	if namesCommand || wrapperStopped {
		return doubt.kind != gaveUp
	}
	// A script may have carried on past a complaint of its own, which would name a file or a figure.
	isSpecific := slices.ContainsFunc(strings.Fields(doubt.body), func(word string) bool {
		return strings.ContainsAny(word, "0123456789/") || isFileName(&field{text: strings.TrimRight(word, ".,")})
	})
	verb, _, _ := strings.Cut(doubt.body, " ")
	isHeading := strings.HasSuffix(verb, "ing") && !isAmong(strings.ToLower(verb), "missing failing nothing something")
	return doubt.kind == plain && !isSpecific || doubt.kind == suspect && isHeading && !isSpecific
}

func findSymptom(block []line, couldNotRun bool, sources *sourceReader) (symptom, bool) {
	head := headOf(block)
	if head.kind == failedTest && !isBuildVerdict(head.body) || head.kind == diffStart {
		return symptom{}, false
	}
	ownCodeFailed := head.kind >= warning && slices.ContainsFunc(block, func(l line) bool { return l.inProject() })
	for i := range block {
		l := &block[i]
		if l.number < head.number || l.kind == code || l.kind == value || l.kind == aside {
			continue
		}
		fix, names := shellComplaint(l.body, couldNotRun, sources)
		if fix != "" && (l == head || head.kind == plain || head.kind == warning || isMakeRemark(head)) {
			return symptom{line: l, fix: fix, names: names}, !l.is(amidTests)
		}
		if isDiskFull(l) {
			return symptom{line: l, fix: fixDisk, isWordy: true}, !l.is(amidTests)
		}
		// Under a report on the project's own code, a tool's complaint is only being quoted.
		if ownCodeFailed && (head.kind == exception || l != head && !strings.HasPrefix(head.body, "CMake Error")) {
			continue
		}
		fix, subject := toolComplaint(l.body)
		if fix == "" {
			fix, subject = generalComplaint(l)
		}
		if fix != "" {
			return symptom{line: l, fix: fix, names: namesIn(l.body, subject), isWordy: true}, !l.is(amidTests)
		}
	}
	return symptom{}, false
}

func isDiskFull(l *line) bool {
	if l.is(compares) || l.kind == finding || l.kind == logging && !l.is(saysError) {
		return false
	}
	text := strings.ToLower(l.body)
	for _, phrase := range []string{"no space left on device", "disk quota exceeded", "not enough space on the disk"} {
		if before, _, found := strings.Cut(text, phrase); found && hasAnySuffix(before, ": ", "] ", "(", "enospc ", "is ") {
			return true
		}
	}
	return false
}
