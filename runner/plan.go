package runner

import (
	"cmp"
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

	decided chan struct{} // closed when it has its first standing
	renewed sync.Once     // really run, for a check that needs it

	mu       sync.Mutex
	standing standing
}

// A standing is where a task has got to.
type standing struct {
	view   view
	result Result // has no Status on standby
	fresh  bool   // it was executed during this run, here or in a process that shared it
}

func (t *task) get() standing {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.standing
}

// mayGenerate says that a check on standby has something to do, which could give those that need it files.
func (t *task) mayGenerate() bool { return !t.idle && t.get().result.Status == "" }

func (t *task) set(s standing) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.standing = s
}

// plan makes a task of each job and of each check that one needs, in the config's order.
func (r *run) plan(list []Job) []*task {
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
		t := &task{Job: job, idle: job.isIdle(r.workplace().Top), cacheable: job.Check.Cache, decided: make(chan struct{})}
		byName[job.Check.Name] = t
		for _, name := range job.Check.Needs {
			needJob, asked := jobs[name]
			if !asked {
				check, _ := r.Config.Check(name) // validated when the config was read
				needJob = Job{Check: check, Narrow: job.Narrow, Changed: job.Changed, Standby: true}
			}
			need := add(needJob)
			need.needed = true
			t.needs, t.idle, t.cacheable = append(t.needs, need), t.idle && need.idle, t.cacheable && need.cacheable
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

// slowestFirst ranks the tasks by how long they took last, and returns the function that records how long
// they take now. One that has never run may be the slowest of all.
func (r *run) slowestFirst(tasks []*task) (record func()) {
	if len(tasks) < 2 {
		return func() {}
	}
	path := filepath.Join(r.Checkout.StateDir(), "durations")
	known, _ := state.Load[map[string]time.Duration](path)
	took := func(t *task) time.Duration { return cmp.Or(known[t.Check.Name], math.MaxInt64) }
	for i, t := range slices.SortedStableFunc(slices.Values(tasks), func(a, b *task) int { return cmp.Compare(took(b), took(a)) }) {
		t.rank = i
	}
	return func() {
		durations, moved := map[string]time.Duration{}, false
		for _, name := range r.Config.Names() {
			durations[name] = known[name]
		}
		for _, t := range tasks {
			result := t.get().result
			if now, then := result.Duration, known[result.Check.Name]; now > 0 && (then == 0 || (now-then).Abs() > 50*time.Millisecond) {
				durations[result.Check.Name], moved = now, true
			}
		}
		if moved {
			_ = state.Save(path, durations)
		}
	}
}
