// Package hookio turns a client's hook payload into an Event and a Reply into that client's JSON.
// It knows how clients differ and holds no policy.
package hookio

import (
	"slices"
	"strings"
)

// A Client is a coding agent that calls hooks, spelled as --client takes it.
// The zero value asks Parse to tell it from the payload.
type Client string

// A Kind is the moment in a session at which a hook fires.
type Kind int

// Ignored is the zero Kind, so an event that a later client adds gets no answer.
const (
	Ignored Kind = iota
	SessionStart
	Prompt
	BeforeTool
	AfterTool // whether the call succeeded or failed
	Stop
	SubagentStart
	SubagentStop
	SessionEnd
)

// An Event is one hook call, the same whichever client made it.
type Event struct {
	Client  Client
	Kind    Kind
	Session string
	Agent   string // empty on the main thread

	// Root is the directory that the session works in; the checkout is found from it.
	// It follows a move into a worktree, and not a shell's cd.
	Root string
	// Cwd is what the call's relative paths are relative to.
	Cwd string
	// Isolated is set for a subagent whose Root is a worktree of its own.
	Isolated bool
	Plan     bool

	Prompt string // Prompt events
	Tool   Tool   // BeforeTool and AfterTool events
	Ending Ending // Stop and SubagentStop events

	// What Places and AddedDirs start from.
	transcript string
	promptID   string
	scratchpad string
	workspace  []string
}

// Terminal is the event of a person asking about dir.
// It belongs to no session, and gets the default client's places.
func Terminal(dir string) Event {
	return Event{Client: adapters[0].traits().client, Kind: BeforeTool, Root: dir, Cwd: dir}
}

// An Ending describes the end of a turn.
type Ending struct {
	// Retry says that a hook blocked earlier in this turn.
	Retry bool
	// RetryUnreliable says that Retry may be unset on a retry, so the hook must count for itself.
	RetryUnreliable bool
	// Turn is the same at every stop of one turn. It is empty if the client gives no clue.
	Turn string
	// Aborted says that the user or an error ended the turn, so nobody can act on a block.
	Aborted bool
	// Subagents counts the other background subagents that are running in this Root.
	Subagents int
	// Background says that some task, a shell included, outlives the turn.
	Background bool
}

// An Action is the way in which a tool can change files.
type Action int

// Unknown is the zero Action: an MCP tool, or one that a later client adds.
const (
	Unknown     Action = iota
	Reads              // changes no file by itself
	EditsFiles         // Writes and Removes say which; both are empty if no path could be read
	RunsShell          // Command is bash or zsh
	RunsForeign        // Command is in another language, such as PowerShell
)

// A Tool is one tool call.
type Tool struct {
	Name    string // as the client spells it
	CallID  string
	Action  Action
	Writes  []string // as the client will open them: absolute, or relative to Cwd
	Removes []string
	Command string
	// Field returns the strings that an input field holds, alone or in a list.
	// A dotted name reaches into objects. It is nil only outside tool events.
	Field func(name string) []string
	// Patchers are the client's own shell commands that apply a patch given as an argument or on stdin.
	Patchers map[string]func(patch string) (writes, removes []string)
}

// Unfolded returns an edit's path as it was sent, if it has "..". Clients fold that as text, but after
// a symlink the kernel reads it otherwise, so both readings have to be judged.
func (t *Tool) Unfolded() []string {
	if t.Action != EditsFiles || t.Field == nil {
		return nil
	}
	sent := slices.Concat(t.Field("file_path"), t.Field("notebook_path"), t.Field("filePath"), t.Field("path"))
	return slices.DeleteFunc(sent, func(name string) bool { return !strings.Contains(name, "/../") })
}

// A Decision is a hook's ruling. The zero value leaves the matter to the client.
type Decision int

// There is no way to allow: that would override the user's own permission rules.
const (
	NoOpinion Decision = iota
	Ask
	Refuse // denies a tool call, or blocks a stop
)

// A Reply is a hook's answer. Its zero value prints nothing.
type Reply struct {
	Decision Decision
	Reason   string // for the agent; goes with a Decision
	Notice   string // for the user
	Context  string // for the agent, at SessionStart
}
