package background

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"turngate/checks/fspath"
	"turngate/runner/state"
)

// arrival is how long each of a Stop's two hooks waits for the other to start.
const arrival = 2 * time.Second

// A Handover is where the two hooks meet that a client starts for one Stop. The client waits for the front hook
// alone. That one hands the Stop to the worker, and passes its answer on; the worker may then go on running.
// If the worker does not come, or dies, the front hook does the Stop itself.
//
// Each hook holds a lock for as long as it takes part, so neither can wait for one that has gone.
type Handover[Answer any] struct {
	Dir string // the session's
}

func (h Handover[Answer]) offer() string { return filepath.Join(h.Dir, "offer") }

// Ask is called by the front hook. It is false if no worker gave an answer.
func (h Handover[Answer]) Ask(ctx context.Context) (answer Answer, answered bool) {
	id := Worker{Dir: h.Dir, ID: fmt.Sprintf("%d-%d", os.Getpid(), time.Now().UnixNano())}
	unlock, err := state.Lock(ctx, id.file("front"), nil)
	if err != nil {
		return answer, false
	}
	defer id.remove("front", "answer")
	defer unlock()
	if state.Save(h.offer(), id.ID) != nil {
		return answer, false
	}
	// Whoever removes the offer has the Stop.
	awaitCondition(ctx, arrival, func() bool { return !fspath.Lexists(h.offer()) })
	if os.Remove(h.offer()) == nil {
		return answer, false
	}
	awaitCondition(ctx, 0, func() bool { return fspath.Lexists(id.file("answer")) || !id.IsRunning() })
	return state.Load[Answer](id.file("answer"))
}

// Accept is called by the other hook, and makes it the worker until it calls done. It is false if no front hook
// offers the Stop.
func (h Handover[Answer]) Accept(ctx context.Context) (worker Worker, done func(), accepted bool) {
	worker.Dir = h.Dir
	offered := awaitCondition(ctx, arrival, func() bool {
		worker.ID, _ = state.Load[string](h.offer())
		return worker.ID != "" && worker.isAwaited()
	})
	if !offered {
		return Worker{}, nil, false
	}
	unlock, err := state.Lock(ctx, worker.file("worker"), nil)
	if err != nil {
		return Worker{}, nil, false
	}
	done = func() {
		unlock()
		worker.remove("worker", "dismissed")
	}
	if os.Remove(h.offer()) != nil {
		done()
		return Worker{}, nil, false
	}
	return worker, done, true
}

// Tell gives the front hook its answer. If that fails, the worker must end, so that the front hook takes over.
func (h Handover[Answer]) Tell(worker Worker, answer Answer) error {
	return state.Save(worker.file("answer"), answer)
}

// A Worker is the hook process that runs one Stop's checks. The zero value is none.
type Worker struct {
	Dir, ID string
}

func (w Worker) file(kind string) string { return filepath.Join(w.Dir, kind+"-"+w.ID) }

func (w Worker) remove(kinds ...string) {
	for _, kind := range kinds {
		_ = os.Remove(w.file(kind))
	}
}

func (w Worker) holds(kind string) bool {
	return w.ID != "" && fspath.Lexists(w.file(kind)) && state.IsLocked(w.file(kind))
}

// isAwaited says that the front hook is still waiting for the answer.
func (w Worker) isAwaited() bool { return w.holds("front") }

// OnAbandoned calls cancel if the front hook goes away before answered is called.
func (w Worker) OnAbandoned(cancel func()) (answered func()) {
	var hasAnswer atomic.Bool
	go func() {
		for !hasAnswer.Load() {
			if !w.isAwaited() && !hasAnswer.Load() {
				cancel()
				return
			}
			time.Sleep(poll)
		}
	}()
	return func() { hasAnswer.Store(true) }
}

// IsRunning says that the worker is alive.
func (w Worker) IsRunning() bool { return w.holds("worker") }

// Dismiss asks a worker to end its run.
func (w Worker) Dismiss() {
	if w.IsRunning() {
		_ = state.WriteFile(w.file("dismissed"), nil, 0o600) // it also ends with its client
	}
}

// IsDismissed says that it has been asked to.
func (w Worker) IsDismissed() bool { return fspath.Lexists(w.file("dismissed")) }

// awaitCondition polls until a condition holds, quickly at first. A limit of zero is none.
func awaitCondition(ctx context.Context, limit time.Duration, holds func() bool) bool {
	start := time.Now()
	for !holds() {
		waited := time.Since(start)
		if ctx.Err() != nil || limit > 0 && waited > limit {
			return false
		}
		time.Sleep(min(100*time.Microsecond+waited/20, 10*time.Millisecond))
	}
	return true
}
