package turn

import (
	"slices"

	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

// The failing lines that are remembered of one check. Forgetting them costs one more block.
const maxKnown = 20_000

// An Ending is what the client says of a Stop.
type Ending struct {
	Retry           bool // a hook blocked earlier in this turn
	RetryUnreliable bool // Retry may be unset on a retry
	Turn            string
	Plan            bool
	Subagents       int  // others, running in the background in this checkout
	Background      bool // any task outlives the turn
}

// atPrompt carries a check's account into a new turn.
func (d Debt) atPrompt(exists bool, now cache.Mark, snapshot tree.Digest, last End) Debt {
	if !exists || d.Settled {
		d.Baseline, d.BaselineTree, d.Settled, d.Warning = now, snapshot, false, nil
	}
	// What changed between two turns is not the agent's, and gives no cause to run a check it has been excused from.
	if d.Warning != nil {
		warning := *d.Warning
		if warning.Earlier = true; last == Verified {
			warning.Mark = now
		}
		d.Warning = &warning
	}
	d.AtPrompt = now
	return d
}

// An Action is what a Stop does about one check.
type Action int

// Run is the zero Action: what is not known to be unnecessary is done.
const (
	Run    Action = iota
	Rest          // it has nothing to check
	Remind        // repeat the warning, unless a pass has been recorded since
)

// action decides for a check that has an account.
func (d Debt) action(now cache.Mark) Action {
	switch {
	case now == d.Baseline:
		return Rest
	case d.Warning != nil && d.Warning.Earlier && d.Warning.Mark == now:
		return Remind
	default:
		return Run
	}
}

// settled is the account of a check that passed, or had nothing to check.
func (d Debt) settled(now cache.Mark, snapshot tree.Digest, passed bool) Debt {
	d.Baseline, d.BaselineTree, d.Settled, d.Doubted, d.Warning = now, snapshot, true, false, nil
	if passed {
		d.Known = nil
	}
	return d
}

// blocksSoFar counts this turn's blocks. The client's flag also counts those of other hooks.
func (r Record) blocksSoFar(ending Ending) int {
	blocks := r.Blocks
	if r.Turn != ending.Turn || !ending.Retry && !ending.RetryUnreliable {
		blocks = 0
	}
	if ending.Retry {
		return max(blocks, 1)
	}
	return blocks
}

// A Trial is one check at one Stop.
type Trial struct {
	Top      string
	Debt     Debt
	Action   Action
	Now      cache.Mark
	Snapshot tree.Digest
	Result   runner.Result
	Lines    []uint64 // the signature of a failure
}

// An Outcome is what a Stop has to say. Its zero value says nothing.
type Outcome struct {
	Root      string
	Block     []Trial // failures for the agent to fix
	Failing   []Trial // failures that the agent has had its retries on
	Old       []Trial // failures that the user has already been warned of
	Unchecked []Trial // timeouts and broken environments
	Held      []Trial // not run, because a check that they need did not pass
	Disturbed []Trial // passed, but their files were touched meanwhile
	Notes     []Note
}

// A Note is something for the user that is no check's result.
type Note struct {
	Kind  NoteKind
	Top   string
	Paths []string
	Err   error
}

// A NoteKind is the subject of a Note.
type NoteKind int

// Paths go with ProtectedChanged and PlanChanged, Err with Fault.
const (
	Fault NoteKind = iota // bad config, or an internal error
	NotCheckedYet
	ProtectedChanged
	PlanChanged
	ConfigChanged
	ConfigVanished
)

// Conclude sorts the trials into an answer, and returns each one's new account.
func Conclude(trials []Trial, mayBlock bool) (Outcome, []Debt) {
	isOld := func(t Trial) bool {
		return len(t.Lines) > 0 && !slices.ContainsFunc(t.Lines, func(line uint64) bool {
			_, known := slices.BinarySearch(t.Debt.Known, line)
			return !known
		})
	}
	blocking := mayBlock && slices.ContainsFunc(trials, func(t Trial) bool { return t.Result.Status == runner.Failed && !isOld(t) })
	var outcome Outcome
	debts := make([]Debt, len(trials))
	for i, t := range trials {
		debt, result := t.Debt, t.Result
		debt.Settled, debt.Warning = false, &Warning{Mark: t.Now, Status: result.Status, Log: result.Log}
		switch {
		case t.Action == Remind && result.Status == runner.Skipped:
			debt, t.Result.Status, t.Result.Log = t.Debt, t.Debt.Warning.Status, t.Debt.Warning.Log
			outcome.Old = append(outcome.Old, t)
		case result.FilesDisturbed():
			// Such a pass is tried once more. A check that touches its files every time would run at every question.
			outcome.Disturbed = append(outcome.Disturbed, t)
			if debt.Warning, debt.Doubted = nil, !t.Debt.Doubted; t.Debt.Doubted {
				debt = debt.settled(t.Now, t.Snapshot, true)
			}
		case result.Status == runner.Passed || result.Status == runner.Skipped:
			debt = debt.settled(t.Now, t.Snapshot, result.Status == runner.Passed)
		case result.Unmet != "":
			outcome.Held = append(outcome.Held, t)
			if blocking {
				debt.Warning = nil
			}
		case result.Status != runner.Failed:
			outcome.Unchecked = append(outcome.Unchecked, t)
		case isOld(t):
			outcome.Old = append(outcome.Old, t)
		case blocking:
			outcome.Block, debt.Warning = append(outcome.Block, t), nil
		default:
			outcome.Failing = append(outcome.Failing, t)
			if debt.Known = slices.Compact(slices.Sorted(slices.Values(slices.Concat(debt.Known, t.Lines)))); len(debt.Known) > maxKnown {
				debt.Known = nil
			}
		}
		debts[i] = debt
	}
	return outcome, debts
}
