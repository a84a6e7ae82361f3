package staged

import (
	"context"
	"slices"
)

const (
	largeTree = 2000
	fewEdits  = 200
)

// headStart checks out edited files while git status is still at work, which in a large tree takes as
// long and leaves a core idle. Whether the copy will be needed is not known yet, so it is done only
// if the last head start was of use. Open finishes the work, and does it all if this did none.
func (x *Index) headStart(ctx context.Context, list entries) {
	if len(list) < largeTree || slices.ContainsFunc(list, func(e entry) bool { return e.flag != flagPlain }) {
		return
	}
	c := &Copy{index: x}
	if c.locate(copiesDir()) != nil || !exists(c.recordFile()) {
		return
	}
	unlock, free := tryLock(ctx, c.home)
	if !free {
		return
	}
	defer unlock()
	last, intact := c.loadRecord()
	if !intact || len(last.Ahead) > 0 {
		return
	}
	r := &repository{source: x.user, folder: ".", entries: list, listing: x.listing}
	older, err := c.checkedOut(r)
	changed, removed := list.since(older)
	if err != nil || len(changed) == 0 || len(changed)+len(removed) > fewEdits {
		return
	}
	// What Open would first clear away, as no longer ignored, must not be in the way.
	carried := setOf(last.Carried)
	for _, e := range slices.Concat(changed, removed) {
		if carried.covers(e.path) {
			return
		}
		last.Ahead = append(last.Ahead, e.path)
	}
	if c.dropRecord() == nil && c.advance(ctx, r, changed, removed) == nil {
		_ = c.saveRecord(last)
	}
}
