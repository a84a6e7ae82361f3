package clients

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turngate/checks"
	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

var copilot = Profile{
	Client: hookio.Copilot,
	Title:  "Copilot",
	Host:   &claude,

	Folder:        ".github/hooks",
	SettingsFile:  "turngate.json",
	UserSubfolder: "hooks",
	RelayFile:     "turngate-projects.json",
	OtherSettings: []string{
		"settings.json", ".claude/settings.json", ".claude/settings.local.json",
		".github/copilot/settings.json", ".github/copilot/settings.local.json",
	},
	PersonalInMainCheckout: true,

	format: copilotHooks{},
	// Under these names it sends Claude Code's payloads. Its subagents share the checkout, and need no events.
	events:    basicEvents,
	offSwitch: offSwitch{key: "disableAllHooks", value: true},

	ProjectVariable: "COPILOT_PROJECT_DIR",
	VariablePrefix:  "COPILOT_",
	HooksEveryWrite: false, // its shells and subagents can work on after their call
	RunsRepeats:     true,
	AgentHasOwnPath: true,

	Oldest: Version{1, 0, 102},

	Shell:        []string{"bash", "-c"},
	WindowsShell: []string{"pwsh", "-NoProfile", "-Command"},
	WriteCall:    copilotWriteCall,
}

func copilotWriteCall(top, name string) ToolCall {
	return ToolCall{Name: "Write", Input: map[string]string{"path": filepath.Join(top, name), "file_text": "x"}}
}

// copilotHooks is a file in one of Copilot's hooks folders. It loads every file there, so this one is all turngate's.
type copilotHooks struct{}

type copilotFile struct {
	Version  int                         `json:"version"`
	Projects []string                    `json:"projects,omitempty"` // Copilot ignores it
	Hooks    map[string][]copilotHandler `json:"hooks"`
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	TimeoutSec int64  `json:"timeoutSec"`
}

const copilotRefusal = `{"permissionDecision":"deny","permissionDecisionReason":"` + brokenReason + `"}`

func (copilotHooks) read(text string, into *Settings) error {
	doc, err := parseGroups(text, jsonedit.Dialect{})
	if err != nil {
		return err
	}
	into.JSON = gjson.Parse(doc.Plain())
	for event, handlers := range into.JSON.Get("hooks").ForEach {
		for index, handler := range handlers.Array() {
			if hook, own := readCopilotHandler(handler); own {
				hook.Event, hook.Index = event.Str, index
				into.Hooks = append(into.Hooks, hook)
			}
		}
	}
	return nil
}

func readCopilotHandler(handler gjson.Result) (hook Hook, own bool) {
	hook = Hook{Matcher: handler.Get("matcher").Str, Timeout: 30 * time.Second, JSON: handler}
	hook.Command = handler.Get("[bash,powershell,command].0").Str
	if timeout := handler.Get("timeoutSec"); timeout.Exists() {
		hook.Timeout = time.Duration(timeout.Int()) * time.Second
	}
	return hook, strings.Contains(hook.Command, " hook --client "+string(hookio.Copilot))
}

func (f copilotHooks) rewrite(p *Profile, text *string, want Registration, receipt *Receipt) (*string, error) {
	var old Settings
	if text == nil || jsonedit.IsBlank(*text) {
		receipt.Blank = text
	} else if err := f.read(*text, &old); err != nil {
		return nil, err
	}
	handlers := len(old.JSON.Get("hooks.@values.@flatten").Array())
	switch {
	case len(want.Events) == 0 && !old.HasHooks():
		return text, nil
	case handlers > len(old.Hooks):
		return nil, errors.New("it has hooks that are not turngate's, which belong in another file of that folder")
	case len(want.Events) == 0:
		return receipt.Blank, nil
	case !old.HasHooks():
		receipt.Blank = text
	}
	file := copilotFile{Version: 1, Projects: want.RelayFor, Hooks: map[string][]copilotHandler{}}
	for _, event := range want.Events {
		file.Hooks[event.Name] = []copilotHandler{copilotHandlerFor(p, want, event)}
	}
	wanted := jsonedit.Encode(file, indentOf(want.Manifest)) + "\n"
	if old.HasHooks() && jsonedit.Equal(old.JSON.Raw, wanted) { // a formatter may have been over it
		return text, nil
	}
	return &wanted, nil
}

func copilotHandlerFor(p *Profile, want Registration, event Event) copilotHandler {
	l, ifBroken := want.Launcher, asProgress(answerIfBroken(event.Kind, copilotRefusal))
	command := commandWithAnswers(l, p.Client, ifBroken, asProgress(answerIfAbsent(event.Kind)))
	if len(want.RelayFor) > 0 {
		command = relayCommand(p, l, ifBroken)
	}
	handler := copilotHandler{Type: "command", TimeoutSec: int64(event.Timeout / time.Second)}
	if l.Portable() || !l.Windows {
		handler.Bash = command
	}
	if l.Portable() || l.Windows {
		handler.PowerShell = command
	}
	return handler
}

// asProgress makes a notice a progress line too, which is all that Copilot CLI shows.
func asProgress(answer string) string {
	notice := gjson.Get(answer, "systemMessage")
	if !notice.Exists() {
		return answer
	}
	return `{"type":"progress","message":` + notice.Raw + "," + answer[1:]
}

// relayCommand runs in all the user's projects, so a missing binary must show only in those that have entries.
func relayCommand(p *Profile, l Launcher, ifBroken string) string {
	client := p.Client + " " + relayFlag
	if l.Windows {
		return commandWithAnswers(l, client, noAnswer, noAnswer)
	}
	entries := `"$(git rev-parse --git-common-dir 2>/dev/null)/../` + p.Folder + "/" + p.SettingsFile + `"`
	program := checks.ShellWord(l.Program)
	return fmt.Sprintf("%s hook --client %s || test ! -e %s || echo '%s'", program, client, entries, ifBroken)
}

// indentOf is how a new JSON file is indented: as the project's package.json is, if it has one.
func indentOf(manifest string) string {
	if doc, err := jsonedit.Parse(manifest, jsonedit.Dialect{}); err == nil && doc.Indent() != "" {
		return doc.Indent()
	}
	return "  "
}
