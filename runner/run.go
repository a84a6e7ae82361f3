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
		passes:  cache.Passes{Dir: request.Checkout.StateDir()},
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
	tasks := r.plan()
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
	var results []Result
	for _, t := range tasks {
		if result := t.get().result; result.Status != "" {
			results = append(results, result)
		}
	}
	recordDurations(results)
	return r.end(results)
}

// Fix runs the jobs' fix commands, one after another, since they may write the same files.
// It returns a Result for each that ran; whether the code is now right is for Run to say.
func Fix(ctx context.Context, request Request) []Result {
	r := begin(ctx, request)
	var results []Result
	for _, job := range r.Jobs {
		check := job.Check
		if check.Fix == "" || slices.Contains(r.Skip, check.Name) || job.isIdle(r.workplace().Top) {
			continue
		}
		check.Run, check.FailOnOutput = check.Fix, false
		check.Name += " (fix)"
		var files []string
		if check.Run.TakesFiles() {
			existing, err := r.listFiles()
			if err != nil {
				results = append(results, Result{Check: check, Status: Broken, Problem: err.Error()})
				continue
			}
			// Asked about some files, a fix rewrites no others, even if an input changed.
			if files = job.selectFiles(existing, !job.Narrow); len(files) == 0 {
				continue
			}
		}
		results = append(results, r.execute(ctx, check, files))
	}
	return r.end(results)
}

func (r *run) tell(result Result) {
	if r.Progress != nil {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.Progress(result)
	}
}
