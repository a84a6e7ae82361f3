package turn

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/git"
	"turngate/runner/state"
)

// A Session is one thread's files. They are in the main checkout's state, where every worktree finds them.
//
// What a tool call has to tell is told with empty files, as a system call or two is all that it can afford.
type Session struct {
	Root   checkout.Checkout
	Skip   []string // the checks that the user has Stop leave out
	dir    string
	thread string
}

const (
	mainThread = "main"
	// The prompt leaves this file and the first call that could write removes it.
	// That way round, a full disk cannot hide a write.
	quietFile = "quiet"
	// A Stop leaves this one in the same way, to show whether the agent wrote again before the next prompt.
	stoppedFile = "stopped"
	// One such file per thread and checkout says that the record already has it for this turn.
	enteredPrefix = "entered-"
	// This one says that the turn ran a program in a root that is no repository.
	programFile = "program"
	// One such file per subagent or late run holds what it has for the user.
	noticePrefix = "notice-"
	// One such file per warning says that it has been given, if once in a session is enough.
	toldPrefix    = "told-"
	worktreesFile = "worktrees"
)

// NewSession names a session's main thread, or with an agent, a subagent that has its own worktree.
func NewSession(root checkout.Checkout, id, agent string) Session {
	dir := filepath.Join(root.SharedStateDir(), "sessions", state.FileName(id))
	s := Session{Root: root, dir: dir, thread: mainThread}
	if agent != "" {
		s.thread = "agent-" + state.FileName(agent)
	}
	return s
}

func (s Session) path(name string) string { return filepath.Join(s.dir, name) }

func (s Session) has(name string) bool { return fspath.Lexists(s.path(name)) }

// leave makes an empty file. Each is so defined that the lack of it only costs work.
func (s Session) leave(name string) {
	if !s.has(name) {
		_ = state.WriteFile(s.path(name), nil, 0o600)
	}
}

func (s Session) remove(name string) { _ = os.Remove(s.path(name)) }

// MayRunChecksOf says whether the user has asked for a checkout's checks to run: it is of the repository in
// which the hooks are registered, or of one in which turngate was installed. A stranger's clone is neither.
func (s Session) MayRunChecksOf(c checkout.Checkout) bool {
	return c.InGit() && c.CommonDir == s.Root.CommonDir || c.Installed()
}

func (s Session) load() Record {
	record, _ := state.Load[Record](s.path(s.thread))
	return record
}

// update changes the record under a lock, as parallel tool calls share it.
func (s Session) update(ctx context.Context, change func(*Record)) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	unlock, err := state.Lock(ctx, s.path(s.thread+".lock"), nil)
	if err != nil {
		return err
	}
	defer unlock()
	record := s.load()
	change(&record)
	err = state.Save(s.path(s.thread), record)
	if err != nil {
		// A record that missed a turn would vouch for too much. With none, every check runs.
		s.remove(s.thread)
	}
	return err
}

// NoteWrite records that a call in this turn could write.
func (s Session) NoteWrite() {
	if s.thread == mainThread {
		s.remove(quietFile)
		s.remove(stoppedFile)
	}
}

// NoteProgram records that a call runs a program in the root. Under a plain folder, it may write in any repository.
func (s Session) NoteProgram() {
	if !s.Root.InGit() && s.has(mainThread) {
		s.leave(programFile)
	}
}

// noteStop leaves the file that the next write removes. Without it, the baselines stay where they are.
func (s Session) noteStop(record Record) {
	if record.Prompted && s.thread == mainThread {
		s.leave(stoppedFile)
	}
}

func (s Session) enteredFile(c checkout.Checkout) string {
	return enteredPrefix + s.thread + "-" + c.ID()
}

func (s Session) forgetEntries() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), enteredPrefix+s.thread+"-") {
			s.remove(entry.Name())
		}
	}
}

// AddWorktree records a worktree that the session is about to create, which then counts as its own.
func (s Session) AddWorktree(top string) {
	if file, err := state.Open(s.path(worktreesFile), os.O_WRONLY|os.O_APPEND); err == nil {
		_, _ = file.WriteString(top + "\x00") // if this fails the guard refuses writes there, and says how to enter it
		file.Close()
	}
}

// Worktrees lists what AddWorktree recorded.
func (s Session) Worktrees() []string {
	data, _ := os.ReadFile(s.path(worktreesFile))
	return git.Fields(data)
}
