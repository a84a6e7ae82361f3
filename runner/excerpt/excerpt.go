// Package excerpt finds the failing lines in a check's output, and tells a failure from a broken environment.
//
// Output passes once through a pipeline whose every stage has bounded memory:
//
//	split     bytes into clean lines
//	classify  each line, by what it looks like alone
//	hold      what a running test prints, until its result is known
//	group     lines into blocks: a failure with its message, values and frames
//	store     the first few of each sort of block, and count the others
//
// The text and the verdict are then drawn from the store.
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
	size     int64 // of the output analysed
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
		c.noteGarbage(len(piece))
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
		cutShort:  exitCode < 0 || exitCode > 128 && exitCode < 160,
		signature: a.store.signature.hashes(exitCode, &a.classifier, sources),
		dumpStart: a.dumpStart,
		badCount:  a.badCount,
	}
	s.Broken = s.diagnose(exitCode, sources)
	return s
}

// A Summary is what remains of a check's output.
type Summary struct {
	// Broken is nil when the failure is the agent's to fix.
	Broken *Breakage

	whole     string // the cleaned output, if isShort
	isShort   bool
	lineCount int
	groups    []*group // in the order of their first appearance
	unstored  [rankCount]int
	layouts   [256]int
	oddRows   []line
	tail      []line
	dumpStart int   // the number of the line that begins a dump of all goroutines; 0 for none
	badCount  *line // nil if no line counts a failure
	cutShort  bool  // by a timeout or a signal, so that the last lines tell what was running
	signature []uint64
}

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
