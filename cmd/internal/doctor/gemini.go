package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/checkout"
	"turngate/cmd/internal/install"
	"turngate/hookio"
)

func (c clientExam) examineGemini() {
	if slices.ContainsFunc(c.settings, inProject) {
		if !c.geminiTrusts() {
			c.report(Warning, "start gemini here and trust the folder", "Gemini does not trust this folder yet; until it does, and under --skip-trust, it loads no project hooks")
		}
		c.report(Note, "", "started in a subfolder, Gemini loads no project hooks; %q keeps the guard there", "turngate install --client gemini --user")
		hasHooks := func(top string) bool {
			return slices.ContainsFunc(install.Loaded(checkout.Checkout{Top: top}, hookio.Gemini), inProject)
		}
		if others := c.otherWorktreesWithout(hasHooks); others != "" {
			c.report(Warning, "turngate install --client gemini in each, or commit a --shared install", "Gemini reads each worktree's own settings, and these have no hooks: %s", others)
		}
	}
	sandbox, _ := c.setting("tools.sandbox")
	c.reportSandbox(sandbox.Type == gjson.True || sandbox.Str != "" || sandbox.Get("enabled").Bool(), `"tools": {"sandbox": true}`)
}

// geminiTrusts lets the longest rule that covers the top decide.
func (c clientExam) geminiTrusts() bool {
	if enabled, _ := c.setting("security.folderTrust.enabled"); enabled.Type == gjson.False || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return true
	}
	rules, _ := os.ReadFile(filepath.Join(hookio.UserFolder(hookio.Gemini), "trustedFolders.json")) // absent until a folder is trusted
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
