package install

import (
	"encoding/json"
	"fmt"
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

// A launcher is the way in which hooks start turngate.
type launcher struct {
	program string // a full path; empty to look turngate up on each teammate's PATH
	windows bool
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

// What a hook's command says in turngate's place.
const (
	FailureNotice = "turngate did not run" // starts every such message
	AbsenceNotice = FailureNotice + ": this project uses it, but it is not on PATH"
)

// The answers that a command gives in turngate's place. They go between single quotes in sh and PowerShell.
const (
	noAnswer      = `{}`
	absentNotice  = `{"systemMessage":"` + AbsenceNotice + `"}`
	brokenNotice  = `{"systemMessage":"` + FailureNotice + `, so nothing was checked; run turngate doctor"}`
	brokenRefusal = `{"decision":"block","reason":"` + FailureNotice + `, so this call is refused; stop and ask the user to run turngate doctor"}`
)

func (l launcher) command(client hookio.Client, kind hookio.Kind) (command string, args []string) {
	// Cursor and Copilot load Claude's files too, so there the payload has to tell the client.
	hook := "hook"
	if client != hookio.Claude {
		hook += " --client " + string(client)
	}
	// Where turngate fails, Codex runs the tool, and Gemini blocks every stop for ever.
	// So their commands always succeed, with an answer that suits the event.
	broken := brokenNotice
	if kind == hookio.BeforeTool {
		broken = brokenRefusal
	}
	switch {
	case l.program == "":
		return portableCommand(client, kind, hook, broken), nil
	case client == hookio.Claude && (l.windows || shellWord(l.program) == l.program):
		// With args Claude starts no shell. Copilot ignores them and gives the path to one, so it must need no quotes.
		return l.program, []string{hook}
	case client == hookio.Claude:
		return "exec " + shellWord(l.program) + " " + hook, nil
	case l.windows:
		return fmt.Sprintf("try { & '%s' %s } catch { $LASTEXITCODE = 1 }; if ($LASTEXITCODE) { echo '%s' }; exit 0",
			strings.ReplaceAll(l.program, "'", "''"), hook, broken), nil
	default:
		return fmt.Sprintf("%s %s || echo '%s'", shellWord(l.program), hook, broken), nil
	}
}

const lookUp = "command -v turngate"

// portableCommand succeeds where turngate is not installed, and says so once, at the start of a session.
// It keeps to what sh, fish and PowerShell 7 all parse, since Copilot refuses the call on any failure.
func portableCommand(client hookio.Client, kind hookio.Kind, hook, broken string) string {
	absent := noAnswer
	if kind == hookio.SessionStart {
		absent = absentNotice
	}
	if client != hookio.Claude {
		return fmt.Sprintf(`turngate %s && exit; test -n "$(%s)" && echo '%s' || echo '%s'`, hook, lookUp, broken, absent)
	}
	// Started from the desktop, a client's PATH lacks the folder that go install uses.
	return fmt.Sprintf("%[1]s >/dev/null && exec turngate %[2]s; test -x %[3]s && exec %[3]s %[2]s; echo '%[4]s'", lookUp, hook, "~/go/bin/turngate", absent)
}

// shellWord quotes text for sh, if it needs quotes.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@:"
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
