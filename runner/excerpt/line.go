package excerpt

import "strings"

// A kind is what a line looks like without its neighbours.
type kind uint8

const (
	blank      kind = iota
	chatter         // progress, tables, a tool's boilerplate
	rule            // punctuation only
	logging         // an application's log
	passing         // a test passed, was skipped or began
	banner          // a title between rules
	aside           // introduces what a test printed
	tally           // counts tests or problems
	gaveUp          // a wrapper reports that its child failed
	plain           // none of the others
	call            // a stack frame's function, without a location
	code            // quoted source
	suspect         // plain but for a word that suggests trouble
	fileName        // nothing but a path
	note            // adds to a diagnostic
	frame           // a location with no message
	value           // got, want, or a line of a diff
	warning         // a diagnostic that calls itself a warning
	finding         // a location with a message, but no severity
	diffStart       // the first line of a diff
	exception       // a thrown error, or the start of its traceback
	failure         // a diagnostic that calls itself an error
	crash           // a panic, a signal or a sanitizer's report
	failedTest      // the name of a test that failed
)

// isOneOf reports whether k is among the kinds whose bits are set, as in 1<<plain | 1<<suspect.
func (k kind) isOneOf(kinds uint32) bool { return kinds&(1<<k) != 0 }

// canHeadBlock reports whether a line of this kind starts a report of its own, which the lines below it may continue.
func (k kind) canHeadBlock() bool {
	return k.isOneOf(1<<warning | 1<<finding | 1<<diffStart | 1<<exception | 1<<failure | 1<<crash | 1<<failedTest)
}

// isEvidence reports whether the line may tell why the check failed.
func (k kind) isEvidence() bool {
	return k.canHeadBlock() || k.isOneOf(1<<suspect|1<<fileName|1<<note|1<<frame|1<<value)
}

// isNoise reports whether the line is of a sort that a passing check prints just as well.
func (k kind) isNoise() bool {
	return k.isOneOf(1<<blank | 1<<chatter | 1<<rule | 1<<logging | 1<<passing)
}

// isProse reports whether the line is words with no marker.
func (k kind) isProse() bool { return k == plain || k == suspect }

// isContent reports whether the line says something, rather than arranging or summing up the output.
func (k kind) isContent() bool { return k.isEvidence() || k.isOneOf(1<<plain|1<<call|1<<code) }

// isSummary reports whether the line is a tool's word on the whole run.
func (k kind) isSummary() bool { return k == tally || k == gaveUp }

// endsTest reports whether the line stands for a whole test or process that failed.
func (k kind) endsTest() bool { return k == crash || k == failedTest }

// A trait is a further fact about a line.
type trait uint32

const (
	located     trait = 1 << iota // it names a file and a line
	foreign                       // its location is in a toolchain or a dependency
	needsFile                     // its location lacks the file, which an earlier line named
	pointsBack                    // its location belongs to the line above
	stamped                       // it starts with a time or a level of logging
	errorLevel                    // with the level ERROR or worse
	timed                         // with a time
	busy                          // chatter that tells what a tool is doing
	saysError                     // it has the severity or the mark of an error
	saysWarning                   // it has those of a warning
	saysPass                      // it has a word for success, and none for trouble
	saysTrouble                   // it has a word that suggests trouble
	compares                      // it holds a value that was got or wanted
	measures                      // it holds a percentage that is no progress
	opensReport                   // what follows belongs to it even when not indented
	endsInMark                    // the test's result follows its name, as in a list of tests
	countsBad                     // a tally of one or more failures
	heads                         // it heads its block
	amidTests                     // passing tests stand right above and below it
	unfinished                    // it began a test that never had a result
	inReport                      // it is part of a failure or a warning, or a test printed it
)

// A line is one cleaned line of the output, with what is known about it.
type line struct {
	text   string // to show
	body   string // text without label, stamp and indentation
	number int    // counts lines that are not blank, from 1

	// Three hashes, each blind to more than the one before.
	exact   uint64 // to what varies between runs
	wording uint64 // to all numbers
	shape   uint64 // to names, paths and quoted text

	layout   uint8  // a hash of its indentation and punctuation
	failures uint16 // how many a tally or a row of dots counts

	indent int32
	traits trait
	kind   kind
	weight weight
}

// is reports whether l has any of the traits in t.
func (l *line) is(t trait) bool { return l.traits&t != 0 }

// inProject reports whether l names a place in the project's own code.
func (l *line) inProject() bool { return l.traits&(located|foreign) == located }

// namesException tells an exception from the line that only opens its traceback.
func (l *line) namesException() bool {
	return l.kind == exception && !strings.HasPrefix(l.body, "Traceback")
}

// isUnderlinedTest recognises pytest's "____ test_tax ____".
func (l *line) isUnderlinedTest() bool { return l.body[0] == '_' }

// A side is the half of a diff that a line is in.
type side uint8

const (
	noSide side = iota
	removed
	added
)

func (l *line) diffSide() side {
	if l.kind != value {
		return noSide
	}
	text := l.body
	if rest, ok := strings.CutPrefix(text, "E  "); ok { // pytest's margin
		text = trimLeft(rest)
	}
	if text == "" || strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ") {
		return noSide
	}
	switch text[0] {
	case '-', '<':
		return removed
	case '+', '>':
		return added
	}
	return noSide
}

// detached returns a copy of bounded size that keeps no piece of the output alive.
func (l *line) detached() line {
	return l.withText(strings.Clone(clip(strings.TrimRight(l.text, " \t"), widestLine)))
}

// withText returns a copy with a text that starts as l's does.
func (l *line) withText(text string) line {
	c := *l
	c.text = text
	c.body = strings.TrimRight(text[min(l.bodyStart(), len(text)):], " \t")
	if c.body == "" {
		c.body = text
	}
	return c
}

// bodyStart returns the index in l.text at which l.body starts.
func (l *line) bodyStart() int { return len(strings.TrimRight(l.text, " \t")) - len(l.body) }

// headOf returns the head of a stored block, which one line may lead into.
func headOf(block []line) *line {
	if len(block) > 1 && block[1].is(heads) {
		return &block[1]
	}
	return &block[0]
}

// namesProject reports whether any line of a block names a place in the project's own code.
func namesProject(block []line) bool {
	for i := range block {
		if block[i].inProject() {
			return true
		}
	}
	return false
}
