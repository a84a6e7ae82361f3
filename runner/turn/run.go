package turn

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/background"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/staged"
)

// request has each check look at what changed since its baseline. One with nothing to check stands by.
func (in *inspection) request(ctx context.Context) runner.Request {
	request := runner.Request{Checkout: in.checkout, Config: in.config, Project: in.project}
	for _, c := range in.checks {
		job := runner.Job{Check: c.Result.Check, CachedOnly: c.Action == Remind, Standby: c.Action == Rest}
		sameInputs := c.Now.Mark != (cache.Mark{}) && c.Now.Mark.Inputs == c.Record.Baseline.Mark.Inputs
		if job.Check.Run.TakesFiles() && sameInputs && !c.Unmarked {
			// What only arrived with older commits is not the turn's to lint or to fix.
			changed := in.changesSince(ctx, c.Record.Baseline.Moment)
			job.Changed, job.Narrow = changed.own, changed.known
		}
		request.Jobs = append(request.Jobs, job)
	}
	return request
}

// Pending returns the run that a Stop would start now in the session's root.
func (s Session) Pending(ctx context.Context) runner.Request {
	record := s.load()
	in := inspect(ctx, s.Root, record.checkout(s.Root.Top), s.Skip)
	in.findUnmarkedChanges(ctx)
	return in.request(ctx)
}

// A stopRun is the checks of one Stop, running in one checkout after another.
type stopRun struct {
	start time.Time
	done  chan struct{} // closed when all have ended

	mu      sync.Mutex
	results map[*inspection]map[string]runner.Result // those that have ended, by name
	waited  time.Duration                            // how long the Stop waited, if not to the end
}

// startRun starts what is due. start is when the Stop began.
func startRun(ctx context.Context, inspections []*inspection, start time.Time) *stopRun {
	r := &stopRun{start: start, done: make(chan struct{}), results: map[*inspection]map[string]runner.Result{}}
	due := slices.DeleteFunc(slices.Clone(inspections), func(in *inspection) bool {
		return !in.anyAction(Run) && !in.anyAction(Remind)
	})
	requests, worthLogging := make([]runner.Request, len(due)), make([]bool, len(due))
	for i, in := range due {
		if in.project != nil && in.record.Opened {
			_ = in.project.Tree.Keep() // it may become a baseline
		}
		r.results[in] = map[string]runner.Result{}
		requests[i], worthLogging[i] = in.request(ctx), in.anyAction(Run)
		requests[i].Progress = func(result runner.Result) { r.note(in, result) }
	}
	go func() {
		defer close(r.done)
		for i, in := range due {
			r.runOne(ctx, in, requests[i], worthLogging[i])
		}
	}()
	return r
}

func (r *stopRun) runOne(ctx context.Context, in *inspection, request runner.Request, worthLogging bool) {
	// Nothing else would catch a panic here, and it would end the hook with no answer.
	defer func() {
		if cause := recover(); cause != nil {
			for _, job := range request.Jobs {
				r.note(in, runner.InternalError(job.Check, cause))
			}
		}
	}()
	staged.Trim(ctx)
	background.ControlOf(in.checkout).MakeWayFor(request)
	results := runner.Run(ctx, request)
	for _, result := range results {
		r.note(in, result)
	}
	if worthLogging {
		summary := report.New(results, time.Since(r.start), nil)
		r.mu.Lock()
		summary.NoteStopWait(r.waited)
		r.mu.Unlock()
		summary.SaveAsLast(in.checkout)
	}
}

func (r *stopRun) note(in *inspection, result runner.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if result.Status == runner.Waiting || result.Status == runner.Running {
		delete(r.results[in], result.Check.Name) // it may have been cached, and then needed
	} else {
		r.results[in][result.Check.Name] = result
	}
}

// await says whether the run ended within a wait, counted from the Stop's start.
func (r *stopRun) await(wait time.Duration) bool {
	if wait == checks.WaitForAll {
		<-r.done
		return true
	}
	select {
	case <-r.done:
		return true
	case <-time.After(time.Until(r.start.Add(wait))):
		r.mu.Lock()
		defer r.mu.Unlock()
		r.waited = time.Since(r.start)
		return false
	}
}

// ended returns the results so far in one checkout. It is nil if nothing runs there.
func (r *stopRun) ended(in *inspection) map[string]runner.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.results[in])
}

// takeResults gives the checks their results so far. One that is due and has none is still running.
func (in *inspection) takeResults(ctx context.Context, results map[string]runner.Result) {
	if results == nil {
		return
	}
	// A check that is not on at Stop may have been needed by another, and a worktree may have been set up.
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if !slices.ContainsFunc(in.checks, func(c CheckAtStop) bool { return c.Result.Check.Name == name }) {
			in.checks = append(in.checks, in.checkAtStop(results[name].Check))
		}
	}
	for i, c := range in.checks {
		result, ended := results[c.Result.Check.Name]
		switch {
		case ended:
			in.checks[i].Result = result
			in.checks[i].Blame = in.blameFor(context.WithoutCancel(ctx), in.checks[i])
		case c.Action == Run:
			in.checks[i].Result.Status = runner.Running
		}
	}
}

func (in *inspection) blameFor(ctx context.Context, c CheckAtStop) Blame {
	switch c.Result.Status {
	case runner.Failed, runner.Broken, runner.TimedOut:
		return blame(c.Result, in.gatherEvidence(ctx, c))
	default:
		return Blame{}
	}
}
