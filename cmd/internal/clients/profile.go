// Package clients knows how each coding agent registers hooks: where its settings are, how to read turngate's
// entries in them and how to word new ones. A difference between clients is a field of their Profile.
package clients

import (
	"path/filepath"
	"slices"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/hookio"
)

// profiles has every client, in the order in which messages name them.
var profiles = []*Profile{&claude, &codex, &gemini, &cursor, &copilot, &openCode}

// A Profile is all that install, doctor and the hook know of one client. It lives in the file of that client's name.
type Profile struct {
	Client hookio.Client
	Title  string // the product's name, for a message
	// Host is another client, whose settings this one loads unasked. If it has no format of its own,
	// only the fields under "How it runs hooks" count.
	Host *Profile
	// Default says that install registers with it unasked. Any other client needs its Folder to be there.
	Default bool

	// Where its settings are. The names are slash paths.

	Folder       string // from the top of a project
	SettingsFile string // from the Folder and from the user's folder, for the Shared and User scopes
	PersonalFile string // from the Folder; empty if a project has only the SettingsFile
	// UserSubfolder is where the SettingsFile goes in the user's folder, if not at its top.
	UserSubfolder string
	// RelayFile goes beside the user's SettingsFile, and serves the projects that have personal entries
	// from where the client would not load those. It may be empty.
	RelayFile string
	// OtherSettings are files that turngate does not write, and that can hold the offSwitch, the weakest first.
	// The first is from the user's folder, and the rest from the top of a project.
	OtherSettings []string
	// PersonalInMainCheckout says that every worktree loads the main checkout's personal settings.
	PersonalInMainCheckout bool
	// PersonalInMainSince is the first release that does so, if earlier ones do not. Such a client also
	// needs the checkout to be the user's own, and does not do so on Windows.
	PersonalInMainSince Version
	// WorktreeNeedsFolder says that a worktree loads none unless it has a Folder itself.
	WorktreeNeedsFolder bool
	// SharedFromProjectVariable says that it reads the shared file of the folder in ProjectVariable, and no other.
	SharedFromProjectVariable bool

	// What its settings hold.

	format format
	events []Event // without timeouts
	// offSwitch is the setting that turns every hook off.
	offSwitch offSwitch
	// TakesOnFailure says that an entry can ask for the call to be refused if the hook fails.
	TakesOnFailure bool
	// HasSandbox says that install --sandbox can turn on the client's own, with the keys in sandbox.go.
	HasSandbox bool
	// NextStep is what the user must do before a project's new entries run, and NextStepForUser the same for
	// the user's own. Each may be empty.
	NextStep, NextStepForUser string

	// How it runs hooks.

	// ProjectVariable tells a hook the folder in which the client was started. It may be empty.
	ProjectVariable string
	// VariablePrefix starts the variables that would tie a hook to a running session. It may be empty.
	VariablePrefix string
	// HooksEveryWrite says that no write of the agent's escapes a hook that matches every tool.
	HooksEveryWrite bool
	// RunsAhead says that it is known to run the hook after a tool call in the background.
	RunsAhead bool
	// RunsRepeats says that a command which is registered twice runs twice.
	RunsRepeats bool
	// AgentHasOwnPath says that the agent's shell does not get the PATH that hooks get.
	AgentHasOwnPath bool

	// How doctor plays its part.

	// Oldest is the minimum that the manual states.
	Oldest Version
	// Limits are what is known not to hold under earlier releases.
	Limits []Limit

	// Shell and WindowsShell are the program and flags that run a hook's command.
	Shell, WindowsShell []string
	// SendsTurnID says that its events have a turn_id.
	SendsTurnID bool
	// WriteCall is the tool call with which its agent would make a file at the top of a project.
	WriteCall func(top, name string) ToolCall
}

// A ToolCall is a tool's name and input, as a payload has them.
type ToolCall struct {
	Name  string
	Input map[string]string
}

// All lists every client.
func All() []*Profile { return slices.Clone(profiles) }

// Installable lists the clients that have settings of their own to install into.
func Installable() []*Profile {
	return slices.DeleteFunc(All(), func(p *Profile) bool { return !p.IsInstallable() })
}

// IsInstallable says that the client has settings of its own.
func (p *Profile) IsInstallable() bool { return p.format != nil }

// Of returns a client's profile. Every client that hookio can read has one; any other name gives nil.
func Of(client hookio.Client) *Profile {
	for _, p := range profiles {
		if p.Client == client {
			return p
		}
	}
	return nil
}

// InUse lists the default client, and each other one whose folder is there.
func InUse(root checkout.Checkout, scope Scope) []*Profile {
	return slices.DeleteFunc(Installable(), func(p *Profile) bool { return !p.Default && !p.hasFolder(root, scope) })
}

func (p *Profile) hasFolder(root checkout.Checkout, scope Scope) bool {
	if scope == User {
		return fspath.IsDir(hookio.UserFolder(p.Client))
	}
	return fspath.IsDir(filepath.Join(root.Top, p.Folder)) || fspath.IsDir(filepath.Join(root.Main().Top, p.Folder))
}

// Name is the client as --client takes it.
func (p *Profile) Name() string { return string(p.Client) }

// An Event is a hook event that turngate uses, in one client's terms.
type Event struct {
	Name    string
	Kind    hookio.Kind
	Matcher string
	Timeout time.Duration
	// HasBackground says that a second handler goes with it, which the client does not wait for and which may
	// wake the agent.
	HasBackground bool
}

// basicEvents are the four that turngate cannot do without, under Claude Code's names, for a format without matchers.
var basicEvents = []Event{
	{Name: "SessionStart", Kind: hookio.SessionStart},
	{Name: "UserPromptSubmit", Kind: hookio.Prompt},
	{Name: "PreToolUse", Kind: hookio.BeforeTool},
	{Name: "Stop", Kind: hookio.Stop},
}

// everyTool is the matcher before a call, as deny_tools may name any tool.
const everyTool = "*"

// Events lists what install registers with a client, given [stop] timeout.
func (p *Profile) Events(stop time.Duration) []Event {
	events := slices.Clone(p.events)
	for i := range events {
		events[i].Timeout = timeoutOf(events[i].Kind, stop)
	}
	return events
}

// GuardEvent is the event before a tool call, which every installable client has.
func (p *Profile) GuardEvent() Event {
	events := p.Events(0)
	return events[slices.IndexFunc(events, func(e Event) bool { return e.Kind == hookio.BeforeTool })]
}

func timeoutOf(kind hookio.Kind, stop time.Duration) time.Duration {
	switch kind {
	case hookio.Stop, hookio.SubagentStop, hookio.AfterTool:
		// A client kills a late hook without a word, so turngate's own deadline must come well before.
		return (stop + time.Minute).Round(time.Second)
	case hookio.SessionEnd:
		return 10 * time.Second
	default:
		return time.Minute // allows for the first fingerprint of a very large tree
	}
}
