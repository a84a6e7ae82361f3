package hookio

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
)

// readCursor follows Cursor's documentation; no payload was captured from it.
func (e *Event) readCursor(p *payload) {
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

func cursorAnswer(kind Kind, r Reply) answer {
	a := claudeAnswer(kind, r)
	switch {
	case r.Decision == NoOpinion:
		a.CursorContext = r.Context
	case kind == BeforeTool:
		a.Permission, a.UserMessage, a.AgentMessage = "deny", r.Reason, r.Reason
	default:
		a.FollowupMessage = r.Reason
	}
	return a
}

func cursorPlaces() Places {
	config := UserFolder(Cursor)
	return Places{
		Scratch:      under(config, "projects"),
		Plans:        under(config, "plans"),
		Instructions: under(config, "rules", "skills", "commands", "agents"),
		AddDirHint:   "add the folder to the workspace",
	}
}
