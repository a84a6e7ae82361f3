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

var kills = flag.Int("kills", 30, "how many times TestKillAtRandomMoments kills turngate")

func TestKillAtRandomMoments(t *testing.T) {
	repo, home := t.TempDir(), t.TempDir()
	command := func(stdin string, argv ...string) *exec.Cmd {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Stdin = repo, strings.NewReader(stdin)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		return cmd
	}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(repo, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The shell's command line holds the repository's path, by which a stray one is found.
	write("checks.toml", fmt.Sprintf("check.test.run = '(sleep 600; : %s) >/dev/null 2>&1 & sleep 0.01; grep -q good code'", repo))
	write("code", "good")
	if out, err := command("", "sh", "-c", "git init -q && git add -A").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const prompt, stop = `{"hook_event_name":"UserPromptSubmit","session_id":"s"}`, `{"hook_event_name":"Stop","session_id":"s"}`
	random := rand.New(rand.NewPCG(1, 2))
	for round := range *kills {
		if err := command(prompt, "turngate", "hook").Run(); err != nil {
			t.Fatal(err)
		}
		bad := random.IntN(2) == 0
		code := fmt.Sprint("good ", round)
		if bad {
			code = fmt.Sprint("bad ", round)
		}
		write("code", code)
		victim := []*exec.Cmd{
			command(prompt, "turngate", "hook"), command(stop, "turngate", "hook"),
			command("", "turngate", "run"), command("", "turngate", "run", "--staged"),
		}[random.IntN(4)]
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		_ = victim.Process.Kill() // it may have ended already
		_ = victim.Wait()

		answer, err := command(stop, "turngate", "hook").Output()
		if err != nil || (len(answer) > 0) != bad {
			t.Fatalf("round %d: after killing %v on %q, Stop said %q, %v", round, victim.Args, code, answer, err)
		}
		files, _ := command("", "git", "status", "--porcelain", "--ignored").Output()
		if now, _ := os.ReadFile(filepath.Join(repo, "code")); string(now) != code || string(files) != "A  checks.toml\nAM code\n" {
			t.Fatalf("round %d: the user's files changed: %q, %q", round, now, files)
		}
	}
	for tries := 0; ; tries++ {
		processes, err := exec.Command("ps", "-A", "-ww", "-o", "args").Output()
		if err == nil && !strings.Contains(string(processes), repo) {
			return
		} else if tries == 100 {
			t.Fatalf("a check outlived turngate (%v):\n%s", err, processes)
		}
		time.Sleep(100 * time.Millisecond)
	}
}
