package hook

import (
	"os"
	"path/filepath"
	"strconv"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/hookio"
	"turngate/runner/state"
)

// ForPlugin limits a way of answering to what the plugin may do. Its hooks fire in every project, and beside any
// that install wrote. So it leaves an event to those, and is the guard alone until the user has run install.
func ForPlugin(answer func(hookio.Event) hookio.Reply) func(hookio.Event) hookio.Reply {
	return func(event hookio.Event) hookio.Reply {
		root := checkout.Find(event.Root)
		switch {
		case clients.SettingsAnswer(root, event.Kind):
			return hookio.Reply{}
		case event.Kind == hookio.BeforeTool, root.Installed():
			return answer(event)
		case event.Kind == hookio.SessionStart && event.IsAttended(), event.Kind == hookio.Prompt:
			// A headless session shows nothing at its start.
			return hookio.Reply{Notice: offerChecks(event, root)}
		default:
			return hookio.Reply{}
		}
	}
}

// offerChecks tells the user how to have a project's checks run, once for each repository.
func offerChecks(event hookio.Event, root checkout.Checkout) string {
	if config, err := checks.Load(root.ConfigPath()); config.Text == "" || err == nil && len(config.Checks) == 0 {
		return ""
	}
	// What a headless session showed may have reached nobody, so it does not count for a terminal.
	name := root.Main().ID() + "-" + strconv.FormatBool(event.IsAttended())
	told, err := state.Open(filepath.Join(checkout.CacheDir(), "offered", name), os.O_WRONLY|os.O_EXCL)
	if err != nil {
		return ""
	}
	_ = told.Close() // nothing was written
	return "turngate: this project has a checks.toml, whose commands do not run until you ask; only the guard is " +
		`at work. Read the file, and if you trust it, type "! turngate install".`
}
