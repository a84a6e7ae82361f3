package staged

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/runner/state"
	"turngate/runner/tree"
)

const recordName = "record"

// A record says what state the copy was left in. There is none while it is being updated, so that
// one that was killed midway is built anew.
type record struct {
	Conversion   tree.Digest
	Snapshot     tree.Digest
	Installed    []string         // the dependencies that it holds
	Transient    []byte           // the tracked files that Close removes, parted by NUL, as JSON mangles what is not UTF-8
	Edited       map[string]int64 // since when each tracked file has had unstaged changes, by edit.key
	Ledgers      string
	LedgerStamps []tree.Stamp
}

func (c *Copy) recordFile() string { return filepath.Join(c.home, recordName) }

// loadRecord is false unless the copy and its ledgers are where and as the record left them.
func (c *Copy) loadRecord() (record, bool) {
	last, loaded := state.Load[record](c.recordFile())
	resolved, _ := filepath.EvalSymlinks(c.Checkout.Top)
	c.ledgers = last.Ledgers
	return last, loaded && resolved == c.Checkout.Top && slices.Equal(last.LedgerStamps, c.ledgerStamps())
}

// remember records the copy as its snapshot has it, in place of an earlier one.
func (c *Copy) remember(earlier tree.Digest) error {
	tree.Forget(c.Checkout, earlier)
	if err := c.Snapshot.Keep(); err != nil {
		return err
	}
	edited := map[string]int64{}
	for _, e := range c.edited {
		edited[e.key()] = e.since
	}
	return state.Save(c.recordFile(), record{
		Edited:       edited,
		Conversion:   c.conversion(),
		Snapshot:     c.Snapshot.ID(),
		Installed:    c.ignored.installed(),
		Transient:    []byte(strings.Join(c.transient, "\x00")),
		Ledgers:      c.ledgers,
		LedgerStamps: c.ledgerStamps(),
	})
}

func (c *Copy) dropRecord() error { return os.RemoveAll(c.recordFile()) }

// ledgerStamps notices a git library that wrote into the shared index instead of replacing it.
func (c *Copy) ledgerStamps() (stamps []tree.Stamp) {
	items, _ := os.ReadDir(filepath.Join(c.home, c.ledgers))
	for _, item := range items {
		stamp, _ := tree.StampOf(filepath.Join(c.home, c.ledgers, item.Name()))
		stamp.Ctime = 0 // it moves with every link
		stamps = append(stamps, stamp)
	}
	return stamps
}
