package runner

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"turngate/runner/cache"
	"turngate/runner/process"
	"turngate/runner/tree"
)

// A run is a Request in progress.
type run struct {
	Request
	shared     []string
	passes     cache.Passes
	surveys    surveyor
	supervisor process.Supervisor
	prepare    func() error
	listFiles  func() ([]string, error)
	logged     atomic.Bool
	telling    sync.Mutex
}

func begin(ctx context.Context, request Request) *run {
	r := &run{
		Request: request,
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

func (r *run) end() {
	r.supervisor.Close()
	if r.logged.Load() {
		trimLogs(r.Checkout)
	}
}

// Run returns a Result for every job and for every check that one of them needed, in the config's order.
// When ctx ends, so does every process that the checks started.
func Run(ctx context.Context, request Request) []Result {
	r := begin(ctx, request)
	defer r.end()
	switch {
	case r.NoCache || len(r.Jobs) == 0:
	case r.Snapshot != nil:
		r.surveys.latest = cache.SurveyOf(r.Snapshot, r.workplace().Top, r.Checkout.Top)
	default:
		r.surveys.refresh(ctx)
	}
	tasks := r.plan(ctx)
	r.schedule(ctx, tasks)
	results := make([]Result, len(tasks))
	for i, t := range tasks {
		results[i] = t.result
	}
	return results
}

// Fix runs the jobs' fix commands, one after another, since they may write the same files.
// It returns a Result for each that ran; whether the code is now right is for Run to say.
func Fix(ctx context.Context, request Request) []Result {
	r := begin(ctx, request)
	defer r.end()
	var results []Result
	for _, job := range r.Jobs {
		check := job.Check
		if check.Fix == "" || slices.Contains(r.Skip, check.Name) || job.idle(r.workplace().Top) {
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
		results = append(results, r.execute(ctx, check, check.Run, files))
	}
	return results
}

func (r *run) tell(result Result) {
	if r.Progress != nil {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.Progress(result)
	}
}
