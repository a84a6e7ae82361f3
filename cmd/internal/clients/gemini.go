package clients

import (
	"path/filepath"
	"time"

	"turngate/hookio"
)

var gemini = Profile{
	Client: hookio.Gemini,
	Title:  "Gemini",

	Folder:       ".gemini",
	SettingsFile: "settings.json",

	format: &hookGroups{
		command:        answeringCommand, // where a hook fails, Gemini blocks every stop for ever
		timeoutUnit:    time.Millisecond,
		defaultTimeout: time.Minute,
		allowsComments: true,
		namesHandlers:  true,
	},
	events: []Event{
		{Name: "SessionStart", Kind: hookio.SessionStart},
		{Name: "BeforeAgent", Kind: hookio.Prompt},
		{Name: "BeforeTool", Kind: hookio.BeforeTool, Matcher: everyTool},
		{Name: "AfterAgent", Kind: hookio.Stop},
	},
	offSwitch: offSwitch{key: "hooksConfig.enabled", value: false},
	NextStep: "start gemini at the top of this checkout and trust the folder; " +
		"in a subfolder it loads no project hooks",

	ProjectVariable: "GEMINI_PROJECT_DIR",
	VariablePrefix:  "GEMINI_",
	HooksEveryWrite: true,

	Oldest: Version{0, 61, 0},

	Shell:        []string{"bash", "-c"},
	WindowsShell: []string{"powershell", "-NoProfile", "-Command"},
	WriteCall:    geminiWriteCall,
}

func geminiWriteCall(top, name string) ToolCall {
	input := map[string]string{"file_path": filepath.Join(top, name), "content": "x"}
	return ToolCall{Name: "write_file", Input: input}
}
