package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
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

func scanAt(ctx context.Context, c checkout.Checkout, now clock) (*Snapshot, error) {
	if !c.InGit() {
		return nil, fmt.Errorf("cannot tell what changed in %s: it is not a git checkout", c.Top)
	}
	const attempts = 5
	for attempt := 1; ; attempt++ {
		s := &Snapshot{checkout: c, clock: now, file: cachePath(c, "tree"), summary: summary{salt: circumstances(c)}}
		err := s.refresh(&disk{ctx: ctx, top: c.Top, now: now().UnixNano()})
		if err == nil {
			return s, nil
		}
		if !errors.Is(err, errRulesMoved{}) || attempt == attempts {
			return nil, fmt.Errorf("cannot tell what changed in %s: %w", c.Top, err)
		}
	}
}

// circumstances covers what decides, besides files, which of them are seen and where git finds its rules.
func circumstances(c checkout.Checkout) Digest {
	parts := []string{c.Top, c.GitDir, strconv.Itoa(os.Geteuid())}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if name == "HOME" || name == "XDG_CONFIG_HOME" || strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_CONFIG_PARAMETERS" {
			parts = append(parts, variable)
		}
	}
	slices.Sort(parts[3:])
	return digestOf(parts...)
}

func (s *Snapshot) refresh(d *disk) error {
	loaded := s.load()
	doubts, err := d.verify(&s.entries)
	if err != nil {
		return err
	}
	w := walk{disk: d, checkout: s.checkout, old: &s.entries}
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
	if err == nil {
		err = d.examineAll(&s.entries)
	}
	if err == nil {
		s.sources = w.sources()
		s.save(loaded)
	}
	return err
}
