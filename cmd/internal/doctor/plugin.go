package doctor

import (
	"context"
	"slices"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/cmd/internal/packaged"
	"turngate/hookio"
)

// isSameProgram says whether two paths are one binary, or one is the copy that install made of a package's.
func isSameProgram(a, b string) bool { return install.SameFile(a, b) || packaged.SameBuild(a, b) }

// isServed says whether the project's own hooks or the plugin run its checks for this client.
func (c clientExam) isServed() bool {
	_, hasPlugin := c.client.EnabledPlugin(c.Root)
	return c.installed() || hasPlugin && c.Root.Installed()
}

// examinePlugin reports on turngate's plugin, and says whether that is all there is to the client's hooks.
func (c clientExam) examinePlugin(ctx context.Context, ifAbsent Level) bool {
	plugin, enabled := c.client.EnabledPlugin(c.Root)
	switch {
	case !enabled:
		return false
	case c.installed():
		c.report(Note, "", "the plugin %s keeps quiet beside the project's own hooks", plugin.ID)
		return false
	case c.Root.Installed():
		c.report(OK, "", "the plugin %s guards this project and runs its checks", plugin.ID)
	case len(c.config.Checks) == 0:
		c.report(OK, "", "the plugin %s guards this project", plugin.ID)
	default:
		c.report(ifAbsent, c.reinstall(clients.Personal),
			"the plugin %s is the guard alone here; it runs the checks once you have asked for that", plugin.ID)
	}
	c.examineSwitches()
	c.runProbes(ctx, c.pluginProbes(plugin))
	c.examineClaude()
	return true
}

// pluginProbes lists the plugin's entries that are at work in the project.
func (c clientExam) pluginProbes(plugin clients.Plugin) (probes []probe) {
	settings, _ := plugin.Settings()
	for _, event := range c.client.Events(c.config.Stop.Timeout) {
		isAtWork := event.Kind == hookio.BeforeTool || c.Root.Installed()
		if !isAtWork {
			continue
		}
		// The plugin leaves an event to the user's own entry, so that is the one to try.
		registered := c.registered(event)
		isForEvent := func(h clients.Hook) bool { return h.Event == event.Name && !h.IsBackground() }
		if i := slices.IndexFunc(settings.Hooks, isForEvent); i >= 0 && len(registered) == 0 {
			registered = []registration{{Hook: settings.Hooks[i], file: settings}}
		}
		for _, r := range registered {
			if c.examineHook(event, r) {
				probes = append(probes, probe{event: event, hook: r})
			}
		}
	}
	return probes
}
