package install

import (
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/packaged"
)

// copyDir is the folder that holds the copy of a package's binary. The user's is not in the cache, which may be
// emptied. It is "" for a user without a home.
func (r Request) copyDir() string {
	if r.Scope != clients.User {
		return r.Root.SharedStateDir()
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(config, clients.Marker)
}

// keepProgram returns the path that hooks are to start. For a binary from a package, it plans a copy.
func (r Request) keepProgram(plan *Plan) string {
	kept, isPackaged := packaged.CopyOf(r.original, r.copyDir(), r.Root)
	if !isPackaged || r.copyDir() == "" {
		return r.original
	}
	upgrade := "it follows the package's upgrades"
	if !kept.Follows() {
		upgrade = "run turngate install again after an upgrade"
	}
	plan.add("binary", kept.Write, "hooks start a copy, %s; %s", r.show(kept.Program()), upgrade)
	return kept.Program()
}

// removeUserCopy deletes the copy that install --user or a relay needed, once no file of the user's starts it.
func (r Request) removeUserCopy() error {
	hasHooks := func(client *clients.Profile) bool {
		s, _ := client.ReadSettings(clients.User, client.SettingsPath(r.Root, clients.User))
		return s.HasHooks() || client.RelayFile != "" && fspath.Lexists(client.RelayPath())
	}
	r.Scope = clients.User
	if r.copyDir() == "" || slices.ContainsFunc(clients.Installable(), hasHooks) {
		return nil
	}
	err := packaged.RemoveCopy(r.copyDir())
	_ = os.Remove(r.copyDir()) // fails, rightly, unless it is empty
	return err
}

// manifest is the text of the project's package.json, or "".
func (r Request) manifest() string { return clients.TextOf(filepath.Join(r.Root.Top, "package.json")) }

// leaveToPlugin says whether the plugin can serve the project, so that the client needs no entries.
// Entries that are there already are kept up to date, and the plugin keeps quiet beside them.
func (r Request) leaveToPlugin(plan *Plan, client *clients.Profile) bool {
	hasOwnEntries := slices.ContainsFunc(client.Loaded(r.Root), clients.Settings.HasProjectHooks)
	needsEntries := r.Scope != clients.Personal || r.Sandbox || r.StopTimeout > clients.PluginStopTimeout
	plugin, enabled := client.EnabledPlugin(r.Root)
	if !enabled || hasOwnEntries || needsEntries {
		return false
	}
	plan.add(client.Name(), nil, "the plugin %s runs this project's checks from now on", plugin.ID)
	return true
}

// pluginRunsChecks says whether a client's plugin is more than the guard here.
func (r Request) pluginRunsChecks(client *clients.Profile) bool {
	_, enabled := client.EnabledPlugin(r.Root)
	return enabled && r.Root.Installed()
}

// optOutOfPlugin removes the record by which the plugin runs the checks, even if other hooks stay.
func (r Request) optOutOfPlugin(plan *Plan) {
	for _, client := range r.Clients {
		if r.Scope == clients.Personal && r.pluginRunsChecks(client) {
			forget := func() error { return os.Remove(r.Root.InstallRecord()) }
			plan.add(client.Name(), forget, "the plugin is the guard alone here from now on")
		}
	}
}
