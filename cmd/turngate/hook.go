package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/mattn/go-isatty"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner/ahead"
	"turngate/runner/report"
	"turngate/runner/turn"
)

const hookHelp = `Usage: turngate hook [--client NAME]

Reads one hook event as JSON on stdin and answers on stdout. "turngate install" registers it.

  --client NAME   claude, codex, gemini, cursor or copilot (default: told from the event)

Example:
  echo '{"hook_event_name":"Stop","cwd":"'"$PWD"'"}' | turngate hook
`

// Clients send at most what a model can write in one answer, which is far less.
const maxPayload = 64 << 20

func hookCommand(args []string) (exitCode, error) {
	var client string
	if len(args) > 0 {
		flags := flag.NewFlagSet("hook", flag.ContinueOnError)
		flags.StringVar(&client, "client", "", "")
		if operands, err := parseFlags(flags, hookHelp, args); err != nil {
			return exitUnchecked, err
		} else if len(operands) > 0 {
			return exitUnchecked, fmt.Errorf("hook takes its event on stdin, not %q", operands[0])
		}
	}
	payload, err := readPayload(os.Stdin)
	if err != nil {
		return exitFailed, err
	}
	return answerPayload(payload, hookio.Client(client))
}

// bareCommand is turngate with no arguments. Some clients drop a hook's, so an event on stdin is enough.
func bareCommand() (exitCode, error) {
	if !isatty.IsTerminal(os.Stdin.Fd()) && !isatty.IsCygwinTerminal(os.Stdin.Fd()) {
		if payload, err := readPayload(os.Stdin); err != nil {
			return exitFailed, err
		} else if len(payload) > 0 {
			return answerPayload(payload, "")
		}
	}
	fmt.Print(usage)
	return exitOK, nil
}

func answerPayload(payload string, client hookio.Client) (exitCode, error) {
	event, err := hookio.Parse(payload, client)
	if err != nil {
		return exitFailed, err
	}
	if answer := event.Encode(answerEvent(event)); len(answer) > 0 {
		_, err = os.Stdout.Write(answer)
	}
	return exitOK, err
}

// readPayload takes one large step past a small event. Doubling up to a megabyte would touch three times
// as much fresh memory, and start the collector.
func readPayload(stdin io.Reader) (string, error) {
	const small, large = 4 << 10, 3 << 19
	var payload strings.Builder
	for chunk := make([]byte, small); payload.Len() <= maxPayload; {
		n, err := stdin.Read(chunk)
		if n == small && len(chunk) == small {
			payload.Grow(large)
			payload.Write(chunk)
			chunk, n = make([]byte, 64<<10), 0
		}
		if payload.Write(chunk[:n]); errors.Is(err, io.EOF) {
			return payload.String(), nil
		} else if err != nil {
			return "", fmt.Errorf("reading the event: %w", err)
		}
	}
	return "", errors.New("the event is larger than 64 MiB; send less in one call")
}

func answerEvent(event hookio.Event) (reply hookio.Reply) {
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
	switch {
	case event.Kind == hookio.BeforeTool:
		beforeTool(event, session, &reply)
	case event.Kind == hookio.AfterTool && event.Tool.Action == hookio.Reads:
		enterRoot(event, session) // the call may have moved the session into a worktree
	case event.Kind == hookio.AfterTool:
		runAhead(event, session)
	case event.Kind == hookio.Prompt, event.Kind == hookio.SubagentStart && event.Isolated:
		ahead.BoardOf(root).Resume()
		// With no record of the turn's start, every check runs at its end.
		_ = session.Begin(context.Background(), turn.Prompt{
			Plan: event.Plan, Echo: strings.Contains(event.Prompt, report.Instruction), Wake: event.IsWake(),
			SeesEveryWrite: func(fired bool) bool { return seesEveryWrite(root, event.Client, fired) },
		})
	case event.Kind == hookio.Stop, event.Kind == hookio.SubagentStop && event.Isolated:
		return verifyTurn(event, session)
	case event.Kind == hookio.SessionStart:
		reply.Context = introduction(root, event.Client)
	case event.Kind == hookio.SessionEnd:
		ahead.BoardOf(root).Cancel()
	}
	return reply
}

// beforeTool rules on a call, and then tells the turn's record of it.
func beforeTool(event hookio.Event, session turn.Session, reply *hookio.Reply) {
	answer, verdict := judge(event, session.Root, session.Worktrees)
	if *reply = answer; answer.Decision == hookio.Refuse {
		return
	}
	if verdict.MayWrite {
		session.NoteWrite()
	}
	if verdict.RunsProgram {
		ahead.BoardOf(session.Root).Yield(event.Tool.CallID)
	}
	enterRoot(event, session)
	for _, top := range verdict.AddsWorktrees {
		session.AddWorktree(top)
	}
	for _, top := range verdict.Touched {
		worktree, _ := checkout.At(top)
		worktree.Top = top
		_ = session.Enter(context.Background(), worktree, event.Plan, true)
	}
}

func enterRoot(event hookio.Event, session turn.Session) {
	// A subagent that shares a checkout was started by a call that has entered it.
	if event.Agent == "" || event.Isolated {
		_ = session.Enter(context.Background(), session.Root, event.Plan, event.Kind == hookio.BeforeTool)
	}
}

// introduction tells the agent how to verify its work in a way that Stop will not repeat.
func introduction(root checkout.Checkout, client hookio.Client) string {
	config, err := checks.Load(root.ConfigPath())
	if err != nil || len(config.On(checks.OnStop)) == 0 {
		return ""
	}
	line := "This project's checks run when you finish. To run them earlier use `turngate run [NAME...]`: what passes there is not run again."
	// Codex gives its agent a login shell, whose PATH is not the hook's.
	if _, err := exec.LookPath("turngate"); err != nil || client == hookio.Codex {
		if self, err := install.Self(); err == nil {
			line += " If it is not on PATH, it is " + self + "."
		}
	}
	return line
}
