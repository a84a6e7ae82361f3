package clients

import (
	"time"

	"turngate/hookio"
)

// codexApproval is the step without which Codex runs none of the hooks.
const codexApproval = "start codex here, trust the folder and approve the hooks (/hooks); " +
	`until then "codex exec" skips them without a word`

var codex = Profile{
	Client: hookio.Codex,
	Title:  "Codex",

	Folder:                 ".codex",
	SettingsFile:           "hooks.json",
	PersonalInMainCheckout: true,
	WorktreeNeedsFolder:    true,

	format: &hookGroups{
		command:        answeringCommand, // where a hook fails, Codex runs the tool
		timeoutUnit:    time.Second,
		defaultTimeout: 10 * time.Minute,
		onlyKeys:       []string{"hooks", "description"},
	},
	events: []Event{
		{Name: "SessionStart", Kind: hookio.SessionStart},
		{Name: "UserPromptSubmit", Kind: hookio.Prompt},
		{Name: "PreToolUse", Kind: hookio.BeforeTool, Matcher: everyTool},
		{Name: "Stop", Kind: hookio.Stop},
	},
	offSwitch:       offSwitch{key: "disableAllHooks", value: true},
	NextStep:        codexApproval,
	NextStepForUser: codexApproval,

	// It skips a hook that is not approved yet, and fires none for text typed into a running shell.
	HooksEveryWrite: false,
	RunsRepeats:     true,
	AgentHasOwnPath: true, // its agent gets a login shell

	Oldest: Version{0, 169, 0},

	Shell:        []string{"sh", "-c"},
	WindowsShell: []string{"powershell", "-NoProfile", "-Command"},
	SendsTurnID:  true,
	WriteCall:    codexWriteCall,
}

func codexWriteCall(_, name string) ToolCall {
	patch := "*** Begin Patch\n*** Add File: " + name + "\n+x\n*** End Patch\n"
	return ToolCall{Name: "apply_patch", Input: map[string]string{"command": patch}}
}
