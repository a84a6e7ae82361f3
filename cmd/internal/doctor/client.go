package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/cmd/internal/install"
	"turngate/hookio"
)

type clientExam struct {
	*exam
	client   hookio.Client
	settings []install.Settings // the weakest first
}

// A registration is a hook, with the file that holds it.
type registration struct {
	install.Hook
	file install.Settings
}

func (c clientExam) examine(ctx context.Context, ifAbsent Level) {
	var files []string
	for _, s := range c.settings {
		if s.Err != nil {
			c.report(Fault, "mend the file", "%s cannot be read: %v", c.show(s.Path), s.Err)
		} else if len(s.Hooks) > 0 {
			files = append(files, c.show(s.Path))
			if why := s.Rejection(); why != "" {
				c.report(Fault, "", "the client does not load %s, as %s", c.show(s.Path), why)
			}
		}
	}
	installed := slices.ContainsFunc(c.settings, inProject)
	switch {
	case len(files) == 0:
		c.report(ifAbsent, c.reinstall(install.Settings{}), "no hooks are registered")
		return
	case !installed:
		c.report(ifAbsent, c.reinstall(install.Settings{}), "only %s has hooks; the project's checks need an install of its own", files[0])
	default:
		c.report(OK, "", "hooks are registered in %s", strings.Join(files, " and "))
	}
	if setting, file := install.Disabled(c.settings); setting != "" {
		c.report(Fault, "remove that setting", "hooks are disabled by %s in %s", setting, c.show(file))
	}
	var sound []probe
	var missing, twice []string
	for _, event := range install.Events(c.client, c.config.Stop.Timeout) {
		registered := c.registered(event)
		if len(registered) == 0 && installed {
			missing = append(missing, event.Name)
		}
		if len(registered) > 1 && c.harmfulRepeat(event, registered) {
			twice = append(twice, event.Name)
		}
		for _, r := range registered {
			if c.examineHook(event, r) {
				sound = append(sound, probe{event, r})
			}
		}
	}
	c.reportMissing(missing)
	if len(twice) > 0 {
		c.report(Fault, c.reinstall(install.Settings{})+", which leaves the project one set; remove any other by hand", "registered twice, in %s: %s", strings.Join(files, " and "), strings.Join(twice, ", "))
	}
	c.runProbes(ctx, sound)
	c.examineRecordedProgram(ctx)
	switch c.client {
	case hookio.Claude:
		c.examineClaude()
	case hookio.Codex:
		c.examineCodex()
	default:
		c.examineGemini()
	}
}

// registered lists the hooks that the client starts for an event. Claude and Gemini run a repeated command once.
func (c clientExam) registered(event install.Event) []registration {
	var all []registration
	for _, s := range slices.Backward(c.settings) {
		for _, h := range s.Hooks {
			same := func(r registration) bool { return r.Command == h.Command && slices.Equal(r.Args, h.Args) }
			switch {
			case h.Event != event.Name:
			case c.client == hookio.Codex || !slices.ContainsFunc(all, same):
				all = append(all, registration{h, s})
			case s.Scope != install.User:
				c.report(Warning, "turngate install", "a command in %s is registered twice; the client runs it once", c.show(s.Path))
			}
		}
	}
	return all
}

// harmfulRepeat lets off the user's guard beside a project's, which costs a few milliseconds and gives the same answer.
func (c clientExam) harmfulRepeat(event install.Event, registered []registration) bool {
	if event.Kind != hookio.BeforeTool || len(registered) > 2 || registered[0].file.Scope == install.User || registered[1].file.Scope != install.User {
		return true
	}
	c.report(Warning, "", "the guard is registered twice, here and in %s, so it judges each call twice", c.show(registered[1].file.Path))
	return false
}

func (c clientExam) reportMissing(missing []string) {
	if len(missing) == 0 {
		return
	}
	level := Warning
	for _, event := range install.Events(c.client, 0) {
		if (event.Kind == hookio.BeforeTool || event.Kind == hookio.Stop) && slices.Contains(missing, event.Name) {
			level = Fault
		}
	}
	c.report(level, c.reinstall(install.Settings{}), "not registered for %s", strings.Join(missing, ", "))
}

func (c clientExam) reinstall(s install.Settings) string {
	command := "turngate install"
	if c.client != hookio.Claude {
		command += " --client " + string(c.client)
	}
	switch s.Scope {
	case install.Shared:
		command += " --shared"
	case install.User:
		command += " --user"
	}
	return command
}

// examineHook reports whether the hook has a program to start.
func (c clientExam) examineHook(event install.Event, r registration) bool {
	fix, file := c.reinstall(r.file), c.show(r.file.Path)
	ends := event.Kind == hookio.Stop || event.Kind == hookio.SubagentStop
	switch {
	case ends && r.Timeout <= c.config.Stop.Timeout:
		c.report(Fault, fix, "the %s timeout in %s is too short: %v, and [stop] timeout is %v; the client would end the checks without a word",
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
	case c.client == hookio.Claude && r.JSON.Get("onFailure").Str != "block":
		c.report(Warning, fix, `%s in %s lacks "onFailure": "block", so a call goes ahead if turngate fails`, event.Name, file)
	}
	return r.Program() == "" || c.examineBinary(r.Program(), file, fix)
}

// examineRecordedProgram covers what the probes miss, since they run with the terminal's PATH.
func (c clientExam) examineRecordedProgram(ctx context.Context) {
	if !c.Root.InGit() || !slices.ContainsFunc(c.settings, install.Settings.Portable) {
		return
	}
	if _, err := exec.LookPath(install.RecordedProgram(ctx, c.Root)); err != nil {
		c.report(Warning, c.reinstall(install.Settings{}), "git's %s names no binary, so a client started from the desktop may not find turngate", install.ProgramKey)
	}
}

func (e *exam) examineBinary(program, file, fix string) bool {
	if _, err := exec.LookPath(program); err != nil {
		e.report(Fault, fix, "%s starts %s, which is missing or has moved", file, program)
		return false
	}
	if self, err := os.Executable(); err == nil && !install.SameFile(self, program) {
		e.report(Warning, fix, "%s starts %s, which is not this binary (%s)", file, program, self)
	}
	return true
}

// otherWorktreesWithout lists the worktrees in which the client would load no hooks.
func (c clientExam) otherWorktreesWithout(loads func(top string) bool) string {
	var tops []string
	for _, other := range c.Root.Worktrees() {
		if _, err := os.Stat(filepath.Join(other.Top, ".git")); err == nil && other.Top != c.Root.Top && !loads(other.Top) {
			tops = append(tops, c.show(other.Top))
		}
	}
	const shown = 5
	if len(tops) > shown {
		tops = append(tops[:shown], "and more")
	}
	return strings.Join(tops, ", ")
}
