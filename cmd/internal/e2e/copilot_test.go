//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"
)

// Copilot loads its own file, the user's relay and Claude Code's settings, whose Stop has two entries.
func TestCopilotAnswersOnceBesideClaudeCode(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--client claude", "--client claude --shared"} {
		t.Run(flags, func(t *testing.T) {
			p, c := newProject(t), copilot{}
			p.install(c, flags)
			blocked := endTurn()
			o := p.play(c, session{script: []*step{c.write(p.path(source), broken), blocked, endTurn()}})
			p.wantAnswer(blocked, assertion)
			p.wantRuns(p.top, p.top)
			introductions := strings.Count(o.told, "checks run when you finish")
			if warnings := strings.Count(o.notices, warning); introductions != 1 || warnings != 1 {
				p.Errorf("%d introductions and %d warnings:\n%s", introductions, warnings, o.notices)
			}
		})
	}
}

func TestHooksLoadFromASubfolder(t *testing.T) {
	t.Parallel()
	for _, c := range []client{copilot{}, openCode{}} {
		t.Run(c.name(), func(t *testing.T) {
			p := newProject(t)
			p.install(c)
			refused, blocked := c.write(p.path(protectedFile), "{}\n"), endTurn()
			p.play(c, session{dir: p.path("config"), script: []*step{
				refused, c.write(p.path(source), broken), blocked, endTurn(),
			}})
			p.wantAnswer(refused, "protect")
			p.wantAnswer(blocked, assertion)
		})
	}
}

func TestSubagentIsGuardedAndVerifiedWithItsParent(t *testing.T) {
	t.Parallel()
	for c, task := range map[client]object{
		copilot{}:  {"agent_type": "general-purpose", "name": "worker", "mode": "sync"},
		openCode{}: {"subagent_type": "general"},
	} {
		t.Run(c.name(), func(t *testing.T) {
			p := newProject(t)
			p.install(c)
			task["description"], task["prompt"] = "work", "DELEGATED"
			refused, blocked := c.write(p.path(protectedFile), "{}\n"), endTurn()
			o := p.play(c, session{
				script:    []*step{call("task", task), blocked, c.write(p.path(source), stillWorking), endTurn()},
				subagents: map[string][]*step{"DELEGATED": {refused, c.write(p.path(source), broken), endTurn()}},
			})
			p.wantAnswer(refused, "protect")
			p.wantAnswer(blocked, assertion)
			p.wantRuns(p.top, p.top)
			p.wantSilence(o)
		})
	}
}

func TestCopilotRefusesCallsWithoutTheBinary(t *testing.T) {
	p, c := newProject(t), copilot{}
	p.sh(`mkdir ../bin && cp "$(command -v turngate)" ../bin && ../bin/turngate install --client copilot && rm -r ../bin`)
	o := p.play(c, session{script: []*step{c.write(p.path(source), broken), endTurn()}})
	p.wantFile(source, working)
	p.wantNotice(o, "turngate did not run")
}
