package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
)

// Cursor is the Cursor editor and its CLI.
const Cursor Client = "cursor"

// cursorAdapter follows Cursor's documentation; no payload was captured from it.
type cursorAdapter struct{}

var cursorTraits = traits{
	client:          Cursor,
	runsHooksOf:     Claude,
	userSettings:    []string{"hooks.json"},
	projectSettings: []string{".cursor/hooks.json"},
}

func (cursorAdapter) traits() *traits { return &cursorTraits }

func (cursorAdapter) recognize(p *payload) sign {
	if p.hasCursorVersion || p.workspaceRoots.Exists() {
		return sureSign
	}
	return noSign
}

func (cursorAdapter) kindOf(event string) Kind {
	switch event {
	case "sessionStart":
		return SessionStart
	case "beforeSubmitPrompt":
		return Prompt
	case "preToolUse":
		return BeforeTool
	case "postToolUse", "postToolUseFailure":
		return AfterTool
	case "stop":
		return Stop
	case "subagentStart":
		return SubagentStart
	case "subagentStop":
		return SubagentStop
	case "sessionEnd":
		return SessionEnd
	}
	return Ignored
}

func (cursorAdapter) addedDirs(e *Event) []string { return e.workspace }

func (cursorAdapter) userFolder() string { return filepath.Join(home(), ".cursor") }

func (cursorAdapter) leaveShell() {}

func (cursorAdapter) read(e *Event, p *payload) {
	e.Session = cmp.Or(p.conversation, p.session)
	for _, root := range stringsIn(p.workspaceRoots) {
		if runtime.GOOS == "windows" { // spelled /c:/work
			root = strings.TrimPrefix(root, "/")
		}
		e.workspace = append(e.workspace, root)
	}
	e.Root = firstDir(cmp.Or(e.workspace...), os.Getenv("CURSOR_PROJECT_DIR"), p.cwd)
	e.Cwd = joinUnlessAbs(e.Root, cmp.Or(p.path("working_directory"), p.path("cwd"), p.cwd))
	switch {
	case e.Kind.hasTool():
		e.Tool.readUnverified(p)
	case e.Kind.endsTurn():
		e.Ending.Retry = e.Ending.Retry || p.loopCount.Int() > 0
		e.Ending.RetryUnreliable = p.loopCount.Type != gjson.Number
		e.Ending.Aborted = p.status == "aborted" || p.status == "error"
	}
}

// A cursorAnswer has Cursor's own keys among the common ones.
type cursorAnswer struct {
	verdict
	Permission      string        `json:"permission,omitempty"`
	UserMessage     string        `json:"user_message,omitempty"`
	AgentMessage    string        `json:"agent_message,omitempty"`
	FollowupMessage string        `json:"followup_message,omitempty"`
	Context         string        `json:"additional_context,omitempty"`
	SystemMessage   string        `json:"systemMessage,omitempty"`
	Nested          nestedVerdict `json:"hookSpecificOutput,omitzero"`
}

func (cursorAdapter) answer(kind Kind, r Reply) []byte {
	common := commonAnswer(kind, r)
	a := cursorAnswer{verdict: common.verdict, SystemMessage: common.SystemMessage, Nested: common.Nested}
	switch {
	case r.Decision == NoOpinion:
		a.Context = r.Context
	case kind == BeforeTool:
		a.Permission, a.UserMessage, a.AgentMessage = "deny", r.Reason, r.Reason
	default:
		a.FollowupMessage = r.Reason
	}
	// Cursor is reported to block a tool whose hook prints nothing.
	if kind == BeforeTool && a == (cursorAnswer{}) {
		return []byte("{}\n")
	}
	return jsonLine(a)
}

func (cursorAdapter) places(*Event) Places {
	config := UserFolder(Cursor)
	return Places{
		Scratch:      under(config, "projects"),
		Plans:        under(config, "plans"),
		Instructions: under(config, "rules", "skills", "commands", "agents"),
		AddDirHint:   "add the folder to the workspace",
	}
}
