package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/fspath"

	"github.com/tidwall/gjson"
)

// Claude is Claude Code.
const Claude Client = "claude"

type claudeAdapter struct{}

var claudeTraits = traits{
	client:              Claude,
	canAsk:              true,
	processVariable:     "CLAUDE_PID",
	attendedVariable:    "CLAUDE_CODE_SESSION_ATTENDED",
	environmentVariable: "CLAUDE_ENV_FILE",
	userSettings:        []string{"settings.json", "settings.local.json"},
	projectSettings:     []string{".claude/settings.json", ".claude/settings.local.json"},
}

func (claudeAdapter) traits() *traits { return &claudeTraits }

func (claudeAdapter) recognize(p *payload) sign {
	if p.promptID != "" {
		return sureSign
	}
	return noSign
}

func (claudeAdapter) kindOf(event string) Kind {
	switch event {
	case "SessionStart":
		return SessionStart
	case "UserPromptSubmit":
		return Prompt
	case "PreToolUse":
		return BeforeTool
	case "PostToolUse", "PostToolUseFailure":
		return AfterTool
	case "Stop":
		return Stop
	case "SubagentStart":
		return SubagentStart
	case "SubagentStop":
		return SubagentStop
	case "SessionEnd":
		return SessionEnd
	}
	return Ignored
}

func (claudeAdapter) answer(kind Kind, r Reply) []byte { return jsonLine(commonAnswer(kind, r)) }

func (claudeAdapter) userFolder() string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home(), ".claude"))
}

func (claudeAdapter) leaveShell() {}

func (claudeAdapter) read(e *Event, p *payload) {
	e.Plan = p.mode == "plan"
	e.promptID, e.scratchpad = p.promptID, p.scratchpad
	e.Cwd = firstDir(p.cwd, os.Getenv("CLAUDE_PROJECT_DIR"))
	e.Root = e.claudeSessionRoot()
	if e.Agent != "" {
		if worktree, own := e.claudeAgentWorktree(); worktree != "" {
			// Compaction ends with a SubagentStop too, for an agent that has no type and did no work.
			compaction := e.Kind == SubagentStop && p.agentType == ""
			e.Root, e.Isolated = worktree, own && !compaction
		}
	}
	switch {
	case e.Kind.hasTool():
		e.readClaudeTool(p)
	case e.Kind.endsTurn():
		e.Ending.Turn = p.promptID
		e.countClaudeTasks(p.tasks)
	}
}

// IsWake says that a prompt is a background task's report, and nothing that the user typed.
func (e Event) IsWake() bool { return strings.HasPrefix(e.Prompt, "<task-notification>") }

func (e *Event) readClaudeTool(p *payload) {
	t := &e.Tool
	switch t.Name {
	case "Write", "Edit", "MultiEdit":
		t.edits(p.path("file_path"))
	case "NotebookEdit":
		t.edits(p.path("notebook_path"))
	case "Bash":
		t.runs(p)
	case "Monitor":
		t.Action = Reads // without a command it watches a socket
		if p.input.Get("command").Exists() {
			t.runs(p)
		}
	case "PowerShell":
		t.Action = RunsForeign
		t.Command, _ = p.text("command")
	default:
		if claudeToolReads(t.Name) {
			t.Action = Reads
		}
	}
	for i, path := range t.Writes {
		t.Writes[i] = resolve(e.Cwd, path)
	}
}

// claudeToolReads lists the tools that change no file of the user's by themselves.
// The agents that some of them start fire hooks for their own calls.
func claudeToolReads(name string) bool {
	switch name {
	case "Read", "Grep", "Glob", "LS", "LSP", "NotebookRead", "WebFetch", "WebSearch", "ToolSearch", "Skill",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool", "RefreshMcpTools",
		"Agent", "Task", "Workflow", "ListAgents", "SendMessage", "TeamCreate", "TeamDelete",
		"TodoRead", "TodoWrite", "TaskCreate", "TaskGet", "TaskUpdate", "TaskList",
		"TaskOutput", "TaskStop", "BashOutput", "KillShell",
		"EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree",
		"CronCreate", "CronDelete", "CronList", "ScheduleWakeup",
		"AskUserQuestion", "PushNotification", "ReadNotifications", "ReportFindings", "SendFeedback",
		"ProposeGoal", "StructuredOutput":
		return true
	}
	return false
}

// countClaudeTasks notes the background tasks that are still running as a turn ends.
func (e *Event) countClaudeTasks(tasks gjson.Result) {
	if !tasks.IsArray() {
		return
	}
	for _, task := range tasks.ForEach {
		id := task.Get("id").Str
		switch task.Get("status").Str {
		case "completed", "failed", "killed", "stopped":
			continue
		}
		isSelf := id != "" && id == e.Agent
		if !task.IsObject() || isSelf {
			continue
		}
		e.Ending.Background = true
		kind := task.Get("type").Str
		isAgent := kind == "subagent" || kind == "workflow"
		if isAgent && e.claudeSharesRoot(id) {
			e.Ending.Subagents++
		}
	}
}

// claudeSharesRoot says whether another agent of the session works in this event's Root.
func (e *Event) claudeSharesRoot(agent string) bool {
	if worktree, _ := e.claudeRecordedWorktree(agent); worktree != "" {
		return worktree == e.Root
	}
	return !e.Isolated && !fspath.Exists(filepath.Join(e.Root, ".claude", "worktrees", "agent-"+agent))
}

// claudeSessionDir holds the session's subagent records and workflow scripts. It is "" without a transcript.
func (e *Event) claudeSessionDir() string {
	if dir, ok := strings.CutSuffix(e.transcript, ".jsonl"); ok {
		return dir
	}
	return ""
}
