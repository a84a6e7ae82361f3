//go:build e2e && linux

package e2e

import (
	"strings"

	"github.com/tidwall/gjson"
)

type gemini struct{}

func (gemini) name() string { return "gemini" }

func (gemini) write(path, text string) *step {
	return call("write_file", object{"file_path": path, "content": text})
}

func (gemini) shell(command string) *step {
	return call("run_shell_command", object{"command": command})
}

func (gemini) dialect() dialect {
	return dialect{
		history: func(request gjson.Result, path string) []gjson.Result {
			if !strings.HasSuffix(path, ":streamGenerateContent") {
				return nil
			}
			return request.Get("contents").Array()
		},
		byModel: func(message gjson.Result) bool { return message.Get("role").Str == "model" },
		stream: func(s *step, id string) []object {
			part := object{"text": "Done with " + id + "."}
			if s.tool != "" {
				part = object{"functionCall": object{"id": id, "name": s.tool, "args": s.input}}
			}
			return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
		},
	}
}

func (gemini) converse(p *project, s session, url string) (o outcome) {
	p.write(p.home+"/.gemini/trustedFolders.json", toJSON(object{s.dir: "TRUST_FOLDER"}))
	p.write(p.home+"/.gemini/settings.json", toJSON(object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":  object{"usageStatisticsEnabled": false},
		"tools":    object{"useRipgrep": false},
	}))
	mode := "yolo"
	if s.plan {
		mode = "plan"
	}
	args := []string{"--model", "gemini-2.5-flash", "--approval-mode", mode, "--prompt", "Go on."}
	if s.addDir != "" {
		args = append(args, "--include-directories", s.addDir)
	}
	stderr := p.start(s.dir, []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url}, launcherOf("gemini"), args...).finish()
	// Notices lie among Gemini's own diagnostics: bare at the start of a session, and later after a label.
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "Hook system message:") || strings.HasPrefix(line, "turngate") {
			o.notices += line
		}
	}
	return o
}
