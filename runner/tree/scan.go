package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"turngate/checks/checkout"
)

// Scan takes a snapshot of a checkout: every file on disk that is tracked or not ignored, those of
// submodules and nested repositories too. Other worktrees of the same repository are left out, and so are
// the untracked caches of Python's tools.
// It fails outside git. State that is damaged or cannot be written only makes it slower.
func Scan(ctx context.Context, c checkout.Checkout) (*Snapshot, error) {
	return scanAt(ctx, c, time.Now)
}

// ScanTrusting is Scan, except that it takes the regular files which presumed accepts to be as the last scan
// found them. What was written into one of them shows as Disturbed at the next Scan.
func ScanTrusting(ctx context.Context, c checkout.Checkout, presumed func(path string) bool) (*Snapshot, error) {
	return scanPresuming(ctx, c, time.Now, presumed)
}

func scanAt(ctx context.Context, c checkout.Checkout, now clock) (*Snapshot, error) {
	return scanPresuming(ctx, c, now, nil)
}

func scanPresuming(ctx context.Context, c checkout.Checkout, now clock, presumed func(string) bool) (*Snapshot, error) {
	if !c.InGit() {
		return nil, fmt.Errorf("cannot tell what changed in %s: it is not a git checkout", c.Top)
	}
	const attempts = 5
	for attempt := 1; ; attempt++ {
		s := &Snapshot{checkout: c, clock: now, file: cachePath(c, "tree"), summary: summary{salt: circumstances(c)}}
		err := s.refresh(&disk{ctx: ctx, top: c.Top, now: now().UnixNano(), presumed: presumed})
		if err == nil {
			return s, nil
		}
		if !errors.Is(err, errRulesMoved{}) || attempt == attempts {
			return nil, fmt.Errorf("cannot tell what changed in %s: %w", c.Top, err)
		}
	}
}

// circumstances are what decides which files can be seen at all.
func circumstances(c checkout.Checkout) Digest {
	return digestOf(c.Top, c.GitDir, strconv.Itoa(os.Geteuid()))
}

func (s *Snapshot) refresh(d *disk) error {
	loaded := s.load()
	doubts, err := d.verify(&s.entries)
	if err != nil {
		return err
	}
	w := walk{disk: d, checkout: s.checkout, environment: gitEnvironment(), old: &s.entries}
	rules, err := w.recallRepositories(&s.sources)
	switch {
	case err != nil:
		return err
	case !loaded || doubts.names || rules.names:
		s.entries, err = w.run()
	case !doubts.content && !rules.content:
		return nil
	}
	if err == nil {
		err = w.confirm()
	}
	if err != nil {
		return err
	}
	s.sources = w.sources()
	return s.complete(d, loaded)
}

// complete reads the doubted entries and saves the result. It does so even if time runs out first, or a
// tree too large for one scan would never be read to the end.
func (s *Snapshot) complete(d *disk, loaded bool) error {
	err := d.examineAll(&s.entries)
	s.save(loaded)
	return err
}
