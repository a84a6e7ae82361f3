package runner

import (
	"context"

	"turngate/runner/cache"
)

// perform runs a task, or shares another process's run of it, and keeps the pass if it can be trusted.
func (r *run) perform(ctx context.Context, t *task) Result {
	r.tell(Result{Check: t.Check, Status: Running})
	// The checks before it may have generated files.
	if survey := r.surveys.current(); survey != t.view.survey {
		t.view = r.look(ctx, t, survey)
		if result := r.withoutRunning(t); result.Status != Waiting {
			return result
		}
	}
	if r.cacheable(t) {
		defer r.claim(ctx, t)()
		if result, ok := r.cached(t); ok {
			result.Why = "another run has just passed on the same inputs"
			return result
		}
	}
	why := r.whyItRuns(t)
	r.surveys.running.Add(1)
	result := r.execute(ctx, t.Check, t.Check.Run, t.view.files)
	r.surveys.running.Add(-1)
	result.Why = why
	switch {
	case result.Status == Passed && t.view.keyed:
		r.confirm(ctx, t, &result)
	case result.Status == Failed && t.view.keyed:
		r.passes.Drop(t.view.key)
	case result.Status == Failed:
		r.passes.DropAll(t.Check.Name)
	}
	return result
}

// claim waits for another process that is running the same thing, but no longer than that run may take.
func (r *run) claim(ctx context.Context, t *task) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, t.Check.Timeout)
	defer cancel()
	waited := false
	release, err := r.passes.Claim(ctx, t.view.key, func() { waited = true })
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

// confirm keeps a pass only if nothing that it depends on was touched while it ran.
func (r *run) confirm(ctx context.Context, t *task, result *Result) {
	survey := r.surveys.refresh(ctx)
	if survey == nil {
		return
	}
	sources, key, ok := r.key(ctx, t, survey, map[*task]cache.Key{})
	if !ok {
		return
	}
	result.Disturbed, result.Outdated = t.view.sources.Disturbed(sources), sources.Mark != t.view.sources.Mark
	if t.Check.Cache && len(result.Disturbed) == 0 && key.ID() == t.view.key.ID() {
		r.passes.Add(key, t.view.coverage)
	}
}
