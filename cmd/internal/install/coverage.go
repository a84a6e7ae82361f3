package install

import (
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/hookio"
)

// Coverage says how many of a client's tool calls reach turngate.
type Coverage int

// Only under Full does the absence of a writing call show that the agent wrote nothing.
const (
	Absent Coverage = iota
	Partial
	Full
)

// ToolHookCoverage says whether the settings that a client loads register turngate before every tool that can write.
// It is meant for a hook, whose environment says where the client was started. In doubt it answers less than Full.
func ToolHookCoverage(root checkout.Checkout, client hookio.Client) Coverage {
	owner := client
	if !slices.Contains(Clients(), client) {
		owner = hookio.Claude
	}
	all := Loaded(root, owner)
	// Claude reads the committed file of the folder that it was started in, and no other.
	if start := os.Getenv("CLAUDE_PROJECT_DIR"); owner == hookio.Claude && start != "" {
		all = slices.DeleteFunc(all, func(s Settings) bool { return s.Scope == Shared })
		if shared, ok := ReadSettings(owner, Shared, filepath.Join(start, ".claude", "settings.json")); ok {
			all = append(all, shared)
			slices.SortStableFunc(all, func(a, b Settings) int { return int(b.Scope - a.Scope) })
		}
	}
	if setting, _ := Disabled(all); setting != "" {
		return Absent
	}
	event := eventOf(owner, hookio.BeforeTool).Name
	coverage := Absent
	for _, s := range all {
		for _, h := range s.Hooks {
			if h.Event != event || s.Rejection() != "" || h.Program() != "" && !exists(h.Program()) {
				continue
			}
			// Codex skips a hook that is not approved yet, and fires none for text typed into a running shell.
			// What Cursor and Copilot make of a matcher is not known well enough.
			if h.SeesEveryTool() && (client == hookio.Claude || client == hookio.Gemini) {
				return Full
			}
			coverage = Partial
		}
	}
	return coverage
}

func eventOf(client hookio.Client, kind hookio.Kind) Event {
	events := Events(client, 0)
	return events[slices.IndexFunc(events, func(e Event) bool { return e.Kind == kind })]
}
