package clients

import (
	"path"
	"slices"
	"strings"
	"testing"

	"turngate/hookio"
)

// The hook looks up the profile of whichever client sent an event.
func TestEveryAdapterHasAProfile(t *testing.T) {
	var named []hookio.Client
	for _, p := range All() {
		named = append(named, p.Client)
	}
	if !slices.Equal(named, hookio.Clients()) {
		t.Errorf("the profiles are %q, and the adapters %q", named, hookio.Clients())
	}
}

func TestAdaptersKnowTheRegisteredEvents(t *testing.T) {
	for _, p := range Installable() {
		for _, want := range p.Events(0) {
			event, err := hookio.Parse(`{"hook_event_name":"`+want.Name+`"}`, p.Client)
			if err != nil || event.Kind != want.Kind {
				t.Errorf("%s: %s is read as kind %d, want %d (%v)", p.Client, want.Name, event.Kind, want.Kind, err)
			}
		}
	}
}

// An agent that could write one of these files could turn its own hooks off.
func TestTheGuardKnowsEveryInstalledFile(t *testing.T) {
	for _, p := range Installable() {
		for _, name := range []string{p.SettingsFile, p.PersonalFile} {
			file := path.Join(p.Folder, name)
			covers := func(known string) bool { return strings.HasPrefix(file+"/", known+"/") }
			if name != "" && !slices.ContainsFunc(hookio.ProjectSettings(), covers) {
				t.Errorf("%s is not among the adapter's projectSettings", file)
			}
		}
	}
}
