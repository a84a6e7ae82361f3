package doctor

import (
	"slices"

	"turngate/cmd/internal/clients"
)

func (c clientExam) examineCopilot() {
	if !c.installed() {
		return
	}
	if !c.client.NeedsRelay(c.Root) {
		c.report(Note, "", "these hooks load only in a trusted folder, and in a new worktree only once committed")
		return
	}
	relay, _ := c.client.Relay()
	fix, file := c.reinstall(clients.Personal), c.show(relay.Path)
	for _, event := range c.client.Events(c.config.Stop.Timeout) {
		i := slices.IndexFunc(relay.Hooks, func(h clients.Hook) bool { return h.Event == event.Name })
		if i < 0 {
			c.report(Fault, fix, "%s lacks hooks, so none load in a worktree or an untrusted folder", file)
			return
		}
		// It answers in place of the project's entries, so it must be as sound. Its fix is the project's install.
		c.examineHook(event, registration{Hook: relay.Hooks[i], file: clients.Settings{Path: relay.Path}})
	}
}
