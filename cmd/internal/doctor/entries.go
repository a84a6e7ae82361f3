package doctor

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/hookio"
)

// A registration is a hook, with the file that holds it.
type registration struct {
	clients.Hook
	file clients.Settings
}

// examineEvents looks for one sound hook under each event, and returns the hooks that can be tried.
func (c clientExam) examineEvents(files []string) (probes []probe) {
	var missing []clients.Event
	var twice []string
	for _, event := range c.client.Events(c.config.Stop.Timeout) {
		registered := c.registered(event)
		if len(registered) == 0 && c.installed() {
			missing = append(missing, event)
		}
		if event.HasBackground && len(registered) > 0 && !c.client.HasBackgroundStop(c.Root) {
			c.report(Warning, c.reinstall(clients.Personal),
				"%s has no background hook, so it waits for slow checks", event.Name)
		}
		if isUserGuardBesideProjects(event, registered) {
			c.report(Warning, "", "the guard is registered twice, here and in %s, so it judges each call twice",
				c.show(registered[1].file.Path))
		} else if len(registered) > 1 {
			twice = append(twice, event.Name)
		}
		for _, r := range registered {
			if c.examineHook(event, r) {
				probes = append(probes, probe{event: event, hook: r})
			}
		}
	}
	c.reportMissing(missing)
	if len(twice) > 0 {
		fix := c.reinstall(clients.Personal) + ", which leaves the project one set; remove any other by hand"
		c.report(Fault, fix, "registered twice, in %s: %s", strings.Join(files, " and "), strings.Join(twice, ", "))
	}
	return probes
}

// registered lists the hooks that the client starts for an event.
func (c clientExam) registered(event clients.Event) []registration {
	var all []registration
	for _, s := range slices.Backward(c.settings) {
		for _, h := range s.Hooks {
			same := func(r registration) bool { return r.Command == h.Command && slices.Equal(r.Args, h.Args) }
			switch {
			case h.Event != event.Name || h.IsBackground():
			case c.client.RunsRepeats || !slices.ContainsFunc(all, same):
				all = append(all, registration{Hook: h, file: s})
			case s.Scope != clients.User:
				c.report(Warning, "turngate install",
					"a command in %s is registered twice; the client runs it once", c.show(s.Path))
			}
		}
	}
	return all
}

// isUserGuardBesideProjects knows the one repeat that is harmless: it costs milliseconds and gives the same answer.
func isUserGuardBesideProjects(event clients.Event, registered []registration) bool {
	if event.Kind != hookio.BeforeTool || len(registered) != 2 {
		return false
	}
	return registered[0].file.Scope != clients.User && registered[1].file.Scope == clients.User
}

func (c clientExam) reportMissing(missing []clients.Event) {
	if len(missing) == 0 {
		return
	}
	level := Warning
	var names []string
	for _, event := range missing {
		names = append(names, event.Name)
		if event.Kind == hookio.BeforeTool || event.Kind == hookio.Stop {
			level = Fault
		}
	}
	c.report(level, c.reinstall(clients.Personal), "not registered for %s", strings.Join(names, ", "))
}

// examineHook reports the faults of one entry, and says whether it has a program to start.
func (c clientExam) examineHook(event clients.Event, r registration) bool {
	fix, file := c.reinstall(r.file.Scope), c.show(r.file.Path)
	ends := event.Kind == hookio.Stop || event.Kind == hookio.SubagentStop
	switch {
	case ends && r.Timeout <= c.config.Stop.Timeout:
		c.report(Fault, fix, "the %s timeout in %s is too short: %v, and [stop] timeout is %v; "+
			"the client would end the checks without a word",
			event.Name, file, r.Timeout, c.config.Stop.Timeout)
	case r.Timeout < 2*time.Second && event.Kind != hookio.SessionEnd:
		c.report(Fault, fix, "the %s timeout in %s is too short: %v", event.Name, file, r.Timeout)
	}
	switch {
	case r.Async() && (ends || event.Kind == hookio.BeforeTool):
		c.report(Fault, fix, "%s in %s is async, so the client ignores its answer", event.Name, file)
	case event.Kind != hookio.BeforeTool:
	case !r.SeesEveryTool():
		c.report(Warning, fix, "%s in %s fires for some calls only, and the others are not guarded", event.Name, file)
	case c.client.TakesOnFailure && r.JSON.Get("onFailure").Str != "block":
		c.report(Warning, fix, `%s in %s lacks "onFailure": "block", so a call goes ahead if turngate fails`,
			event.Name, file)
	}
	return r.Program() == "" || c.examineBinary(r.Program(), file, fix)
}

// examineRecordedProgram covers what the probes miss, since they run with the terminal's PATH.
func (c clientExam) examineRecordedProgram(ctx context.Context) {
	if !c.Root.InGit() || !slices.ContainsFunc(c.settings, clients.Settings.Portable) {
		return
	}
	if _, err := exec.LookPath(install.RecordedProgram(ctx, c.Root)); err != nil {
		c.report(Warning, c.reinstall(clients.Personal),
			"git's %s names no binary, so a client started from the desktop may not find turngate",
			clients.ProgramKey)
	}
}

// examineBinary says whether the program that a file names can be started.
func (e *exam) examineBinary(program, file, fix string) bool {
	if _, err := exec.LookPath(program); err != nil {
		e.report(Fault, fix, "%s starts %s, which is missing or has moved", file, program)
		return false
	}
	if self, err := os.Executable(); err == nil && !isSameProgram(self, program) {
		e.report(Warning, fix, "%s starts %s, which is not this binary (%s)", file, program, self)
	}
	return true
}
