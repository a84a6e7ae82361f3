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
	timeUnit

	logLevel = errorWord | warningWord | infoWord
)

// A dictionary maps hashLetters of a word to its meaning. Every word of the output is looked up,
// and a built-in map would take a third of the time.
type dictionary [2048]struct {
	hash    uint64
	meaning meaning
}

func (d *dictionary) slot(hash uint64) uint64 {
	i := hash * hashPrime >> 53
	for d[i].hash != hash && d[i].hash != 0 {
		i = (i + 1) % uint64(len(d))
	}
	return i
}

func (d *dictionary) lookup(hash uint64) meaning { return d[d.slot(hash)].meaning }

func (d *dictionary) define(m meaning, words string) {
	for word := range strings.FieldsSeq(words) {
		hash := hashLetters(word)
		entry := &d[d.slot(hash)]
		entry.hash = hash
		entry.meaning |= m
	}
}

var (
	vocabularyOnce sync.Once
	sharedWords    *dictionary
)

func vocabulary() *dictionary {
	vocabularyOnce.Do(func() {
		d := new(dictionary)
		d.define(failWord|troubleWord, "fail failed failure failures failing errored")
		d.define(passWord, "ok pass passed skip skipped ignored xfail success")
		d.define(errorWord|troubleWord, "error err fatal critical severe panic")
		d.define(warningWord, "warning warn deprecated deprecation notice")
		d.define(noteWord, "note help hint info information style remark")
		d.define(infoWord, "info debug trace verbose log")
		d.define(valueWord, `expected expect expecting expects actual actually got want wanted received
			assert assertion asserting obtained diff`)
		d.define(troubleWord, `errors fails cannot can't couldn't unable not no never missing invalid illegal unexpected
			unknown undefined unresolved unrecognized unsupported mismatch mismatched differ differs different wrong bad
			broken denied refused rejected forbidden violation violates exceeded exceeds too must should would needs
			requires required duplicate stale outdated unformatted incorrect corrupt conflict leak leaked lost timeout
			timed killed aborted abort crashed exception uncaught unhandled below vulnerability vulnerabilities
			doesn't isn't don't didn't lacks insufficient unused drift regression fault over`)
		d.define(badCount, "fail failed failure failures failing error errors errored offense offenses issue issues problem problems")
		d.define(otherCount, `pass passed passing skipped pending tests test examples assertions runs suites total warning warnings
			infos cancelled todo successful successes specs containers`)
		d.define(busyWord, `compiling checking building downloading downloaded installing resolving fetching linking running
			finished collecting collected scanning updating locking generating rootdir cachedir configfile plugins platform
			duration durationms time coverage randomized seed snapshots ran doctests cc gcc clang ar`)
		d.define(volatileKey, "line lines column col seed goroutine pid thread process ok port took elapsed duration durationms time")
		d.define(timeUnit, "s ms us ns sec secs second seconds millisecond milliseconds min minutes")
		sharedWords = d
	})
	return sharedWords
}
