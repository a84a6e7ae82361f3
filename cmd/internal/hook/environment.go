package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/turn"
)

// EnvironmentFlag makes "turngate hook" print its environment, each variable before a NUL. No program that
// does so is on every system.
const EnvironmentFlag = "--environment"

// scriptLimit leaves a prompt's hook the time for its fingerprint.
const scriptLimit = 20 * time.Second

// noteShell records at a session's start how the agent's shell will differ from the hooks.
// The scripts are read later, since other hooks are writing them now.
func noteShell(event hookio.Event, session turn.Session) {
	shell := turn.Shell{EnvironmentFile: event.EnvironmentFile()}
	if event.AddsToShellPath() {
		shell.HookPath = os.Getenv("PATH")
	}
	session.KeepShell(shell)
}

// LeaveAgentShell gives the agent's own run the environment that the session's Stop will have.
func LeaveAgentShell(root checkout.Checkout) {
	hookio.LeaveAgentShell()
	id := hookio.ShellSession()
	if id == "" {
		return
	}
	if hookPath := turn.NewSession(root, id, "").Shell().HookPath; hookPath != "" {
		_ = os.Setenv("PATH", runner.WithoutAddedFolders(os.Getenv("PATH"), hookPath))
	}
}

// joinAgentShell gives this process, and so the checks and their keys, the variables of the agent's shell.
// It returns a notice if it could not. The guard must not call it, as it may start a process.
func joinAgentShell(ctx context.Context, event hookio.Event, session turn.Session) (notice string) {
	event.LeaveClient()
	scripts := hookio.EnvironmentScripts(cmp.Or(session.Shell().EnvironmentFile, event.EnvironmentFile()))
	if len(scripts) == 0 {
		return ""
	}
	variables, err := environmentAfter(ctx, scripts, event.Root)
	if err != nil {
		const text = "turngate: the checks ran without the variables that %s sets for the agent's shell: %v"
		return fmt.Sprintf(text, strings.Join(scripts, " and "), err)
	}
	os.Clearenv()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // fails only for Windows's nameless entries
	}
	return ""
}

// environmentAfter runs scripts as the agent's shell does, and returns the variables that a command then gets.
// What they print is dropped, and the values pass through a pipe alone.
func environmentAfter(ctx context.Context, scripts []string, dir string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, script := range scripts {
		fmt.Fprintf(&text, ". %s >/dev/null\n", checks.ShellWord(filepath.ToSlash(script)))
	}
	fmt.Fprintf(&text, "exec %s hook %s\n", checks.ShellWord(filepath.ToSlash(self)), EnvironmentFlag)

	ctx, cancel := context.WithTimeout(ctx, scriptLimit)
	defer cancel()
	shell := exec.CommandContext(ctx, agentShell(), "-c", text.String())
	shell.Dir, shell.WaitDelay = dir, 100*time.Millisecond // a script may leave a daemon that holds the pipe
	out, err := shell.Output()
	list, complete := strings.CutSuffix(string(out), "\x00")
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("it did not end within %v", scriptLimit)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, err
	case !complete:
		return nil, errors.New("it ends the shell")
	}
	return strings.Split(list, "\x00"), nil
}

// agentShell chooses as Claude Code does, which takes only bash or zsh.
func agentShell() string {
	for _, shell := range []string{os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL"), "bash", "zsh"} {
		name := filepath.Base(shell)
		isKnown := strings.Contains(name, "bash") || strings.Contains(name, "zsh")
		if path, err := exec.LookPath(shell); isKnown && err == nil {
			return path
		}
	}
	return "sh"
}
