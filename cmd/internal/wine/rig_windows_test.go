package main

// These tests run on Windows, and under Wine through "make wine". There sh hangs at its first fork, so a check
// uses only builtins and exec, and this test binary plays every other program.

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

var turngate = flag.String("turngate", "", "the binary to test; by default it is built")

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "play" {
		play(os.Args[2], os.Args[3:])
		return
	}
	flag.Parse()
	if *turngate == "" {
		dir, err := os.MkdirTemp("", "turngate")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		*turngate = filepath.Join(dir, "turngate.exe")
		if out, err := exec.Command("go", "build", "-o", *turngate, "turngate/cmd/turngate").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, out))
		}
	}
	m.Run()
}

// play is this binary as one of a check's programs. It writes its files to the folder above the checkout.
func play(role string, args []string) {
	switch role {
	case "sleeper": // NAME: notes its process ID and stays
		_ = os.WriteFile("../"+args[0], []byte(strconv.Itoa(os.Getpid())), 0o600)
		_ = os.Chdir(`\`) // or the checkout could not be removed
		time.Sleep(2 * time.Minute)
	case "parent": // [stay]: starts a child and a daemon, which both keep its output open
		startSleeper("child", 0, os.Stdout)
		startSleeper("daemon", windows.DETACHED_PROCESS, os.Stdout)
		fmt.Println("both started")
		if len(args) > 0 {
			play("sleeper", []string{"parent"})
		}
	case "launcher": // leaves a server behind
		startSleeper("server", windows.DETACHED_PROCESS, nil)
	case "waiter": // NAME: says that it has begun, and waits for the file "go"
		_ = os.WriteFile("../"+args[0], []byte("begun"), 0o600)
		eventually(func() bool { return hasText("../go") })
		fmt.Println("FAIL: test_" + args[0])
		os.Exit(1)
	}
}

func startSleeper(name string, flags uint32, output io.Writer) {
	self, _ := os.Executable()
	cmd := exec.Command(self, "play", "sleeper", name)
	cmd.Stdout, cmd.SysProcAttr = output, &syscall.SysProcAttr{CreationFlags: flags}
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	eventually(func() bool { return hasText("../" + name) })
}

func hasText(path string) bool {
	text, _ := os.ReadFile(path)
	return len(text) > 0
}

func eventually(holds func() bool) bool {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// A project is a new repository with a home of its own. In its checks, "$PLAYER" is this binary.
type project struct {
	*testing.T
	top string
	env []string
}

func newProject(t *testing.T, config string) *project {
	base, err := filepath.EvalSymlinks(t.TempDir()) // which also spells out a short name such as RUNNER~1
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { removeAll(filepath.Dir(base)) })
	self, _ := os.Executable()
	home := filepath.Join(base, "home")
	p := &project{T: t, top: filepath.Join(base, "app")}
	p.env = append(os.Environ(), "HOME="+home, "USERPROFILE="+home, "LOCALAPPDATA="+home+`\cache`, "TMP="+home+`\tmp`,
		"GIT_CONFIG_NOSYSTEM=1", "CLAUDE_PROJECT_DIR="+p.top, "PLAYER="+filepath.ToSlash(self))
	p.write("../home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	p.write("../home/tmp/empty", "")
	p.write("checks.toml", config)
	p.git("init", "-q")
	return p
}

// removeAll is os.RemoveAll without the newer system call, which Wine 8 lacks.
func removeAll(path string) {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		removeAll(filepath.Join(path, entry.Name()))
	}
	_ = os.Remove(path) // the testing package reports what is left
}

func (p *project) path(name string) string { return filepath.Join(p.top, name) }

func (p *project) write(name, text string) {
	p.Helper()
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(p.path(name), []byte(text), 0o600); err != nil {
		p.Fatal(err)
	}
}

func (p *project) await(name string) string {
	p.Helper()
	if !eventually(func() bool { return hasText(p.path(name)) }) {
		p.Fatalf("%s never appeared", name)
	}
	text, _ := os.ReadFile(p.path(name))
	return string(text)
}

// A call is a program that has been started, as a client starts a hook: with a console that has no window.
type call struct {
	*testing.T
	cmd    *exec.Cmd
	output *bytes.Buffer
}

func (p *project) start(input, program string, args ...string) call {
	p.Helper()
	c := call{T: p.T, cmd: exec.Command(program, args...), output: &bytes.Buffer{}}
	c.cmd.Dir, c.cmd.Env = p.top, p.env
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = strings.NewReader(input), c.output, c.output
	c.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	c.cmd.WaitDelay = 5 * time.Second
	if err := c.cmd.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { _ = c.cmd.Process.Kill() }) // it has usually ended
	return c
}

// ends waits for an exit code and for texts in the output. One that starts with "!" must not be there.
func (c call) ends(code int, texts ...string) {
	c.Helper()
	_ = c.cmd.Wait() // the exit code is read from its state
	if got := c.cmd.ProcessState.ExitCode(); got != code {
		c.Fatalf("%v: exit code %d, want %d:\n%s", c.cmd.Args[1:], got, code, c.output)
	}
	for _, text := range texts {
		sought, unwanted := strings.CutPrefix(text, "!")
		if strings.Contains(c.output.String(), sought) == unwanted {
			c.Errorf("%v: want %q in:\n%s", c.cmd.Args[1:], text, c.output)
		}
	}
}

func (p *project) git(args ...string) { p.start("", "git", args...).ends(0) }

func (p *project) run(args ...string) call {
	return p.start("", *turngate, append([]string{"run"}, args...)...)
}

// A toolCall is the part of Claude Code's payload that names a tool and its input.
type toolCall map[string]map[string]string

func (p *project) hook(event string, tool toolCall, flags ...string) call {
	payload := map[string]json.RawMessage{}
	fields := map[string]string{"hook_event_name": event, "session_id": "s1", "cwd": p.top}
	for name, input := range tool {
		fields["tool_name"] = name
		payload["tool_input"], _ = json.Marshal(input)
	}
	for name, value := range fields {
		payload[name], _ = json.Marshal(value)
	}
	text, _ := json.Marshal(payload)
	return p.start(string(text), *turngate, append([]string{"hook"}, flags...)...)
}

// A sleeper is a process that a check has started.
type sleeper windows.Handle

// sleeper finds one by the name of its file, and ends it with the test. If it has gone already, it is zero.
func (p *project) sleeper(name string) sleeper {
	pid, _ := strconv.Atoi(p.await("../" + name))
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return 0
	}
	p.Cleanup(func() {
		_ = windows.TerminateProcess(handle, 1)
		sleeper(handle).endsWithin(time.Minute)
		_ = windows.CloseHandle(handle)
	})
	return sleeper(handle)
}

func (s sleeper) endsWithin(limit time.Duration) bool {
	event, _ := windows.WaitForSingleObject(windows.Handle(s), uint32(limit.Milliseconds()))
	return s == 0 || event == windows.WAIT_OBJECT_0
}
