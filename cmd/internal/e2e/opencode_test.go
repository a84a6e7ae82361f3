//go:build e2e && linux

package e2e

import (
	"os/exec"
	"syscall"
	"testing"
)

// By the time that the agent is sent back, "opencode run" no longer answers requests for permission.
func TestOpenCodeRetryDoesNotWaitForPermission(t *testing.T) {
	p, c := newProject(t), openCode{}
	p.install(c)
	p.write(p.home+"/notes", "x\n")
	blocked := endTurn()
	o := p.play(c, session{asks: true, script: []*step{
		c.write(p.path(source), broken), blocked, call("read", object{"filePath": p.home + "/notes"}),
	}})
	p.wantAnswer(blocked, assertion)
	p.wantNotice(o, warning)
}

// openCodeInTerminal is OpenCode as a person runs it, until the screen shows a text.
type openCodeInTerminal struct {
	openCode
	until string
}

func (c openCodeInTerminal) converse(p *project, s session, url string) outcome {
	command := exec.Command(openCodeProgram(), "--prompt", "Go on.")
	p.env = append(p.env, append(openCodeVariables(url, "allow"), "TERM=xterm-256color")...)
	command.Dir, command.Env = s.dir, p.env
	screen := p.openTerminal(command)
	defer func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait() // it was killed
	}()
	screen.await(c.until)
	return outcome{notices: screen.text()}
}

func TestOpenCodeInATerminalIsSentBackOnce(t *testing.T) {
	p, c := newProject(t), openCodeInTerminal{until: warning}
	p.install(c)
	blocked := endTurn()
	p.play(c, session{script: []*step{c.write(p.path(source), broken), blocked, endTurn()}})
	p.wantAnswer(blocked, assertion)
	p.wantRuns(p.top, p.top)
}
