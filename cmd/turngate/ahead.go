package main

import (
	"turngate/checks"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/ahead"
	"turngate/runner/turn"
)

// runAhead answers the hook that follows a tool call. Only Claude Code runs that one in the background.
func runAhead(event hookio.Event, session turn.Session) {
	root := session.Root
	if event.Client != hookio.Claude || event.Plan || runner.RefuseRecursion(root) != nil {
		return
	}
	config, _ := checks.Load(root.ConfigPath()) // Stop reports its mistakes
	if len(ahead.Eligible(config)) == 0 {
		return
	}
	ctx, _ := interruptible()
	pending := func() runner.Request {
		request := session.Pending(ctx)
		request.SavedPath = install.SavedPath(root)
		return request
	}
	ahead.BoardOf(root).Run(ctx, event.Tool.CallID, pending, hookio.WatchClient())
}
