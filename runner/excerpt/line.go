package excerpt

import "strings"

// A kind is what a line looks like without its neighbours.
type kind uint8

const (
	blank   kind = iota
	chatter      // progress, tables, a tool's boilerplate
	rule         // punctuation only
	logging      // an application's log
	passing      // a test passed, was skipped or began
	banner       // a title between rules
	aside        // introduces what a test printed
	tally        // counts tests or problems
	gaveUp       // a wrapper reports that its child failed
	plain
	call      // a stack frame's function, without a location
	code      // quoted source
	suspect   // plain but for a word that suggests trouble
	fileName  // nothing but a path
	note      // adds to a diagnostic
	frame     // a location with no message
	value     // got, want, or a line of a diff
	warning   // from here on, a line can open a block of its own
	finding   // a location with a message, but no severity
	diffStart //
	exception
	failure // a diagnostic that calls itself an error
	crash
	failedTest
)

func (k kind) isEvidence() bool { return k >= suspect }

// A trait is a further fact about a line.
type trait uint32

const (
	located    trait = 1 << iota
	foreign          // its location is in a toolchain or a dependency
	needsFile        // its location lacks the file, which an earlier line named
	pointsBack       // its location belongs to the line above
	stamped          // it starts with a time or a level of logging
	errorLevel       // with the level ERROR or worse
	timed            // with a time
	busy             // chatter that tells what a tool is doing
	saysError
	saysWarning
	compares    // it holds a value that was got or wanted
	opensReport // what follows belongs to it even when not indented
	endsInMark  // the test's result follows its name, as in a list of tests
	countsBad   // a tally of one or more failures
	heads       // it heads its block
	amidTests   // passing tests stand right above and below it
	unfinished  // it began a test that never had a result
	inReport    // it is part of a failure or a warning, or a test printed it
	saysPass    // it has a word for success, and none for trouble
	saysTrouble
	measures // it holds a percentage that is no progress
)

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

func (l *line) is(t trait) bool { return l.traits&t != 0 }

func (l *line) inProject() bool { return l.traits&(located|foreign) == located }

// diffSide returns '-' for a line that a diff removes, '+' for one that it adds, and 0 for any other.
func (l *line) diffSide() byte {
	text := l.body
	if l.kind != value {
		return 0
	}
	if rest, ok := strings.CutPrefix(text, "E  "); ok { // pytest's margin
		text = trimLeft(rest)
	}
	if text == "" || strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ") {
		return 0
	}
	switch text[0] {
	case '-', '<':
		return '-'
	case '+', '>':
		return '+'
	}
	return 0
}

// detached returns a copy of bounded size that keeps no piece of the output alive.
func (l *line) detached() line {
	return l.withText(strings.Clone(clip(strings.TrimRight(l.text, " \t"), widestLine)))
}

// withText returns a copy with a text that starts as l's does.
func (l *line) withText(text string) line {
	c := *l
	c.text, c.body = text, strings.TrimRight(text[min(l.bodyStart(), len(text)):], " \t")
	if c.body == "" {
		c.body = text
	}
	return c
}

func (l *line) bodyStart() int { return len(strings.TrimRight(l.text, " \t")) - len(l.body) }
