package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// MaxArgumentBytes leaves room for .cmd wrappers, whose command line ends at 8,191 characters.
const MaxArgumentBytes = 6 << 10

// The shell waits for its input to close, so it starts nothing before it is in the job.
const awaitJob = `read -r _; exec </dev/null; `

// A Supervisor runs commands. Its zero value is ready; Close it when they have ended.
type Supervisor struct{}

// Close has nothing to do: Windows ends a job when its last handle closes, even if turngate is killed.
func (s *Supervisor) Close() {}

// A family is a command's shell and everything that it started.
type family struct {
	leader *exec.Cmd
	job    windows.Handle
}

func (s *Supervisor) start(command Command, output *os.File) (*family, error) {
	shell, err := findShell()
	if err != nil {
		return nil, err
	}
	f := &family{leader: command.prepare([]string{shell, "-c", awaitJob + command.Script, "sh"}, output)}
	f.leader.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	var gate io.Closer
	gate, err = f.leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	if err := f.leader.Start(); err != nil {
		return nil, err
	}
	if err := f.confine(); err != nil {
		_ = f.leader.Process.Kill()
		f.close()
		return nil, errors.Join(err, f.leader.Process.Release())
	}
	return f, nil
}

func (f *family) confine() (err error) {
	f.job, err = windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	held := f.leader.Process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(f.job, windows.Handle(handle))
	})
	return errors.Join(held, err)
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

func (f *family) terminate(func()) { _ = windows.TerminateJobObject(f.job, 1) }

func (f *family) evict() {}

func (f *family) close() { _ = windows.CloseHandle(f.job) }

func exitCode(cmd *exec.Cmd) int { return cmd.ProcessState.ExitCode() }
