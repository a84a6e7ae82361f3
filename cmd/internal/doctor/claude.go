package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/cmd/internal/install"
	"turngate/hookio"
)

func managedSettingsPath() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	default:
		return "/etc/claude-code/managed-settings.json"
	}
}

func (c clientExam) examineClaude() {
	if managed, ok := install.ReadSettings(hookio.Claude, install.User, managedSettingsPath()); ok {
		c.settings = append(slices.Clone(c.settings), managed)
		for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly"} {
			if managed.JSON.Get(key).Bool() {
				c.report(Fault, "ask your administrator", "hooks are disabled by %s in %s", key, managed.Path)
			}
		}
	}
	if slices.ContainsFunc(c.settings, func(s install.Settings) bool { return s.Scope == install.Shared && len(s.Hooks) > 0 }) {
		c.report(Note, "", "shared hooks load only if Claude starts at the top, and in a new worktree only once they are committed")
	}
	if mode, file := c.setting("permissions.defaultMode"); mode.Str == "bypassPermissions" {
		c.report(Note, "", "bypass mode is the default (%s): the client asks about nothing, and only hooks and deny rules hold", file)
	} else {
		c.report(Note, "", "bypass mode is not the default")
	}
	sandbox, _ := c.setting("sandbox.enabled")
	c.reportSandbox(sandbox.Bool(), `"sandbox": {"enabled": true}`)
	c.examineDenyRules()
}

// setting returns the value that wins, and its file.
func (c clientExam) setting(key string) (gjson.Result, string) {
	for _, s := range slices.Backward(c.settings) {
		if value := s.JSON.Get(key); value.Exists() {
			return value, c.show(s.Path)
		}
	}
	return gjson.Result{}, ""
}

func (c clientExam) reportSandbox(on bool, setting string) {
	if on {
		c.report(Note, "", "the sandbox is on")
	} else {
		c.report(Note, "", "the sandbox is off, so a script can write where the guard cannot see; %s turns it on", setting)
	}
}

func (c clientExam) examineDenyRules() {
	if c.config.Guard.Protect.Empty() {
		return
	}
	var present, absent []string
	for _, s := range c.settings {
		for _, rule := range s.JSON.Get("permissions.deny").Array() {
			present = append(present, strings.Replace(rule.Str, "(./", "(/", 1))
		}
	}
	for line := range eachPattern(c.config.Guard.Protect) {
		if rule := c.denyRule(line); !slices.Contains(present, rule) && !slices.Contains(present, "Edit("+line+")") {
			absent = append(absent, quote(rule))
		}
	}
	if len(absent) == 0 {
		c.report(OK, "", "deny rules back up every protect pattern")
		return
	}
	c.report(Note, "", "in permissions.deny of the project's settings, these would back up protect even with hooks off:\n%s", strings.Join(absent, ", "))
}

// denyRule spells a pattern for Claude, where one leading slash means the project and two the file system.
func (c clientExam) denyRule(line string) string {
	pattern := strings.TrimSuffix(line, "/")
	if info, err := os.Stat(filepath.Join(c.Root.Top, pattern)); pattern != line || err == nil && info.IsDir() {
		pattern += "/**"
	}
	switch {
	case strings.HasPrefix(line, "~/"):
	case strings.HasPrefix(line, "../"):
		pattern = "/" + filepath.ToSlash(filepath.Join(c.Root.Top, pattern))
	case !strings.Contains(strings.TrimSuffix(line, "/"), "/"):
		pattern = "/**/" + pattern
	default:
		pattern = "/" + strings.TrimPrefix(pattern, "/")
	}
	return "Edit(" + pattern + ")"
}
