package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
)

// Coverage says how many of a client's tool calls reach turngate.
type Coverage int

// Only under Full does the absence of a writing call show that the agent wrote nothing.
const (
	Absent Coverage = iota
	Partial
	Full
)

// ToolHookCoverage says whether the settings that the client loads register turngate before every tool that can write.
// It is meant for a hook, whose environment says where the client was started. In doubt it answers less than Full.
func (p *Profile) ToolHookCoverage(root checkout.Checkout) Coverage {
	if p.Host == nil {
		return p.coverageBy(p, p.loadedInSession(root))
	}
	borrowed := p.coverageBy(p.Host, p.Host.loadedInSession(root))
	if !p.IsInstallable() {
		return borrowed
	}
	return max(borrowed, p.coverageBy(p, p.Loaded(root)))
}

// coverageBy is the coverage that some settings give, which are the owner's.
func (p *Profile) coverageBy(owner *Profile, all []Settings) Coverage {
	if setting, _ := owner.Disabled(all); setting != "" {
		return Absent
	}
	event := owner.GuardEvent().Name
	coverage := Absent
	for _, s := range all {
		for _, h := range s.Hooks {
			if h.Event != event || s.Rejection != "" || h.programIsGone() {
				continue
			}
			if h.SeesEveryTool() && p.HooksEveryWrite {
				return Full
			}
			coverage = Partial
		}
	}
	return coverage
}

// HasBackgroundStop says whether the client starts a second hook at each Stop, which may wake the agent.
func (p *Profile) HasBackgroundStop(root checkout.Checkout) bool {
	return p.Host == nil && slices.ContainsFunc(p.loadedInSession(root), func(s Settings) bool {
		return slices.ContainsFunc(s.Hooks, Hook.IsBackground)
	})
}

// loadedInSession is Loaded for the session that started this process, which may have begun in a subfolder.
func (p *Profile) loadedInSession(root checkout.Checkout) []Settings {
	all := p.withRunningPlugin(p.Loaded(root))
	start := os.Getenv(p.ProjectVariable)
	if !p.SharedFromProjectVariable || start == "" {
		return all
	}
	all = slices.DeleteFunc(all, func(s Settings) bool { return s.Scope == Shared })
	if shared, ok := p.ReadSettings(Shared, filepath.Join(start, p.Folder, p.SettingsFile)); ok {
		all = append(all, shared)
		slices.SortStableFunc(all, func(a, b Settings) int { return cmp.Compare(b.Scope, a.Scope) })
	}
	return all
}

func (h Hook) programIsGone() bool { return h.Program() != "" && !fspath.Lexists(h.Program()) }
