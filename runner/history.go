package runner

import (
	"context"
	"hash/fnv"
	"path/filepath"
	"slices"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/journal"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// What is remembered of one check. Forgetting a failure costs one more block.
const (
	maxPastResults = 40
	maxPastLines   = 20_000
)

// A PastResult is what a check came to in a checkout, whoever ran it, and what that was about.
type PastResult struct {
	Time    time.Time // when its run began
	Status  Status
	Lines   []uint64 // the signature of its output, unless it passed
	UsedGit bool
	Circumstances
}

// Circumstances are the inputs of one execution. All but Command, Place and Files are zero if there was
// no fingerprint.
type Circumstances struct {
	Command   tree.Digest
	Place     string      // names the folder that it ran in: the checkout, or its copy
	Files     tree.Digest // of the list of {files}; zero if that was all of them
	Mark      cache.Mark
	Variables tree.Digest
	Tree      tree.Digest // a snapshot, which is kept unless the check passed
	Position  journal.Position
}

// CommandOf stands for what a check runs. Results of another command say nothing of it.
func CommandOf(check checks.Check) tree.Digest {
	return cache.SumOfNames(append([]string{string(check.Run), check.Dir}, check.Env...))
}

// IsWhole says that the check looked at all its files.
func (c Circumstances) IsWhole() bool { return c.Files == tree.Digest{} }

func historyFile(c checkout.Checkout, check string) string {
	return filepath.Join(c.StateDir(), "results", state.FileName(check))
}

// History lists a check's last results in a checkout, the oldest first.
func History(c checkout.Checkout, check string) []PastResult {
	history, _ := state.Load[[]PastResult](historyFile(c, check))
	return history
}

// UsesGit says whether a check started git on its checkout when it last ran.
func UsesGit(c checkout.Checkout, check checks.Check) bool {
	history := History(c, check.Name)
	return len(history) > 0 && history[len(history)-1].UsedGit
}

// Signature stands for what went wrong: a result has no new failure if its signature is a subset of an earlier one.
func (r Result) Signature() []uint64 {
	switch {
	case r.Output != nil:
		return r.Output.Signature()
	case r.Status == Broken:
		hash := fnv.New64a()
		hash.Write([]byte(r.Problem))
		return []uint64{hash.Sum64()}
	}
	return nil
}

// circumstances describes a task's view. It stamps nothing: a position is known only where a pass was in question.
func (r *run) circumstances(t *task, v view) Circumstances {
	c := Circumstances{Command: CommandOf(t.Check), Place: r.workplace().ID()}
	if v.only != nil {
		c.Files = cache.SumOfNames(v.only)
	}
	if v.sources != nil {
		c.Mark, c.Variables, c.Tree = v.key.Mark, v.key.Variables, v.project.Tree.ID()
	}
	return c
}

// remember adds the verdicts of a run to the checks' histories.
func (r *run) remember(ctx context.Context, tasks []*task) {
	for _, t := range tasks {
		s := t.get()
		hasVerdict := s.result.Status != "" && s.result.Status != Skipped && s.result.Status != NotRun
		if !hasVerdict {
			continue
		}
		history := History(r.Checkout, t.Check.Name)
		past := r.pastResult(ctx, t, s)
		if len(history) > 0 && past.repeats(history[len(history)-1]) {
			continue
		}
		file := historyFile(r.Checkout, t.Check.Name)
		_ = state.Save(file, trimHistory(append(history, past))) // without it, a failure counts as new
		state.TrimHourly(filepath.Dir(file), state.Limits{Age: 30 * 24 * time.Hour})
	}
}

func (r *run) pastResult(ctx context.Context, t *task, s taskState) PastResult {
	past := PastResult{Time: r.start, Status: s.result.Status, UsedGit: s.result.UsedGit}
	failed := past.Status != Passed
	// Under --no-cache, only a failure is worth a fingerprint.
	if failed && s.view.project == nil && r.NoCache {
		r.scanOnce.Do(func() { r.scanner.refresh(ctx) })
		s.view = r.look(ctx, t)
	}
	past.Circumstances = r.circumstances(t, s.view)
	if s.view.keyed && t.cacheable {
		if record, err := s.view.project.Journal(ctx); err == nil {
			past.Position = record.Position
		}
	}
	if failed {
		past.Lines = s.result.Signature()
	}
	if failed && s.view.project != nil {
		_ = s.view.project.Tree.KeepFor(r.Checkout) // without it, only the very same inputs are recognised
	}
	return past
}

// repeats says that a result adds nothing to an earlier one, whose time is then the one to keep.
func (p PastResult) repeats(earlier PastResult) bool {
	p.Tree = earlier.Tree // the mark has all of the tree that matters
	same := p.Status == earlier.Status && p.UsedGit == earlier.UsedGit && p.Circumstances == earlier.Circumstances
	return same && slices.Equal(p.Lines, earlier.Lines)
}

func trimHistory(history []PastResult) []PastResult {
	lines := 0
	for i, past := range slices.Backward(history) {
		lines += len(past.Lines)
		if len(history)-i > maxPastResults || lines > maxPastLines {
			return history[i+1:]
		}
	}
	return history
}

// hasFailedOn says that one of the recent results on the same inputs was a failure.
func hasFailedOn(history []PastResult, sameInputs func(PastResult) bool) bool {
	return slices.ContainsFunc(history, func(past PastResult) bool {
		return past.Status == Failed && time.Since(past.Time) < 24*time.Hour && sameInputs(past)
	})
}
