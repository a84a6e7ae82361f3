//go:build e2e && linux

package e2e

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

type claude struct{}

func (claude) name() string { return "claude" }

func (claude) write(path, text string) *step {
	return call("Write", object{"file_path": path, "content": text})
}

func (claude) shell(command string) *step {
	return call("Bash", object{"command": command, "description": "run it"})
}

func (claude) dialect() dialect {
	return dialect{
		history: func(request gjson.Result, path string) []gjson.Result {
			if path != "/v1/messages" || request.Get("tools.#").Int() == 0 {
				return nil
			}
			return request.Get("messages").Array()
		},
		byModel: func(message gjson.Result) bool { return message.Get("role").Str == "assistant" },
		stream: func(s *step, id string) []object {
			block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
			if s.tool != "" {
				block = object{"type": "tool_use", "id": "toolu_" + id, "name": s.tool, "input": object{}}
				delta, reason = object{"type": "input_json_delta", "partial_json": toJSON(s.input)}, "tool_use"
			}
			usage := object{"input_tokens": 1, "output_tokens": 1}
			return []object{
				{"type": "message_start", "message": object{
					"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage,
				}},
				{"type": "content_block_start", "index": 0, "content_block": block},
				{"type": "content_block_delta", "index": 0, "delta": delta},
				{"type": "content_block_stop", "index": 0},
				{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
				{"type": "message_stop"},
			}
		},
	}
}

func claudeProgram() string { return nativeProgram("claude", "claude") }

func claudeVariables(url string) []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	}
}

func (claude) converse(p *project, s session, url string) (o outcome) {
	// Only this output format carries what hooks show the user.
	args := []string{"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio"}
	if s.plan {
		// With these allowed, what plan mode stops is stopped by the hook.
		args = append(args, "--permission-mode", "plan", "--allowedTools", "Bash,Write", "--settings", `{"useAutoModeDuringPlan":false}`)
	} else {
		args = append(args, "--permission-mode", "bypassPermissions")
	}
	if s.addDir != "" {
		args = append(args, "--add-dir", s.addDir)
	}
	client := p.start(s.dir, claudeVariables(url), claudeProgram(), args...)

	prompts := cmp.Or(s.prompts, 1)
	for turn := range max(s.turns, prompts) {
		if turn < prompts {
			client.send(object{"type": "user", "message": object{"role": "user", "content": "Go on."}})
		}
		for event := client.receive(); event.Get("type").Str != "result"; event = client.receive() {
			switch {
			case event.Get("subtype").Str == "informational":
				o.notices += event.Get("content").Str + "\n"
			case event.Get("type").Str == "control_request":
				o.asked = append(o.asked, textIn(event.Get("request")))
				client.send(object{"type": "control_response", "response": object{
					"subtype": "success", "request_id": event.Get("request_id").Str,
					"response": object{"behavior": "deny", "message": "declined"},
				}})
			}
		}
		p.write(p.turnEnded(turn), "")
	}
	o.endedAt = time.Now()
	client.finish()
	return o
}

// turnEnded is a file that appears when a turn has ended, Stop hook and all. Turns count from 0.
func (p *project) turnEnded(turn int) string { return fmt.Sprintf("%s/turn-%d-ended", p.dir, turn) }
