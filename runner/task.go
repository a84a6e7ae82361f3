package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/runner/tree"
)

// startTask gives a task its first state, once the checks that it needs have theirs.
func (r *run) startTask(ctx context.Context, t *task) {
	defer close(t.started)
	for _, need := range t.needs {
		<-need.started
	}
	if t.Standby {
		t.set(taskState{view: r.look(ctx, t)})
	} else {
		r.resolveTask(ctx, t, "")
	}
}

// runNeed really runs a check that another needs, even if it is cached: what it builds may have been deleted since.
func (r *run) runNeed(ctx context.Context, t *task, neededBy string) {
	t.ranForNeed.Do(func() {
		if s := t.get(); !s.executed && !s.result.Status.IsAdverse() {
			r.resolveTask(ctx, t, neededBy)
		}
	})
}

// resolveTask takes a task to a result. Each wait may change the tree or the cache, so after each it asks again
// whether the check still has to run.
func (r *run) resolveTask(ctx context.Context, t *task, neededBy string) {
	s := taskState{result: Result{Check: t.Check, Status: NotRun}} // what a panic leaves
	var waited time.Duration
	defer func() {
		r.queue.leave(t)
		s.result.Unconfirmed = s.result.Unconfirmed || !r.seesFirstTree(s.view)
		s.result.Waited = waited
		s.result.Circumstances = r.circumstances(t, s.view)
		t.set(s)
		r.tell(s.result)
	}()
	s.view = r.look(ctx, t)
	if r.resolveWithoutRunning(ctx, t, &s, neededBy) {
		return
	}
	// Claimed before its needs run, or a second process would rebuild them under the first one's feet.
	if t.cacheable && s.view.keyed {
		release, wait := r.claim(ctx, t, s.view)
		defer release()
		waited += wait
		if r.resolveWithoutRunning(ctx, t, &s, neededBy) {
			return
		}
	}
	var needs conc.WaitGroup
	for _, need := range t.needs {
		needs.Go(func() { r.runNeed(ctx, need, t.Check.Name) })
	}
	needs.Wait()
	<-r.queue.join(t)
	if len(t.needs) > 0 || r.scanner.current() != s.view.project {
		s.view = r.look(ctx, t)
	}
	if r.resolveWithoutRunning(ctx, t, &s, neededBy) {
		return
	}
	waited += r.awaitSlot(ctx, t)
	defer r.slots.release()
	s.result, s.executed = r.runAndCache(ctx, t, s.view, neededBy), true
}

// awaitSlot waits for room beside the repository's other runs, and returns how long that took.
func (r *run) awaitSlot(ctx context.Context, t *task) time.Duration {
	start, waits := time.Now(), false
	r.slots.acquire(ctx, t.Check.Exclusive, func() {
		waits = true
		r.tell(Result{Check: t.Check, Status: Waiting, Why: "other runs in this repository are using the machine"})
	})
	if !waits {
		return 0
	}
	return time.Since(start)
}

func (r *run) seesFirstTree(v view) bool {
	return !r.NoCache && v.project != nil && r.first != nil && v.project.Tree.ID() == r.first.Tree.ID()
}

// resolveWithoutRunning gives a result to a task that need not or cannot run, and says whether it did.
func (r *run) resolveWithoutRunning(ctx context.Context, t *task, s *taskState, neededBy string) bool {
	if why := r.whySkipped(ctx, t, s.view, neededBy); why != "" {
		s.result = Result{Check: t.Check, Status: Skipped, Why: why}
		return true
	}
	if name, problem := r.unmetNeed(t); name != "" {
		s.result = Result{Check: t.Check, Status: NotRun, Unmet: name, Problem: problem}
		return true
	}
	if r.reusePass(ctx, t, s, neededBy) {
		return true
	}
	switch {
	case t.CachedOnly && neededBy == "":
		s.result = Result{Check: t.Check, Status: Skipped}
	case ctx.Err() != nil:
		s.result.Status, s.result.Problem = cutShort(ctx)
	case s.view.err != nil:
		s.result.Status, s.result.Problem = Broken, "its files could not be listed: "+s.view.err.Error()
	default:
		return false
	}
	return true
}

// whySkipped is empty unless the task has nothing to check, or the user said to leave it out.
func (r *run) whySkipped(ctx context.Context, t *task, v view, neededBy string) string {
	hasNoFiles := t.Check.Run.TakesFiles() && len(v.files) == 0 && v.err == nil && ctx.Err() == nil
	switch {
	case slices.Contains(r.Skip, t.Check.Name):
		return "named in SKIP"
	case t.idle && neededBy == "":
		return "none of its files changed"
	case hasNoFiles && !slices.ContainsFunc(t.needs, (*task).mayGenerate):
		return "no files to check"
	}
	return ""
}

func (r *run) unmetNeed(t *task) (name, problem string) {
	for _, need := range t.needs {
		switch name := need.Check.Name; {
		case slices.Contains(r.Skip, name):
			return name, fmt.Sprintf("it needs %s, which SKIP names; skip both, or neither", name)
		case need.get().result.Status.IsAdverse():
			return name, fmt.Sprintf("it needs %s, which did not pass", name)
		}
	}
	return "", ""
}

// reusePass gives a task the result of a pass that still holds, and says whether there is one. For a check that
// another needs, only one will do that a second process has just made here.
func (r *run) reusePass(ctx context.Context, t *task, s *taskState, neededBy string) bool {
	if !t.cacheable || !s.view.keyed {
		return false
	}
	pass, found := r.passes.Find(s.view.key, s.view.only)
	justRanHere := pass.Place == r.workplace().ID() && pass.Time.After(r.start)
	if !found || neededBy != "" && !justRanHere || s.view.sources.WhyStale(ctx, s.view.key, pass) != "" {
		return false
	}
	why := fmt.Sprintf("passed on the same inputs %v ago", time.Since(pass.Time).Round(time.Second))
	s.result = Result{Check: t.Check, Status: Passed, Cached: true, Why: why, UsedGit: pass.Git != tree.Digest{}}
	s.executed = justRanHere
	if justRanHere && t.needed {
		r.scanner.refresh(ctx) // for what the other process generated
	}
	return true
}

// claim waits for another process that is running the same thing, but no longer than that run may take, with
// its wait for a slot. It returns how long it waited.
func (r *run) claim(ctx context.Context, t *task, v view) (release func(), waited time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, slotPatience+t.Check.Timeout)
	defer cancel()
	start, waits := time.Now(), false
	release, err := r.passes.Claim(ctx, v.key, func() {
		waits = true
		r.queue.leave(t)
		r.tell(Result{Check: t.Check, Status: Waiting, Why: "another process is running it"})
	})
	switch {
	case err != nil && !waits:
		return func() {}, 0
	case !waits:
		return release, 0
	case err == nil:
		// If the holder left no pass, all who waited run side by side, or a failing check would queue them up.
		release()
	}
	return func() {}, time.Since(start)
}

// runAndCache executes a task, and keeps the pass if it can be trusted.
func (r *run) runAndCache(ctx context.Context, t *task, v view, neededBy string) Result {
	r.tell(Result{Check: t.Check, Status: Running})
	why := r.whyItRuns(ctx, t, v, neededBy)
	start := r.startingPoint(ctx, t, v)
	r.scanner.running.Add(1)
	result := r.execute(ctx, t.Check, v.files)
	r.scanner.running.Add(-1)
	result.Why, result.Narrow = why, r.isNarrow(ctx, t)
	result.UsedGit = result.UsedGit || usedGitUnseen(t, v, result)
	switch {
	case result.Status == Passed && v.project != nil && !r.NoCache:
		r.confirm(ctx, t, v, start, &result)
	case result.Status == Failed && v.keyed:
		r.passes.Drop(v.key)
	case result.Status == Failed:
		r.passes.DropAll(t.Check.Name)
	}
	return result
}

func (r *run) isNarrow(ctx context.Context, t *task) bool {
	return t.Narrow && t.Check.Run.TakesFiles() && !slices.Contains(r.scope(ctx, t.Check).Widened(t.Changed), ".")
}

// usedGitUnseen says that a check may depend on git although no git of its own reported on this checkout: through
// a check that it needs, or because it speaks of git and none reported at all, as under a cleared environment.
func usedGitUnseen(t *task, v view, result Result) bool {
	throughNeed := slices.ContainsFunc(t.needs, func(need *task) bool { return need.get().result.UsedGit })
	return throughNeed || !result.startedGit && v.sources != nil && v.sources.MentionsGit()
}

func (r *run) whyItRuns(ctx context.Context, t *task, v view, neededBy string) string {
	switch {
	case r.NoCache:
		return "--no-cache"
	case !t.Check.Cache:
		return "cache = false"
	case !t.cacheable:
		return "it needs a check with cache = false"
	case v.project == nil:
		return "the files could not be fingerprinted, which takes a git repository"
	case !v.keyed:
		return "its inputs could not be read, or changed under a check that it needs"
	case neededBy != "":
		return neededBy + " needs it"
	}
	if pass, found := r.passes.Find(v.key, v.only); found {
		return v.sources.WhyStale(ctx, v.key, pass)
	}
	return r.passes.WhyMissed(v.key)
}
