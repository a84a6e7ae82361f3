package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"turngate/checks/checkout"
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

// installed says whether the project has hooks of its own for this client.
func (c clientExam) installed() bool {
	return slices.ContainsFunc(c.settings, clients.Settings.HasProjectHooks)
}

// examineClients covers the clients that were asked for, that have hooks, or that install would choose.
func (e *exam) examineClients(ctx context.Context) {
	var exams []clientExam
	for _, client := range e.Clients {
		c := clientExam{exam: e, client: client, settings: client.Loaded(e.Root)}
		c.version = sync.OnceValues(func() (clients.Version, error) { return client.InstalledVersion(ctx) })
		if slices.ContainsFunc(c.settings, clients.Settings.HasHooks) {
			go c.version() //nolint:errcheck // the clients are asked side by side, and examineVersion gets the answer
		}
		exams = append(exams, c)
	}
	anyInstalled := slices.ContainsFunc(exams, clientExam.isServed)
	inUse := clients.InUse(e.Root, clients.Personal)
	for _, c := range exams {
		registered := slices.ContainsFunc(c.settings, clients.Settings.HasHooks)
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
	c.examineSwitches()
	probes := c.examineEvents(files)
	c.runProbes(ctx, probes)
	c.examineRecordedProgram(ctx)
	c.examineVersion()
	c.examineReach()
	c.examineOwn()
}

// examineOwn finds what can go wrong under one client alone. Each case lives in the file of that client's name.
func (c clientExam) examineOwn() {
	switch c.client.Client {
	case hookio.Claude:
		c.examineClaude()
	case hookio.Codex:
		c.examineCodex()
	case hookio.Gemini:
		c.examineGemini()
	case hookio.Copilot:
		c.examineCopilot()
	case hookio.OpenCode:
		c.examineOpenCode()
	}
}

// examineSwitches reports a setting that turns the hooks off.
func (c clientExam) examineSwitches() {
	setting, file := c.client.Disabled(slices.Concat(c.settings, c.client.LoadedOthers(c.Root)))
	if setting != "" {
		c.report(Fault, "remove that setting", "hooks are disabled by %s in %s", setting, c.show(file))
	}
}

// examineSettings reports the files that the client cannot load, and names those that have hooks.
func (c clientExam) examineSettings() (files []string) {
	for _, s := range c.settings {
		file := c.show(s.Path)
		if s.Err != nil {
			c.report(Fault, "mend the file", "%s cannot be read: %v", file, s.Err)
		}
		if !s.HasHooks() {
			continue
		}
		files = append(files, file)
		if s.Rejection != "" {
			c.report(Fault, "", "the client does not load %s, as %s", file, s.Rejection)
		}
	}
	return files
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

// otherWorktreesWithout lists the worktrees in which the client would load no hooks.
func (c clientExam) otherWorktreesWithout(loads func(top string) bool) string {
	var tops []string
	for _, other := range c.Root.Worktrees() {
		isOther := other.Top != c.Root.Top && fspath.Exists(filepath.Join(other.Top, ".git"))
		if isOther && !loads(other.Top) {
			tops = append(tops, c.show(other.Top))
		}
	}
	return install.FirstFew(tops)
}

// hasOwnHooks says whether a worktree's own settings have hooks, for a client that loads no other's.
func (c clientExam) hasOwnHooks(top string) bool {
	return slices.ContainsFunc(c.client.Loaded(checkout.Checkout{Top: top}), clients.Settings.HasProjectHooks)
}
