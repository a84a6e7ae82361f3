// Package hook answers a client's event: it asks the guard, keeps the turn's record, verifies a Stop and
// starts the background run.
package hook

import (
	"context"
	"fmt"
	"strings"

	"turngate/checks/checkout"
	"turngate/hookio"
	"turngate/runner/background"
	"turngate/runner/journal"
	"turngate/runner/report"
	"turngate/runner/turn"
)

// Answer handles one event.
func Answer(event hookio.Event) (reply hookio.Reply) {
	if event.Kind == hookio.Ignored {
		return reply
	}
	// The guard has its own recovery, and its ruling stands whatever happens to the bookkeeping after it.
	defer func() {
		if cause := recover(); cause != nil && event.Kind != hookio.AfterTool {
			first, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			reply.Notice = "turngate: internal error, so this turn may not be checked: " + first
		}
	}()
	root, agent := checkout.Find(event.Root), ""
	if event.Isolated {
		agent = event.Agent
	}
	session := turn.NewSession(root, event.Session, agent)
	session.Skip = skippedChecks()
	switch {
	case event.Kind == hookio.BeforeTool:
		beforeTool(event, session, &reply)
	case event.Kind == hookio.AfterTool && event.Tool.Action == hookio.Reads:
		_ = joinAgentShell(context.Background(), event, session) // Stop reports a failure
		enterRoot(event, session)                                // the call may have moved the session into a worktree
	case event.Kind == hookio.AfterTool:
		runAhead(event, session)
	case event.Kind == hookio.Prompt, event.Kind == hookio.SubagentStart && event.Isolated:
		beginTurn(event, session)
		notes := session.TakeNotices(context.Background(), report.Late)
		reply.Notice = report.Notice(report.Outcome{Notes: notes})
	case event.Kind == hookio.Stop, event.Kind == hookio.SubagentStop && event.Isolated:
		return answerStop(event, session)
	case event.Kind == hookio.SessionStart:
		noteShell(event, session)
		return introduce(event, root)
	case event.Kind == hookio.SessionEnd:
		background.ControlOf(root).Cancel()
		session.End()
	}
	return reply
}

func beginTurn(event hookio.Event, session turn.Session) {
	background.ControlOf(session.Root).Resume()
	_ = joinAgentShell(context.Background(), event, session) // Stop reports a failure
	// With no record of the turn's start, every check runs at its end.
	_ = session.Begin(context.Background(), turn.Prompt{
		Plan:  event.Plan,
		Echo:  strings.Contains(event.Prompt, report.Instruction),
		Wake:  event.IsWake(),
		Sight: func(fired bool) turn.Sight { return sightOf(session.Root, event.Client, fired) },
	})
}

// beforeTool rules on a call, and then tells the turn's record of it.
func beforeTool(event hookio.Event, session turn.Session, reply *hookio.Reply) {
	verdict := Judge(event, session.Root, session.Worktrees)
	*reply = replyTo(verdict)
	if reply.Decision == hookio.Refuse {
		return
	}
	if verdict.MayWrite {
		session.NoteWrite()
	}
	// What the agent writes beside a run could be taken for that run's own output.
	writesFiles := verdict.RunsProgram || verdict.NamesWrite
	if writesFiles {
		background.ControlOf(session.Root).Yield(event.Tool.CallID)
		journal.NoteOtherWriter(session.Root)
	}
	if verdict.RunsProgram && len(verdict.Touched) == 0 {
		session.NoteProgram()
	}
	enterRoot(event, session)
	for _, top := range verdict.AddsWorktrees {
		session.AddWorktree(top)
	}
	for _, top := range verdict.Touched {
		// A worktree that the call adds does not exist yet.
		other, exists := checkout.At(top)
		other.Top = top
		if exists && writesFiles {
			journal.NoteOtherWriter(other)
		}
		if !exists || session.MayRunChecksOf(other) {
			_ = session.Enter(context.Background(), other, event.Plan, true)
		}
	}
	session.NoteAsked(context.Background(), verdict.AskedPaths())
}

func enterRoot(event hookio.Event, session turn.Session) {
	// A subagent that shares a checkout was started by a call that has entered it.
	if event.Agent == "" || event.Isolated {
		_ = session.Enter(context.Background(), session.Root, event.Plan, event.Kind == hookio.BeforeTool)
	}
}
