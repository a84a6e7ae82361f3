package clients

import (
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/hookio"
)

// An Origin is the set of entries that started a hook. Copilot runs every set that it finds, and one must answer.
type Origin int

// Of those that the client has loaded, the last in this list answers.
const (
	FromHost  Origin = iota // another client's settings, whose command does not name this client
	FromOwn                 // the client's own settings
	FromRelay               // the user's RelayFile
)

// relayFlag marks the commands of a RelayFile.
const relayFlag = "--relay"

// RelayPath is the user's RelayFile.
func (p *Profile) RelayPath() string {
	return filepath.Join(hookio.UserFolder(p.Client), p.UserSubfolder, p.RelayFile)
}

// Relay reads the user's RelayFile, and the main checkouts for which it was written.
func (p *Profile) Relay() (relay Settings, projects []string) {
	relay, _ = p.ReadSettings(User, p.RelayPath())
	for _, project := range relay.JSON.Get("projects").Array() {
		projects = append(projects, project.Str)
	}
	return relay, projects
}

// NeedsRelay says that the user installed personal entries in this repository. A stranger's clone may hold the
// same file, but not the record of an installation.
func (p *Profile) NeedsRelay(root checkout.Checkout) bool {
	if p.RelayFile == "" || !root.Installed() {
		return false
	}
	personal, _ := p.ReadSettings(Personal, p.SettingsPath(root, Personal))
	return personal.HasHooks() && !personal.Portable()
}

// Answers says whether a hook is the one to answer an event. One that is not prints nothing and does nothing.
func (p *Profile) Answers(origin Origin, event hookio.Event) bool {
	if p.RelayFile == "" {
		return true
	}
	root := checkout.Find(event.Root)
	if hookio.InCopilotCLI() && p.NeedsRelay(root) {
		if relay, _ := p.Relay(); p.registers(relay, event.Kind) {
			return origin == FromRelay
		}
	}
	if origin != FromHost {
		return origin == FromOwn
	}
	// The client finds its own file in the folder in which it found the host's.
	own, _ := p.ReadSettings(Personal, filepath.Join(event.Root, p.Folder, p.SettingsFile))
	return !p.registers(own, event.Kind)
}

// registers says whether the settings start a binary that is there, for every event of a kind.
func (p *Profile) registers(s Settings, kind hookio.Kind) bool {
	i := slices.IndexFunc(p.events, func(e Event) bool { return e.Kind == kind })
	return i >= 0 && slices.ContainsFunc(s.Hooks, func(h Hook) bool {
		return h.Event == p.events[i].Name && h.SeesEveryTool() && !h.programIsGone()
	})
}
