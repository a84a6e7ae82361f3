package turn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner/report"
	"turngate/runner/state"
)

// An answer is a Stop whose checks have run.
type answer struct {
	session   Session
	ending    Ending
	retries   int
	leftovers []int
}

// conclude decides the outcome, and saves what the next Stop must know of it.
func (a answer) conclude(ctx context.Context, record Record, all []CheckAtStop) report.Outcome {
	blocks := record.blocksSoFar(a.ending)
	outcome, records := Conclude(all, blocks < a.retries)
	// An interrupted hook is not heard, so nobody has been warned and everything stays owed.
	interrupted := errors.Is(ctx.Err(), context.Canceled)
	if interrupted || !record.Prompted && len(all) == 0 {
		return outcome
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
	return outcome
}

// A subagentNotice is what a subagent's stop had for the user.
type subagentNotice struct {
	Top, Text string
}

// passOnToParent carries a subagent's notice to the main thread's next Stop, as the client shows the subagent's
// own to nobody.
func (s Session) passOnToParent(outcome *report.Outcome) {
	if s.thread != mainThread {
		file := s.path(noticePrefix + s.thread)
		if text := report.Notice(*outcome); text != "" {
			_ = state.Save(file, subagentNotice{Top: s.Root.Top, Text: text}) // the subagent's own reply has it too
		} else {
			_ = os.Remove(file)
		}
		return
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), noticePrefix) {
			continue
		}
		if notice, ok := state.Load[subagentNotice](s.path(entry.Name())); ok {
			note := report.Note{Kind: report.FromSubagent, Paths: []string{notice.Top}, Text: notice.Text}
			outcome.Notes = append(outcome.Notes, note)
		}
		s.remove(entry.Name())
	}
}

// notYetTold returns the files of a checkout that this session's user has not been told of, and notes them as told.
func (s Session) notYetTold(c checkout.Checkout, files []string) []string {
	var untold []string
	for _, file := range files {
		if mark := toldPrefix + state.FileName(c.Top+"/"+file); !s.has(mark) {
			untold = append(untold, file)
			s.leave(mark)
		}
	}
	return untold
}
