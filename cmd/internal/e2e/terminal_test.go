//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// claudeInTerminal is Claude Code as a person runs it. user plays that person, once the client is ready.
type claudeInTerminal struct {
	claude
	user func(*terminal)
}

func (c claudeInTerminal) converse(p *project, s session, url string) outcome {
	p.write(p.home+"/.claude.json", toJSON(object{
		"hasCompletedOnboarding": true,
		"theme":                  "dark",
		"customApiKeyResponses":  object{"approved": []string{"dummy"}, "rejected": []string{}},
		"projects":               object{s.dir: object{"hasTrustDialogAccepted": true}},
	}))
	command := exec.Command(claudeProgram(), "--allowedTools", "Write")
	p.env = append(p.env, append(claudeVariables(url), "TERM=xterm-256color")...)
	command.Dir, command.Env = s.dir, p.env
	screen := p.openTerminal(command)
	defer func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait() // it was killed
	}()
	screen.await("❯")
	c.user(screen)
	return outcome{notices: screen.text()}
}

// A terminal is a pseudo-terminal, with all that has been written to it.
type terminal struct {
	p      *project
	master *os.File

	mu      sync.Mutex
	written strings.Builder
}

func (p *project) openTerminal(command *exec.Cmd) *terminal {
	check := func(err error) {
		if err != nil {
			p.Fatal(err)
		}
	}
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	check(err)
	p.Cleanup(func() { master.Close() })
	fd := int(master.Fd())
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(err)
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 80, Col: 200}))
	slave, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(err)
	defer slave.Close()
	command.Stdin, command.Stdout, command.Stderr = slave, slave, slave
	command.SysProcAttr = asUser(ordinaryUser)
	command.SysProcAttr.Setsid, command.SysProcAttr.Setctty = true, true
	check(command.Start())
	t := &terminal{p: p, master: master}
	go func() { _, _ = io.Copy(t, master) }() // until the client ends
	return t
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written.Write(p)
}

// text is what was written, without escape sequences or blanks, which the client also draws by moving the cursor.
func (t *terminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return regexp.MustCompile(`\x1b\[[0-9;?>]*[a-zA-Z]|\s`).ReplaceAllString(t.written.String(), "")
}

func (t *terminal) await(text string) {
	t.p.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(t.text(), strings.ReplaceAll(text, " ", "")); {
		if time.Now().After(deadline) {
			t.p.Fatalf("the terminal never showed %q:\n%s", text, t.text())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// prompt types a line. Enter must come on its own, or it is taken for part of a paste.
func (t *terminal) prompt(text string) {
	fmt.Fprint(t.master, text)
	t.await(text)
	fmt.Fprint(t.master, "\r")
}

// slowProject has a suite that takes 30 s, or longer if the story has not let it go by then.
func slowProject(t *testing.T) *project {
	p := newProject(t)
	const suite = "sleep 30; until test -e ../go; do sleep 0.1; done; node --test"
	p.configure(suite, "[stop]\nwait = \"3s\"")
	p.install(claude{})
	return p
}

func TestClaudeIsWokenOnceByALateFailure(t *testing.T) {
	p, c := slowProject(t), claude{}
	first, afterRetry := endTurn(), endTurn()
	user := func(screen *terminal) {
		screen.prompt("Go on.")
		screen.await("still running: test")
		// The suite cannot end before this, so the order is tested, and the speed is only shown.
		waited := time.Since(first.playedAt).Round(time.Millisecond)
		p.Logf("from the answer to the prompt, with a wait of 3 s: %v", waited)
		p.write(p.dir+"/go", "")
		p.await(p.dir + "/woken")
		// The woken agent mends nothing, so the second failure is the user's.
		p.sh("until ls .git/turngate/sessions/*/notice-*; do sleep 0.1; done")
		screen.prompt("Why is that?")
		screen.await(warning)
		p.await(p.dir + "/asked")
	}
	afterRetry.after(func(string) { p.write(p.dir+"/woken", "") })
	question := endTurn().after(func(string) { p.write(p.dir+"/asked", "") })
	o := p.play(claudeInTerminal{user: user}, session{script: []*step{
		c.write(p.path(source), broken), first, afterRetry, question,
	}})
	if count := strings.Count(o.told, "checks failed: test"); count != 1 {
		p.Errorf("the model was told of the failure %d times", count)
	}
	p.wantAnswer(first, assertion)
	p.wantRuns(p.top, p.top)
}

func TestClaudeHearsNothingOfALatePass(t *testing.T) {
	p, c := slowProject(t), claude{}
	user := func(screen *terminal) {
		screen.prompt("Go on.")
		screen.await("still running: test")
		p.write(p.dir+"/go", "")
		p.sh("git commit -qam work; while ls .git/turngate/sessions/*/worker-*; do sleep 0.1; done")
	}
	o := p.play(claudeInTerminal{user: user}, session{script: []*step{c.write(p.path(source), stillWorking), endTurn()}})
	if strings.Contains(o.notices, "fail:") {
		p.Errorf("the user was shown a failure:\n%s", o.notices)
	}
	p.wantRuns(p.top)
}
