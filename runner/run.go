package runner

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/runner/cache"
	"turngate/runner/process"
	"turngate/runner/tree"
)

// Checks spend much of their time waiting, so more of them run than there are cores.
const minParallel = 8

// A run is a Request in progress.
type run struct {
	Request
	shared      []string
	passes      cache.Passes
	surveys     surveyor
	supervisor  process.Supervisor
	prepare     func() error
	listFiles   func() ([]string, error)
	start       time.Time
	firstSurvey *cache.Survey
	queue       queue
	telling     sync.Mutex
}

func begin(ctx context.Context, request Request) *run {
	r := &run{
		Request: request,
		start:   time.Now(),
		queue:   queue{limit: cmp.Or(request.Parallel, max(minParallel, runtime.NumCPU())), turns: map[*task]chan struct{}{}},
		shared:  sharedEnvironment(os.Environ(), request.SavedPath),
		passes:  cache.Passes{Dir: request.Checkout.StateDir(), Place: request.workplace().ID()},
		surveys: surveyor{checkout: request.workplace(), home: request.Checkout.Top},
	}
	r.prepare = sync.OnceValue(func() error {
		if r.Prepare == nil {
			return nil
		}
		return r.Prepare(ctx)
	})
	r.listFiles = sync.OnceValues(func() ([]string, error) { return tree.List(ctx, r.workplace()) })
	return r
}

func (r *run) end(results []Result) []Result {
	r.supervisor.Close()
	trimLogs(r.Checkout, results)
	return results
}

// Run returns a Result for every job and for every check that one of them needed, in the config's order.
// One failure cancels nothing, as the agent must see them all. When ctx ends, so does every process that the checks started.
func Run(ctx context.Context, request Request) []Result {
	r := begin(ctx, request)
	switch {
	case r.NoCache || len(r.Jobs) == 0:
	case r.Snapshot != nil:
		r.surveys.latest = cache.SurveyOf(r.Snapshot, r.workplace(), r.Checkout.Top)
	default:
		r.surveys.refresh(ctx)
	}
	r.firstSurvey = r.surveys.latest
	tasks := r.round(ctx, r.Jobs)
	if again := r.overtaken(tasks); len(again) > 0 {
		tasks = append(tasks, r.round(ctx, again)...)
	}
	latest := map[string]Result{}
	for _, t := range tasks {
		// A failure stands even if the check, needed again, then passes.
		if result := t.get().result; result.Status != "" && latest[t.Check.Name].Status != Failed {
			latest[t.Check.Name] = result
		}
	}
	var results []Result
	for _, name := range r.Config.Names() {
		if latest[name].Status != "" {
			results = append(results, latest[name])
		}
	}
	return r.end(results)
}

// overtaken lists the jobs whose files changed after they had passed or been skipped, as when another
// check generates them. They get one more round, or their verdict would be about files that are gone.
func (r *run) overtaken(tasks []*task) []Job {
	last := r.surveys.current()
	if r.firstSurvey == nil || last == nil || last.Tree.ID() == r.firstSurvey.Tree.ID() {
		return nil
	}
	standings := map[string]standing{}
	for _, t := range tasks {
		standings[t.Check.Name] = t.get()
	}
	changes := map[*cache.Survey][]string{r.firstSurvey: last.Tree.Diff(r.firstSurvey.Tree)}
	jobs, some := slices.Clone(r.Jobs), false
	for i, job := range jobs {
		s := standings[job.Check.Name]
		seen := cmp.Or(s.view.survey, r.firstSurvey)
		if _, known := changes[seen]; !known {
			changes[seen] = last.Tree.Diff(seen.Tree)
		}
		stands := job.CachedOnly || s.result.Status.adverse() || s.result.FilesDisturbed()
		moved := slices.ContainsFunc(changes[seen], job.Check.Filter()) || cache.TouchesInputs(job.Check, changes[seen])
		if jobs[i].Standby = stands || !moved; !jobs[i].Standby {
			jobs[i].Changed, some = slices.Concat(job.Changed, changes[r.firstSurvey]), true
		}
	}
	if !some {
		return nil
	}
	return jobs
}

// round takes each job, and each check that one needs, to its result.
func (r *run) round(ctx context.Context, jobs []Job) []*task {
	tasks := r.plan(jobs)
	recordDurations := r.slowestFirst(tasks)
	// Places are taken now, as the order in which goroutines get to ask is anyone's guess.
	r.queue.join(slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.Standby || len(t.needs) > 0 })...)
	for _, t := range tasks {
		if !t.Standby {
			r.tell(Result{Check: t.Check, Status: Waiting})
		}
	}
	var workers conc.WaitGroup
	for _, t := range tasks {
		workers.Go(func() { r.decide(ctx, t) })
	}
	workers.Wait()
	recordDurations()
	return tasks
}

func (r *run) tell(result Result) {
	if r.Progress != nil {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.Progress(result)
	}
}
