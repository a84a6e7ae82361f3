//go:build e2e && linux

package e2e

import "strings"

type openCode struct{}

func (openCode) name() string { return "opencode" }

func (openCode) write(path, text string) *step {
	return call("write", object{"filePath": path, "content": text})
}

func (openCode) shell(command string) *step { return call("bash", object{"command": command}) }

func (openCode) dialect() dialect { return claude{}.dialect() }

func openCodeProgram() string { return nativeProgram("opencode", "bin/opencode") }

func openCodeVariables(url, permission string) []string {
	config := object{
		"autoupdate": false, "share": "disabled", "model": "anthropic/claude-sonnet-4-5",
		"provider":   object{"anthropic": object{"options": object{"baseURL": url + "/v1", "apiKey": "dummy"}}},
		"permission": object{"external_directory": permission},
	}
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + toJSON(config), "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"npm_config_offline=true", "npm_config_fetch_retries=0",
	}
}

func (openCode) converse(p *project, s session, url string) (o outcome) {
	args, permission := []string{"run", "Go on."}, "allow"
	if s.plan {
		args = append(args, "--agent", "plan")
	}
	if s.asks {
		permission = "ask"
	}
	stderr := p.start(s.dir, openCodeVariables(url, permission), openCodeProgram(), args...).finish()
	// A notice comes after the turn that OpenCode prints, or before it.
	if at := strings.Index("\n"+stderr, "\nturngate"); at >= 0 {
		o.notices = stderr[at:]
	}
	return o
}
