package hook

import (
	"context"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
	"turngate/runner/process"
	"turngate/runner/report"
	"turngate/runner/turn"
)

// mayOutlast says that a person is waiting for this Stop, so that slow checks are to finish in the background.
func mayOutlast(event hookio.Event) bool {
	return event.Kind == hookio.Stop && !event.Isolated && event.IsAttended()
}

// askBackground hands a Stop to the client's second hook, if it has one, and returns that one's answer.
func askBackground(ctx context.Context, event hookio.Event, session turn.Session) (hookio.Reply, bool) {
	if !mayOutlast(event) || !session.HasRecord() || !clients.Of(event.Client).HasBackgroundStop(session.Root) {
		return hookio.Reply{}, false
	}
	return turn.Handover[hookio.Reply](session).Ask(ctx)
}

// AnswerInBackground is the second hook of a Stop, which the client does not wait for. It verifies the turn for
// the first, and goes on with the checks that outlast the wait. If its reply refuses, the agent is to be woken.
func AnswerInBackground(event hookio.Event) hookio.Reply {
	session := turn.NewSession(checkout.Find(event.Root), event.Session, "")
	if !mayOutlast(event) || !session.HasRecord() {
		return hookio.Reply{}
	}
	ctx, cancel := context.WithCancel(process.UntilInterrupted())
	defer cancel()
	handover := turn.Handover[hookio.Reply](session)
	worker, done, accepted := handover.Accept(ctx)
	if !accepted {
		return hookio.Reply{}
	}
	defer done()
	// When the user interrupts a Stop, the client ends only the hook that it waits for.
	answered := worker.OnAbandoned(cancel)
	reply, late := verifyTurn(ctx, event, session, worker)
	answered()
	if handover.Tell(worker, reply) != nil {
		cancel()
	}
	if late == nil {
		return hookio.Reply{}
	}
	outcome := late.Finish(ctx, event.WatchClient())
	return replyToStop(outcome)
}

func replyToStop(outcome report.Outcome) hookio.Reply {
	reply := hookio.Reply{Reason: report.Reason(outcome), Notice: report.Notice(outcome)}
	if reply.Reason != "" {
		reply.Decision = hookio.Refuse
	}
	return reply
}
