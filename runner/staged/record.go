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
	Conversion  tree.Digest
	Snapshot    tree.Digest
	Installed   []string         // the dependencies that it holds
	Transient   []byte           // the tracked files that Close removes, parted by NUL: not all are UTF-8
	Edited      map[string]int64 // since when each tracked file has had unstaged changes, by edit.key
	StateFolder string
	StateStamps []tree.Stamp
}

func (c *Copy) recordFile() string { return filepath.Join(c.home, recordName) }

// loadRecord is false unless the copy and its state files are where and as the record left them.
func (c *Copy) loadRecord() (record, bool) {
	last, loaded := state.Load[record](c.recordFile())
	resolved, _ := filepath.EvalSymlinks(c.Checkout.Top)
	c.stateFolder = last.StateFolder
	return last, loaded && resolved == c.Checkout.Top && slices.Equal(last.StateStamps, c.stateStamps())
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
		Edited:      edited,
		Conversion:  c.conversion(),
		Snapshot:    c.Snapshot.ID(),
		Installed:   c.ignored.installed(),
		Transient:   []byte(strings.Join(c.transient, "\x00")),
		StateFolder: c.stateFolder,
		StateStamps: c.stateStamps(),
	})
}

func (c *Copy) dropRecord() error { return os.RemoveAll(c.recordFile()) }

// stateStamps notices a git library that wrote into the shared index instead of replacing it.
func (c *Copy) stateStamps() (stamps []tree.Stamp) {
	items, _ := os.ReadDir(filepath.Join(c.home, c.stateFolder))
	for _, item := range items {
		stamp, _ := tree.StampOf(filepath.Join(c.home, c.stateFolder, item.Name()))
		stamp.Ctime = 0 // it moves with every link
		stamps = append(stamps, stamp)
	}
	return stamps
}
