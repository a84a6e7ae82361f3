package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/background"
	"turngate/runner/process"
	"turngate/runner/state"
	"turngate/runner/turn"
)

func answerStop(event hookio.Event, session turn.Session) hookio.Reply {
	ctx := process.UntilInterrupted()
	if reply, answered := askBackground(ctx, event, session); answered || ctx.Err() != nil {
		return reply
	}
	reply, _ := verifyTurn(ctx, event, session, background.Worker{}) // without a worker, no check is late
	return reply
}

// verifyTurn answers a Stop. With a worker, it may leave checks running.
func verifyTurn(
	ctx context.Context, event hookio.Event, session turn.Session, worker background.Worker,
) (hookio.Reply, *turn.LateRun) {
	root, ending := session.Root, event.Ending
	if ending.Aborted {
		return hookio.Reply{}, nil
	}
	if err := runner.RefuseRecursion(root); err != nil {
		return hookio.Reply{Notice: "turngate: " + err.Error()}, nil
	}
	background.ControlOf(root).Close()
	shellNotice := joinAgentShell(ctx, event, session)
	plans := sync.OnceValue(func() []string { return event.Places().Plans })
	outcome, late := session.Stop(ctx, turn.Stop{
		Ending: turn.Ending{
			Retry:           ending.Retry,
			RetryUnreliable: ending.RetryUnreliable,
			Turn:            state.FileName(ending.Turn),
			Plan:            event.Plan,
			Subagents:       ending.Subagents,
			Background:      ending.Background,
		},
		WorkingDir: event.Cwd,
		Worker:     worker,
		Sight:      func(fired bool) turn.Sight { return sightOf(root, event.Client, fired) },
		IsPlanFile: func(top, file string) bool {
			return slices.ContainsFunc(plans(), func(plan string) bool {
				_, inside := checkout.Within(fspath.Resolve(plan), filepath.Join(top, file))
				return inside
			})
		},
	})
	reply := replyToStop(outcome)
	reply.Notice = strings.TrimSpace(reply.Notice + "\n" + shellNotice)
	return reply, late
}

// sightOf says how much of the agent's work the guard sees. Either the settings or a call of the hook
// prove that it is registered, unless the settings show that it misses some tools.
func sightOf(root checkout.Checkout, client hookio.Client, fired bool) turn.Sight {
	profile := clients.Of(client)
	coverage := profile.ToolHookCoverage(root)
	switch {
	case !fired && coverage == clients.Absent:
		return turn.SeesSome
	case !profile.HooksEveryWrite:
		return turn.SeesEveryCall
	case coverage == clients.Partial:
		return turn.SeesSome
	default:
		return turn.SeesEveryWrite
	}
}
