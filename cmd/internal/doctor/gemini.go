package doctor

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
)

func (c clientExam) examineGemini() {
	if c.installed() {
		if !c.geminiTrusts() {
			c.report(Warning, "start gemini here and trust the folder",
				"Gemini does not trust this folder yet; "+
					"until it does, and under --skip-trust, it loads no project hooks")
		}
		c.report(Note, "", "started in a subfolder, Gemini loads no project hooks; %q keeps the guard there",
			"turngate install --client gemini --user")
		if others := c.otherWorktreesWithout(c.hasOwnHooks); others != "" {
			c.report(Warning, "turngate install --client gemini in each, or commit a --shared install",
				"Gemini reads each worktree's own settings, and these have no hooks: %s", others)
		}
	}
	sandbox, _ := clients.Setting(c.settings, "tools.sandbox")
	sandboxed := sandbox.Type == gjson.True || sandbox.Str != "" || sandbox.Get("enabled").Bool()
	c.reportSandbox(sandboxed, `"tools": {"sandbox": true}`)
}

// geminiTrusts says whether Gemini trusts the top. The longest rule that covers it decides.
func (c clientExam) geminiTrusts() bool {
	enabled, _ := clients.Setting(c.settings, "security.folderTrust.enabled")
	if enabled.Type == gjson.False || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return true
	}
	// The file is absent until a folder is trusted.
	rules, _ := os.ReadFile(filepath.Join(hookio.UserFolder(hookio.Gemini), "trustedFolders.json"))
	trusted, longest := false, -1
	for folder, rule := range gjson.ParseBytes(rules).Map() {
		covered := folder
		if rule.Str == "TRUST_PARENT" {
			covered = filepath.Dir(folder)
		}
		if _, inside := checkout.Within(covered, c.Root.Top); inside && len(folder) > longest {
			trusted, longest = strings.HasPrefix(rule.Str, "TRUST_"), len(folder)
		}
	}
	return trusted
}
