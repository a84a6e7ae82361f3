package hookio

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// WatchClient returns a test of whether the client that started this hook is still running.
// A client that is killed tells its background hooks nothing.
func (e Event) WatchClient() func() bool {
	pid, err := strconv.Atoi(os.Getenv(e.adapter().traits().processVariable))
	if err != nil {
		pid = os.Getppid()
	}
	return func() bool {
		process, err := os.FindProcess(pid)
		if err != nil {
			return false
		}
		defer process.Release() //nolint:errcheck // it only frees a handle
		// Windows has no null signal, but finds only a process that exists.
		return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
	}
}

// IsAttended says that a person is watching the session, and so could be shown a later result.
func (e Event) IsAttended() bool { return os.Getenv(e.adapter().traits().attendedVariable) == "1" }
