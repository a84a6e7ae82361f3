package tree

import (
	"path"
	"strings"
	"time"

	"turngate/checks/ecosystem"
)

// A Difference is a stamped file that was added, written or removed.
type Difference struct {
	Path string // relative to the top, or absolute under a Root; an empty folder's ends in a slash
	// Root is the outermost ignored file or folder that holds it, or the Root. A folder's ends in a slash.
	Root    string
	NewRoot bool      // nothing stood at Root before
	Time    time.Time // when it changed, by the file system's clock and rounded down
	Lag     time.Duration
}

// A comparison goes through two tables of stamps in order.
type comparison struct {
	top       string
	old, next *table
	root      string
	newRoot   bool
	arrivals  []entry // the folders above the current path that were not there before, outermost first
	found     []Difference
}

func compareStamps(top string, old, next *table) []Difference {
	c := comparison{top: top, old: old, next: next}
	pair(old, next, c.visit)
	return c.found
}

func (c *comparison) visit(name string, before, after *fact) {
	if before.is(root) || after.is(root) {
		c.root, c.newRoot = name, before.kind == absent
	}
	for len(c.arrivals) > 0 && !strings.HasPrefix(name, c.arrivals[len(c.arrivals)-1].path) {
		c.arrivals = c.arrivals[:len(c.arrivals)-1]
	}
	// A folder that was moved here brings files whose own times are older. Among dependencies that is not
	// how they come, and the folder's time moves whenever a tool adds its cache.
	arrived := after.kind == folder && before.stamp.Inode != after.stamp.Inode
	if arrived && isFolder(name) && !ecosystem.InDependencies(name) {
		c.arrivals = append(c.arrivals, entry{path: name, fact: *after})
	}
	if !c.differs(name, before, after) {
		return
	}
	stamp := c.whenChanged(name, after)
	difference := Difference{Path: name, Root: name, Time: time.Unix(0, stamp.Ctime), Lag: time.Duration(stamp.lag())}
	if name == c.root || isFolder(c.root) && strings.HasPrefix(name, c.root) {
		difference.Root, difference.NewRoot = c.root, c.newRoot
	}
	c.found = append(c.found, difference)
}

func (c *comparison) differs(name string, before, after *fact) bool {
	was := before.kind != absent && !before.is(ignored)
	is := after.kind != absent && !after.is(ignored)
	switch {
	case isFolder(name):
		// A folder counts through its files, so that one made only for logs or worktrees is no change.
		return was != is && c.old.isEmpty(name) && c.next.isEmpty(name)
	case !was || !is:
		return was != is
	case before.is(transit) && after.is(transit):
		return before.stamp.Inode != after.stamp.Inode // a subfolder that is known by its name alone
	case before.sameStamp(after):
		return false
	}
	// pnpm links its files from one store, and every new link to a file moves its Ctime.
	withNewCtime := *before
	withNewCtime.stamp.Ctime = after.stamp.Ctime
	return !withNewCtime.sameStamp(after) || !isHardLinked(absolute(c.top, name))
}

func (t *table) isEmpty(dir string) bool { return len(t.children(dir)) == 0 }

// whenChanged returns a stamp whose Ctime is the time of a change.
func (c *comparison) whenChanged(name string, after *fact) Stamp {
	stamp := Stamp{Ctime: max(after.stamp.Ctime, after.link)}
	for _, arrival := range c.arrivals {
		stamp.Ctime = max(stamp.Ctime, arrival.stamp.Ctime, arrival.link)
	}
	// What was removed has left its time on the nearest folder that is still there.
	for dir := strings.TrimSuffix(name, "/"); stamp.Ctime == 0 && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		stamp, _ = StampOf(absolute(c.top, dir))
	}
	return stamp
}
