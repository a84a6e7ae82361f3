package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/runner/state"
)

// Checks spend much of their time waiting, so more of them run than there are cores.
const minParallel = 8

// schedule gives every task its result. One failure cancels nothing: the agent must see them all.
func (r *run) schedule(ctx context.Context, tasks []*task) {
	limit := cmp.Or(r.Parallel, max(minParallel, runtime.NumCPU()))
	pending := slices.Clone(tasks)
	defer r.slowestFirst(pending)()
	var workers conc.WaitGroup
	defer workers.Wait()
	type outcome struct {
		task   *task
		result Result
	}
	finished := make(chan outcome)
	running, alone := 0, false
	for len(pending) > 0 || running > 0 {
		before := len(pending)
		pending = slices.DeleteFunc(pending, func(t *task) bool {
			switch {
			case slices.ContainsFunc(t.needs, func(need *task) bool { return !need.done && need.result.Status != "" }):
				return false
			case r.settle(ctx, t):
				t.done = true
				r.tell(t.result)
			case alone || running == limit || t.Check.Exclusive && running > 0:
				return false
			default:
				running, alone = running+1, t.Check.Exclusive
				workers.Go(func() {
					// Sent even on a panic, which surfaces only at Wait.
					end := outcome{t, Result{Check: t.Check, Status: NotRun}}
					defer func() { finished <- end }()
					end.result = r.perform(ctx, t)
				})
			}
			return true
		})
		if len(pending) == before {
			end := <-finished
			end.task.result, end.task.done = end.result, true
			running, alone = running-1, false
			r.tell(end.result)
		}
	}
}

// settle says whether a task whose needs are done gets by without running.
func (r *run) settle(ctx context.Context, t *task) bool {
	if t.result.Status == Skipped {
		return true
	}
	for _, need := range t.needs {
		name := need.Check.Name
		switch status := need.result.Status; {
		case slices.Contains(r.Skip, name) && t.result.Status == Waiting:
			t.result = Result{Check: t.Check, Status: NotRun, Unmet: name, Problem: fmt.Sprintf("it needs %s, which SKIP names; skip both, or neither", name)}
		case status != "" && status != Passed && status != Skipped:
			t.result = Result{Check: t.Check, Status: NotRun, Unmet: name, Problem: fmt.Sprintf("it needs %s, which did not pass", name)}
		}
	}
	if t.result.Status == Waiting && ctx.Err() != nil {
		t.result.Status, t.result.Problem = cutShort(ctx)
	}
	return t.result.Status != Waiting
}

// slowestFirst sorts tasks by how long they took last, and returns the function that records how long
// they take now. One that has never run may be the slowest of all.
func (r *run) slowestFirst(tasks []*task) (record func()) {
	if !slices.ContainsFunc(tasks, func(t *task) bool { return t.result.Status == Waiting }) {
		return func() {}
	}
	path := filepath.Join(r.Checkout.StateDir(), "durations")
	known, _ := state.Load[map[string]time.Duration](path)
	took := func(t *task) time.Duration { return cmp.Or(known[t.Check.Name], math.MaxInt64) }
	slices.SortStableFunc(tasks, func(a, b *task) int { return cmp.Compare(took(b), took(a)) })
	all := slices.Clone(tasks)
	return func() {
		durations, moved := map[string]time.Duration{}, false
		for _, name := range r.Config.Names() {
			durations[name] = known[name]
		}
		for _, t := range all {
			if now, then := t.result.Duration, known[t.Check.Name]; now > 0 && (then == 0 || (now-then).Abs() > 50*time.Millisecond) {
				durations[t.Check.Name], moved = now, true
			}
		}
		if moved {
			_ = state.Save(path, durations)
		}
	}
}
