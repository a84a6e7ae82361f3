//go:build bench && linux

package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// fields is a JSON object.
type fields map[string]any

// A client spells its events and tools. An event that it does not send is empty.
type client struct {
	name                                       string
	start, prompt, before, after, stop, finish string
	shellTool                                  string
	write                                      func(path, text string) (tool string, input fields)
	own                                        func(top string) fields // in every payload
}

func clients() []client {
	writeFile := func(tool string) func(path, text string) (string, fields) {
		return func(path, text string) (string, fields) { return tool, fields{"file_path": path, "content": text} }
	}
	patch := func(path, text string) (string, fields) {
		return "apply_patch", fields{"command": "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(text, "\n", "\n+") + "\n*** End Patch\n"}
	}
	always := func(f fields) func(string) fields { return func(string) fields { return f } }
	const timestamp = "2027-01-02T07:03:42.515Z"
	return []client{
		{"claude", "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd", "Bash", writeFile("Write"),
			always(fields{"prompt_id": "92ebddec", "permission_mode": "default"})},
		{"codex", "SessionStart", "UserPromptSubmit", "PreToolUse", "", "Stop", "", "Bash", patch,
			always(fields{"turn_id": "01a2d52f", "permission_mode": "default"})},
		{"gemini", "SessionStart", "BeforeAgent", "BeforeTool", "", "AfterAgent", "", "run_shell_command", writeFile("write_file"),
			always(fields{"timestamp": timestamp})},
		{"cursor", "sessionStart", "beforeSubmitPrompt", "preToolUse", "", "stop", "", "Shell", writeFile("Write"),
			func(top string) fields {
				return fields{"cursor_version": "3.0", "workspace_roots": []string{top}, "loop_count": 0}
			}},
		{"copilot", "SessionStart", "UserPromptSubmit", "PreToolUse", "", "Stop", "", "Bash", writeFile("Write"),
			always(fields{"timestamp": timestamp})},
	}
}

// A session makes one client's hook calls. Each must say nothing unless it is told otherwise.
type session struct {
	*project
	client
	id    string
	agent fields // set for a subagent
}

func (p *project) session(c client) session { return session{project: p, client: c, id: p.novelty()} }

func (p *project) claude() session { return p.session(clients()[0]) }

func (s session) event(name string, more fields) command {
	payload := fields{"hook_event_name": name, "session_id": s.id, "cwd": s.top, "transcript_path": s.dir + "/transcript.jsonl"}
	for _, part := range []fields{s.own(s.top), s.agent, more} {
		maps.Copy(payload, part)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	s.must(encoder.Encode(payload))
	c := s.command("turngate hook --client "+s.name, silence)
	c.stdin = []byte(text.String())
	return c
}

func (s session) prompts(text string) command { return s.event(s.prompt, fields{"prompt": text}) }

func (s session) stops(text string) command {
	return s.event(s.stop, fields{"stop_hook_active": false, "last_assistant_message": text})
}

func (s session) writes(event, name, text string) command {
	tool, input := s.client.write(s.top+"/"+name, text)
	return s.event(event, fields{"tool_name": tool, "tool_input": input, "tool_use_id": "call_1"})
}

func (s session) runs(line string) command {
	return s.event(s.before, fields{"tool_name": s.shellTool, "tool_input": fields{"command": line}, "tool_use_id": "call_2"})
}

// works begins a turn with a call that could write, so that Stop has to look at the files.
func (s session) works() {
	s.run(s.prompts("go on"))
	s.run(s.runs("./generate.sh"))
}

func (c command) printing(patterns ...string) command {
	c.prints = patterns
	return c
}

// refusal matches any client's refusal of a call or a stop.
const refusal = `"(block|deny)"`

// timedStop ends a turn that begin begins. Its control is that the same Stop blocks on a broken project.
func (s session) timedStop(name string, begin func(), stop command) *contender {
	c := timed(name, stop).preparedBy(begin)
	c.control = func() {
		begin()
		s.whileBroken(func() { s.run(stop.printing(refusal)) })
		s.run(stop)
	}
	return c
}

// timedPrompt begins a turn. Its control is that the prompt is what spares a question on a broken project.
func (s session) timedPrompt(name, text string) *contender {
	c := timed(name, s.prompts(text))
	c.after = func() { s.run(s.stops("done")) }
	c.control = func() {
		s.whileBroken(func() {
			s.run(s.prompts(text))
			s.run(s.stops("done"))
		})
	}
	return c
}

// source is program text of about the given size.
func source(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "func step%d(name string) error {\n\treturn fmt.Errorf(\"step %%q: %d < limit\", name)\n}\n\n", i, i)
	}
	return text.String()
}

const (
	kilobyte = 1 << 10
	megabyte = 1 << 20
)
