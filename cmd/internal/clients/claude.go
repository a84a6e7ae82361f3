package clients

import (
	"fmt"
	"path/filepath"
	"time"

	"turngate/checks"
	"turngate/hookio"
)

// claudeWritingTools is the matcher after a call, when only the tools that may have written matter.
const claudeWritingTools = "^(Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|mcp__.*)$"

var claude = Profile{
	Client:  hookio.Claude,
	Title:   "Claude Code",
	Default: true,

	Folder:                    ".claude",
	SettingsFile:              "settings.json",
	PersonalFile:              "settings.local.json",
	PersonalInMainCheckout:    true,
	PersonalInMainSince:       Version{2, 1, 211},
	SharedFromProjectVariable: true,

	format: &hookGroups{
		command:             claudeCommand,
		backgroundCommand:   claudeBackgroundCommand,
		timeoutUnit:         time.Second,
		defaultTimeout:      10 * time.Minute,
		takesArgs:           true,
		allowsByteOrderMark: true,
	},
	events: []Event{
		{Name: "SessionStart", Kind: hookio.SessionStart},
		{Name: "UserPromptSubmit", Kind: hookio.Prompt},
		{Name: "PreToolUse", Kind: hookio.BeforeTool, Matcher: everyTool},
		{Name: "Stop", Kind: hookio.Stop, HasBackground: true},
		{Name: "PostToolUse", Kind: hookio.AfterTool, Matcher: claudeWritingTools},
		{Name: "PostToolUseFailure", Kind: hookio.AfterTool, Matcher: claudeWritingTools},
		{Name: "SubagentStart", Kind: hookio.SubagentStart},
		{Name: "SubagentStop", Kind: hookio.SubagentStop},
		{Name: "SessionEnd", Kind: hookio.SessionEnd},
	},
	offSwitch:      offSwitch{key: "disableAllHooks", value: true},
	TakesOnFailure: true,
	HasSandbox:     true,

	ProjectVariable: "CLAUDE_PROJECT_DIR",
	VariablePrefix:  "CLAUDE",
	HooksEveryWrite: true,
	RunsAhead:       true,

	Oldest: Version{2, 1, 199},
	Limits: []Limit{
		{Until: Version{2, 1, 0}, Text: "ignores async, so each edit waits for the ahead checks"},
		{Until: Version{2, 1, 328}, Text: "may ignore onFailure, and then lets calls through if the binary is missing"},
		{Until: Version{2, 1, 291}, Text: "may not finish slow checks in the background, and then Stop waits for them"},
	},

	Shell:        []string{"sh", "-c"},
	WindowsShell: []string{"sh", "-c"},
	WriteCall:    claudeWriteCall,
}

// claudeCommand names no client: others load Claude Code's files too, so the payload has to tell.
func claudeCommand(l Launcher, _ hookio.Client, kind hookio.Kind) (command string, args []string) {
	switch {
	case l.Portable():
		return claudePortableCommand(l, "hook", fmt.Sprintf("echo '%s'", answerIfAbsent(kind))), nil
	case l.Windows || checks.ShellWord(l.Program) == l.Program:
		// With args Claude starts no shell. Copilot ignores them and gives the path to one, so it must need no quotes.
		return l.Program, []string{"hook"}
	default:
		return "exec " + checks.ShellWord(l.Program) + " hook", nil
	}
}

// claudeBackgroundCommand has no args where it can do without. A client that dropped them would verify twice.
func claudeBackgroundCommand(l Launcher) (command string, args []string) {
	switch {
	case l.Portable():
		return claudePortableCommand(l, "hook "+backgroundFlag, "exit 0"), nil
	case l.Windows:
		return l.Program, []string{"hook", backgroundFlag}
	default:
		return "exec " + checks.ShellWord(l.Program) + " hook " + backgroundFlag, nil
	}
}

// claudePortableCommand tries PATH, then the binary that install recorded, then the place where Go installs.
// It keeps to what sh, fish and PowerShell 7 all parse, since Copilot refuses the call on any failure.
func claudePortableCommand(l Launcher, arguments, ifAbsent string) string {
	// Claude runs a hook wherever the agent's last cd led.
	const recorded = `"$(git -C "$CLAUDE_PROJECT_DIR" config ` + ProgramKey + `)"`
	const fromGo = "~/go/bin/turngate"
	return l.tryPinned(arguments) +
		fmt.Sprintf("%s >/dev/null && exec turngate %s; ", lookUp, arguments) +
		fmt.Sprintf("test -x %[1]s && exec env %[1]s %[2]s; ", recorded, arguments) +
		fmt.Sprintf("test -x %[1]s && exec %[1]s %[2]s; ", fromGo, arguments) +
		ifAbsent
}

func claudeWriteCall(top, name string) ToolCall {
	return ToolCall{Name: "Write", Input: map[string]string{"file_path": filepath.Join(top, name), "content": "x"}}
}
