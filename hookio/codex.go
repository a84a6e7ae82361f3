package hookio

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Codex is Codex CLI.
const Codex Client = "codex"

type codexAdapter struct{}

var codexTraits = traits{
	client:          Codex,
	userSettings:    []string{"hooks.json", "config.toml"},
	projectSettings: []string{".codex/hooks.json", ".codex/config.toml"},
}

func (codexAdapter) traits() *traits { return &codexTraits }

// recognize also goes by the transcript's name, as events outside a turn have no turn_id.
func (codexAdapter) recognize(p *payload) sign {
	if p.turnID != "" || strings.HasPrefix(filepath.Base(p.transcript), "rollout-") {
		return likelySign
	}
	return noSign
}

// kindOf adds nothing: Codex uses Claude Code's names.
func (codexAdapter) kindOf(string) Kind { return Ignored }

// answer adds no key to the common ones, since a stray key makes Codex drop the whole answer.
func (codexAdapter) answer(kind Kind, r Reply) []byte { return jsonLine(commonAnswer(kind, r)) }

func (codexAdapter) userFolder() string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home(), ".codex"))
}

func (codexAdapter) leaveShell() {
	if os.Getenv("CODEX_THREAD_ID") != "" {
		unsetForced("C.UTF-8", "LC_ALL", "LC_CTYPE")
	}
}

func (codexAdapter) read(e *Event, p *payload) {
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
		t.Patchers = map[string]func(string) (writes, removes []string){
			"apply_patch": patchPaths,
			"applypatch":  patchPaths,
		}
	default:
		if codexToolReads(t.Name) {
			t.Action = Reads
		}
	}
}

func codexToolReads(name string) bool {
	// A tool in a namespace arrives with the two names run together.
	switch strings.TrimPrefix(strings.TrimPrefix(name, "collaboration"), "clock") {
	case "update_plan", "request_user_input", "request_user_input_async", "view_image", "web_search", "tool_search",
		"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource",
		"spawn_agent", "followup_task", "send_input", "send_message", "wait_agent", "list_agents",
		"interrupt_agent", "resume_agent", "close_agent",
		"create_goal", "get_goal", "update_goal", "curr_time", "sleep", "wait":
		return true
	}
	return false
}

// codexTurnPlans looks for plan mode in the record that opens the turn, the only place that shows it.
// A subagent's turn never shows it, so there the user's turn decides.
func codexTurnPlans(p *payload) bool {
	turn := codexTurn(p.transcript, p.turnID)
	root := turn.Get("root_turn_id").Str
	inSubagent := p.agent != "" && root != "" && root != p.turnID
	if inSubagent {
		// Only a forked agent's transcript repeats its parent's.
		turn = codexTurn(p.transcript, root)
		if !turn.Exists() {
			turn = codexTurn(codexTranscriptOf(p.session), root)
		}
	}
	return turn.Get("collaboration_mode_kind").Str == "plan"
}

func codexTurn(transcript, id string) gjson.Result {
	if id == "" {
		return gjson.Result{}
	}
	return lastRecord(transcript, "task_started", func(record gjson.Result) bool {
		return record.Get("type").Str == "event_msg" && record.Get("payload.type").Str == "task_started" &&
			record.Get("payload.turn_id").Str == id
	}).Get("payload")
}

// codexTranscriptOf searches the folders of year, month and day, the latest first.
func codexTranscriptOf(session string) string {
	sessions := filepath.Join(UserFolder(Codex), "sessions")
	days, _ := fs.Glob(os.DirFS(sessions), "*/*/*") // the pattern is well formed
	for _, day := range slices.Backward(days) {
		files, _ := os.ReadDir(filepath.Join(sessions, day)) // an unreadable day holds nothing of use
		for _, file := range files {
			if strings.HasSuffix(file.Name(), "-"+session+".jsonl") {
				return filepath.Join(sessions, day, file.Name())
			}
		}
	}
	return ""
}

func (codexAdapter) places(*Event) Places {
	return Places{
		Scratch: under(UserFolder(Codex), "memories", "memories_v2"),
		Instructions: append(under(UserFolder(Codex), "AGENTS.md", "AGENTS.override.md", "skills", "prompts", "rules"),
			filepath.Join(home(), ".agents", "skills")),
		AddDirHint: "start Codex with --add-dir",
	}
}

// addedDirs returns the directories given with --add-dir, and those that the sandbox is set to let through.
func (codexAdapter) addedDirs(e *Event) []string {
	const key = "runtime_workspace_roots"
	latest := lastRecord(e.transcript, key, func(record gjson.Result) bool {
		kind := record.Get("type").Str
		return kind == "session_meta" || kind == "event_msg" && record.Get("payload.thread_settings").IsObject()
	})
	context := lastRecord(e.transcript, "turn_context", func(record gjson.Result) bool {
		return record.Get("type").Str == "turn_context"
	})
	return slices.Concat(
		stringsIn(latest.Get("payload."+key)),
		stringsIn(latest.Get("payload.thread_settings."+key)),
		stringsIn(context.Get("payload.sandbox_policy.writable_roots")),
	)
}
