package hook

import (
	"os/exec"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/hookio"
	"turngate/runner/report"
	"turngate/runner/turn"
	"turngate/runner/worktree"
)

// introduce answers the start of a session. It tells the agent how to verify its work in a way that Stop will not
// repeat, and what its worktree lacks. The user hears of a checks.toml that will not be read.
func introduce(event hookio.Event, root checkout.Checkout) (reply hookio.Reply) {
	if unread := checkout.PassedOver(root, event.Cwd); len(unread) > 0 {
		reply.Notice = "turngate: " + report.PassedOver(unread)
	}
	config, err := checks.Load(root.ConfigPath())
	skip := skippedChecks()
	reply.Notice = strings.TrimSpace(reply.Notice + "\n" + skipNotice(config, skip))
	if due, _ := turn.SplitAtStop(config, skip); err != nil || len(due) == 0 {
		return reply
	}
	text := "This project's checks run when you finish. To run them earlier use `turngate run [NAME...]`: " +
		"what passes there is not run again."
	if _, err := exec.LookPath("turngate"); err != nil || clients.Of(event.Client).AgentHasOwnPath {
		if self, err := install.Self(); err == nil {
			text += " If it is not on PATH, it is " + self + "."
		}
	}
	reply.Context = strings.TrimSpace(text + " " + worktree.Advice(root, config))
	return reply
}
