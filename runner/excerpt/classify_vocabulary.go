package excerpt

import (
	"strings"
	"sync"
)

// A meaning is the set of things that a word can say about its line.
type meaning uint16

const (
	failWord    meaning = 1 << iota // the result of a test
	passWord                        // likewise
	errorWord                       // a severity
	warningWord                     // likewise
	noteWord                        // likewise
	infoWord                        // a level of logging that is no severity
	valueWord                       // introduces what was got or wanted
	troubleWord                     // suggests that something is wrong
	badCount                        // beside a number, counts what went wrong
	otherCount                      // beside a number, counts something else in a summary
	busyWord                        // as the first word, reports progress
	volatileKey                     // the number after it changes from run to run
	timeUnit                        // the number before it is a duration

	logLevel = errorWord | warningWord | infoWord
)

// A lexicon holds the tables by which lines are scanned. It is built on first use, as most runs read no output.
type lexicon struct {
	classOfByte [256]charClasses
	words       map[uint64]meaning // by hashLetters, which the scan has at hand
	// mayBeWord is indexed by the end of a hash. It spares most words of the output a look-up in the map,
	// which would take an eighth of all the time.
	mayBeWord [1 << 12]bool
}

var (
	lexiconOnce   sync.Once
	sharedLexicon *lexicon
)

func loadLexicon() *lexicon {
	lexiconOnce.Do(func() { sharedLexicon = newLexicon() })
	return sharedLexicon
}

// meaningOf returns the meaning of the word with this hashLetters, or zero.
func (x *lexicon) meaningOf(letters uint64) meaning {
	if !x.mayBeWord[letters%uint64(len(x.mayBeWord))] {
		return 0
	}
	return x.words[letters]
}

func (x *lexicon) define(m meaning, words string) {
	for word := range strings.FieldsSeq(words) {
		letters := hashLetters(word)
		x.words[letters] |= m
		x.mayBeWord[letters%uint64(len(x.mayBeWord))] = true
	}
}

func newLexicon() *lexicon {
	x := &lexicon{words: map[uint64]meaning{}}
	for c := range x.classOfByte {
		x.classOfByte[c] = classOf(byte(c))
	}
	x.define(failWord|troubleWord, "fail failed failure failures failing errored")
	x.define(passWord, "ok pass passed skip skipped ignored xfail success")
	x.define(errorWord|troubleWord, "error err fatal critical severe panic")
	x.define(warningWord, "warning warn deprecated deprecation notice")
	x.define(noteWord, "note help hint info information style remark")
	x.define(infoWord, "info debug trace verbose log")
	x.define(valueWord, `expected expect expecting expects actual actually got want wanted received
		assert assertion asserting obtained diff`)
	x.define(troubleWord, `errors fails cannot can't couldn't unable not no never missing invalid illegal unexpected
		unknown undefined unresolved unrecognized unsupported mismatch mismatched differ differs different wrong bad
		broken denied refused rejected forbidden violation violates exceeded exceeds too must should would needs
		requires required duplicate stale outdated unformatted incorrect corrupt conflict leak leaked lost timeout
		timed killed aborted abort crashed exception uncaught unhandled below vulnerability vulnerabilities
		doesn't isn't don't didn't lacks insufficient unused drift regression fault over`)
	x.define(badCount, `fail failed failure failures failing error errors errored offense offenses issue issues
		problem problems`)
	x.define(otherCount, `pass passed passing skipped pending tests test examples assertions runs suites total
		warning warnings infos cancelled todo successful successes specs containers`)
	x.define(busyWord, `compiling checking building downloading downloaded installing resolving fetching linking
		running finished collecting collected scanning updating locking generating rootdir cachedir configfile
		plugins platform duration durationms time coverage randomized seed snapshots ran doctests cc gcc clang ar`)
	x.define(volatileKey, `line lines column col seed goroutine pid thread process ok port took elapsed
		duration durationms time`)
	x.define(timeUnit, "s ms us ns sec secs second seconds millisecond milliseconds min minutes")
	return x
}
