package hookio

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// fromCodex also goes by the transcript's name, as events outside a turn have no turn_id.
func (p *payload) fromCodex() bool {
	return p.turnID != "" || strings.HasPrefix(filepath.Base(p.transcript), "rollout-")
}

func (e *Event) readCodex(p *payload) {
	e.Cwd = firstDir(p.cwd)
	e.Root = e.Cwd
	switch {
	case e.Kind.hasTool():
		// A call's workdir replaces the payload's cwd, but the hook always starts where the session did.
		e.Root = cmp.Or(firstDir(), e.Cwd)
		e.Tool.readCodex(p)
	case e.Kind.endsTurn():
		e.Ending.Turn = p.turnID
	}
	if e.Kind != Ignored && e.Tool.Action != Reads {
		e.Plan = p.mode == "plan" || codexTurnPlans(p)
	}
}

func (t *Tool) readCodex(p *payload) {
	switch t.Name {
	case "apply_patch":
		patch, _ := p.text("command")
		t.Action = EditsFiles
		t.Writes, t.Removes = patchPaths(patch)
	case "Bash":
		t.runs(p)
		t.Patchers = map[string]func(string) (writes, removes []string){"apply_patch": patchPaths, "applypatch": patchPaths}
	case "update_plan", "request_user_input", "view_image", "web_search", "tool_search",
		"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource",
		"spawn_agent", "send_input", "send_message", "wait_agent", "resume_agent", "close_agent", "list_agents",
		"create_goal", "get_goal", "update_goal":
		t.Action = Reads
	}
}

// codexTurnPlans looks for plan mode in the record that opens the turn, the only place that shows it.
func codexTurnPlans(p *payload) bool {
	if p.turnID == "" {
		return false
	}
	start := lastRecord(p.transcript, "task_started", func(record gjson.Result) bool {
		return record.Get("type").Str == "event_msg" && record.Get("payload.type").Str == "task_started" &&
			record.Get("payload.turn_id").Str == p.turnID
	})
	return start.Get("payload.collaboration_mode_kind").Str == "plan"
}

func codexHome() string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home(), ".codex"))
}

func codexPlaces() Places {
	return Places{
		Scratch: under(codexHome(), "memories", "memories_v2"),
		Instructions: append(under(codexHome(), "AGENTS.md", "AGENTS.override.md", "skills", "prompts", "rules"),
			filepath.Join(home(), ".agents", "skills")),
		AddDirHint: "start Codex with --add-dir",
	}
}

func (e *Event) codexAddedDirs() []string {
	context := lastRecord(e.transcript, "turn_context", func(record gjson.Result) bool {
		return record.Get("type").Str == "turn_context"
	}).Get("payload")
	return append(stringsIn(context.Get("workspace_roots")), stringsIn(context.Get("sandbox_policy.writable_roots"))...)
}
