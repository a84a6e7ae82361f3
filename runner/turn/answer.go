package turn

import (
	"context"
	"errors"
	"fmt"

	"turngate/runner"
	"turngate/runner/report"
)

// An answer is a Stop whose checks have run.
type answer struct {
	session   Session
	ending    Ending
	retries   int
	leftovers []int
	worker    string
}

// collect gives every check its result so far.
func (a answer) collect(ctx context.Context, run *stopRun, inspections []*inspection) []CheckAtStop {
	var all []CheckAtStop
	for _, in := range inspections {
		in.takeResults(ctx, run.ended(in))
		in.outlasting = map[string]bool{}
		for _, c := range in.checks {
			c.Worker = a.worker
			in.outlasting[c.Result.Check.Name] = c.Result.Status == runner.Running
			all = append(all, c)
		}
	}
	return all
}

// conclude decides the outcome, and saves what the next Stop must know of it. It also returns the turn's blocks,
// this one included.
func (a answer) conclude(ctx context.Context, record Record, all []CheckAtStop) (report.Outcome, int) {
	blocks := max(record.blocksSoFar(a.ending), record.Woken)
	outcome, records := Conclude(all, blocks < a.retries)
	// An interrupted hook is not heard, so nobody has been warned and everything stays owed.
	interrupted := errors.Is(ctx.Err(), context.Canceled)
	if interrupted || !record.Prompted && len(all) == 0 {
		return outcome, blocks
	}
	blocking := len(outcome.Block) > 0
	err := a.session.update(ctx, func(record *Record) {
		record.Leftovers = a.leftovers
		record.close(a.ending, blocking, blocks)
		record.store(all, records)
		a.session.noteStop(*record)
	})
	// Only a first block is counted by the client's flag. Any other that cannot be counted could repeat for ever.
	reliesOnCount := a.retries > 1 || a.ending.RetryUnreliable || a.ending.Retry
	if err != nil && blocking && reliesOnCount {
		outcome, _ = Conclude(all, false)
		text := fmt.Sprint("the agent gets no retry, because its count cannot be saved: ", err)
		outcome.Notes = append(outcome.Notes, report.Note{Kind: report.Fault, Text: text})
	}
	if len(outcome.Block) > 0 {
		blocks++
	}
	return outcome, blocks
}
