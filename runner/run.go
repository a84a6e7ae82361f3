package runner

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"turngate/checks"
	"turngate/runner/cache"
	"turngate/runner/journal"
	"turngate/runner/process"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// Checks spend much of their time waiting, so more of them run than there are cores.
const minParallel = 8

// A run is a Request in progress.
type run struct {
	Request
	start      time.Time
	passes     cache.Passes
	scanner    scanner
	scanOnce   sync.Once      // for a run that began without a scan
	first      *cache.Project // the scan on which it began; nil if there is none
	journalRun *journal.Run   // nil until a command starts
	supervisor process.Supervisor
	queue      queue
	slots      *slots
	telling    sync.Mutex

	// These do their work once, when first called.
	shared      func() []string // the variables that every check gets
	prepare     func() error
	openJournal func()
	listFiles   func() ([]string, error)
}

func begin(ctx context.Context, request Request) *run {
	r := &run{
		Request: request,
		start:   time.Now(),
		queue:   queue{limit: cmp.Or(request.Parallel, max(minParallel, runtime.NumCPU())), turns: map[*task]chan struct{}{}},
		slots:   newSlots(request.Checkout),
		passes:  cache.Passes{Dir: request.Checkout.StateDir()},
	}
	r.scanner.place, r.shared = request.place()
	r.prepare = sync.OnceValue(func() error {
		if r.Prepare == nil {
			return nil
		}
		return r.Prepare(ctx)
	})
	r.openJournal = sync.OnceFunc(func() { r.beginJournalRun(ctx) })
	r.listFiles = sync.OnceValues(func() ([]string, error) { return tree.List(ctx, r.workplace()) })
	return r
}

func (r *run) end(results []Result) []Result {
	r.supervisor.Close()
	trimLogs(r.Checkout, results)
	return results
}

// Run returns a Result for every job and for every check that one of them needed, in the config's order. A
// worktree's setup, if it ran, comes first. One failure cancels nothing, as the agent must see them all. When ctx
// ends, so does every process that the checks started.
func Run(ctx context.Context, request Request) []Result {
	var results []Result
	if slices.ContainsFunc(request.Jobs, Job.isDue) {
		if setup, ran := SetUp(ctx, request); ran {
			results = append(results, setup)
			request.Snapshot, request.Project = nil, nil
		}
	}
	if len(results) > 0 && results[0].Status != Passed {
		return WithoutSetup(results[0], request.Jobs)
	}
	r := begin(ctx, request)
	r.scanFirst(ctx)
	tasks := r.round(ctx, r.Jobs)
	if again := r.overtaken(ctx, tasks); len(again) > 0 {
		tasks = append(tasks, r.round(ctx, again)...)
	}
	r.endJournalRun(ctx, tasks)
	r.remember(context.WithoutCancel(ctx), tasks)
	var ofTasks []Result
	for _, t := range tasks {
		ofTasks = append(ofTasks, t.get().result)
	}
	return r.end(append(results, Latest(r.Config, ofTasks)...))
}

// WithoutSetup gives the results of a run whose setup did not pass.
func WithoutSetup(setup Result, jobs []Job) []Result {
	results := []Result{setup}
	for _, job := range jobs {
		if job.isDue() {
			problem := "the worktree's setup did not pass"
			results = append(results, Result{Check: job.Check, Status: NotRun, Unmet: setup.Check.Name, Problem: problem})
		}
	}
	return results
}

// scanFirst takes the scan on which the run begins. Without passes, only narrow jobs have a use for one.
func (r *run) scanFirst(ctx context.Context) {
	anyNarrow := slices.ContainsFunc(r.Jobs, func(job Job) bool { return job.Narrow })
	switch {
	case len(r.Jobs) == 0 || r.NoCache && !anyNarrow:
	case r.Project != nil:
		r.scanner.latest = r.Project
	case r.Snapshot != nil:
		r.scanner.latest = &cache.Project{Place: r.scanner.place, Tree: r.Snapshot}
	default:
		r.scanner.refresh(ctx)
	}
	r.first = r.scanner.latest
	if anyNarrow && r.first != nil {
		r.respell(r.first.Tree.Files(nil))
	}
}

// Latest takes each check's last result, in the config's order. A failure stands even if the check, needed again,
// then passes.
func Latest(config checks.Config, results []Result) []Result {
	byName := map[string]Result{}
	for _, result := range results {
		if result.Status != "" && byName[result.Check.Name].Status != Failed {
			byName[result.Check.Name] = result
		}
	}
	var latest []Result
	for _, name := range config.Names() {
		if result, ran := byName[name]; ran {
			latest = append(latest, result)
		}
	}
	return latest
}

// overtaken lists the jobs whose files changed after they had passed or been skipped, as when another
// check generates them. They get one more round, or their verdict would be about files that are gone.
func (r *run) overtaken(ctx context.Context, tasks []*task) []Job {
	last := r.scanner.current()
	if r.first == nil || last == nil || last.Tree.ID() == r.first.Tree.ID() {
		return nil
	}
	states := map[string]taskState{}
	for _, t := range tasks {
		states[t.Check.Name] = t.get()
	}
	changesSince := map[*cache.Project][]string{r.first: last.Tree.Diff(r.first.Tree)}
	jobs, someAgain := slices.Clone(r.Jobs), false
	for i, job := range jobs {
		s := states[job.Check.Name]
		seen := cmp.Or(s.view.project, r.first)
		if _, known := changesSince[seen]; !known {
			changesSince[seen] = last.Tree.Diff(seen.Tree)
		}
		stands := job.CachedOnly || s.result.Status.IsAdverse() || s.result.FilesDisturbed()
		jobs[i].Standby = stands || !r.scope(ctx, job.Check).ConcernsAny(changesSince[seen])
		if !jobs[i].Standby {
			jobs[i].Changed, someAgain = slices.Concat(job.Changed, changesSince[r.first]), true
		}
	}
	if !someAgain {
		return nil
	}
	return jobs
}

// round takes each job, and each check that one needs, to its result.
func (r *run) round(ctx context.Context, jobs []Job) []*task {
	tasks := r.plan(ctx, jobs)
	if len(tasks) > 1 {
		known, _ := state.Load[durations](r.durationsFile())
		rankSlowestFirst(tasks, known)
		defer r.saveDurations(tasks, known)
	}
	// Places are taken now, as the order in which goroutines get to ask is anyone's guess.
	ready := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.Standby || len(t.needs) > 0 })
	r.queue.join(ready...)
	for _, t := range tasks {
		if !t.Standby {
			r.tell(Result{Check: t.Check, Status: Waiting})
		}
	}
	var workers conc.WaitGroup
	for _, t := range tasks {
		workers.Go(func() { r.startTask(ctx, t) })
	}
	workers.Wait()
	return tasks
}

func (r *run) tell(result Result) {
	if r.Progress != nil {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.Progress(result)
	}
}
