// Package excerpt finds the failing lines in a check's output, and tells a failure from a broken environment.
//
// Output passes once through a pipeline whose every stage has bounded memory. A file's name starts with its stage:
//
//	read_      splits bytes into clean lines
//	classify_  gives each line a kind, by what it looks like alone
//	block_     groups lines into blocks, such as a failure with its frames, and stores the first few of a sort
//	signature_ hashes the failing lines, so that two runs can be compared
//
// When the output has ended, the answers are drawn from the store:
//
//	select_    chooses the lines that fit a budget
//	broken_    decides whether the environment is at fault
package excerpt

import (
	"os"
	"slices"
	"strings"
)

const (
	// Most checks pass and print less than this, so their output is never looked at.
	lazyBytes = 32 << 10
	// Lines are slices of a piece, and keep it alive while they wait in an open block.
	pieceBytes = 4 << 10
)

// A Collector takes one check's output. It is not safe for concurrent use.
type Collector struct {
	// Dir is the folder in which the check ran, where relative paths in its output start. Empty means the top.
	Dir string

	top      string
	unread   []byte
	analysis *analysis // nil until the output outgrows lazyBytes
}

// New returns a Collector for a check of the project in the folder top.
func New(top string) *Collector { return &Collector{top: top} }

// Write never fails.
func (c *Collector) Write(p []byte) (int, error) {
	if c.analysis == nil && len(c.unread)+len(p) <= lazyBytes {
		c.unread = append(c.unread, p...)
		return len(p), nil
	}
	c.catchUp()
	c.feed(p)
	return len(p), nil
}

// catchUp starts the analysis, and gives it what was only buffered.
func (c *Collector) catchUp() {
	if c.analysis == nil {
		c.analysis = newAnalysis(folders{top: c.top, temp: os.TempDir()})
		c.feed(c.unread)
		c.unread = nil
	}
}

func (c *Collector) feed(p []byte) {
	for piece := range slices.Chunk(p, pieceBytes) {
		c.analysis.splitter.write(string(piece))
	}
}

// Finish ends the output of a check that did not pass. A negative exitCode stands for a check that was stopped.
// It reads the lines of the project that failed tests name, so it is called before the files can change.
func (c *Collector) Finish(exitCode int) *Summary {
	c.catchUp()
	a := c.analysis
	c.analysis = nil
	a.finish()
	sources := &sourceReader{top: c.top, dir: c.Dir}
	s := &Summary{
		whole:     strings.Trim(string(a.whole), "\n"),
		isShort:   !a.isLong,
		lineCount: a.lineCount,
		groups:    a.store.groups,
		unstored:  a.store.unstored,
		layouts:   a.store.layouts,
		oddRows:   a.table.oddRows(),
		tail:      a.tail.lines(),
		cutShort:  exitCode < 0 || isExitBySignal(exitCode),
		signature: a.store.signature.hashes(exitCode, &a.classifier, sources),
		dumpStart: a.dumpStart,
		badCount:  a.badCount,
	}
	s.Broken = s.diagnose(exitCode, sources)
	return s
}

// isExitBySignal recognises the exit codes that a shell gives for a command that a signal ended.
func isExitBySignal(exitCode int) bool { return exitCode > 128 && exitCode < 160 }

// A Summary is what remains of a check's output.
type Summary struct {
	// Broken is nil when the failure is the agent's to fix.
	Broken *Breakage

	whole     string // the cleaned output, if isShort
	isShort   bool
	lineCount int            // without blank lines
	groups    []*group       // in the order of their first appearance
	unstored  [rankCount]int // blocks that the store had no room for
	layouts   [256]int       // how many blocks of no sure rank start with each layout
	oddRows   []line         // rows of a listing with an unusual number
	tail      []line         // the last lines
	dumpStart int            // the number of the line that begins a dump of all goroutines; 0 for none
	badCount  *line          // the first tally or row of dots that counts a failure; nil for none
	cutShort  bool           // by a timeout or a signal, so that the last lines tell what was running
	signature []uint64
}

// passesBetween reports whether a test passed, or a tool summed up, between the lines with these numbers.
func (s *Summary) passesBetween(first, last int) bool {
	passes := func(l line) bool {
		return l.number > first && l.number < last && (l.kind == passing || l.kind == tally)
	}
	headPasses := func(g *group) bool { return passes(*g.head()) }
	return slices.ContainsFunc(s.tail, passes) || slices.ContainsFunc(s.groups, headPasses)
}

// passesAfter reports whether tests went on after the last block of g.
func (s *Summary) passesAfter(g *group) bool { return s.passesBetween(g.last, s.lineCount+1) }

// A Breakage is a fault of the environment, which a person must repair.
type Breakage struct {
	Cause string // one line of the output
	Fix   string
	// Names are what the output says is missing or unusable: programs, paths, modules, targets or scripts.
	// Each is spelt as it is there, except that a path inside the project is relative to its top. It may be empty.
	Names []string
}

// Signature returns the sorted hashes of the failing lines, without what varies from run to run.
// It is never empty, also when Broken is set or no failing line was recognised.
// A run has no new failure if its signature is a subset of an earlier one.
func (s *Summary) Signature() []uint64 { return slices.Clone(s.signature) }
