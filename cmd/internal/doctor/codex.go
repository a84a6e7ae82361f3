package doctor

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/BurntSushi/toml"

	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/jsonedit"
	"turngate/hookio"
)

// codexConfig is the part of Codex's config.toml that bears on hooks.
type codexConfig struct {
	SandboxMode string `toml:"sandbox_mode"`
	Features    struct{ Hooks *bool }
	Projects    map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

func (c clientExam) examineCodex() {
	var user, project codexConfig
	c.readCodexConfig(filepath.Join(hookio.UserFolder(hookio.Codex), "config.toml"), &user)
	c.readCodexConfig(filepath.Join(c.Root.Top, ".codex", "config.toml"), &project)
	if enabled := cmp.Or(project.Features.Hooks, user.Features.Hooks); enabled != nil && !*enabled {
		c.report(Fault, "remove that setting", "hooks are disabled by features.hooks in config.toml")
	}
	// A teammate who has never started Codex has nothing to mend.
	level := Fault
	if !fspath.Exists(hookio.UserFolder(hookio.Codex)) {
		level = Warning
	}
	installed := c.installed()
	if installed && cmp.Or(user.Projects[c.Root.Top].Trust, user.Projects[c.Root.Main().Top].Trust) != "trusted" {
		c.report(level, c.client.NextStep, "Codex does not trust this project yet, so it loads none of its hooks")
	} else {
		c.examineApproval(user, level)
	}
	hasFolder := func(top string) bool { return fspath.Exists(filepath.Join(top, ".codex")) }
	if installed && !hasFolder(c.Root.Top) {
		c.report(Fault, "mkdir .codex", "this worktree has no .codex folder, so Codex loads no project hooks in it")
	}
	if others := c.otherWorktreesWithout(hasFolder); installed && others != "" {
		c.report(Warning, "mkdir .codex in each, or commit that folder",
			"Codex loads no project hooks in worktrees that have no .codex folder: %s", others)
	}
	sandboxed := cmp.Or(project.SandboxMode, user.SandboxMode) != "danger-full-access"
	c.reportSandbox(sandboxed, `sandbox_mode = "workspace-write"`)
}

func (c clientExam) readCodexConfig(file string, into *codexConfig) {
	_, err := toml.DecodeFile(file, into)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.report(Warning, "", "%s cannot be read: %v", c.show(file), err)
	}
}

func (c clientExam) examineApproval(user codexConfig, level Level) {
	var waiting, disabled []string
	for _, s := range c.settings {
		for _, h := range s.Hooks {
			state := user.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", s.Path, snakeCase(h.Event), h.Group, h.Index)]
			if state.Enabled != nil && !*state.Enabled {
				disabled = append(disabled, h.Event)
			} else if state.Hash != approvalHash(h) {
				waiting = append(waiting, h.Event)
			}
		}
	}
	if len(disabled) > 0 {
		c.report(Fault, "turn them on under /hooks", "hooks are disabled in Codex: %s", strings.Join(disabled, ", "))
	}
	if len(waiting) > 0 {
		c.report(level, c.client.NextStep, "not approved, or changed since: %s", strings.Join(waiting, ", "))
	} else if len(disabled) == 0 {
		c.report(OK, "", "the hooks are approved")
	}
}

// approvalHash is what Codex records for a hook: the digest of its definition, as JSON with sorted keys.
func approvalHash(h clients.Hook) string {
	type handler struct {
		Async         bool   `json:"async"`
		Command       string `json:"command"`
		StatusMessage string `json:"statusMessage,omitempty"`
		Timeout       int64  `json:"timeout"`
		Type          string `json:"type"`
	}
	identity := struct {
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{
		Event: snakeCase(h.Event),
		Hooks: []handler{{
			Async:         h.Async(),
			Command:       h.Command,
			StatusMessage: h.JSON.Get("statusMessage").Str,
			Timeout:       int64(h.Timeout / time.Second),
			Type:          "command",
		}},
		Matcher: h.Matcher,
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(jsonedit.Encode(identity, ""))))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
