package hookio

import (
	"cmp"
	"os"
	"path/filepath"
)

// Copilot is Copilot CLI, and Copilot in VS Code.
const Copilot Client = "copilot"

// copilotAdapter follows payloads captured from Copilot CLI, and the documentation of VS Code.
type copilotAdapter struct{}

const copilotSessionVariable = "COPILOT_AGENT_SESSION_ID"

var copilotTraits = traits{
	client:          Copilot,
	runsHooksOf:     Claude,
	canAsk:          true,
	sessionVariable: copilotSessionVariable,
	userSettings:    []string{"hooks", "settings.json", "config.json"},
	projectSettings: []string{".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json"},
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

// InCopilotCLI says that Copilot CLI started this process, and not VS Code.
func InCopilotCLI() bool { return os.Getenv("COPILOT_CLI") == "1" }

func (copilotAdapter) leaveShell() {
	if !InCopilotCLI() {
		return
	}
	unsetGitSettingsFrom("safe.bareRepository", "explicit") // its hooks get this one too
	if os.Getenv(copilotSessionVariable) != "" {
		unsetForced("", "GIT_ASKPASS", "SSH_ASKPASS")
		unsetForced("0", "GIT_TERMINAL_PROMPT", "GIT_OPTIONAL_LOCKS")
		unsetForced("Never", "GCM_INTERACTIVE")
	}
}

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
	if p.parentAgent != "" {
		e.readCopilotSubagent(p)
	}
}

// readCopilotSubagent makes a subagent's work part of its parent's turn. Copilot gives it a session of its own,
// with a prompt and a Stop, though it ignores the answer to that Stop.
func (e *Event) readCopilotSubagent(p *payload) {
	e.Session = p.parentAgent
	switch {
	case e.Kind == Prompt || e.Kind == Stop:
		e.Kind = Ignored
	case e.Tool.Name == "Agent":
		// The calls of the agent that this starts will not name the session, so this one counts as their write.
		e.Tool.Action = Unknown
	}
}

// A progressLine is the one way in which a hook can show Copilot CLI's user a message.
type progressLine struct {
	Type    string `json:"type"`
	Message string `json:"message"`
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
	if r.Notice != "" && InCopilotCLI() {
		return append(jsonLine(progressLine{Type: "progress", Message: r.Notice}), jsonLine(a)...)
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
