// Package doctor finds out whether the hooks will fire and work. It runs none of the project's checks
// and leaves no file behind.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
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
	Clients []*clients.Profile
	Git     bool
	// Required makes it a fault for any of them to have no hooks. Otherwise one client that has them is enough.
	Required bool
}

// An exam gathers the findings of one run.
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
	e.examineClients(ctx)
	if e.Git {
		e.subject = "git"
		e.examineGit(ctx)
	}
	return e.findings
}

// report adds a finding about the current subject, unless it is there already.
func (e *exam) report(level Level, fix, format string, args ...any) {
	finding := Finding{Level: level, Subject: e.subject, Text: fmt.Sprintf(format, args...), Fix: fix}
	if !slices.Contains(e.findings, finding) {
		e.findings = append(e.findings, finding)
	}
}

func (e *exam) show(path string) string { return install.Display(e.Root.Top, path) }
