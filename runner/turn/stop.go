package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/state"
)

// A Stop is the end of a turn, with the questions that only the caller can answer.
type Stop struct {
	Ending
	// SeesEveryWrite says whether the tool hook is known to precede every call that could write.
	// fired is whether it has been called in this session.
	SeesEveryWrite func(fired bool) bool
	IsPlanFile     func(top, file string) bool
	// PassedLast says whether a check passed when it last ran, for whomever and on whatever files.
	PassedLast func(c checkout.Checkout, check string) bool
	// Starting adds the caller's side to each run's request, and Ran is given its results.
	Starting func(*runner.Request)
	Ran      func(checkout.Checkout, []runner.Result)
}

// Stop verifies every checkout that the thread worked in during the turn.
func (s Session) Stop(ctx context.Context, stop Stop) Outcome {
	start, record := time.Now(), s.load()
	record.work(s.Root.Top).Active = true
	inspections := s.inspectAll(ctx, record)
	settings := inspections[0].config.Stop
	ctx, cancel := context.WithDeadlineCause(ctx, start.Add(settings.Timeout), runner.Deadline(fmt.Sprintf(
		"the whole run timed out after %v; raise [stop] timeout in checks.toml, then run turngate install", settings.Timeout)))
	defer cancel()

	othersOnly := s.changesAreOthers(ctx, record, inspections, stop)
	var trials []Trial
	var notes []Note
	for i, in := range inspections {
		in.audit(ctx, stop.Plan, stop.IsPlanFile)
		deferred := i == 0 && stop.Subagents > 0
		trials = append(trials, in.verify(ctx, stop, othersOnly, deferred)...)
		notes = append(notes, in.notes...)
	}

	blocks := record.blocksSoFar(stop.Ending)
	outcome, debts := Conclude(trials, blocks < settings.Retries)
	// An interrupted hook is not heard, so nobody has been warned and everything stays owed.
	interrupted := errors.Is(ctx.Err(), context.Canceled)
	counts := settings.Retries > 1 || stop.RetryUnreliable
	blocking := len(outcome.Block) > 0
	if !interrupted && (record.Prompted || counts && (blocking || record.Blocks != blocks || stop.RetryUnreliable && blocks > 0)) {
		err := s.update(ctx, func(record *Record) {
			record.close(stop.Ending, blocking, blocks)
			record.book(trials, debts)
			if record.Prompted && s.thread == mainThread && !s.has(stoppedFile) {
				_ = state.WriteFile(s.path(stoppedFile), nil, 0o600) // without it, the baselines stay where they are
			}
		})
		// A block that cannot be counted could repeat for ever.
		if err != nil && counts && blocking {
			outcome, _ = Conclude(trials, false)
			notes = append(notes, Note{Kind: Fault, Err: fmt.Errorf("the agent gets no retry, because its count cannot be saved: %w", err)})
		}
	}
	outcome.Root, outcome.Notes = s.Root.Top, notes
	return outcome
}

// inspectAll puts the root first. A worktree that has been removed has nothing left to verify.
func (s Session) inspectAll(ctx context.Context, record Record) []*inspection {
	ctx, cancel := context.WithTimeout(ctx, 2*surveyLimit)
	defer cancel()
	inspections := []*inspection{inspect(ctx, s.Root, record.work(s.Root.Top))}
	for _, work := range record.Works {
		if !work.Active || work.Top == s.Root.Top {
			continue
		}
		if c, exists := checkout.At(work.Top); exists {
			inspections = append(inspections, inspect(ctx, c, work))
		}
	}
	for _, in := range inspections {
		// A new worktree has no baseline, and until it changes needs none.
		if record.Prompted && !in.work.Opened && len(in.trials) > 0 && isPristine(ctx, in.checkout) {
			in.trials = nil
		}
	}
	return inspections
}

// changesAreOthers says that no call of this turn could have written, and that nothing is owed.
func (s Session) changesAreOthers(ctx context.Context, record Record, inspections []*inspection, stop Stop) bool {
	changed := false
	for _, in := range inspections {
		for _, t := range in.trials {
			// With no fingerprint, what is owed is not known.
			if t.Debt.Owed() || in.survey == nil || in.work.Opened && in.work.Debts == nil {
				return false
			}
			changed = changed || t.Action != Rest
		}
	}
	return changed && s.thread == mainThread && record.Prompted && s.has(quietFile) && stop.SeesEveryWrite(record.ToolSeen) &&
		// Where the state has turned read-only, a call could not have removed that file.
		s.update(ctx, func(*Record) {}) == nil
}

// verify runs what is due, and returns the trials that reached an end.
func (in *inspection) verify(ctx context.Context, stop Stop, othersOnly, deferred bool) []Trial {
	due := false
	for i, t := range in.trials {
		switch check := t.Result.Check; {
		// A call that writes in a temp folder doesn't count as a write, and an input may be there.
		case othersOnly && (!check.Inputs.LeaveTop() || t.Now.Inputs == t.Debt.Baseline.Inputs):
			in.trials[i].Action = Rest
		case t.Action == Remind && stop.PassedLast(in.checkout, check.Name):
			in.trials[i].Action = Run
		}
		due = due || in.trials[i].Action == Run
	}
	switch {
	case stop.Plan:
		return slices.DeleteFunc(in.trials, func(t Trial) bool { return t.Action != Rest || deferred })
	case deferred:
		if due {
			in.note(NotCheckedYet, nil, nil)
		}
		return nil
	case !slices.ContainsFunc(in.trials, func(t Trial) bool { return t.Action != Rest }):
		return in.trials
	}
	request := in.request()
	stop.Starting(&request)
	results := runner.Run(ctx, request)
	if due {
		stop.Ran(in.checkout, results)
	}
	if in.survey != nil && in.work.Opened {
		_ = in.survey.Tree.Keep() // it may become a baseline
	}
	for _, result := range results {
		i := slices.IndexFunc(in.trials, func(t Trial) bool { return t.Result.Check.Name == result.Check.Name })
		if i < 0 { // needed by another, although it is not on at Stop
			i, in.trials = len(in.trials), append(in.trials, in.trial(result.Check))
		}
		if in.trials[i].Result = result; result.Status == runner.Failed {
			in.trials[i].Lines = result.Output.Signature()
		}
	}
	return in.trials
}
