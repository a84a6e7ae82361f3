package install

import (
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
)

// updateRelay adds this repository to the user's relay, or with a Registration that is portable or empty, takes
// it out. The relay goes with the last repository.
func (r Request) updateRelay(plan *Plan, client *clients.Profile, want clients.Registration) error {
	if client.RelayFile == "" || r.Scope == clients.User || !filepath.IsAbs(client.RelayPath()) {
		return nil
	}
	top := r.Root.Main().Top
	relay, listed := client.Relay()
	others := slices.DeleteFunc(slices.Clone(listed), func(project string) bool {
		return project == top || !client.NeedsRelay(checkout.Find(project))
	})
	text := "%s no longer serves this project"
	switch {
	case !want.Launcher.Portable():
		text = "%s starts them in this project's subfolders and worktrees too"
		// The relay outlasts this project, and so cannot start the project's copy of a package's binary.
		r.Scope = clients.User
		want.Launcher = personalLauncher(r.keepProgram(plan))
		want.RelayFor = slices.Sorted(slices.Values(append(others, top)))
		want.Events = withLongerTimeouts(want.Events, relay.Hooks, len(others) > 0)
	case !slices.Contains(listed, top):
		return nil
	case len(others) == 0 || !relay.HasHooks():
		want = clients.Registration{}
	default:
		want = clients.Registration{Launcher: personalLauncher(relay.Hooks[0].Program()), RelayFor: others}
		want.Events = withLongerTimeouts(client.Events(0), relay.Hooks, true)
	}
	r.Scope = clients.User // whose receipts no project holds
	edit, err := r.prepare(client, client.RelayPath(), want)
	if err == nil && edit.changes() {
		plan.add(client.Name(), edit.apply, text, r.show(client.RelayPath()))
	}
	return err
}

// withLongerTimeouts keeps a relay's timeouts where they are longer, if other projects may need them.
func withLongerTimeouts(events []clients.Event, hooks []clients.Hook, inUse bool) []clients.Event {
	events = slices.Clone(events)
	for i, event := range events {
		for _, hook := range hooks {
			if inUse && hook.Event == event.Name {
				events[i].Timeout = max(event.Timeout, hook.Timeout)
			}
		}
	}
	return events
}
