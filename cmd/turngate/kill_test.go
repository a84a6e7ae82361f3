//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var kills = flag.Int("kills", 30, "how many times each test of kill -9 kills turngate")

const (
	promptEvent = `{"hook_event_name":"UserPromptSubmit","session_id":"s"}`
	stopEvent   = `{"hook_event_name":"Stop","session_id":"s"}`
)

// A killSite is a folder in which turngate is killed at seeded moments.
type killSite struct {
	*testing.T
	dir, home string
	random    *rand.Rand
}

func newKillSite(t *testing.T) *killSite {
	return &killSite{T: t, dir: t.TempDir(), home: t.TempDir(), random: rand.New(rand.NewPCG(1, 2))}
}

func (s *killSite) command(stdin string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(stdin)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (s *killSite) run(stdin string, argv ...string) string {
	s.Helper()
	out, err := s.command(stdin, argv...).CombinedOutput()
	if err != nil {
		s.Fatalf("%v: %v: %s", argv, err, out)
	}
	return string(out)
}

func (s *killSite) write(name, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

// beginTurn sends a prompt and writes new code, which is good or bad at random.
func (s *killSite) beginTurn(round int) (code string, bad bool) {
	s.run(promptEvent, "turngate", "hook")
	code, bad = fmt.Sprint("good ", round), s.random.IntN(2) == 0
	if bad {
		code = fmt.Sprint("bad ", round)
	}
	s.write("code", code)
	return code, bad
}

// killOne starts the commands, kills one of them within the given time, and waits for all.
func (s *killSite) killOne(within time.Duration, commands ...*exec.Cmd) {
	for _, cmd := range commands {
		if err := cmd.Start(); err != nil {
			s.Fatal(err)
		}
	}
	time.Sleep(time.Duration(s.random.Int64N(int64(within))))
	_ = commands[s.random.IntN(len(commands))].Process.Kill() // it may have ended already
	for _, cmd := range commands {
		_ = cmd.Wait()
	}
}

// stray is a command that leaves a process, whose command line holds the site's home so that it can be found.
func (s *killSite) stray() string { return fmt.Sprintf("(sleep 600; : %s) >/dev/null 2>&1 &", s.home) }

func (s *killSite) wantNoStray() {
	for tries := 0; ; tries++ {
		processes := s.run("", "ps", "-A", "-ww", "-o", "args")
		if !strings.Contains(processes, s.home) {
			return
		}
		if tries == 100 {
			s.Fatalf("a check outlived turngate:\n%s", processes)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func TestKillAtRandomMoments(t *testing.T) {
	s := newKillSite(t)
	s.write("checks.toml", fmt.Sprintf("check.test.run = '%s sleep 0.01; grep -q good code'", s.stray()))
	s.write("code", "good")
	s.run("", "sh", "-c", "git init -q && git add -A")
	for round := range *kills {
		code, bad := s.beginTurn(round)
		victim := []*exec.Cmd{
			s.command(promptEvent, "turngate", "hook"), s.command(stopEvent, "turngate", "hook"),
			s.command("", "turngate", "run"), s.command("", "turngate", "run", "--staged"),
		}[s.random.IntN(4)]
		s.killOne(40*time.Millisecond, victim)

		if answer := s.run(stopEvent, "turngate", "hook"); (answer != "") != bad {
			t.Fatalf("round %d: after killing %v on %q, Stop said %q", round, victim.Args, code, answer)
		}
		files := s.run("", "git", "status", "--porcelain", "--ignored")
		now, _ := os.ReadFile(filepath.Join(s.dir, "code"))
		if string(now) != code || files != "A  checks.toml\nAM code\n" {
			t.Fatalf("round %d: the user's files changed: %q, %q", round, now, files)
		}
	}
	s.wantNoStray()
}

// Each turn changes the lock file of a worktree, and the check fails if the setup was left half done.
func TestKillBackgroundRunAndSetup(t *testing.T) {
	s := newKillSite(t)
	s.write("checks.toml", fmt.Sprintf(`stop.wait = "20ms"
worktree.setup = 'mkdir -p vendor; echo half >vendor/lock; sleep 0.05; cp composer.lock vendor/lock'
check.test.run = '%s sleep 0.02; cmp composer.lock vendor/lock && grep -q good code'`, s.stray()))
	s.write(".gitignore", "vendor\n")
	worktree := filepath.Join(t.TempDir(), "task")
	s.run("", "sh", "-c", `git init -q && git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm start`)
	s.run("", "git", "worktree", "add", "-q", worktree)
	s.dir = worktree
	s.run("", "turngate", "install", "--client", "claude")
	for round := range *kills {
		code, bad := s.beginTurn(round)
		s.write("composer.lock", code)
		s.run(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"./edit"}}`,
			"turngate", "hook")
		const attended = "CLAUDE_CODE_SESSION_ATTENDED=1"
		s.killOne(120*time.Millisecond, s.command(stopEvent, "env", attended, "turngate", "hook"),
			s.command(stopEvent, "env", attended, "turngate", "hook", "--background"))

		answer := s.run(stopEvent, "turngate", "hook")
		if strings.Contains(answer, "fail") != bad {
			t.Fatalf("round %d: after a kill on %q, Stop said %q", round, code, answer)
		}
	}
	s.wantNoStray()
}
