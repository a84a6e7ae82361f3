package turn

import (
	"context"
	"fmt"
	"slices"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/background"
	"turngate/runner/process"
	"turngate/runner/report"
	"turngate/runner/tree"
	"turngate/runner/weakening"
)

// A Stop is the end of a turn, with the questions that only the caller can answer.
type Stop struct {
	Ending
	WorkingDir string
	// Worker is set if this process can go on running checks after the Stop has been answered.
	Worker background.Worker
	// Sight says how much the tool hook sees. fired is whether it has been called in this session.
	Sight      func(fired bool) Sight
	IsPlanFile func(top, file string) bool
}

// A Sight is how much of what an agent does reaches the tool hook.
type Sight int

// SeesSome is the zero Sight: the hook is missing, or is registered for only some tools.
const (
	SeesSome       Sight = iota
	SeesEveryCall        // but a call may go on to write unseen, as a shell does that the agent types into
	SeesEveryWrite       // so what changes in a turn with no such call is someone else's
)

// Stop verifies every checkout that the thread worked in during the turn. If checks outlast the wait, it also
// returns their run, which the caller must finish or cancel.
func (s Session) Stop(ctx context.Context, stop Stop) (report.Outcome, *LateRun) {
	start, record := time.Now(), s.load()
	record.checkout(s.Root.Top).Active = true
	wrote := s.writesOf(record, stop)
	// Looked for before the scan, so that what a process writes as it ends is seen by one or the other.
	leftovers := s.findLeftovers(record, wrote)
	inspections := s.inspectAll(ctx, record)
	settings := inspections[0].config.Stop
	ctx, cancel := context.WithDeadlineCause(ctx, start.Add(settings.Timeout), runner.Deadline(fmt.Sprintf(
		"the whole run timed out after %v; raise [stop] timeout in checks.toml, then run turngate install",
		settings.Timeout)))

	othersOnly := !wrote.possibly && wrote.sight == SeesEveryWrite && s.changesAreOthers(ctx, inspections)
	var fromEarlierStop []report.Case
	for i := range inspections {
		deferred := i == 0 && stop.Subagents > 0
		if wrote.possibly && !stop.Plan && !deferred {
			inspections[i] = inspections[i].autofix(ctx)
		}
		in := inspections[i]
		in.audit(ctx, stop.Plan, stop.IsPlanFile)
		if wrote.possibly {
			in.findUnmarkedChanges(ctx)
		}
		if othersOnly {
			in.restFromOthersChanges()
		}
		fromEarlierStop = append(fromEarlierStop, in.leaveToEarlierStop(s)...)
		in.selectDue(stop.Plan, deferred)
	}

	run := startRun(ctx, inspections, start)
	finished := run.await(waitOf(stop, inspections))
	answer := answer{
		session:   s,
		ending:    stop.Ending,
		retries:   settings.Retries,
		leftovers: leftovers,
		worker:    stop.Worker.ID,
	}
	outcome, blocks := answer.conclude(ctx, record, answer.collect(ctx, run, inspections))
	outcome.Running = append(outcome.Running, fromEarlierStop...)
	s.addNotes(ctx, &outcome, inspections, stop, othersOnly)
	if finished {
		cancel()
		return outcome, nil
	}
	return outcome, &LateRun{answer: answer, run: run, cancel: cancel, inspections: inspections, blocks: blocks}
}

// waitOf says how long a Stop waits. A late result needs a worker to get it, and baselines to be compared with.
func waitOf(stop Stop, inspections []*inspection) time.Duration {
	lacksBaselines := func(in *inspection) bool { return in.anyAction(Run) && in.marks == nil }
	// A check that the turn took out of checks.toml is on no record, so this Stop is its only chance.
	hasFormerChecks := func(in *inspection) bool { return slices.ContainsFunc(in.config.Checks, isFormer) }
	mustWait := slices.ContainsFunc(inspections, lacksBaselines) || slices.ContainsFunc(inspections, hasFormerChecks)
	if stop.Worker.ID == "" || mustWait {
		return checks.WaitForAll
	}
	return inspections[0].config.Stop.Wait
}

// addNotes completes an outcome with what is no check's result.
func (s Session) addNotes(ctx context.Context, outcome *report.Outcome, all []*inspection, stop Stop, othersOnly bool) {
	isLastWord := len(outcome.Block) == 0 && !stop.Plan && stop.Subagents == 0
	for _, in := range all {
		in.explainPasses(ctx, *outcome, isLastWord && !othersOnly)
		if isLastWord {
			in.notePaths(report.ConfigPassedOver, s.notYetTold(in.checkout, in.passedOverConfigs(ctx, stop.WorkingDir)))
		}
		outcome.Notes = append(outcome.Notes, in.notes...)
	}
	outcome.Root = s.Root.Top
	if s.thread == mainThread {
		outcome.Notes = append(s.TakeNotices(ctx, report.Late, report.FromSubagent), outcome.Notes...)
	} else {
		s.passOnToParent(*outcome)
	}
}

// writes is what the tool hook has shown of a turn.
type writes struct {
	possibly bool // false only if no call of the turn could have written
	sight    Sight
}

func (s Session) writesOf(record Record, stop Stop) writes {
	if !record.Prompted {
		return writes{possibly: true}
	}
	sight := stop.Sight(record.ToolSeen)
	isQuiet := s.thread == mainThread && s.has(quietFile)
	return writes{possibly: !isQuiet || sight == SeesSome, sight: sight}
}

// findLeftovers lists the processes that this turn or an earlier one has left running in its checkouts.
func (s Session) findLeftovers(record Record, wrote writes) []int {
	if !record.Prompted || !wrote.possibly || s.thread != mainThread {
		return nil
	}
	search := process.Search{Since: record.Began, Known: record.Leftovers, AnyTerminal: wrote.sight == SeesEveryCall}
	for _, in := range record.Checkouts {
		search.Folders = append(search.Folders, in.Top)
	}
	return process.LeftRunning(search)
}

// inspectAll puts the root first. A worktree that has been removed has nothing left to verify.
func (s Session) inspectAll(ctx context.Context, record Record) []*inspection {
	ctx, cancel := context.WithTimeout(ctx, 2*scanLimit)
	defer cancel()
	s.addWrittenBelow(ctx, &record)
	inspections := []*inspection{inspect(ctx, s.Root, record.checkout(s.Root.Top), s.Skip)}
	for _, in := range record.Checkouts {
		if !in.Active || in.Top == s.Root.Top {
			continue
		}
		if c, exists := checkout.At(in.Top); exists && s.MayRunChecksOf(c) {
			inspections = append(inspections, inspect(ctx, c, in, s.Skip))
		}
	}
	for _, in := range inspections {
		// A new worktree has no baseline, and until it changes needs none.
		hasNoBaseline := record.Prompted && !in.record.Opened
		if hasNoBaseline && len(in.checks) > 0 && isPristine(ctx, in.checkout) {
			in.checks = nil
		}
	}
	return inspections
}

// addWrittenBelow finds the repositories under a plain folder that changed in a turn which ran a program there.
// Nothing else tells where a script wrote.
func (s Session) addWrittenBelow(ctx context.Context, record *Record) {
	if s.Root.InGit() || record.Began.IsZero() || !s.has(programFile) {
		return
	}
	for _, c := range checkout.Below(s.Root.Top) {
		if !s.MayRunChecksOf(c) || record.checkout(c.Top).Active {
			continue
		}
		snapshot, err := tree.Scan(ctx, c)
		record.checkout(c.Top).Active = err != nil || snapshot.ChangedSince(record.Began)
	}
}

// changesAreOthers says, of a turn in which no call could have written, that something changed and nothing is owed.
func (s Session) changesAreOthers(ctx context.Context, inspections []*inspection) bool {
	changed := false
	for _, in := range inspections {
		// With no fingerprint, what is owed is not known.
		unknown := in.project == nil || in.record.Opened && in.record.Checks == nil
		for _, c := range in.checks {
			if unknown || c.Record.Owed() {
				return false
			}
			changed = changed || c.Action != Rest
		}
	}
	// Where the state has turned read-only, a call could not have removed the quiet file.
	return changed && s.update(ctx, func(*Record) {}) == nil
}

// restFromOthersChanges leaves every check alone but one whose inputs outside the project changed. A call that
// writes in a temp folder doesn't count as a write, and an input may be there.
func (in *inspection) restFromOthersChanges() {
	for i, c := range in.checks {
		if !c.Result.Check.Inputs.LeaveTop() || c.Now.Mark.Inputs == c.Record.Baseline.Mark.Inputs {
			in.checks[i].Action = Rest
		}
	}
}

// selectDue leaves in in.checks those that this Stop takes to an end.
func (in *inspection) selectDue(plan, deferred bool) {
	for i, c := range in.checks {
		if c.Action == Remind && passedLast(runner.History(in.checkout, c.Result.Check.Name)) {
			in.checks[i].Action = Run
		}
	}
	switch {
	case deferred:
		if in.anyAction(Run) && !plan {
			in.note(report.Note{Kind: report.NotCheckedYet})
		}
		in.checks = nil
	case plan:
		in.checks = slices.DeleteFunc(in.checks, func(c CheckAtStop) bool { return c.Action != Rest })
	}
}

// passedLast says whether a check passed when it last ran, for whomever and on whatever files.
func passedLast(history []runner.PastResult) bool {
	return len(history) > 0 && history[len(history)-1].Status == runner.Passed
}

// explainPasses notes how checks came to pass and, at a block, makes the retry comparable.
func (in *inspection) explainPasses(ctx context.Context, outcome report.Outcome, wholeTurn bool) {
	if wholeTurn {
		in.noteWeakenedTests(ctx)
	}
	in.noteHowRetriesPassed(ctx)
	if len(outcome.Block) > 0 && in.project != nil && in.record.Opened {
		weakening.Remember(ctx, in.checkout, in.project.Tree)
	}
}
