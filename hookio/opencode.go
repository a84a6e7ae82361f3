package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// OpenCode has no hooks of its own. The plugin that install writes sends its events, under Claude Code's names.
const OpenCode Client = "opencode"

type openCodeAdapter struct{}

// Any plugin runs in the client's process, where it could undo turngate's, and the settings can name more of them.
var openCodeTraits = traits{
	client:       OpenCode,
	userSettings: []string{"plugin", "plugins", "opencode.json", "opencode.jsonc", "config.json"},
	projectSettings: []string{
		".opencode/plugin", ".opencode/plugins", ".opencode/opencode.json", ".opencode/opencode.jsonc",
		"opencode.json", "opencode.jsonc",
	},
}

func (openCodeAdapter) traits() *traits { return &openCodeTraits }

func (openCodeAdapter) recognize(p *payload) sign {
	if p.sender == OpenCode {
		return sureSign
	}
	return noSign
}

func (openCodeAdapter) kindOf(string) Kind { return Ignored }

// addedDirs is empty: OpenCode adds no directories, and asks about each path outside the project.
func (openCodeAdapter) addedDirs(*Event) []string { return nil }

func (openCodeAdapter) userFolder() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "opencode")
}

// leaveShell serves the plugin's commands as well, which get the same variables as the agent's.
func (openCodeAdapter) leaveShell() {
	if os.Getenv("OPENCODE") != "1" {
		return
	}
	unsetForced("1", "AGENT")
	if strings.HasPrefix(os.Getenv("npm_config_user_agent"), "npm/undefined ") {
		_ = os.Unsetenv("npm_config_user_agent")
	}
}

func (openCodeAdapter) read(e *Event, p *payload) {
	e.Root = firstDir(p.cwd)
	e.Cwd = e.Root
	e.Plan = p.mode == "plan"
	e.workspace = stringsIn(p.worktree)
	switch {
	case e.Kind.hasTool():
		e.readOpenCodeTool(p)
	case e.Kind.endsTurn():
		e.Ending.Aborted = p.status == "error"
	}
}

func (e *Event) readOpenCodeTool(p *payload) {
	switch t := &e.Tool; t.Name {
	case "write", "edit", "multiedit":
		t.edits(p.path("filePath"))
		for i, path := range t.Writes {
			t.Writes[i] = joinUnlessAbs(e.Cwd, path)
		}
	case "apply_patch", "patch":
		patch, _ := p.text("patchText")
		t.Action = EditsFiles
		t.Writes, t.Removes = patchPaths(withTrimmedPaths(patch))
	case "bash":
		t.runsSystemShell(p)
		e.Cwd = joinUnlessAbs(e.Root, p.path("workdir"))
	case "read", "glob", "grep", "list", "lsp", "skill", "task", "question", "todoread", "todowrite",
		"webfetch", "websearch", "codesearch", "plan_enter", "plan_exit", "invalid":
		t.Action = Reads
	}
}

// answer has one form for a call and for a stop, which keeps the plugin small.
func (openCodeAdapter) answer(kind Kind, r Reply) []byte { return jsonLine(topLevelAnswer(kind, r)) }

func (openCodeAdapter) places(e *Event) Places {
	data := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home(), ".local", "share")), "opencode")
	project := cmp.Or(cmp.Or(e.workspace...), e.Root)
	return Places{
		Plans:        []string{filepath.Join(project, ".opencode", "plans"), filepath.Join(data, "plans")},
		Instructions: under(UserFolder(OpenCode), "AGENTS.md", "agent", "agents", "command", "commands", "skills"),
		AddDirHint:   "start the session in a folder that holds it",
	}
}
