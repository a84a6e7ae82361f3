package turn

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/background"
	"turngate/runner/cache"
	"turngate/runner/report"
)

// maxRewrites bounds what is remembered of the files that a late check may have written.
const maxRewrites = 1000

// A LateRun is what is left of a Stop whose checks have outlasted its wait.
type LateRun struct {
	answer      answer
	run         *stopRun
	cancel      context.CancelFunc
	inspections []*inspection
	blocks      int           // of its turn, when the Stop was answered
	dropped     []CheckAtStop // their files changed while they ran, as their records' Rewrites say
	agentWrote  atomic.Bool   // since the Stop
}

// Handover gives the place where the two hooks of one of this session's Stops meet.
func Handover[Answer any](s Session) background.Handover[Answer] {
	return background.Handover[Answer]{Dir: s.dir}
}

// HasRecord says that a prompt of the session is on record, without which no check can finish late.
func (s Session) HasRecord() bool { return s.has(mainThread) }

func (s Session) worker(id string) background.Worker { return background.Worker{Dir: s.dir, ID: id} }

// End cancels what the session still has running.
func (s Session) End() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if id, ok := strings.CutPrefix(entry.Name(), "worker-"); ok {
			s.worker(id).Dismiss()
		}
	}
}

// leaveToEarlierStop takes out the checks that an earlier Stop is still running on the same inputs, and returns
// them. If one of that run's checks has to run anew, the run is ended and all of them do.
func (in *inspection) leaveToEarlierStop(s Session) []report.Case {
	dismissed := map[string]bool{}
	for _, c := range in.checks {
		running := c.Record.Running
		if running != nil && (c.Unmarked || running.Mark != c.Now.Mark || !s.worker(running.Worker).IsRunning()) {
			s.worker(running.Worker).Dismiss()
			dismissed[running.Worker] = true
		}
	}
	var cases []report.Case
	in.checks = slices.DeleteFunc(in.checks, func(c CheckAtStop) bool {
		running := c.Record.Running
		goesOn := running != nil && !dismissed[running.Worker] && !s.worker(running.Worker).IsDismissed()
		if goesOn {
			cases = append(cases, c.asCase())
		}
		return goesOn
	})
	return cases
}

// Cancel ends the run, and leaves its work owed.
func (l *LateRun) Cancel() {
	l.cancel()
	<-l.run.done
}

// Finish waits for the run, and concludes the checks that the Stop could not. If the outcome blocks, the agent
// is to be woken with it. What it has for the user is also left for the next prompt or Stop, since the client may
// show a background hook's words to nobody.
func (l *LateRun) Finish(ctx context.Context, clientAlive func() bool) report.Outcome {
	defer l.Cancel()
	session := l.answer.session
	worker := session.worker(l.answer.worker)
	isWanted := func() bool { return clientAlive() && !worker.IsDismissed() }
	stillCurrent := l.watchInputs(ctx)
	watched, stopWatching := background.While(ctx, func() bool { return isWanted() && stillCurrent() })
	select {
	case <-l.run.done:
	case <-watched.Done():
		l.Cancel()
	}
	stopWatching()
	if ctx.Err() != nil || !isWanted() {
		return report.Outcome{}
	}
	outcome := l.conclude(ctx)
	outcome.Root = session.Root.Top
	session.leaveLateNotice(ctx, worker.ID, outcome)
	return outcome
}

// watchInputs returns a test of whether the checks that still run are about the files as they are now. It scans
// only once the agent has written, as a check may rewrite its own files, and spends a tenth of the time at most.
func (l *LateRun) watchInputs(ctx context.Context) func() bool {
	var nextScan time.Time
	return func() bool {
		if !l.answer.session.has(stoppedFile) {
			l.agentWrote.Store(true)
		}
		if !l.agentWrote.Load() || time.Now().Before(nextScan) {
			return true
		}
		start := time.Now()
		defer func() { nextScan = time.Now().Add(max(10*time.Since(start), 200*time.Millisecond)) }()
		return !slices.ContainsFunc(l.inspections, func(in *inspection) bool { return l.isOutdated(ctx, in) })
	}
}

// isOutdated says that the files of a check that still runs have changed since the Stop.
func (l *LateRun) isOutdated(ctx context.Context, in *inspection) bool {
	ended := l.run.ended(in)
	if ended == nil || in.project == nil {
		return false
	}
	now, err := runner.Scan(ctx, in.checkout, in.config)
	if err != nil {
		return false
	}
	marks := now.Marks(ctx)
	return slices.ContainsFunc(in.config.Checks, func(check checks.Check) bool {
		_, hasEnded := ended[check.Name]
		return in.outlasting[check.Name] && !hasEnded && marks[check.Name] != in.marks[check.Name]
	})
}

// conclude decides on the late results, against the record as later prompts and Stops have left it.
func (l *LateRun) conclude(ctx context.Context) (outcome report.Outcome) {
	var late []CheckAtStop
	var notes []report.Note
	for _, in := range l.inspections {
		in.notes = nil
		in.checks = l.lateChecks(ctx, in)
		in.noteHowRetriesPassed(ctx)
		late, notes = append(late, in.checks...), append(notes, in.notes...)
	}
	err := l.answer.session.update(ctx, func(record *Record) {
		late = record.claimLate(late, l.answer.worker)
		// A later turn's blocks are its own.
		blocks := l.blocks
		if !record.Began.After(l.run.start) {
			blocks = max(blocks, record.Blocks)
		}
		for _, c := range l.dropped {
			record.noteRewrites(c)
		}
		var records []CheckRecord
		outcome, records = Conclude(late, blocks < l.answer.retries)
		record.storeLate(late, records)
		if len(outcome.Block) > 0 {
			record.End, record.Unblocked, record.Woken = Open, false, blocks+1
		}
	})
	// The woken turn's Stop has the client's flag, which counts a first block and no other.
	if err != nil && l.answer.retries > 1 {
		outcome, _ = Conclude(late, false)
	}
	outcome.Notes = notes
	return outcome
}

// lateChecks lists the checks whose results came after the Stop's answer, and are about the files as they are now.
func (l *LateRun) lateChecks(ctx context.Context, in *inspection) []CheckAtStop {
	told := map[string]bool{}
	for _, c := range in.checks {
		told[c.Result.Check.Name] = c.Result.Status != runner.Running && !c.hasPassed()
	}
	in.takeResults(ctx, l.run.ended(in))
	now, err := runner.Scan(ctx, in.checkout, in.config)
	if err != nil {
		return nil
	}
	var late []CheckAtStop
	for _, c := range in.checks {
		name := c.Result.Check.Name
		wasCancelled := c.Result.Status == runner.Running || c.Result.Status == runner.NotRun && c.Result.Unmet == ""
		// A check that had passed runs again if another then changes its files.
		isNews := in.outlasting[name] || !told[name] && !c.hasPassed()
		if !isNews || wasCancelled {
			continue
		}
		changed := changedUnder(ctx, in, now, c)
		switch {
		case l.agentWrote.Load() && len(changed) > 0:
		case c.hasPassed() || !mayHaveBeenMended(in, c, changed):
			late = append(late, c)
		default:
			c.Record.Rewrites = changed[:min(len(changed), maxRewrites)]
			l.dropped = append(l.dropped, c)
			in.note(report.Note{Kind: report.Outdated, Text: name})
		}
	}
	return late
}

// changedUnder lists what a check reads that has changed since it began to run.
func changedUnder(ctx context.Context, in *inspection, now *cache.Project, c CheckAtStop) []string {
	sources, err := now.Sources(ctx, c.Result.Check)
	if err != nil {
		return nil
	}
	var changed []string
	if c.Result.Circumstances.Mark != sources.Mark {
		changed = slices.DeleteFunc(now.Tree.Diff(in.project.Tree), func(file string) bool {
			return !sources.ConcernsAny([]string{file})
		})
	}
	if record, err := now.Journal(ctx); err == nil {
		changed = append(changed, sources.Reads(record.After(c.Now.FileTime))...)
	}
	return changed
}

// mayHaveBeenMended says that a failed check's inputs were changed by somebody other than the run itself. A run
// leaves reports and other new files, and rewrites the same ones every time.
func mayHaveBeenMended(in *inspection, c CheckAtStop, changed []string) bool {
	return slices.ContainsFunc(changed, func(file string) bool {
		_, wasThere := in.project.Tree.Sum(file)
		wasIgnored := slices.ContainsFunc(in.project.Tree.IgnoredRoots(), func(root string) bool {
			return strings.HasPrefix(file, root)
		})
		return (wasThere || wasIgnored || cache.IsOutside(file)) && !slices.Contains(c.Record.Rewrites, file)
	})
}
