package journal

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/state"
	"turngate/runner/tree"
)

func journalFile(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "journal") }

// runningFile is locked, shared, by every process whose checks may be writing in the checkout.
func runningFile(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "running.lock") }

// aloneFile is there from the start of a run until something else is known to be writing in the checkout.
func aloneFile(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "running.alone") }

// NoteOtherWriter records that an agent is about to write in a checkout. Whatever changes from now until the next
// run begins is then a change, and not the output of checks that happen to be running.
func NoteOtherWriter(c checkout.Checkout) { _ = os.Remove(aloneFile(c)) }

// Exists says whether a checkout's ignored files have been stamped before.
func Exists(c checkout.Checkout) bool { return fspath.Lexists(journalFile(c)) }

// Update stamps the checkout's ignored files and the roots, and records what changed. snapshot is a recent
// scan of the checkout. Where the state cannot be written, the journal is right for this process alone.
func Update(ctx context.Context, c checkout.Checkout, snapshot *tree.Snapshot, roots []tree.Root) (*Journal, error) {
	unlock, lockErr := state.Lock(ctx, journalFile(c)+".lock", nil)
	if lockErr == nil {
		defer unlock()
	}
	j, loaded := load(c)
	now := time.Now()
	changed := j.watchRoots(roots, now)
	// Asked before the stamps are taken: a run cannot begin without an update of its own.
	duringRun := state.IsLocked(runningFile(c))
	stamps, err := snapshot.StampIgnored(ctx, j.watchedRoots(), !loaded)
	if err != nil {
		return nil, err
	}
	// Asked after them, as a writer says so before it writes.
	checksAlone := duringRun && fspath.Lexists(aloneFile(c))
	counted := stamps.Differences
	switch {
	case stamps.First:
		j.Position, j.Changes = Position{Journal: rand.Uint64() | 1}, nil
		counted = slices.DeleteFunc(counted, func(d tree.Difference) bool { return now.Sub(d.Time) > retention })
	case checksAlone:
		counted = j.dropOutputs(counted, snapshot.ID(), now)
	default:
		j.shareOutputs(counted)
	}
	j.record(counted, time.Now())
	changed = changed || stamps.First || len(stamps.Differences) > 0
	// The journal goes first. The other way round, a crash in between would lose the changes.
	if lockErr == nil && (!changed || state.Save(journalFile(c), j) == nil) {
		stamps.Save()
	}
	awaitNextTick(counted)
	return j, nil
}

func load(c checkout.Checkout) (*Journal, bool) {
	j, loaded := state.Load[*Journal](journalFile(c))
	if !loaded || j == nil {
		return &Journal{Roots: map[string]watch{}, Outputs: map[string]output{}}, false
	}
	return j, true
}

// awaitNextTick lets the file system's clock move on from a change that has only just been made. A second
// write within the same tick leaves the stamp as it is, so no check may read the file before that.
func awaitNextTick(differences []tree.Difference) {
	var wait time.Duration
	for _, d := range differences {
		if left := time.Until(d.Time.Add(d.Lag)); left <= d.Lag {
			wait = max(wait, left)
		}
	}
	time.Sleep(wait)
}

// A Run is the time during which one process's checks may write in a checkout.
type Run struct {
	checkout checkout.Checkout
	start    time.Time
	unlock   func()
}

// BeginRun follows an Update, and precedes the first check's command.
func BeginRun(ctx context.Context, c checkout.Checkout) *Run {
	unlock, err := state.LockShared(ctx, runningFile(c))
	if err != nil {
		unlock = func() {} // what the checks write then counts as a change
	}
	if !fspath.Lexists(aloneFile(c)) {
		_ = state.WriteFile(aloneFile(c), nil, 0o600) // likewise
	}
	return &Run{checkout: c, start: time.Now(), unlock: unlock}
}

// End follows the Update after the last command. ran names the checks that were executed.
func (r *Run) End(ctx context.Context, ran []string) {
	r.unlock()
	unlock, err := state.Lock(ctx, journalFile(r.checkout)+".lock", nil)
	if err != nil {
		return
	}
	defer unlock()
	if j, loaded := load(r.checkout); loaded && j.reviewOutputs(ran, r.start) {
		_ = state.Save(journalFile(r.checkout), j) // the next run reviews them again
	}
}
