package install

import (
	"encoding/json"
	"strings"
	"time"

	"turngate/hookio"
)

// An Event is a hook event that turngate uses, in one client's terms.
type Event struct {
	Name    string
	Kind    hookio.Kind
	Matcher string
	Timeout time.Duration
}

const (
	// quickTimeout allows for the first fingerprint of a very large tree.
	quickTimeout = time.Minute
	// A client kills a late hook without a word, so turngate's own deadline must come well before.
	stopMargin = time.Minute

	// Which tools matter before a call is up to deny_tools. After one, only those that may have written do.
	everyTool    = "*"
	writingTools = "^(Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|mcp__.*)$"
)

// Events lists what install registers with a client, given [stop] timeout.
func Events(client hookio.Client, stop time.Duration) []Event {
	long := (stop + stopMargin).Round(time.Second)
	prompt, tool, end := "UserPromptSubmit", "PreToolUse", "Stop"
	if client == hookio.Gemini {
		prompt, tool, end = "BeforeAgent", "BeforeTool", "AfterAgent"
	}
	events := []Event{
		{"SessionStart", hookio.SessionStart, "", quickTimeout},
		{prompt, hookio.Prompt, "", quickTimeout},
		{tool, hookio.BeforeTool, everyTool, quickTimeout},
		{end, hookio.Stop, "", long},
	}
	if client != hookio.Claude {
		return events
	}
	return append(events,
		Event{"PostToolUse", hookio.AfterTool, writingTools, long},
		Event{"PostToolUseFailure", hookio.AfterTool, writingTools, long},
		Event{"SubagentStart", hookio.SubagentStart, "", quickTimeout},
		Event{"SubagentStop", hookio.SubagentStop, "", long},
		Event{"SessionEnd", hookio.SessionEnd, "", 10 * time.Second},
	)
}

func timeoutUnit(client hookio.Client) time.Duration {
	if client == hookio.Gemini {
		return time.Millisecond
	}
	return time.Second
}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Name          string   `json:"name,omitempty"`
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitempty"`
	Timeout       int64    `json:"timeout"`
	Async         bool     `json:"async,omitempty"`
	OnFailure     string   `json:"onFailure,omitempty"`
	StatusMessage string   `json:"statusMessage,omitempty"`
}

func (l launcher) entries(client hookio.Client, events []Event) []entry {
	var list []entry
	for _, e := range events {
		h := handler{Type: "command", Timeout: int64(e.Timeout / timeoutUnit(client))}
		h.Command, h.Args = l.command(client, e.Kind)
		// The name and the status message also mark an entry as turngate's, whatever the binary is called.
		if client == hookio.Gemini {
			h.Name = marker
		} else {
			h.StatusMessage = marker + ": " + activity(e.Kind)
		}
		h.Async = e.Kind == hookio.AfterTool
		if client == hookio.Claude && e.Kind == hookio.BeforeTool {
			h.OnFailure = "block"
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(group{e.Matcher, []handler{h}}) // plain fields into memory cannot fail
		list = append(list, entry{e.Name, strings.TrimSpace(text.String())})
	}
	return list
}

func activity(kind hookio.Kind) string {
	switch kind {
	case hookio.BeforeTool:
		return "checking the call"
	case hookio.AfterTool:
		return "checking ahead"
	case hookio.Stop, hookio.SubagentStop:
		return "running the checks"
	case hookio.SessionEnd:
		return "finishing"
	default:
		return "noting the files"
	}
}
