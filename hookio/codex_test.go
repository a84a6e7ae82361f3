//go:build unix

package hookio

import (
	"slices"
	"strings"
	"testing"
)

func turnStart(id, root, mode string) object {
	return object{"type": "event_msg", "payload": object{
		"type": "task_started", "turn_id": id, "root_turn_id": root, "collaboration_mode_kind": mode,
	}}
}

func TestCodexPlanMode(t *testing.T) {
	home := isolate(t)
	t.Setenv("CODEX_HOME", home+"/codex")
	main := home + "/codex/sessions/2027/01/01/rollout-x-s.jsonl"
	forked := home + "/codex/sessions/2027/01/02/rollout-x-a.jsonl"
	fresh := home + "/codex/sessions/2027/01/02/rollout-x-b.jsonl"
	write(t, main, jsonLines(t, turnStart("1", "1", "plan"), turnStart("2", "2", "default"),
		object{"type": "response_item", "payload": turnStart("2", "2", "plan")["payload"]},
		object{"type": "response_item", "payload": object{"output": jsonLines(t, turnStart("2", "2", "plan"))}},
	))
	write(t, forked, jsonLines(t, turnStart("0", "0", "plan"), turnStart("3", "0", "default")))
	write(t, fresh, jsonLines(t, turnStart("4", "1", "default"), turnStart("5", "2", "default")))
	for _, c := range []struct {
		transcript, turn, agent string
		plan                    bool
	}{
		{transcript: main, turn: "1", plan: true},
		{transcript: main, turn: "2"},
		{transcript: main, turn: "unrecorded"},
		{turn: "1"},
		{transcript: forked, turn: "3", agent: "a", plan: true},
		{transcript: fresh, turn: "4", agent: "b", plan: true},
		{transcript: fresh, turn: "5", agent: "b"},
	} {
		event := parse(t, "", object{
			"hook_event_name": "PreToolUse", "tool_name": "Bash", "session_id": "s",
			"transcript_path": c.transcript, "turn_id": c.turn, "agent_id": c.agent,
		})
		if event.Plan != c.plan {
			t.Errorf("%+v: plan is %t", c, event.Plan)
		}
	}
}

func TestCodexPlacesAndAddedDirs(t *testing.T) {
	home := isolate(t)
	transcript := home + "/rollout.jsonl"
	event := parse(t, Codex, object{"hook_event_name": "Stop", "cwd": "/app", "transcript_path": transcript})
	wantAmong(t, "scratch", event.Places().Scratch, home+"/.codex/memories_v2")
	wantAmong(t, "instructions", event.Places().Instructions, home+"/.codex/AGENTS.md")

	roots := func(dirs ...string) object { return object{"runtime_workspace_roots": dirs} }
	sandbox := object{"writable_roots": []string{"/sandbox"}}
	records := []object{{"type": "session_meta", "payload": roots("/app", "/first")}}
	write(t, transcript, jsonLines(t, records...))
	wantPaths(t, "added at the start", event.AddedDirs(), "/first")
	write(t, transcript, jsonLines(t, append(records,
		object{"type": "event_msg", "payload": object{"thread_settings": roots("/app", "/later")}},
		object{"type": "turn_context", "payload": object{"sandbox_policy": sandbox}},
		object{"type": "response_item", "payload": roots("/quoted")},
	)...))
	wantPaths(t, "added later", event.AddedDirs(), "/later", "/sandbox")
}

func TestCodexTools(t *testing.T) {
	isolate(t)
	tool := func(name string) Tool {
		payload := object{"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": object{"command": "ls"}}
		return parse(t, Codex, payload).Tool
	}
	if got := tool("collaborationspawn_agent").Action; got != Reads {
		t.Errorf("starting an agent has action %d", got)
	}
	for _, name := range []string{"apply_patch", "applypatch"} {
		writes, _ := tool("Bash").Patchers[name]("*** Add File: a")
		wantPaths(t, name, writes, "a")
	}
}

func TestPatchPaths(t *testing.T) {
	for _, c := range []struct{ name, lines, writes, removes string }{
		{
			name:    "every kind",
			lines:   "*** Add File: a|+x|*** Delete File: b|*** Update File: c|@@|-x",
			writes:  "a|c",
			removes: "b",
		},
		{name: "a move", lines: "*** Update File: a|*** Move to: b|@@|-x|*** Add File: c", writes: "b|c", removes: "a"},
		{name: "a move of nothing", lines: "*** Add File: a|*** Move to: b", writes: "a"},
		{name: "blanks", lines: "*** Add File:  a b \t\r|+x\r", writes: " a b"},
		{name: "literal forms", lines: `*** Add File: ~/$X/"a%20b": c`, writes: `~/$X/"a%20b": c`},
		{name: "dots are text", lines: "*** Add File: link/../a|*** Add File: ../b", writes: "a|../b"},
		{name: "indented after a delete", lines: "*** Delete File: a|\t*** Delete File: b", removes: "a|b"},
		{
			name: "indented among hunks", lines: "*** Update File: a|@@| *** Delete File: b| *** Move to: c|-x",
			writes: "a",
		},
		{
			name:   "a header as content",
			lines:  "*** Add File: a|+*** Delete File: b|*** Update File: c|-*** Add File: d",
			writes: "a|c",
		},
		{name: "no file named", lines: "*** Environment ID: a|*** add file: b|*** Add File: |*** Add File:c"},
	} {
		writes, removes := patchPaths("*** Begin Patch\n" + strings.ReplaceAll(c.lines, "|", "\n") + "\n*** End Patch")
		if strings.Join(writes, "|") != c.writes || strings.Join(removes, "|") != c.removes {
			t.Errorf("%s: writes %q, removes %q", c.name, writes, removes)
		}
	}
}

// No text may hide a header that follows it, or make up a path.
func FuzzPatchPaths(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n")
	f.Add("<<'EOF'\r\n  *** Add File: a\r\n+x\r\n*** End Patch\r\nEOF")
	f.Fuzz(func(t *testing.T, text string) {
		writes, removes := patchPaths(text + "\n*** Add File: last")
		if len(writes) == 0 || writes[len(writes)-1] != "last" {
			t.Errorf("the last file is missing from %q", writes)
		}
		paths := slices.Concat(writes, removes)
		if slices.Contains(paths, "") || len(paths) > strings.Count(text, "*** ")+1 {
			t.Errorf("made-up paths in %q", paths)
		}
	})
}
