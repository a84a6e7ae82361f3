package turn

import (
	"turngate/checks/fspath"
	"turngate/runner/state"
)

const shellFile = "shell"

// A Shell says how the environment of the agent's shell differs from that of the session's hooks.
// It holds no variable but PATH, as any other may be a secret.
type Shell struct {
	EnvironmentFile string // a script that the agent's shell runs first
	HookPath        string // the hooks' PATH, if the client adds to it for that shell
}

// KeepShell records what only the start of a session is told.
func (s Session) KeepShell(shell Shell) {
	// As with a turn, a repository with no checks gets no state.
	hasChecks := !s.Root.InGit() || fspath.Lexists(s.Root.ConfigPath())
	if hasChecks && shell != (Shell{}) {
		_ = state.Save(s.path(shellFile), shell) // without it, checks get the hook's own environment
	}
}

// Shell returns what KeepShell recorded.
func (s Session) Shell() Shell {
	shell, _ := state.Load[Shell](s.path(shellFile))
	return shell
}
