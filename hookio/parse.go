package hookio

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Parse reads one hook payload. Unknown events come back with the Kind Ignored; input that is no event is an error.
// It consults the hook process's environment and working directory, and files only where those leave a doubt.
func Parse(text string, client Client) (Event, error) {
	p, err := readPayload(text)
	if err != nil {
		return Event{}, err
	}
	// Cursor and Copilot run the hooks in Claude Code's settings, so that name on the command line proves nothing.
	if client == "" || client == Claude {
		client = p.sender(client)
	}
	e := Event{Client: client, Kind: kindOf(p.event), Session: p.session, Agent: p.agent, transcript: p.transcript}
	switch e.Kind {
	case Prompt:
		e.Prompt = p.prompt
	case BeforeTool, AfterTool:
		e.Tool = Tool{Name: p.tool, CallID: p.callID, Field: p.field}
	case Stop, SubagentStop:
		e.Ending.Retry = p.stopHookActive.Bool()
	}
	switch client {
	case Claude:
		e.readClaude(p)
	case Codex:
		e.readCodex(p)
	case Gemini:
		e.readGemini(p)
	case Cursor:
		e.readCursor(p)
	case Copilot:
		e.readCopilot(p)
	default:
		return Event{}, fmt.Errorf("unknown client %q; use claude, codex, gemini, cursor or copilot", client)
	}
	return e, nil
}

// sender goes by the payload, because an agent that another agent started inherits that one's variables.
func (p *payload) sender(named Client) Client {
	switch {
	case p.fromCursor:
		return Cursor
	case p.promptID != "":
		return Claude
	case named == "" && p.fromGemini():
		return Gemini
	case named == "" && p.fromCodex():
		return Codex
	case p.timestamped:
		return Copilot
	}
	return Claude
}

// kindOf knows every client's names, as no two clients use one name for different moments.
func kindOf(event string) Kind {
	switch event {
	case "SessionStart", "sessionStart":
		return SessionStart
	case "UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt":
		return Prompt
	case "PreToolUse", "BeforeTool", "preToolUse":
		return BeforeTool
	case "PostToolUse", "PostToolUseFailure", "AfterTool", "postToolUse", "postToolUseFailure":
		return AfterTool
	case "Stop", "AfterAgent", "stop":
		return Stop
	case "SubagentStart", "subagentStart":
		return SubagentStart
	case "SubagentStop", "subagentStop":
		return SubagentStop
	case "SessionEnd", "sessionEnd":
		return SessionEnd
	}
	return Ignored
}

func (k Kind) hasTool() bool  { return k == BeforeTool || k == AfterTool }
func (k Kind) endsTurn() bool { return k == Stop || k == SubagentStop }

// edits makes t a file tool. What cannot be a path is left out.
func (t *Tool) edits(paths ...string) {
	t.Action = EditsFiles
	for _, path := range paths {
		if isPath(path) {
			t.Writes = append(t.Writes, path)
		}
	}
}

// runs makes t a shell tool. A command that is not text is as unreadable as one in another language.
func (t *Tool) runs(p *payload) {
	t.Action = RunsForeign
	if command, ok := p.text("command"); ok {
		t.Action, t.Command = RunsShell, command
	}
}

func isPath(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.Contains(text, "\x00")
}

// firstDir returns the first candidate that is set, as an absolute path, or else the process's own directory.
func firstDir(candidates ...string) string {
	dir, _ := filepath.Abs(cmp.Or(candidates...)) // fails only in a deleted directory, where "" is all there is to say
	return dir
}

// resolve reads path as a settings file or a Node.js client would: "~" is home, and ".." is folded as text.
func resolve(base, path string) string {
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return filepath.Join(home(), path[1:])
	}
	return joinUnlessAbs(base, path)
}

func joinUnlessAbs(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if path != "" && os.IsPathSeparator(path[0]) { // on Windows, the top of the current drive
		base = filepath.VolumeName(base)
	}
	return filepath.Join(base, path)
}

func home() string {
	dir, _ := os.UserHomeDir() // without one, the paths built on it are relative and get dropped
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
