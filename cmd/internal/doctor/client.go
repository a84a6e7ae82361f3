package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/install"
	"turngate/hookio"
)

// A clientExam is the part of an exam that is about one client.
type clientExam struct {
	*exam
	client   *clients.Profile
	settings []clients.Settings // the weakest first
	version  func() (clients.Version, error)
}

// An ownExam finds what can go wrong under one client alone. It lives in the file of that client's name.
type ownExam struct {
	client  hookio.Client
	examine func(clientExam)
}

// ownExams need not have every client.
var ownExams = []*ownExam{&claudeExam, &codexExam, &geminiExam, &copilotExam, &openCodeExam}

// A registration is a hook, with the file that holds it.
type registration struct {
	clients.Hook
	file clients.Settings
}

func hasHooks(s clients.Settings) bool { return len(s.Hooks) > 0 }

func hasProjectHooks(s clients.Settings) bool { return s.Scope != clients.User && hasHooks(s) }

// installed says whether the project has hooks of its own for this client.
func (c clientExam) installed() bool { return slices.ContainsFunc(c.settings, hasProjectHooks) }

// examineClients covers the clients that were asked for, that have hooks, or that install would choose.
func (e *exam) examineClients(ctx context.Context) {
	var exams []clientExam
	for _, client := range e.Clients {
		c := clientExam{exam: e, client: client, settings: client.Loaded(e.Root)}
		c.version = sync.OnceValues(func() (clients.Version, error) { return client.InstalledVersion(ctx) })
		if slices.ContainsFunc(c.settings, hasHooks) {
			go c.version() //nolint:errcheck // the clients are asked side by side, and examineVersion gets the answer
		}
		exams = append(exams, c)
	}
	anyInstalled := slices.ContainsFunc(exams, clientExam.isServed)
	inUse := clients.InUse(e.Root, clients.Personal)
	for _, c := range exams {
		registered := slices.ContainsFunc(c.settings, hasHooks)
		if !e.Required && !registered && !slices.Contains(inUse, c.client) {
			continue
		}
		// The user's own guard is enough for a project that has no checks.
		guardSuffices := registered && len(e.config.Checks) == 0
		ifAbsent := Warning
		if e.Required || !anyInstalled && !guardSuffices {
			ifAbsent = Fault
		}
		e.subject = c.client.Name()
		c.examine(ctx, ifAbsent)
	}
}

// examine reports on one client. ifAbsent is how much it matters if the project has no hooks for it.
func (c clientExam) examine(ctx context.Context, ifAbsent Level) {
	files := c.examineSettings()
	if c.examinePlugin(ctx, ifAbsent) {
		return
	}
	fix := c.reinstall(clients.Personal)
	switch {
	case len(files) == 0:
		c.report(ifAbsent, fix, "no hooks are registered")
		return
	case !c.installed():
		c.report(ifAbsent, fix, "only %s has hooks; the project's checks need an install of its own", files[0])
	default:
		c.report(OK, "", "hooks are registered in %s", strings.Join(files, " and "))
	}
	if setting, file := c.client.Disabled(slices.Concat(c.settings, c.client.LoadedOthers(c.Root))); setting != "" {
		c.report(Fault, "remove that setting", "hooks are disabled by %s in %s", setting, c.show(file))
	}
	probes := c.examineEvents(files)
	c.runProbes(ctx, probes)
	c.examineRecordedProgram(ctx)
	c.examineVersion()
	c.examineReach()
	for _, own := range ownExams {
		if own.client == c.client.Client {
			own.examine(c)
		}
	}
}

// examineSettings reports the files that the client cannot load, and names those that have hooks.
func (c clientExam) examineSettings() (files []string) {
	for _, s := range c.settings {
		file := c.show(s.Path)
		if s.Err != nil {
			c.report(Fault, "mend the file", "%s cannot be read: %v", file, s.Err)
		}
		if !hasHooks(s) {
			continue
		}
		files = append(files, file)
		if s.Rejection != "" {
			c.report(Fault, "", "the client does not load %s, as %s", file, s.Rejection)
		}
	}
	return files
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

// reinstall is the command that writes this client's entries for a scope.
func (c clientExam) reinstall(scope clients.Scope) string {
	command := "turngate install"
	if !c.client.Default {
		command += " --client " + c.client.Name()
	}
	switch scope {
	case clients.Shared:
		command += " --shared"
	case clients.User:
		command += " --user"
	}
	return command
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

// otherWorktreesWithout lists the worktrees in which the client would load no hooks.
func (c clientExam) otherWorktreesWithout(loads func(top string) bool) string {
	var tops []string
	for _, other := range c.Root.Worktrees() {
		isOther := other.Top != c.Root.Top && fspath.Exists(filepath.Join(other.Top, ".git"))
		if isOther && !loads(other.Top) {
			tops = append(tops, c.show(other.Top))
		}
	}
	const shown = 5
	if len(tops) > shown {
		tops = append(tops[:shown], "and more")
	}
	return strings.Join(tops, ", ")
}

func (c clientExam) reportSandbox(on bool, setting string) {
	if on {
		c.report(Note, "", "the sandbox is on")
	} else {
		c.report(Note, "",
			"the sandbox is off, so a script can write where the guard cannot see; %s turns it on", setting)
	}
}
