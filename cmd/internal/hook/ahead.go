package hook

import (
	"turngate/checks"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/background"
	"turngate/runner/process"
	"turngate/runner/turn"
)

// runAhead answers the hook that follows a tool call. It takes long, so the client must not be waiting.
func runAhead(event hookio.Event, session turn.Session) {
	root := session.Root
	if !clients.Of(event.Client).RunsAhead || event.Plan || runner.RefuseRecursion(root) != nil {
		return
	}
	config, _ := checks.Load(root.ConfigPath()) // Stop reports its mistakes
	if len(background.Eligible(config)) == 0 {
		return
	}
	ctx := process.UntilInterrupted()
	if joinAgentShell(ctx, event, session) != "" {
		return // Stop reports it
	}
	pending := func() runner.Request { return session.Pending(ctx) }
	background.ControlOf(root).Run(ctx, event.Tool.CallID, pending, event.WatchClient())
}
