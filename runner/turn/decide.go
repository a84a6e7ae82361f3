package turn

import (
	"slices"

	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/tree"
)

// An Ending is what the client says of a Stop.
type Ending struct {
	Retry           bool // a hook blocked earlier in this turn
	RetryUnreliable bool // Retry may be unset on a retry
	Turn            string
	Plan            bool
	Subagents       int  // others, running in the background in this checkout
	Background      bool // any task outlives the turn
}

// A lastTurn is what a prompt knows of the turn before it.
type lastTurn struct {
	end        End
	background bool // something of it was still running
}

// newCheckRecord is the record of a check that has nothing to answer for.
func newCheckRecord(now Point) CheckRecord {
	return CheckRecord{Baseline: now, Start: now, AtPrompt: now.Mark}
}

// atPrompt carries a check's record into a new turn.
func (c CheckRecord) atPrompt(now Point, last lastTurn) CheckRecord {
	if c.Settled {
		next := newCheckRecord(now)
		// What changed between the turns may be the work of what the agent left running.
		if last.background {
			next.Baseline = c.Baseline
		}
		return next
	}
	c.AtPrompt = now.Mark
	if c.Warning == nil {
		return c
	}
	warning := *c.Warning
	warning.Earlier = true
	if last.end == Verified {
		c.Start = now
		// Otherwise what changed between the turns is not the agent's, and gives no cause to run the check again.
		if !last.background {
			warning.Mark = now.Mark
		}
	}
	c.Warning = &warning
	return c
}

// An Action is what a Stop does about one check.
type Action int

// Run is the zero Action: what is not known to be unnecessary is done.
const (
	Run    Action = iota
	Rest          // it has nothing to check
	Remind        // repeat the warning, unless a pass has been recorded since
)

// action decides, by the marks alone, for a check that has a record.
func (c CheckRecord) action(now cache.Mark) Action {
	switch {
	case now == c.Baseline.Mark:
		return Rest
	case c.Warning != nil && c.Warning.Earlier && c.Warning.Mark == now:
		return Remind
	default:
		return Run
	}
}

// settled is the record of a check that passed, or had nothing to check.
func (c CheckRecord) settled(now Point) CheckRecord {
	return CheckRecord{Baseline: now, Start: c.Start, AtPrompt: c.AtPrompt, Settled: true}
}

// blocksSoFar counts this turn's blocks.
func (r Record) blocksSoFar(ending Ending) int {
	sameTurn := r.Turn == ending.Turn
	switch {
	case ending.Retry && sameTurn && r.Unblocked:
		return 0 // another hook blocked, and so set the flag
	case ending.Retry && sameTurn:
		return max(r.Blocks, 1)
	case ending.Retry:
		return 1
	case ending.RetryUnreliable && sameTurn:
		return r.Blocks
	default:
		return 0
	}
}

// A CheckAtStop is one check on its way through one Stop.
type CheckAtStop struct {
	Top    string
	Record CheckRecord
	Now    Point // its Mark is zero if there is no fingerprint
	Action Action
	// Unmarked says that something has changed for it that no mark shows, so that it looks at all its files.
	Unmarked bool
	Result   runner.Result
	Worker   string // who goes on running it, if its Result is Running
	Blame    Blame  // zero unless it ran and did not pass
}

// Conclude sorts the checks into an answer, and returns each one's new record.
func Conclude(list []CheckAtStop, mayBlock bool) (report.Outcome, []CheckRecord) {
	blocking := mayBlock && slices.ContainsFunc(list, func(c CheckAtStop) bool { return c.Blame.IsAgents })
	var outcome report.Outcome
	records := make([]CheckRecord, len(list))
	for i, c := range list {
		switch {
		case c.Action == Remind && c.Result.Status == runner.Skipped:
			records[i] = c.remind(&outcome)
		case c.Result.Status == runner.Running:
			outcome.Running = append(outcome.Running, c.asCase())
			records[i] = c.owing()
			records[i].BlockedAt, records[i].Running = c.Record.BlockedAt, &Running{Point: c.Now, Worker: c.Worker}
		case c.hasPassed():
			records[i] = c.concludePass(&outcome)
		default:
			records[i] = c.concludeFailure(&outcome, blocking)
		}
	}
	return outcome, records
}

// hasPassed is true also of a check that had nothing to check.
func (c CheckAtStop) hasPassed() bool {
	return c.Result.Status == runner.Passed || c.Result.Status == runner.Skipped
}

func (c CheckAtStop) asCase() report.Case {
	return report.Case{Top: c.Top, Result: c.Result, Origin: c.Blame.Origin}
}

func (c CheckAtStop) remind(outcome *report.Outcome) CheckRecord {
	c.Result.Status, c.Result.Log = c.Record.Warning.Status, c.Record.Warning.Log
	c.Blame.Origin = report.Warned
	outcome.Old = append(outcome.Old, c.asCase())
	return c.Record
}

func (c CheckAtStop) concludePass(outcome *report.Outcome) CheckRecord {
	if c.Result.Flaky {
		outcome.Flaky = append(outcome.Flaky, c.asCase())
	}
	if !c.Result.FilesDisturbed() {
		return c.Record.settled(c.Now)
	}
	outcome.Disturbed = append(outcome.Disturbed, c.asCase())
	// Such a pass is tried once more. A check that touches its files every time would run at every question.
	if c.Record.Doubted {
		return c.Record.settled(c.Now)
	}
	record := c.owing()
	record.Doubted = true
	return record
}

func (c CheckAtStop) concludeFailure(outcome *report.Outcome, blocking bool) CheckRecord {
	add := func(cases *[]report.Case) { *cases = append(*cases, c.asCase()) }
	record := c.owing()
	switch status := c.Result.Status; {
	case c.Result.Unmet != "":
		add(&outcome.Held)
		if blocking {
			return record
		}
	case c.Blame.IsAgents:
		if status == runner.TimedOut {
			add(&outcome.Unchecked)
		}
		if blocking {
			add(&outcome.Block)
			record.BlockedAt = c.Now.Tree
			return record
		}
		add(&outcome.Failing)
	case status == runner.Failed && c.Result.Check.Advisory:
		add(&outcome.Advisory)
	case status == runner.Failed:
		add(&outcome.Old)
	default:
		add(&outcome.Unchecked)
	}
	record.Warning = &Warning{Mark: c.Now.Mark, Status: c.Result.Status, Log: c.Result.Log}
	return record
}

// owing is the record of a check whose work stays owed.
func (c CheckAtStop) owing() CheckRecord {
	record := c.Record
	record.Settled, record.BlockedAt = false, tree.Digest{}
	record.Warning, record.Running = nil, nil
	if c.Unmarked {
		record.Baseline.Mark = cache.Mark{}
	}
	return record
}
