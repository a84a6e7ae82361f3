package runner

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"turngate/runner/state"
)

// A task is a job on its way to a result.
type task struct {
	Job
	needs     []*task
	needed    bool
	idle      bool // nothing changed that it, or a check that it needs, looks at
	cacheable bool // false also if it needs a check that depends on what no key can hold
	rank      int  // its place in the queue

	started    chan struct{} // closed when it has its first state
	ranForNeed sync.Once

	mu    sync.Mutex
	state taskState
}

// A taskState is where a task has got to.
type taskState struct {
	view     view
	result   Result // has no Status on standby
	executed bool   // during this run, here or in a process that shared it
}

func (t *task) get() taskState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

func (t *task) set(s taskState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state = s
}

// mayGenerate says that a check on standby has something to do, which could give those that need it files.
func (t *task) mayGenerate() bool { return !t.idle && t.get().result.Status == "" }

// plan makes a task of each job and of each check that one needs, in the config's order.
func (r *run) plan(ctx context.Context, list []Job) []*task {
	jobs := map[string]Job{}
	for _, job := range list {
		jobs[job.Check.Name] = job
	}
	byName := map[string]*task{}
	var add func(job Job) *task
	add = func(job Job) *task {
		if t := byName[job.Check.Name]; t != nil {
			return t
		}
		t := &task{Job: job, idle: r.isIdle(ctx, job), cacheable: job.Check.Cache, started: make(chan struct{})}
		byName[job.Check.Name] = t
		for _, name := range job.Check.Needs {
			needJob, asked := jobs[name]
			if !asked {
				check, _ := r.Config.Check(name) // validated when the config was read
				needJob = Job{Check: check, Narrow: job.Narrow, Changed: job.Changed, Standby: true}
			}
			need := add(needJob)
			need.needed = true
			t.needs = append(t.needs, need)
			t.idle = t.idle && need.idle
			t.cacheable = t.cacheable && need.cacheable
		}
		return t
	}
	for _, job := range list {
		if !job.Standby {
			add(job)
		}
	}
	var tasks []*task
	for _, name := range r.Config.Names() {
		if t := byName[name]; t != nil {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// durations are how long the checks took when they last ran, by name.
type durations map[string]time.Duration

func (r *run) durationsFile() string { return filepath.Join(r.Checkout.StateDir(), "durations") }

// rankSlowestFirst orders the tasks by how long they took last. One that has never run may be the slowest of all.
func rankSlowestFirst(tasks []*task, known durations) {
	took := func(t *task) time.Duration { return cmp.Or(known[t.Check.Name], math.MaxInt64) }
	slowerFirst := func(a, b *task) int { return cmp.Compare(took(b), took(a)) }
	for i, t := range slices.SortedStableFunc(slices.Values(tasks), slowerFirst) {
		t.rank = i
	}
}

// saveDurations writes the new ones down, if one of them has moved enough to matter.
func (r *run) saveDurations(tasks []*task, known durations) {
	latest, moved := durations{}, false
	for _, name := range r.Config.Names() {
		latest[name] = known[name]
	}
	for _, t := range tasks {
		now, then := t.get().result.Duration, known[t.Check.Name]
		if now > 0 && (then == 0 || (now-then).Abs() > 50*time.Millisecond) {
			latest[t.Check.Name], moved = now, true
		}
	}
	if moved {
		_ = state.Save(r.durationsFile(), latest)
	}
}
