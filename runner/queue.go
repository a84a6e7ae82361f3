package runner

import (
	"cmp"
	"slices"
	"sync"
)

// A queue lets a limited number of tasks run at once, by rank, and an exclusive one alone.
// A task that has its turn waits for nothing else, so two processes cannot block each other.
type queue struct {
	limit   int
	mu      sync.Mutex
	waiting []*task
	running []*task
	turns   map[*task]chan struct{} // closed when the task may run
}

// join takes places for those of the tasks that have none, and returns the first one's turn.
func (q *queue) join(tasks ...*task) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	var first chan struct{}
	for _, t := range tasks {
		if q.turns[t] == nil {
			q.turns[t] = make(chan struct{})
			at, _ := slices.BinarySearchFunc(q.waiting, t, func(a, b *task) int { return cmp.Compare(a.rank, b.rank) })
			q.waiting = slices.Insert(q.waiting, at, t)
		}
		first = cmp.Or(first, q.turns[t])
	}
	q.admit()
	return first
}

// leave gives up a task's place or turn, if it has one.
func (q *queue) leave(t *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	isIt := func(other *task) bool { return other == t }
	q.waiting, q.running = slices.DeleteFunc(q.waiting, isIt), slices.DeleteFunc(q.running, isIt)
	delete(q.turns, t)
	q.admit()
}

func (q *queue) admit() {
	q.waiting = slices.DeleteFunc(q.waiting, func(t *task) bool {
		if len(q.running) == q.limit || len(q.running) > 0 && (t.Check.Exclusive || q.running[0].Check.Exclusive) {
			return false
		}
		q.running = append(q.running, t)
		close(q.turns[t])
		return true
	})
}
