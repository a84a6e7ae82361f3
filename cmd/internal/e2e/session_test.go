//go:build e2e && linux

package e2e

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Far above what any session takes, even on a busy machine.
const patience = 3 * time.Minute

// A client is one coding agent, with the calls that every story needs in its own spelling.
type client interface {
	name() string
	dialect() dialect
	write(path, text string) *step
	shell(command string) *step
	// converse runs the session against the model at url.
	converse(p *project, s session, url string) outcome
}

func forEachClient(t *testing.T, story func(*project, client)) {
	t.Parallel()
	for _, c := range []client{claude{}, codex{}, gemini{}, copilot{}, openCode{}} {
		t.Run(c.name(), func(t *testing.T) { story(newProject(t), c) })
	}
}

// A session's zero value is one prompt at the project's top, with the client's own permission checks off.
type session struct {
	script    []*step
	subagents map[string][]*step // by a word in the subagent's task
	dir       string
	addDir    string
	plan      bool
	sandbox   bool // Codex only
	asks      bool // OpenCode only: it asks before it touches a path outside the project
	turns     int  // Claude Code only: how many to wait for, if not one
	prompts   int  // Claude Code only: how many of them the user starts, if not one
}

type outcome struct {
	notices string // what hooks showed the user
	told    string // all that the main thread's model was told
	endedAt time.Time
	asked   []string // the reasons of the permission prompts, all of which were declined
}

// play runs a session that must follow its scripts to the end and no further, so a block that no story expects fails it.
func (p *project) play(c client, s session) outcome {
	p.Helper()
	s.dir = cmp.Or(s.dir, p.top)
	m := &model{dialect: c.dialect(), scripts: map[string][]*step{mainThread: s.script}, played: map[string]int{}}
	maps.Copy(m.scripts, s.subagents)
	server := m.serve()
	o := c.converse(p, s, server.URL)
	server.Close()

	o.told = m.told
	for _, news := range m.overrun {
		p.Errorf("the session went on after its script, with:\n%s", news)
	}
	for thread, script := range m.scripts {
		if played := m.played[thread]; played < len(script) {
			p.Errorf("the session ended before step %d, %v; the user was shown %q", played+1, script[played], o.notices)
		}
	}
	p.Cleanup(func() {
		if p.Failed() {
			for _, each := range slices.Concat(slices.Collect(maps.Values(m.scripts))...) {
				p.Logf("%v\n=> %.1500s", each, each.answer)
			}
		}
	})
	return o
}

// A process is a running client that speaks JSON Lines.
type process struct {
	p       *project
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  string // a file: a pipe would stay open as long as any stray child lived
}

func (p *project) start(dir string, env []string, program string, args ...string) *process {
	p.Helper()
	check := func(err error) {
		p.Helper()
		if err != nil {
			p.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	p.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	p.env = append(p.env, env...) // as if the user had exported them, so later commands have them too
	command.Dir, command.Env = dir, p.env
	command.SysProcAttr = asUser(ordinaryUser)
	command.SysProcAttr.Setpgid = true
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	stderr, err := os.CreateTemp(p.dir, "stderr")
	check(err)
	defer stderr.Close()
	command.Stderr = stderr
	stdin, err := command.StdinPipe()
	check(err)
	stdout, err := command.StdoutPipe()
	check(err)
	check(command.Start())
	return &process{p, command, stdin, bufio.NewReader(stdout), stderr.Name()}
}

func (c *process) send(message object) {
	fmt.Fprintln(c.stdin, toJSON(message)) // if the client has gone, receive says why
}

func (c *process) receive() gjson.Result {
	c.p.Helper()
	line, err := c.stdout.ReadString('\n')
	if err != nil {
		c.p.Fatalf("the client stopped early:\n%s", c.finish())
	}
	return gjson.Parse(line)
}

// finish closes the client's input, waits for it and returns its stderr.
func (c *process) finish() string {
	c.p.Helper()
	c.stdin.Close()
	rest, _ := io.ReadAll(c.stdout) // Wait reports what went wrong
	if err := c.command.Wait(); err != nil {
		c.p.Errorf("%s: %v\n%s%s", c.command.Path, err, rest, c.p.read(c.stderr))
	}
	return c.p.read(c.stderr)
}
