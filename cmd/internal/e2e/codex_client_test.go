//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Later models call tools from JavaScript; the hooks see the same calls.
const codexModel = "gpt-5.5"

type codex struct{}

func (codex) name() string { return "codex" }

func patchText(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func applyPatch(lines ...string) *step { return &step{tool: "apply_patch", patch: patchText(lines...)} }

func (codex) write(path, text string) *step {
	return applyPatch("*** Add File: "+path, "+"+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+"))
}

func (codex) shell(command string) *step {
	return call("exec_command", object{"cmd": command, "yield_time_ms": 30_000})
}

func (codex) dialect() dialect {
	return dialect{
		history: func(request gjson.Result, _ string) []gjson.Result { return request.Get("input").Array() },
		byModel: func(item gjson.Result) bool {
			return item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call")
		},
		stream: func(s *step, id string) []object {
			item := object{"type": "message", "role": "assistant", "id": "msg_" + id, "content": []object{{"type": "output_text", "text": "Done."}}}
			switch {
			case s.patch != "":
				item = object{"type": "custom_tool_call", "call_id": id, "name": s.tool, "input": s.patch}
			case s.tool != "":
				item = object{"type": "function_call", "call_id": id, "name": s.tool, "arguments": toJSON(s.input)}
			}
			return []object{
				{"type": "response.created", "response": object{"id": id}},
				{"type": "response.output_item.done", "item": item},
				{"type": "response.completed", "response": object{"id": id}},
			}
		},
	}
}

// converse goes through the app server, as Codex's own interface does: codex exec has no plan mode and shows no notice.
func (codex) converse(p *project, s session, url string) (o outcome) {
	sandbox := "danger-full-access"
	if s.sandbox {
		sandbox = "workspace-write"
	}
	config := fmt.Sprintf(`model = %q
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = %q
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
features = { apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false }
projects.%q.trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = %q
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`, codexModel, sandbox, p.top, url)
	file := p.home + "/.codex/config.toml"
	p.write(file, config)

	// The approval that a user gives each hook in the dialog at start-up.
	server := startAppServer(p)
	for _, hook := range server.request("hooks/list", object{"cwds": []string{s.dir}}).Get("data.0.hooks").Array() {
		config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
	}
	server.finish()
	p.write(file, config)

	server = startAppServer(p)
	thread := object{"cwd": s.dir}
	if s.addDir != "" {
		thread["runtimeWorkspaceRoots"] = []string{s.dir, s.addDir}
	}
	turn := object{"threadId": server.request("thread/start", thread).Get("thread.id").Str, "input": []object{{"type": "text", "text": "Go on."}}}
	if s.plan {
		turn["collaborationMode"] = object{"mode": "plan", "settings": object{"model": codexModel}}
	}
	server.request("turn/start", turn)
	for event := server.receive(); event.Get("method").Str != "turn/completed"; event = server.receive() {
		if event.Get("method").Str != "hook/completed" {
			continue
		}
		for _, entry := range event.Get("params.run.entries").Array() {
			// An error is how Codex reports an answer that it could not read, and so ignored.
			if kind := entry.Get("kind").Str; kind == "warning" || kind == "error" {
				o.notices += entry.Get("text").Str + "\n"
			}
		}
	}
	server.finish()
	return o
}

type appServer struct{ *process }

// startAppServer runs outside the project, as it does under an editor: hooks must still start in the session's folder.
func startAppServer(p *project) appServer {
	server := appServer{p.start(p.home, []string{"SCRIPTED_API_KEY=dummy"}, launcherOf("codex"), "app-server")}
	server.request("initialize", object{"clientInfo": object{"name": "e2e", "version": "0"}, "capabilities": object{"experimentalApi": true}})
	server.send(object{"method": "initialized"})
	return server
}

func (a appServer) request(method string, params object) gjson.Result {
	a.send(object{"id": method, "method": method, "params": params})
	for {
		if reply := a.receive(); reply.Get("id").Str == method {
			if reply.Get("error").Exists() {
				a.p.Fatalf("%s: %s", method, reply.Get("error"))
			}
			return reply.Get("result")
		}
	}
}
