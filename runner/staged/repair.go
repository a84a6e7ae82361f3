package staged

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"turngate/runner/tree"
)

// Verify makes sure of the files that Open took on trust, and says whether it had to repair any.
//
// To save a scan, Open presumes that nothing wrote into a large copy's files since they were last seen.
// A pass needs no more, as the runner scans after it and reports what differs. Anything else needs Verify.
func (c *Copy) Verify(ctx context.Context) (repaired bool, err error) {
	if !c.partlyScanned {
		return false, nil
	}
	c.partlyScanned = false
	before := c.Snapshot
	if err := c.dropRecord(); err != nil {
		return false, c.explain(err)
	}
	repaired, err = c.repair(ctx, before, pathSet{})
	if err != nil && ctx.Err() == nil {
		repaired = true
		err = c.rebuild(ctx)
		if err == nil {
			_, err = c.linkOutside()
		}
	}
	if err == nil {
		err = c.remember(before.ID())
	}
	if err != nil {
		return false, c.explain(err)
	}
	return repaired, nil
}

// repair takes the copy's snapshot, having undone every difference from an earlier one but in the touched paths.
// It fails if only building the copy anew would do.
func (c *Copy) repair(ctx context.Context, before *tree.Snapshot, touched pathSet) (repaired bool, err error) {
	// Removing a stray .gitignore uncovers more, hence the rounds.
	const rounds = 4
	for round := range rounds {
		if err := c.scan(ctx, touched); err != nil {
			return false, err
		}
		damaged := slices.DeleteFunc(before.Disturbed(c.Snapshot, nil), func(name string) bool {
			return touched[name] || strings.HasSuffix(name, "/")
		})
		// Damaged attributes may have spoilt the files just written.
		if c.isMisspelled(before, damaged, touched) || slices.ContainsFunc(damaged, isAttributes) {
			break
		}
		if len(damaged) == 0 {
			return round > 0, nil
		}
		if err := c.restore(ctx, damaged); err != nil {
			return false, err
		}
		maps.Copy(touched, setOf(damaged))
		c.partlyScanned = false // these checks write
	}
	return false, errors.New("the copy cannot be repaired")
}

// isMisspelled says whether the disk has a tracked file under another spelling than git's, as one that ignores
// case keeps a folder's old name. Restoring by name would then take that file for a stray.
func (c *Copy) isMisspelled(before *tree.Snapshot, damaged []string, touched pathSet) bool {
	for _, name := range damaged {
		_, wasThere := before.Sum(name)
		if tracker, _ := c.lookUp(name); wasThere && tracker == nil {
			return true
		}
	}
	for name := range touched {
		_, listed := c.Snapshot.Sum(name)
		if _, e := c.lookUp(name); !listed && e.isRegular() && e.flag != flagSparse {
			return true
		}
	}
	return false
}

// scan writes the git directories afresh, and takes the copy's snapshot.
func (c *Copy) scan(ctx context.Context, touched pathSet) (err error) {
	for _, r := range c.repositories {
		if err := r.writeGitDir(c.Checkout.Top, c.stateFile(r, "index"), c.ignored.excluded()); err != nil {
			return err
		}
	}
	if err := ensureFile(filepath.Join(c.Checkout.GitDir, "index"), c.index.entries.namesDigest()); err != nil {
		return err
	}
	isTrusted := func(name string) bool { return c.partlyScanned && !touched[name] && !isAttributes(name) }
	c.Snapshot, err = tree.ScanTrusting(ctx, c.Checkout, isTrusted)
	return err
}
