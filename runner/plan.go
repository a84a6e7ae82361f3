package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"turngate/runner/cache"
)

// A task is a job on its way to a result.
type task struct {
	Job
	needs []*task
	// neededBy names a check that is going to run, and so has this one run first even if it is cached:
	// what it builds may have been deleted since.
	neededBy string
	view     view
	result   Result
	done     bool
}

// A view is a task's side of one survey.
type view struct {
	survey   *cache.Survey
	sources  cache.Sources
	key      cache.Key
	keyed    bool // false if there is no fingerprint, or --no-cache
	files    []string
	coverage cache.Coverage
	err      error // the files could not be listed
}

// plan settles the tasks that need not run, and adds those that the others need.
func (r *run) plan(ctx context.Context) []*task {
	byName := map[string]*task{}
	var wanted []*task
	for _, job := range r.Jobs {
		byName[job.Check.Name] = &task{Job: job}
		wanted = append(wanted, byName[job.Check.Name])
	}
	var link func(t *task)
	link = func(t *task) {
		for _, name := range t.Check.Needs[len(t.needs):] {
			if byName[name] == nil {
				check, _ := r.Config.Check(name) // validated when the config was read
				byName[name] = &task{Job: Job{Check: check}}
			}
			t.needs = append(t.needs, byName[name])
			link(byName[name])
		}
	}
	for _, t := range wanted {
		link(t)
	}
	survey := r.surveys.current()
	for _, t := range wanted {
		t.view = r.look(ctx, t, survey)
		t.result = r.withoutRunning(t)
	}
	for i := 0; i < len(wanted); i++ {
		if t := wanted[i]; t.result.Status == Waiting {
			wanted = r.enlistNeeds(ctx, t, wanted)
		}
	}
	var tasks []*task
	for _, name := range r.Config.Names() {
		// A need of a check that does not run has no result.
		if t := byName[name]; t != nil && t.result.Status != "" {
			tasks = append(tasks, t)
			r.tell(Result{Check: t.Check, Status: Waiting})
		}
	}
	return tasks
}

// enlistNeeds makes sure that what t needs really runs, and queues it to have the same done for it.
func (r *run) enlistNeeds(ctx context.Context, t *task, wanted []*task) []*task {
	for _, need := range t.needs {
		if need.neededBy != "" {
			continue
		}
		need.neededBy, need.CachedOnly = t.Check.Name, false
		if need.result.Status == Skipped {
			need.Narrow = false
		}
		need.view = r.look(ctx, need, r.surveys.current())
		need.result = r.withoutRunning(need)
		wanted = append(wanted, need)
	}
	return wanted
}

// look works out a task's files and key from a survey, which may be nil.
func (r *run) look(ctx context.Context, t *task, survey *cache.Survey) view {
	v := view{survey: survey}
	if t.Check.Run.TakesFiles() {
		var existing []string
		if survey != nil {
			existing = survey.Tree.Files(t.Check.Covers)
		} else {
			existing, v.err = r.listFiles()
		}
		if v.files = t.selectFiles(existing, t.whole()); len(v.files) < len(existing) {
			v.coverage.Only = v.files
		}
	}
	if survey != nil {
		v.sources, v.key, v.keyed = r.key(ctx, t, survey, map[*task]cache.Key{})
	}
	return v
}

// key covers the checks that t needs too, since it reads what they build. known spares the shared ones.
func (r *run) key(ctx context.Context, t *task, survey *cache.Survey, known map[*task]cache.Key) (cache.Sources, cache.Key, bool) {
	needs := make([]cache.Key, len(t.needs))
	for i, need := range t.needs {
		var ok bool
		if needs[i], ok = known[need]; !ok {
			if _, needs[i], ok = r.key(ctx, need, survey, known); !ok {
				return cache.Sources{}, cache.Key{}, false
			}
		}
	}
	sources, err := survey.Sources(ctx, t.Check)
	if err != nil {
		return cache.Sources{}, cache.Key{}, false
	}
	known[t] = sources.Key(r.shared, ownEnvironment(r.shared, survey.Home, t.Check), needs)
	return sources, known[t], true
}

// withoutRunning returns the result of a task that need not run, and otherwise one that is Waiting.
func (r *run) withoutRunning(t *task) Result {
	result := Result{Check: t.Check, Status: Skipped}
	switch {
	case slices.Contains(r.Skip, t.Check.Name):
		result.Why = "named in SKIP"
	case t.view.err != nil:
		result.Status, result.Problem = Broken, "its files could not be listed: "+t.view.err.Error()
	case t.idle(r.workplace().Top):
		result.Why = "none of its files changed"
	case t.Check.Run.TakesFiles() && len(t.view.files) == 0:
		result.Why = "no files to check"
	default:
		if cached, ok := r.cached(t); ok {
			return cached
		} else if !t.CachedOnly {
			result.Status = Waiting
		}
	}
	return result
}

func (r *run) cacheable(t *task) bool { return t.view.keyed && t.Check.Cache }

func (r *run) cached(t *task) (Result, bool) {
	if !r.cacheable(t) || t.neededBy != "" {
		return Result{}, false
	}
	age, ok := r.passes.Find(t.view.key, t.view.coverage)
	why := fmt.Sprintf("passed on the same inputs %v ago", age.Round(time.Second))
	return Result{Check: t.Check, Status: Passed, Cached: true, Why: why}, ok
}

func (r *run) whyItRuns(t *task) string {
	switch {
	case r.NoCache:
		return "--no-cache"
	case !t.Check.Cache:
		return "cache = false"
	case !t.view.keyed:
		return "the files could not be fingerprinted, which takes a git repository"
	case t.neededBy != "":
		return t.neededBy + " needs it"
	default:
		return r.passes.WhyMissed(t.view.key)
	}
}
