// Package doctor finds out whether the hooks will fire and work. It runs none of the project's checks
// and leaves no file behind.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/install"
	"turngate/hookio"
)

// A Level is how much a finding matters.
type Level string

// Only a Fault makes doctor fail.
const (
	OK      Level = "ok"
	Note    Level = "note"
	Warning Level = "warn"
	Fault   Level = "FAULT"
)

// A Finding is one thing that doctor saw.
type Finding struct {
	Level   Level
	Subject string // config, a client, or git
	Text    string
	Fix     string
}

// A Request says what to examine.
type Request struct {
	Root    checkout.Checkout
	Files   []string // the project's, as slash paths
	Clients []hookio.Client
	Git     bool
	// Required makes it a fault for any of them to have no hooks. Otherwise one client that has them is enough.
	Required bool
}

type exam struct {
	Request
	config   checks.Config
	subject  string
	findings []Finding
}

// Examine returns the findings in the order in which to show them.
func Examine(ctx context.Context, request Request) []Finding {
	e := &exam{Request: request, subject: "config"}
	e.examineConfig(ctx)
	e.examineNestedConfigs()
	e.examineWorktree()
	settings := map[hookio.Client][]install.Settings{}
	anyInstalled := false
	for _, client := range e.Clients {
		settings[client] = install.Loaded(e.Root, client)
		anyInstalled = anyInstalled || slices.ContainsFunc(settings[client], inProject)
	}
	expected := install.DefaultClients(e.Root, install.Personal)
	for _, client := range e.Clients {
		registered := slices.ContainsFunc(settings[client], func(s install.Settings) bool { return len(s.Hooks) > 0 })
		if !e.Required && !registered && !slices.Contains(expected, client) {
			continue
		}
		e.subject = string(client)
		ifAbsent := Warning
		if e.Required || !anyInstalled && (!registered || len(e.config.Checks) > 0) {
			ifAbsent = Fault
		}
		clientExam{e, client, settings[client]}.examine(ctx, ifAbsent)
	}
	if e.Git {
		e.subject = "git"
		e.examineGit(ctx)
	}
	return e.findings
}

func inProject(s install.Settings) bool { return s.Scope != install.User && len(s.Hooks) > 0 }

func (e *exam) report(level Level, fix, format string, args ...any) {
	finding := Finding{level, e.subject, fmt.Sprintf(format, args...), fix}
	if !slices.Contains(e.findings, finding) {
		e.findings = append(e.findings, finding)
	}
}

func (e *exam) show(path string) string { return install.Display(e.Root.Top, path) }
