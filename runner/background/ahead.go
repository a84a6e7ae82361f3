package background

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
	"turngate/runner/worktree"
)

// pause absorbs a burst of edits.
const pause = 300 * time.Millisecond

// A Control is three small files through which a checkout's hook calls steer its run ahead of a Stop.
// That run only fills the cache, so whatever goes wrong with it costs time and nothing else.
type Control string

const (
	latest = "latest" // the process that may start once its pause is over
	wanted = "wanted" // the tree that is being checked, or was last
	busy   = "busy"   // the agent's own call that is running a program, or writing
)

// ControlOf returns a checkout's control, which exists only where a check is marked ahead.
func ControlOf(in checkout.Checkout) Control { return Control(filepath.Join(in.StateDir(), "ahead")) }

func (c Control) path(name string) string { return filepath.Join(string(c), name) }

func (c Control) read(name string) (string, bool) {
	data, err := os.ReadFile(c.path(name))
	return string(data), err == nil
}

func (c Control) erase(names ...string) {
	for _, name := range names {
		_ = os.Remove(c.path(name))
	}
}

// Yield ends the background run, and holds back new ones until the call is over.
func (c Control) Yield(call string) { _ = os.WriteFile(c.path(busy), []byte(call), 0o600) }

// Resume forgets a call that was refused or interrupted, and so never reported its end.
func (c Control) Resume() { c.erase(busy) }

// Close lets the background run finish, but keeps one that is still pausing from starting.
func (c Control) Close() { c.erase(latest) }

// Cancel ends the background run too.
func (c Control) Cancel() { c.erase(latest, wanted) }

// MakeWayFor ends a run that a Stop's run cannot join.
func (c Control) MakeWayFor(request runner.Request) {
	current, started := c.read(wanted)
	if !started || request.Project == nil {
		return
	}
	if id := request.Project.Tree.ID(); current != string(id[:]) {
		c.Cancel()
	}
}

// Run is called after a tool call. pending returns what a Stop would run now; clientAlive is polled.
func (c Control) Run(ctx context.Context, call string, pending func() runner.Request, clientAlive func() bool) {
	if holder, _ := c.read(busy); holder == call {
		c.Resume()
	}
	self := strconv.Itoa(os.Getpid())
	if state.WriteFile(c.path(latest), []byte(self), 0o600) != nil {
		return
	}
	select {
	case <-ctx.Done():
		return
	case <-time.After(pause):
	}
	mustYield := func() bool {
		_, agentIsBusy := c.read(busy)
		return agentIsBusy || !clientAlive()
	}
	if next, _ := c.read(latest); next != self || mustYield() {
		return
	}
	request := pending()
	// A setup is left to Stop: an install that is cancelled halfway is worse than none.
	if request.Project == nil || worktree.SetupOf(request.Checkout, request.Config).Due() {
		return
	}
	id := request.Project.Tree.ID()
	tree := string(id[:])
	if current, _ := c.read(wanted); current == tree || state.WriteFile(c.path(wanted), id[:], 0o600) != nil {
		return
	}
	eligible := Eligible(request.Config)
	request.Jobs = slices.DeleteFunc(request.Jobs, func(job runner.Job) bool { return !eligible[job.Check.Name] })

	ctx, cancel := While(ctx, func() bool {
		if current, _ := c.read(wanted); current != tree {
			return false
		}
		yields := mustYield()
		if yields {
			c.erase(wanted) // so that the same tree gets another go
		}
		return !yields
	})
	defer cancel()
	runner.Run(ctx, request)
}

// Eligible names the checks that may run in the background, with all that they need, and leave a pass behind.
func Eligible(config checks.Config) map[string]bool {
	barred := config.WithDependents(func(check checks.Check) bool { return !check.Ahead || !check.Cache })
	eligible := map[string]bool{}
	for _, name := range config.Names() {
		if !barred[name] {
			eligible[name] = true
		}
	}
	return eligible
}
