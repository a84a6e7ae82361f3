package hookio

import (
	"os"
)

// readCopilot follows the documentation of Copilot CLI and VS Code; no payload was captured from either.
func (e *Event) readCopilot(p *payload) {
	e.Root = firstDir(os.Getenv("COPILOT_PROJECT_DIR"), p.cwd)
	e.Cwd = joinUnlessAbs(e.Root, p.cwd)
	e.Plan = p.mode == "plan"
	switch {
	case e.Kind.hasTool():
		e.Tool.readUnverified(p)
	case e.Kind.endsTurn():
		e.Ending.RetryUnreliable = !p.stopHookActive.IsBool()
	}
}

// copilotAnswer says everything twice: the CLI reads the top level, and VS Code reads hookSpecificOutput.
func copilotAnswer(kind Kind, r Reply) answer {
	a := claudeAnswer(kind, r)
	switch {
	case a.Decision == "":
		a.verdict = a.Nested.verdict
	case kind == SubagentStop:
		a.Nested = nestedVerdict{"SubagentStop", a.verdict}
	default:
		a.Nested = nestedVerdict{"Stop", a.verdict}
	}
	return a
}

func copilotPlaces() Places {
	return Places{
		Scratch:      under(UserFolder(Copilot), "session-state"),
		Instructions: under(UserFolder(Copilot), "copilot-instructions.md", "instructions", "skills", "agents"),
		AddDirHint:   "start the session in a folder that holds it",
	}
}
