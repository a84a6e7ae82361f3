package hookio

import (
	"fmt"
	"runtime"
	"strings"
)

// Parse reads one hook payload. Unknown events come back with the Kind Ignored; input that is no event is an error.
// It consults the hook process's environment and working directory, and files only where those leave a doubt.
func Parse(text string, client Client) (Event, error) {
	p, err := readPayload(text)
	if err != nil {
		return Event{}, err
	}
	sender, known := senderOf(p, client)
	if !known {
		return Event{}, fmt.Errorf("unknown client %q; use %s", client, ClientChoices())
	}
	e := Event{
		Client:     sender.traits().client,
		Kind:       kindOf(p.event),
		Session:    p.session,
		Agent:      p.agent,
		transcript: p.transcript,
	}
	switch e.Kind {
	case Prompt:
		e.Prompt = p.prompt
	case BeforeTool, AfterTool:
		e.Tool = Tool{Name: p.tool, CallID: p.callID, Field: p.field}
	case Stop, SubagentStop:
		e.Ending.Retry = p.stopHookActive.Bool()
	}
	sender.read(&e, p)
	return e, nil
}

// ClientChoices names every client for a message, as in "a, b or c".
func ClientChoices() string {
	var names []string
	for _, client := range Clients() {
		names = append(names, string(client))
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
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

// runsSystemShell is runs for a tool whose shell is PowerShell on Windows, whatever the tool is called.
func (t *Tool) runsSystemShell(p *payload) {
	t.runs(p)
	if runtime.GOOS == "windows" {
		t.Action = RunsForeign
	}
}
