package hook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard"
	"turngate/hookio"
)

// Judge rules on a tool call. ownWorktrees lists the worktrees that the session added, and may be nil.
func Judge(event hookio.Event, root checkout.Checkout, ownWorktrees func() []string) guard.Verdict {
	loadRules := func() (checks.Guard, error) {
		rules, err := checks.GuardOf(root)
		if errors.Is(err, fs.ErrNotExist) {
			return checks.Guard{}, nil
		}
		return rules, err
	}
	return guard.FailClosed(toolCall(&event), guardPolicy(&event, root, ownWorktrees), loadRules)
}

func replyTo(verdict guard.Verdict) hookio.Reply {
	switch verdict.Decision {
	case guard.Deny:
		return hookio.Reply{Decision: hookio.Refuse, Reason: "turngate: " + verdict.Reason}
	case guard.Ask:
		return hookio.Reply{Decision: hookio.Ask, Reason: "turngate: " + verdict.Reason}
	default:
		return hookio.Reply{}
	}
}

func toolCall(event *hookio.Event) guard.Call {
	tool := &event.Tool
	actions := [...]guard.Action{
		hookio.Unknown:     guard.Unknown,
		hookio.Reads:       guard.Reads,
		hookio.EditsFiles:  guard.EditsFiles,
		hookio.RunsShell:   guard.RunsShell,
		hookio.RunsForeign: guard.RunsForeign,
	}
	return guard.Call{
		Tool:     tool.Name,
		Action:   actions[tool.Action],
		Cwd:      event.Cwd,
		Plan:     event.Plan,
		Writes:   slices.Concat(tool.Writes, tool.Unfolded()),
		Removes:  tool.Removes,
		Command:  tool.Command,
		Field:    tool.Field,
		Patchers: tool.Patchers,
	}
}

func guardPolicy(event *hookio.Event, root checkout.Checkout, ownWorktrees func() []string) guard.Policy {
	policy := guard.Local(root)
	policy.OwnWorktrees = ownWorktrees
	policy.AddedDirs = func() []string { return event.AddedDirs() }
	policy.Checks = func() []checks.Check {
		config, _ := checks.Load(root.ConfigPath()) // a file with a mistake has no checks, and Stop reports it
		return config.Checks
	}
	policy.Places = func() guard.Places {
		client := event.Places()
		return guard.Places{
			Scratch:           client.Scratch,
			Plans:             client.Plans,
			Instructions:      client.Instructions,
			Settings:          client.Settings,
			Turngate:          []string{gatedBinary(), checkout.CacheDir()},
			ProjectSettings:   hookio.ProjectSettings(),
			Project:           event.Root,
			AddDirHint:        client.AddDirHint,
			EnterWorktreeHint: client.EnterWorktreeHint,
			CannotAsk:         !event.CanAsk(),
		}
	}
	return policy
}

// gatedBinary is this program, unless it is one of the dependencies that an agent has to be free to reinstall.
// The guard knows that package by its name. "" matches no path.
func gatedBinary() string {
	binary, _ := os.Executable() // empty if the system cannot say
	if strings.Contains(filepath.ToSlash(binary), "/node_modules/") {
		return ""
	}
	return binary
}
