package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sourcegraph/conc"
)

// decide gives a task its first standing, once the checks that it needs have theirs.
func (r *run) decide(ctx context.Context, t *task) {
	defer close(t.decided)
	for _, need := range t.needs {
		<-need.decided
	}
	if t.Standby {
		t.set(standing{view: r.look(ctx, t)})
	} else {
		r.pursue(ctx, t, "")
	}
}

// renew really runs a check that another needs, even if it is cached: what it builds may have been deleted since.
func (r *run) renew(ctx context.Context, t *task, neededBy string) {
	t.renewed.Do(func() {
		if s := t.get(); !s.fresh && !s.result.Status.adverse() {
			r.pursue(ctx, t, neededBy)
		}
	})
}

// pursue takes a task to a result. Each wait may have changed the tree or the cache, so it looks again after each.
func (r *run) pursue(ctx context.Context, t *task, neededBy string) {
	s := standing{result: Result{Check: t.Check, Status: NotRun}} // what a panic leaves
	defer func() {
		r.queue.leave(t)
		s.result.Unconfirmed = s.result.Unconfirmed || !r.seesFirstTree(s.view)
		t.set(s)
		r.tell(s.result)
	}()
	settled := func(lookAgain bool) bool {
		if lookAgain {
			s.view = r.look(ctx, t)
		}
		if s.result, s.fresh = r.withoutRunning(ctx, t, s.view, neededBy); s.fresh && t.needed {
			r.surveys.refresh(ctx) // for what the other process generated
		}
		return s.result.Status != Waiting
	}
	if settled(true) {
		return
	}
	// Claimed before its needs run, or a second process would rebuild them under the first one's feet.
	if t.cacheable && s.view.keyed {
		defer r.claim(ctx, t, s.view)()
		if settled(false) {
			return
		}
	}
	var needs conc.WaitGroup
	for _, need := range t.needs {
		needs.Go(func() { r.renew(ctx, need, t.Check.Name) })
	}
	needs.Wait()
	<-r.queue.join(t)
	if settled(len(t.needs) > 0 || r.surveys.current() != s.view.survey) {
		return
	}
	s.result, s.fresh = r.perform(ctx, t, s.view, neededBy), true
}

func (r *run) seesFirstTree(v view) bool {
	return v.survey != nil && r.firstSurvey != nil && (v.survey == r.firstSurvey || v.survey.Tree.ID() == r.firstSurvey.Tree.ID())
}

// withoutRunning returns the result of a task that need not or cannot run, and otherwise one that is Waiting.
// fresh says that another process has passed it here since this run began.
func (r *run) withoutRunning(ctx context.Context, t *task, v view, neededBy string) (result Result, fresh bool) {
	result = Result{Check: t.Check, Status: Skipped}
	switch {
	case slices.Contains(r.Skip, t.Check.Name):
		result.Why = "named in SKIP"
		return result, false
	case t.idle && neededBy == "":
		result.Why = "none of its files changed"
		return result, false
	case t.Check.Run.TakesFiles() && len(v.files) == 0 && v.err == nil && ctx.Err() == nil && !slices.ContainsFunc(t.needs, (*task).mayGenerate):
		result.Why = "no files to check"
		return result, false
	}
	if name, problem := r.unmetNeed(t); name != "" {
		return Result{Check: t.Check, Status: NotRun, Unmet: name, Problem: problem}, false
	}
	if t.cacheable && v.keyed {
		hit, found := r.passes.Find(v.key, v.coverage)
		if fresh = found && hit.Here && hit.Age < time.Since(r.start); fresh || found && neededBy == "" {
			why := fmt.Sprintf("passed on the same inputs %v ago", hit.Age.Round(time.Second))
			return Result{Check: t.Check, Status: Passed, Cached: true, Why: why}, fresh
		}
	}
	switch {
	case t.CachedOnly && neededBy == "":
	case ctx.Err() != nil:
		result.Status, result.Problem = cutShort(ctx)
	case v.err != nil:
		result.Status, result.Problem = Broken, "its files could not be listed: "+v.err.Error()
	default:
		result.Status = Waiting
	}
	return result, false
}

func (r *run) unmetNeed(t *task) (name, problem string) {
	for _, need := range t.needs {
		switch name := need.Check.Name; {
		case slices.Contains(r.Skip, name):
			return name, fmt.Sprintf("it needs %s, which SKIP names; skip both, or neither", name)
		case need.get().result.Status.adverse():
			return name, fmt.Sprintf("it needs %s, which did not pass", name)
		}
	}
	return "", ""
}

// claim waits for another process that is running the same thing, but no longer than that run may take.
func (r *run) claim(ctx context.Context, t *task, v view) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, t.Check.Timeout)
	defer cancel()
	waited := false
	release, err := r.passes.Claim(ctx, v.key, func() {
		waited = true
		r.queue.leave(t)
		r.tell(Result{Check: t.Check, Status: Running})
	})
	if err != nil {
		return func() {}
	}
	// If the holder left no pass, all who waited run side by side, or a failing check would queue them up.
	if waited {
		release()
		return func() {}
	}
	return release
}

// perform executes a task, and keeps the pass if it can be trusted.
func (r *run) perform(ctx context.Context, t *task, v view, neededBy string) Result {
	r.tell(Result{Check: t.Check, Status: Running})
	why := r.whyItRuns(t, v, neededBy)
	r.surveys.running.Add(1)
	result := r.execute(ctx, t.Check, v.files)
	r.surveys.running.Add(-1)
	result.Why, result.Narrow = why, t.Narrow && t.Check.Run.TakesFiles() && !t.whole()
	switch {
	case result.Status == Passed && v.survey != nil:
		result.Disturbed, result.Unconfirmed = r.confirm(ctx, t, v)
	case result.Status == Failed && v.keyed:
		r.passes.Drop(v.key)
	case result.Status == Failed:
		r.passes.DropAll(t.Check.Name)
	}
	return result
}

// confirm keeps a pass only if nothing that it depends on was touched while it ran.
func (r *run) confirm(ctx context.Context, t *task, v view) (disturbed []string, unconfirmed bool) {
	survey := r.surveys.refresh(ctx)
	if survey == nil || !v.keyed {
		return nil, true
	}
	sources, key, ok := r.key(ctx, t, survey, v.needs)
	if !ok {
		return nil, true
	}
	if disturbed = v.sources.Disturbed(sources); t.cacheable && len(disturbed) == 0 && key.ID() == v.key.ID() {
		r.passes.Add(key, v.coverage)
	}
	return disturbed, false
}

func (r *run) whyItRuns(t *task, v view, neededBy string) string {
	switch {
	case r.NoCache:
		return "--no-cache"
	case !t.Check.Cache:
		return "cache = false"
	case !t.cacheable:
		return "it needs a check with cache = false"
	case v.survey == nil:
		return "the files could not be fingerprinted, which takes a git repository"
	case !v.keyed:
		return "its inputs could not be read, or changed under a check that it needs"
	case neededBy != "":
		return neededBy + " needs it"
	default:
		return r.passes.WhyMissed(v.key)
	}
}
