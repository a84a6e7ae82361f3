package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// MaxArgumentBytes leaves room for .cmd wrappers, whose command line ends at 8,191 characters.
const MaxArgumentBytes = 6 << 10

// The shell waits for its input to close, so it starts nothing before it is in the job. It takes the script from a
// variable, as MSYS2 silently cuts an argument off at 8,192 characters.
const launcher = `read -r _; exec </dev/null; eval "unset TURNGATE_SCRIPT; $TURNGATE_SCRIPT"`

// A Supervisor runs commands. Its zero value is ready; Close it when they have ended.
type Supervisor struct{}

// Close has nothing to do: Windows ends a job when its last handle closes, even if turngate is killed.
func (s *Supervisor) Close() {}

// A tree is a command's shell and everything that it started.
type tree struct {
	leader *exec.Cmd
	job    windows.Handle
}

func (s *Supervisor) start(command Command, output *os.File) (*tree, error) {
	shell, err := findShell()
	if err != nil {
		return nil, err
	}
	t := &tree{leader: command.prepare([]string{shell, "-c", launcher, "sh"}, output)}
	t.leader.Env = append(slices.Clip(t.leader.Env), "TURNGATE_SCRIPT="+command.Script)
	t.leader.SysProcAttr = &syscall.SysProcAttr{
		CmdLine:       ShellCommandLine(t.leader.Args),
		CreationFlags: windows.CREATE_NEW_PROCESS_GROUP,
	}
	var gate io.Closer
	gate, err = t.leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	if err := t.leader.Start(); err != nil {
		return nil, err
	}
	if err := t.confine(); err != nil {
		_ = t.leader.Process.Kill()
		t.close()
		return nil, errors.Join(err, t.leader.Process.Release())
	}
	return t, nil
}

// Git for Windows puts git on PATH, but not the sh that comes with it.
func findShell() (string, error) {
	if shell, err := exec.LookPath("sh"); err == nil {
		return shell, nil
	}
	if git, err := exec.LookPath("git"); err == nil {
		if shell, err := exec.LookPath(filepath.Join(filepath.Dir(git), "..", "bin", "sh.exe")); err == nil {
			return shell, nil
		}
	}
	return "", errors.New("no sh was found; install Git for Windows")
}

// stopReading ends drain, though a daemon may still hold the pipe. A pipe here has no deadline, but a read that is
// waiting can be cancelled.
func stopReading(pipe *os.File, drained <-chan struct{}) {
	raw, _ := pipe.SyscallConn() // it fails only for no file
	for !await(drained, 50*time.Millisecond) {
		_ = raw.Control(func(handle uintptr) { _ = windows.CancelIoEx(windows.Handle(handle), nil) })
	}
}

// EndSessions has nothing to do, as there is no watchdog.
func EndSessions([]string) {}

func exitCode(cmd *exec.Cmd) int { return cmd.ProcessState.ExitCode() }
