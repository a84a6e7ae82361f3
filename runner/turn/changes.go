package turn

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

// changes are the files that differ from an earlier moment.
type changes struct {
	known   bool // false if the earlier snapshot is no longer there to say
	own     []string
	arrived []string // with older commits
}

// changesSince compares the tree with an earlier moment, once for all the checks that ask.
func (in *inspection) changesSince(ctx context.Context, then Moment) changes {
	then.Time, then.FileTime = then.Time.Round(0).UTC(), time.Time{} // as a map's key
	if found, done := in.changes[then]; done {
		return found
	}
	found := changes{known: then.Tree == in.project.Tree.ID()}
	if !found.known {
		if earlier, err := in.load(then.Tree); err == nil {
			found = in.sortChanges(ctx, then, in.project.Tree.Diff(earlier))
		}
	}
	in.changes[then] = found
	return found
}

// sortChanges tells the turn's own changes from those that arrived.
func (in *inspection) sortChanges(ctx context.Context, then Moment, changed []string) changes {
	sorted := changes{known: true}
	if len(changed) == 0 {
		return sorted
	}
	then.Tree = tree.Digest{} // the commits are the same for every tree
	if in.arrivals[then] == nil {
		in.arrivals[then] = then.arrivedSince(ctx, in.checkout)
	}
	for _, file := range changed {
		if in.arrivals[then][file] {
			sorted.arrived = append(sorted.arrived, file)
		} else {
			sorted.own = append(sorted.own, file)
		}
	}
	return sorted
}

// load returns a kept snapshot, which it reads only once.
func (in *inspection) load(id tree.Digest) (*tree.Snapshot, error) {
	if in.snapshots[id] != nil {
		return in.snapshots[id], nil
	}
	snapshot, err := tree.Load(in.checkout, id)
	in.snapshots[id] = snapshot
	return snapshot, err
}

// changesSince is false if something changed and the earlier snapshot is no longer there to say what.
func changesSince(c checkout.Checkout, earlier tree.Digest, now *tree.Snapshot) ([]string, bool) {
	if now.ID() == earlier {
		return nil, true
	}
	old, err := tree.Load(c, earlier)
	if err != nil {
		return nil, false
	}
	return now.Diff(old), true
}

// unmarkedSince lists what has changed since a time that no mark shows: ignored files, programs and the like.
// If they cannot be stamped, it lists the top.
func (in *inspection) unmarkedSince(ctx context.Context, t time.Time) []string {
	record, err := in.project.Journal(ctx)
	if err != nil {
		return []string{"./"}
	}
	changed, atPrompt := record.After(t), in.record.IgnoredRoots
	if atPrompt == nil {
		return changed
	}
	// A removal has only its folder's time, which any new file there moves. The prompt's list tells better.
	changed = slices.DeleteFunc(changed, func(name string) bool {
		wasThere := slices.ContainsFunc(atPrompt, func(root string) bool {
			return strings.HasPrefix(name+"/", strings.TrimSuffix(root, "/")+"/")
		})
		return !wasThere && !cache.IsOutside(name) && !fspath.Lexists(filepath.Join(in.checkout.Top, name))
	})
	// It also shows the removal of what was never stamped.
	for _, root := range atPrompt {
		if !fspath.Lexists(filepath.Join(in.checkout.Top, root)) && !in.record.Stamped {
			changed = append(changed, root)
		}
	}
	return changed
}

// ignoredRootsOf lists what a prompt keeps of the ignored files. It is nil if that would be too much.
func ignoredRootsOf(snapshot *tree.Snapshot) []string {
	const most = 500
	roots := snapshot.IgnoredRoots()
	// A name that is not UTF-8 does not come back from the record as it went in.
	if len(roots) > most || !utf8.ValidString(strings.Join(roots, "")) {
		return nil
	}
	return append([]string{}, roots...)
}
