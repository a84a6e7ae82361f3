package excerpt

import (
	"path"
	"slices"
	"strings"
)

// A symptom is a line that shows a broken environment.
type symptom struct {
	line  *line
	fix   string
	names []string // what it says is missing or unusable
	// A tool that cannot start explains itself at length, and those lines are no further failure.
	// A shell that cannot find a command says so in one line and may carry on.
	isWordy bool
}

// findSymptom returns a block's first symptom. One between passing tests was printed by a test, and is none.
// couldNotRun tells that an exit code says that a command could not be started.
func findSymptom(block []line, couldNotRun bool, sources *sourceReader) (symptom, bool) {
	head := headOf(block)
	if head.kind == failedTest && !isBuildVerdict(head.body) || head.kind == diffStart {
		return symptom{}, false
	}
	ownCodeFailed := head.kind.canHeadBlock() && namesProject(block)
	isHarmlessHead := head.kind == plain || head.kind == warning || isMakeRemark(head)
	for i := range block {
		l := &block[i]
		isQuoted := l.kind == code || l.kind == value || l.kind == aside
		if l.number < head.number || isQuoted {
			continue
		}
		fix, names := shellComplaint(l.body, couldNotRun, sources)
		if fix != "" && (l == head || isHarmlessHead) {
			return symptom{line: l, fix: fix, names: names}, !l.is(amidTests)
		}
		if isDiskFull(l) {
			return symptom{line: l, fix: fixDisk, isWordy: true}, !l.is(amidTests)
		}
		// Under a report on the project's own code, a tool's complaint is only being quoted.
		isOwnMessage := head.kind == exception || l != head && !strings.HasPrefix(head.body, "CMake Error")
		if ownCodeFailed && isOwnMessage {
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

// showsSymptom is findSymptom for when there is neither an exit code nor a project to read.
func showsSymptom(block []line) bool {
	_, found := findSymptom(block, false, &sourceReader{})
	return found
}

// isDiskFull recognises "cp: error writing 'out': No space left on device", but not a test that expects it.
func isDiskFull(l *line) bool {
	if l.is(compares) || l.kind == finding || l.kind == logging && !l.is(saysError) {
		return false
	}
	text := strings.ToLower(l.body)
	for _, phrase := range []string{"no space left on device", "disk quota exceeded", "not enough space on the disk"} {
		before, _, found := strings.Cut(text, phrase)
		if found && hasAnySuffix(before, ": ", "] ", "(", "enospc ", "is ") {
			return true
		}
	}
	return false
}

// explains reports whether doubt is the symptom itself, or part of the same complaint.
func (s symptom) explains(doubt *line) bool {
	const before, after = 6, 30 // lines
	distance := doubt.number - s.line.number
	command, _, _ := strings.Cut(doubt.body, " ")
	isEchoOfCommand := distance == -1 && strings.Contains(s.line.body, ": "+command+": ") // by make
	isNear := distance >= -before && distance <= after
	isExplanation := s.isWordy && isNear && doubt.kind != fileName
	return distance == 0 || isEchoOfCommand || isExplanation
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
		return strings.ContainsAny(word, "0123456789/") || isFileName(strings.TrimRight(word, ".,"))
	})
	verb, _, _ := strings.Cut(doubt.body, " ")
	isHeading := strings.HasSuffix(verb, "ing") && !isAmong(strings.ToLower(verb), "missing failing nothing something")
	return !isSpecific && (doubt.kind == plain || doubt.kind == suspect && isHeading)
}
