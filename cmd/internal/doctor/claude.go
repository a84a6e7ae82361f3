package doctor

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
)

// managedSettingsPath is the file in which an administrator sets rules for Claude Code.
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
	if managed, ok := c.client.ReadSettings(clients.User, managedSettingsPath()); ok {
		c.settings = append(slices.Clone(c.settings), managed)
		for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly"} {
			if managed.JSON.Get(key).Bool() {
				c.report(Fault, "ask your administrator", "hooks are disabled by %s in %s", key, managed.Path)
			}
		}
	}
	hasSharedHooks := func(s clients.Settings) bool { return s.Scope == clients.Shared && s.HasHooks() }
	if slices.ContainsFunc(c.settings, hasSharedHooks) {
		c.report(Note, "",
			"shared hooks load only if Claude starts at the top, and in a new worktree only once they are committed")
	}
	if mode, file := clients.Setting(c.settings, "permissions.defaultMode"); mode.Str == "bypassPermissions" {
		c.report(Note, "",
			"bypass mode is the default (%s): the client asks about nothing, and only hooks and deny rules hold",
			c.show(file))
	} else {
		c.report(Note, "", "bypass mode is not the default")
	}
	c.examineSandbox()
	c.examineDenyRules()
}

// examineDenyRules suggests a rule of Claude Code's own for each protect pattern that has none.
func (c clientExam) examineDenyRules() {
	protected := c.config.Guard.Protected()
	if protected.Empty() {
		return
	}
	var present, absent []string
	for _, s := range c.settings {
		for _, rule := range s.JSON.Get("permissions.deny").Array() {
			present = append(present, strings.Replace(rule.Str, "(./", "(/", 1))
		}
	}
	for line := range eachPattern(protected) {
		rule := c.denyRule(line)
		if !slices.Contains(present, rule) && !slices.Contains(present, "Edit("+line+")") {
			absent = append(absent, quote(rule))
		}
	}
	if len(absent) == 0 {
		c.report(OK, "", "deny rules back up every protect pattern")
		return
	}
	c.report(Note, "",
		"in permissions.deny of the project's settings, these would back up protect even with hooks off:\n%s",
		strings.Join(absent, ", "))
}

// denyRule spells a pattern for Claude, where one leading slash means the project and two the file system.
func (c clientExam) denyRule(line string) string {
	pattern := strings.TrimSuffix(line, "/")
	if pattern != line || fspath.IsDir(filepath.Join(c.Root.Top, pattern)) {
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
