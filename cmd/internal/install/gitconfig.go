package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/runner/git"
)

// The minor versions of git 2 that brought hooks in the config, and the switch for a whole event.
const (
	minorWithConfigHooks = 54
	minorWithEventSwitch = 55
)

// A ConfigHook is a hook in git's config that runs turngate. Its zero value stands for none.
type ConfigHook struct {
	Name       string // as hook.NAME
	Command    string
	DisabledBy string // the key that is false, if one is
	OldGit     string // the installed git's version, if it is too old to run the hook
}

// Runs says whether git will run the hook.
func (h ConfigHook) Runs() bool { return h.Name != "" && h.DisabledBy == "" && h.OldGit == "" }

// Trouble says why git will not run the hook, and what to do. Both are empty if it will, or if there is none.
func (h ConfigHook) Trouble() (problem, fix string) {
	switch {
	case h.OldGit != "":
		return fmt.Sprintf("%s in git's config names turngate, but git %s is too old to run it", h.Name, h.OldGit),
			fmt.Sprintf("upgrade to git 2.%d or later", minorWithConfigHooks)
	case h.DisabledBy != "":
		return fmt.Sprintf("%s in git's config names turngate, but is disabled", h.Name),
			"git config " + checks.ShellWord(h.DisabledBy) + " true"
	}
	return "", ""
}

// findConfigHook prefers a hook that runs to one that doesn't.
func findConfigHook(ctx context.Context, top string, event GitEvent) ConfigHook {
	out, _ := git.Run(ctx, top, "config", "-z", "--get-regexp", `^hook\.`) // it fails if no key matches
	var found ConfigHook
	for _, hook := range parseConfigHooks(git.Fields(out), event) {
		if found.Runs() || !commandServes(top, hook.Command, event) {
			continue
		}
		found = hook
		version, _ := git.Run(ctx, top, "version")
		var major, minor int
		_, _ = fmt.Sscanf(string(version), "git version %d.%d", &major, &minor) // an unreadable one counts as old
		isAtLeast := func(wanted int) bool { return major > 2 || major == 2 && minor >= wanted }
		ownSwitch, eventSwitch := hook.Name+".enabled", "hook."+string(event)+".enabled"
		switch {
		case !isAtLeast(minorWithConfigHooks):
			found.OldGit = fmt.Sprintf("%d.%d", major, minor)
		case isFalse(ctx, top, ownSwitch):
			found.DisabledBy = ownSwitch
		case isAtLeast(minorWithEventSwitch) && isFalse(ctx, top, eventSwitch):
			found.DisabledBy = eventSwitch
		}
	}
	return found
}

// parseConfigHooks lists an event's hooks, from entries like "hook.NAME.event\npre-commit". As in git, the last
// command counts, and an empty event takes back the earlier ones.
func parseConfigHooks(entries []string, event GitEvent) []ConfigHook {
	var hooks []ConfigHook
	commands := map[string]string{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		name, isEvent := strings.CutSuffix(key, ".event")
		switch {
		case isEvent && value == "":
			hooks = slices.DeleteFunc(hooks, func(hook ConfigHook) bool { return hook.Name == name })
		case isEvent && value == string(event):
			hooks = append(hooks, ConfigHook{Name: name})
		default:
			commands[key] = value
		}
	}
	for i, hook := range hooks {
		hooks[i].Command = commands[hook.Name+".command"]
	}
	return hooks
}

// commandServes says whether a hook's command runs turngate: itself, in the script that it starts, or through
// a manager.
func commandServes(top, command string, event GitEvent) bool {
	if event.isServedBy(command) {
		return true
	}
	program, _ := clients.FirstWord(command)
	for _, m := range managers {
		if slices.Contains(m.programs, filepath.Base(program)) && m.serves(top, event) {
			return true
		}
	}
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		home, _ := os.UserHomeDir()
		program = filepath.Join(home, rest)
	}
	script := clients.TextOf(fspath.From(top, program))
	return strings.HasPrefix(script, "#!") && event.isServedBy(script)
}

func isFalse(ctx context.Context, top, key string) bool {
	out, _ := git.Run(ctx, top, "config", "--type=bool", "--get", key) // it fails if the key is not set
	return strings.TrimSpace(string(out)) == "false"
}
