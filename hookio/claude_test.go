//go:build unix

package hookio

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A claudeSession started in home/app.
type claudeSession struct {
	t               *testing.T
	home, app, path string // path is the transcript's, less ".jsonl"
}

func newClaudeSession(t *testing.T) *claudeSession {
	home := isolate(t)
	s := &claudeSession{t: t, home: home, app: home + "/app"}
	t.Setenv("CLAUDE_PROJECT_DIR", s.app)
	s.enter(s.app)
	return s
}

func (s *claudeSession) enter(root string) {
	s.path = filepath.Join(s.home, ".claude/projects", claudeFolderName(root), "s")
}

func (s *claudeSession) send(event string, fields object) Event {
	s.t.Helper()
	payload := object{"hook_event_name": event, "session_id": "s", "transcript_path": s.path + ".jsonl", "cwd": s.app}
	maps.Copy(payload, fields)
	return parse(s.t, Claude, payload)
}

func (s *claudeSession) addWorktree(path string) {
	s.t.Helper()
	const script = `git init -q "$1" && cd "$1" && ` +
		`git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m t && git worktree add -q "$2"`
	command := exec.Command("sh", "-c", script, "sh", s.app, path)
	command.Env = []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH")}
	if output, err := command.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, output)
	}
}

func attachment(content object) object { return object{"type": "attachment", "attachment": content} }

func TestClaudeFolderName(t *testing.T) {
	if got := claudeFolderName("/a b/é😀.x"); got != "-a-b-----x" {
		t.Errorf("got %s", got)
	}
	// As Claude Code named it.
	long := "/tmp/é😀" + strings.Repeat("a", 120) + "/" + strings.Repeat("b", 120)
	if got := claudeFolderName(long); len(got) < 200 || got[200:] != "-hiqxme" {
		t.Errorf("got %s", got)
	}
}

func TestClaudeRootFallbacks(t *testing.T) {
	s := newClaudeSession(t)
	root := func(name string, fields object, want string) {
		t.Helper()
		if got := s.send("Stop", fields).Root; got != want {
			t.Errorf("%s: root %s, want %s", name, got, want)
		}
	}
	lib, feature := s.home+"/lib", s.home+"/app-feature"
	root("no transcript", object{"transcript_path": nil, "cwd": lib}, s.app)
	root("a folder that names nothing", object{"transcript_path": "/x/s.jsonl", "cwd": lib}, s.app)

	s.enter(feature)
	root("nothing to go by", object{"cwd": lib}, s.app)
	t.Setenv("CLAUDE_PID", "7")
	write(t, s.home+"/.claude/sessions/7.json", toJSON(t, object{"sessionId": "another", "cwd": lib}))
	root("another session's record", object{"cwd": lib}, s.app)
	s.addWorktree(feature)
	root("a worktree with the folder's name", object{"cwd": lib}, feature)

	t.Setenv("CLAUDE_PROJECT_DIR", feature)
	root("two directories with one name", object{"cwd": s.app + "/feature"}, feature)

	t.Setenv("CLAUDE_PROJECT_DIR", "")
	root("no variable", object{"transcript_path": nil, "cwd": lib}, lib)
	t.Chdir(s.home)
	root("no cwd either", object{"transcript_path": nil, "cwd": nil}, s.home)

	long := s.app + "/" + strings.Repeat("d", 200)
	s.enter(long)
	root("a name cut short", object{"cwd": long + "/sub"}, long)
}

func TestClaudeSubagentRoots(t *testing.T) {
	s := newClaudeSession(t)
	parent, workflow := s.app+"/.claude/worktrees/agent-parent", s.app+"/.claude/worktrees/wf_1-1"
	write(t, s.path+"/subagents/agent-child.meta.json", toJSON(t, object{"inheritedWorktreePath": parent}))
	write(t, s.path+"/subagents/agent-plain.meta.json", "{}")
	write(t, s.path+"/subagents/workflows/wf_1/agent-step.meta.json", toJSON(t, object{"worktreePath": workflow}))
	for _, c := range []struct {
		event, agent, kind, cwd, root string
		isolated                      bool
	}{
		{event: "PreToolUse", agent: "parent", kind: "any", cwd: parent + "/sub", root: parent, isolated: true},
		{event: "SubagentStop", agent: "parent", cwd: parent, root: parent},
		{event: "SubagentStart", agent: "unrecorded", kind: "any", cwd: parent, root: parent},
		{event: "SubagentStop", agent: "child", kind: "any", cwd: parent, root: parent},
		{event: "SubagentStart", agent: "unrecorded", kind: "any", cwd: workflow, root: workflow, isolated: true},
		{event: "SubagentStop", agent: "step", kind: "any", cwd: workflow, root: workflow, isolated: true},
		{event: "PreToolUse", agent: "plain", kind: "any", cwd: parent, root: s.app},
	} {
		e := s.send(c.event, object{"agent_id": c.agent, "agent_type": c.kind, "cwd": c.cwd})
		if e.Root != c.root || e.Isolated != c.isolated {
			t.Errorf("%+v: root %s, isolated %t", c, e.Root, e.Isolated)
		}
	}
}

func TestClaudeBackgroundTasks(t *testing.T) {
	s := newClaudeSession(t)
	own := s.app + "/.claude/worktrees/agent-own"
	write(t, own+"/a", "")
	write(t, s.path+"/subagents/agent-away.meta.json", toJSON(t, object{"worktreePath": s.home + "/away"}))
	write(t, s.path+"/subagents/agent-child.meta.json", toJSON(t, object{"inheritedWorktreePath": own}))
	for _, c := range []struct {
		agent, cwd, task string
		want             Ending
	}{
		{cwd: s.app, task: "shell b1 running", want: Ending{Background: true}},
		{cwd: s.app, task: "subagent plain running", want: Ending{Background: true, Subagents: 1}},
		{cwd: s.app, task: "workflow w1 running", want: Ending{Background: true, Subagents: 1}},
		{cwd: s.app, task: "subagent plain completed", want: Ending{}},
		{cwd: s.app, task: "subagent own running", want: Ending{Background: true}},
		{cwd: s.app, task: "subagent away running", want: Ending{Background: true}},
		{agent: "own", cwd: own, task: "subagent own running", want: Ending{}},
		{agent: "own", cwd: own, task: "subagent plain running", want: Ending{Background: true}},
		{agent: "own", cwd: own, task: "subagent child running", want: Ending{Background: true, Subagents: 1}},
	} {
		words := strings.Fields(c.task)
		tasks := []object{{"type": words[0], "id": words[1], "status": words[2]}}
		event := "Stop"
		if c.agent != "" {
			event = "SubagentStop"
		}
		fields := object{"agent_id": c.agent, "agent_type": "any", "cwd": c.cwd, "background_tasks": tasks}
		if got := s.send(event, fields).Ending; got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestClaudeTools(t *testing.T) {
	s := newClaudeSession(t)
	for _, c := range []struct {
		name   string
		input  object
		action Action
		writes []string
	}{
		{
			name: "MultiEdit", input: object{"file_path": "link/../a"}, action: EditsFiles,
			writes: []string{s.app + "/a"},
		},
		{name: "Write", input: object{"file_path": "~/a"}, action: EditsFiles, writes: []string{s.home + "/a"}},
		{name: "Write", input: object{"file_path": "~a"}, action: EditsFiles, writes: []string{s.app + "/~a"}},
		{name: "Bash", input: object{"command": []string{"rm", "a"}}, action: RunsForeign},
		{name: "Monitor", input: object{"description": "no command"}, action: Reads},
		{name: "Grep", action: Reads},
		{name: "TodoWrite", action: Reads},
		{name: "TaskCreate", action: Reads},
		{name: "ALaterTool", input: object{"file_path": "a"}, action: Unknown},
	} {
		fields := object{"tool_name": c.name, "tool_input": c.input, "tool_use_id": "id"}
		tool := s.send("PostToolUseFailure", fields).Tool
		if tool.Action != c.action || !slices.Equal(tool.Writes, c.writes) || tool.CallID != "id" {
			t.Errorf("%+v: got %+v", c, tool)
		}
	}
}

func TestClaudePlaces(t *testing.T) {
	s := newClaudeSession(t)
	config, feature := s.home+"/config", s.home+"/app-feature"
	s.addWorktree(feature)
	s.enter(feature)
	t.Setenv("CLAUDE_PROJECT_DIR", feature)
	t.Setenv("CLAUDE_CONFIG_DIR", config)
	t.Setenv("CODEX_HOME", s.home+"/codex")
	write(t, config+"/settings.json", `{"autoMemoryDirectory":"~/notes"}`)
	write(t, s.app+"/.claude/settings.local.json", byteOrderMark+"{\r\n\"plansDirectory\": \"./docs\"\r\n}")
	write(t, feature+"/.claude/settings.json", `{"plansDirectory":"."}`)
	fields := object{"cwd": feature, "permission_mode": "plan", "scratchpad_dir": "/scratch", "agent_id": "new"}

	places := s.send("PreToolUse", fields).Places()
	wantAmong(t, "scratch", places.Scratch, "/scratch", s.home+"/notes", s.path+"/workflows",
		config+"/projects/"+claudeFolderName(s.app)+"/memory", filepath.Dir(s.path)+"/memory")
	wantAmong(t, "instructions", places.Instructions, config+"/CLAUDE.md", config+"/skills")
	wantAmong(t, "settings", places.Settings,
		config+"/settings.json", s.home+"/codex/hooks.json", s.home+"/.gemini/settings.json")
	wantPaths(t, "plans by the settings", places.Plans, feature+"/docs", config+"/plans")

	write(t, feature+"/.claude/settings.json", "{ damaged")
	write(t, feature+"/docs/guide.md", "")
	write(t, feature+"/docs/p-agent-old.md", "")
	write(t, s.path+".jsonl", jsonLines(t,
		attachment(object{"type": "plan_mode", "planFilePath": feature + "/docs/p.md"}),
		object{"type": "user", "attachment": object{"type": "plan_mode", "planFilePath": feature + "/main.go"}},
	))
	wantPaths(t, "plans by the transcript", s.send("PreToolUse", fields).Places().Plans,
		feature+"/docs/p-agent-new.md", feature+"/docs/p-agent-old.md", feature+"/docs/p.md", config+"/plans")

	wantAmong(t, "a terminal's plans", Terminal(feature).Places().Plans, feature+"/docs", config+"/plans")
}

func TestClaudeAddedDirs(t *testing.T) {
	s := newClaudeSession(t)
	environment := func(dirs ...string) object {
		return attachment(object{"type": "environment", "snapshot": object{"additionalWorkingDirectories": dirs}})
	}
	write(t, s.home+"/.claude/settings.json", `{"permissions":{"additionalDirectories":["~/user"]}}`)
	write(t, s.app+"/.claude/settings.json", `{"permissions":{"additionalDirectories":["../project","",7]}}`)
	write(t, s.path+".jsonl", jsonLines(t,
		environment("/removed"),
		environment("/flag"),
		object{"type": "user", "message": object{"content": jsonLines(t, environment("/quoted"))}},
		object{"type": "user", "toolUseResult": environment("/nested")},
		attachment(object{"type": "file", "snapshot": object{"additionalWorkingDirectories": []string{"/file"}}}),
	))
	want := []string{"/flag", s.home + "/project", s.home + "/user"}
	slices.Sort(want)
	wantPaths(t, "added", s.send("PreToolUse", nil).AddedDirs(), want...)
}

func TestClaudeTranscriptThatLagsBehind(t *testing.T) {
	s := newClaudeSession(t)
	t.Setenv("CLAUDE_CODE_SESSION_ID", "s")
	event := s.send("PreToolUse", object{"prompt_id": "now"})
	earlier := jsonLines(t, object{"type": "user", "promptId": "earlier"})
	snapshot := object{"additionalWorkingDirectories": []string{"/added"}}
	batch := jsonLines(t, object{"type": "user", "promptId": "now"},
		attachment(object{"type": "environment", "snapshot": snapshot}))
	write(t, s.path+".jsonl", earlier)
	synctest.Test(t, func(t *testing.T) {
		wantPaths(t, "added, if the prompt is never written", event.AddedDirs())
		time.AfterFunc(105*time.Millisecond, func() { write(t, s.path+".jsonl", earlier+batch) })
		wantPaths(t, "added", event.AddedDirs(), "/added")
	})
}
