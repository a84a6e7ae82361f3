// Package ahead starts checks while the model is still writing its answer. It only fills the cache:
// Stop finds the pass or joins the run, so whatever goes wrong here costs time and nothing else.
package ahead

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/state"
)

const (
	pause = 300 * time.Millisecond // absorbs a burst of edits
	poll  = 50 * time.Millisecond
)

// A Board is three small files through which a checkout's hook calls steer its one background run.
type Board string

const (
	latest = "latest" // the process that may start once its pause is over
	wanted = "wanted" // the tree that is being checked, or was last
	busy   = "busy"   // the agent's own call that is running a program
)

// BoardOf returns a checkout's board, which exists only where a check is marked ahead.
func BoardOf(c checkout.Checkout) Board { return Board(filepath.Join(c.StateDir(), "ahead")) }

func (b Board) path(name string) string { return filepath.Join(string(b), name) }

func (b Board) read(name string) (string, bool) {
	data, err := os.ReadFile(b.path(name))
	return string(data), err == nil
}

func (b Board) erase(names ...string) {
	for _, name := range names {
		_ = os.Remove(b.path(name))
	}
}

// Yield ends the background run, and holds back new ones until the call is over.
func (b Board) Yield(call string) { _ = os.WriteFile(b.path(busy), []byte(call), 0o600) }

// Resume forgets a call that was refused or interrupted, and so never reported its end.
func (b Board) Resume() { b.erase(busy) }

// Close lets the background run finish, but keeps one that is still pausing from starting.
func (b Board) Close() { b.erase(latest) }

// Cancel ends the background run too.
func (b Board) Cancel() { b.erase(latest, wanted) }

// MakeWayFor ends a background run that a Stop's run cannot join, or must not have beside it.
func (b Board) MakeWayFor(request runner.Request) {
	current, started := b.read(wanted)
	if !started || request.Snapshot == nil {
		return
	}
	if slices.ContainsFunc(request.Jobs, func(job runner.Job) bool { return job.Check.Exclusive && !job.Standby }) {
		b.Cancel()
		time.Sleep(3 * poll) // for it to notice
	} else if id := request.Snapshot.ID(); current != string(id[:]) {
		b.Cancel()
	}
}

// Run is called after a tool call. pending returns what a Stop would run now; clientAlive is polled.
func (b Board) Run(ctx context.Context, call string, pending func() runner.Request, clientAlive func() bool) {
	if holder, _ := b.read(busy); holder == call {
		b.Resume()
	}
	self := strconv.Itoa(os.Getpid())
	if state.WriteFile(b.path(latest), []byte(self), 0o600) != nil {
		return
	}
	select {
	case <-ctx.Done():
		return
	case <-time.After(pause):
	}
	mustYield := func() bool {
		_, agentIsBusy := b.read(busy)
		return agentIsBusy || !clientAlive()
	}
	if next, _ := b.read(latest); next != self || mustYield() {
		return
	}
	request := pending()
	if request.Snapshot == nil {
		return
	}
	id := request.Snapshot.ID()
	tree := string(id[:])
	if current, _ := b.read(wanted); current == tree || state.WriteFile(b.path(wanted), id[:], 0o600) != nil {
		return
	}
	request.LowPriority = true
	eligible := Eligible(request.Config)
	request.Jobs = slices.DeleteFunc(request.Jobs, func(job runner.Job) bool { return !eligible[job.Check.Name] })

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(poll) {
			if current, _ := b.read(wanted); current != tree {
				cancel()
			} else if mustYield() {
				b.erase(wanted) // so that the same tree gets another go
				cancel()
			}
		}
	}()
	runner.Run(ctx, request)
}

// Eligible names the checks that may run in the background, with all that they need, and leave a pass behind.
func Eligible(config checks.Config) map[string]bool {
	eligible := map[string]bool{}
	for known := -1; len(eligible) > known; {
		known = len(eligible)
		for _, check := range config.Checks {
			if check.Ahead && check.Cache && !slices.ContainsFunc(check.Needs, func(name string) bool { return !eligible[name] }) {
				eligible[check.Name] = true
			}
		}
	}
	return eligible
}
