//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// MaxArgumentBytes leaves room for wrappers such as npm, which join their arguments into one of at most 128 KiB.
const MaxArgumentBytes = 96 << 10

// A Supervisor runs commands. Its zero value is ready; Close it when they have ended.
type Supervisor struct {
	once           sync.Once
	err            error
	watchdog       *exec.Cmd
	reader, writer *os.File
	started        atomic.Int64
}

// Close ends the watchdog.
func (s *Supervisor) Close() {
	if s.watchdog != nil {
		s.writer.Close()
		s.reader.Close()
		_ = s.watchdog.Wait()
	}
}

// A tree is a command's shell and everything that it started.
type tree struct {
	leader     *exec.Cmd
	marker     string // an environment entry, which a process keeps even when it leaves the group
	supervisor *Supervisor
}

func (s *Supervisor) start(command Command, output *os.File) (*tree, error) {
	s.once.Do(s.startWatchdog)
	if s.err != nil {
		return nil, s.err
	}
	env, restore := carryLoaderVariables(command.Env)
	argv := []string{"/bin/sh", "-c", register + restore + command.Script, "sh"}
	marker := fmt.Sprintf("TURNGATE_PROCESS=%d.%d", os.Getpid(), s.started.Add(1))
	t := &tree{leader: command.prepare(argv, output), marker: marker, supervisor: s}
	t.leader.Env = append(slices.Clip(env), t.marker)
	t.leader.ExtraFiles = []*os.File{s.writer}
	// In a session of its own, a password prompt fails at once where it would wait on the user's terminal.
	t.leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := t.leader.Start(); err != nil {
		return nil, err
	}
	return t, nil
}

// terminate asks every member to end, waits, and then kills them.
func (t *tree) terminate(wait func()) {
	// Listed before the signal: once a parent has gone, nothing but the marker ties its children to the tree.
	members := t.members([]int{t.leader.Process.Pid})
	t.signal(members, syscall.SIGTERM)
	wait()
	t.signal(t.members(members), syscall.SIGKILL)
}

func (t *tree) signal(members []int, signal syscall.Signal) {
	for _, pid := range members {
		_ = syscall.Kill(-pid, signal) // most lead no group
		_ = syscall.Kill(pid, signal)
	}
}

// A tableRow is one process in the system's table.
type tableRow struct {
	pid, parent int
	belongs     bool // to the command, going by its session or by the marker
}

// members lists the known processes, those in the command's session or with its marker, and all their descendants.
func (t *tree) members(known []int) []int {
	children := map[int][]int{}
	for _, process := range processTable(t.leader.Process.Pid, t.marker) {
		children[process.parent] = append(children[process.parent], process.pid)
		if process.belongs {
			known = append(known, process.pid)
		}
	}
	for i := 0; i < len(known); i++ {
		known = append(known, children[known[i]]...)
		delete(children, known[i])
	}
	slices.Sort(known)
	return slices.Compact(known)
}

// endSession ends the processes that stayed in the command's session, though in another group.
func (t *tree) endSession() {
	t.marker = "" // daemons have it too, and are to live on
	t.signal(t.members(nil), syscall.SIGKILL)
}

// close ends what is left in the command's group. A daemon that left it on purpose, as Gradle's does, lives on.
func (t *tree) close() {
	_ = syscall.Kill(-t.leader.Process.Pid, syscall.SIGKILL)
	_, _ = t.supervisor.writer.WriteString("- " + strconv.Itoa(t.leader.Process.Pid) + "\n")
}

// stopReading ends drain, though a daemon may still hold the pipe.
func stopReading(pipe *os.File, drained <-chan struct{}) {
	_ = pipe.SetReadDeadline(time.Now())
	<-drained
}

func exitCode(cmd *exec.Cmd) int {
	if cmd.ProcessState != nil {
		if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return 128 + int(status.Signal())
		}
	}
	return cmd.ProcessState.ExitCode()
}
