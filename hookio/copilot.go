package hookio

import (
	"cmp"
	"os"
	"path/filepath"
)

// Copilot is Copilot CLI, and Copilot in VS Code.
const Copilot Client = "copilot"

// copilotAdapter follows the documentation of Copilot CLI and VS Code; no payload was captured from either.
type copilotAdapter struct{}

var copilotTraits = traits{
	client:          Copilot,
	runsHooksOf:     Claude,
	userSettings:    []string{"hooks"},
	projectSettings: []string{".github/hooks"},
}

func (copilotAdapter) traits() *traits { return &copilotTraits }

func (copilotAdapter) recognize(p *payload) sign {
	if p.timestamped {
		return weakSign
	}
	return noSign
}

// kindOf adds nothing: Copilot uses Claude Code's names.
func (copilotAdapter) kindOf(string) Kind { return Ignored }

// addedDirs is empty, as Copilot tells a hook of none.
func (copilotAdapter) addedDirs(*Event) []string { return nil }

func (copilotAdapter) userFolder() string {
	return cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home(), ".copilot"))
}

func (copilotAdapter) leaveShell() {}

func (copilotAdapter) read(e *Event, p *payload) {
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

// answer says everything twice: the CLI reads the top level, and VS Code reads hookSpecificOutput.
func (copilotAdapter) answer(kind Kind, r Reply) []byte {
	a := commonAnswer(kind, r)
	switch {
	case a.Decision == "":
		a.verdict = a.Nested.verdict
	case kind == SubagentStop:
		a.Nested = nest("SubagentStop", a.verdict)
	default:
		a.Nested = nest("Stop", a.verdict)
	}
	return jsonLine(a)
}

func (copilotAdapter) places(*Event) Places {
	return Places{
		Scratch:      under(UserFolder(Copilot), "session-state"),
		Instructions: under(UserFolder(Copilot), "copilot-instructions.md", "instructions", "skills", "agents"),
		AddDirHint:   "start the session in a folder that holds it",
	}
}
