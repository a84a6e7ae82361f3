package main

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"turngate/checks/checkout"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/ahead"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/turn"
)

func verifyTurn(event hookio.Event, session turn.Session) hookio.Reply {
	root, ending, start := session.Root, event.Ending, time.Now()
	if ending.Aborted {
		return hookio.Reply{}
	}
	if err := runner.RefuseRecursion(root); err != nil {
		return hookio.Reply{Notice: "turngate: " + err.Error()}
	}
	ahead.BoardOf(root).Close()
	ctx, _ := interruptible() // the handlers go with the process
	plans := sync.OnceValue(func() []string { return event.Places().Plans })
	outcome := session.Stop(ctx, turn.Stop{
		Ending: turn.Ending{
			Retry: ending.Retry, RetryUnreliable: ending.RetryUnreliable, Turn: cache.FileName(ending.Turn),
			Plan: event.Plan, Subagents: ending.Subagents, Background: ending.Background,
		},
		SeesEveryWrite: func(fired bool) bool { return seesEveryWrite(root, event.Client, fired) },
		IsPlanFile: func(top, file string) bool {
			return slices.ContainsFunc(plans(), func(plan string) bool { return isWithin(plan, filepath.Join(top, file)) })
		},
		PassedLast: func(c checkout.Checkout, check string) bool {
			last, _ := report.LoadLast(c)
			return last.Latest[check].Status == runner.Passed
		},
		Starting: func(request *runner.Request) {
			request.SavedPath = install.SavedPath(root)
			ahead.BoardOf(request.Checkout).MakeWayFor(*request)
		},
		Ran: func(c checkout.Checkout, results []runner.Result) {
			report.New(results, time.Since(start), nil).SaveAsLast(c)
		},
	})
	reply := hookio.Reply{Reason: report.Reason(outcome), Notice: report.Notice(outcome)}
	if reply.Reason != "" {
		reply.Decision = hookio.Refuse
	}
	return reply
}

// seesEveryWrite takes either the settings or a call of the hook as proof that it is registered,
// unless the settings show that it misses some tools.
func seesEveryWrite(root checkout.Checkout, client hookio.Client, fired bool) bool {
	// Codex can type into a running shell unseen, and of the other clients too little is known.
	if client != hookio.Claude && client != hookio.Gemini {
		return false
	}
	coverage := install.ToolHookCoverage(root, client)
	return coverage == install.Full || fired && coverage == install.Absent
}

func isWithin(dir, path string) bool {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	_, inside := checkout.Within(dir, path)
	return inside
}
