//go:build e2e && linux

package e2e

import (
	"io"
	"strings"
)

type copilot struct{}

func (copilot) name() string { return "copilot" }

// write replaces a file through the tool that the model would use, as create refuses one that exists.
func (copilot) write(path, text string) *step {
	s := call("create", object{"path": path, "file_text": text})
	return s.after(func(string) {
		if old := readFile(path); old != absent {
			s.tool, s.input = "edit", object{"path": path, "old_str": old, "new_str": text}
		}
	})
}

func (copilot) shell(command string) *step {
	return call("bash", object{"command": command, "description": "run it", "initial_wait": patience.Seconds()})
}

func (copilot) dialect() dialect { return claude{}.dialect() }

func (copilot) converse(p *project, s session, url string) (o outcome) {
	args := []string{"-p", "Go on.", "--trust-folder", "--allow-all-tools", "--allow-all-paths"}
	client := p.start(s.dir, []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4.5",
		"COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=" + url, "COPILOT_PROVIDER_API_KEY=dummy",
		"COPILOT_PKG_CACHE_HOME=" + runDir() + "/cache/copilot", // where it unpacks itself, once for all stories
	}, nativeProgram("copilot", "copilot"), args...)
	client.stdin.Close()
	stdout, _ := io.ReadAll(client.stdout) // finish reports what went wrong
	client.finish()
	// Each entry of its timeline starts with a bullet, or a cross for a call that failed.
	for entry := range strings.SplitSeq(strings.ReplaceAll(string(stdout), "✗ ", "● "), "● ") {
		if strings.HasPrefix(entry, "turngate") {
			o.notices += entry
		}
	}
	return o
}
