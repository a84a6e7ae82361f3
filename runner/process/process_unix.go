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

// A family is a command's shell and everything that it started.
type family struct {
	leader     *exec.Cmd
	badge      string // an environment entry, which a process keeps even when it leaves the group
	supervisor *Supervisor
}

func (s *Supervisor) start(command Command, output *os.File) (*family, error) {
	s.once.Do(s.startWatchdog)
	if s.err != nil {
		return nil, s.err
	}
	env, restore := carryLoaderVariables(command.Env)
	argv := []string{"/bin/sh", "-c", enlist + restore + command.Script, "sh"}
	badge := fmt.Sprintf("TURNGATE_PROCESS=%d.%d", os.Getpid(), s.started.Add(1))
	f := &family{leader: command.prepare(argv, output), badge: badge, supervisor: s}
	f.leader.Env = append(slices.Clip(env), f.badge)
	f.leader.ExtraFiles = []*os.File{s.writer}
	// In a session of its own, a password prompt fails at once where it would wait on the user's terminal.
	f.leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := f.leader.Start(); err != nil {
		return nil, err
	}
	return f, nil
}

// terminate asks every member to end, waits, and then insists.
func (f *family) terminate(wait func()) {
	// Listed before the signal: once a parent has gone, nothing but the badge ties its children to the family.
	members := f.members([]int{f.leader.Process.Pid})
	f.signal(members, syscall.SIGTERM)
	wait()
	f.signal(f.members(members), syscall.SIGKILL)
}

func (f *family) signal(members []int, signal syscall.Signal) {
	for _, pid := range members {
		_ = syscall.Kill(-pid, signal) // most lead no group
		_ = syscall.Kill(pid, signal)
	}
}

// A relative is one row of the system's process table.
type relative struct {
	pid, parent int
	known       bool // by its session or badge
}

func (f *family) members(known []int) []int {
	children := map[int][]int{}
	for _, process := range processTable(f.leader.Process.Pid, f.badge) {
		children[process.parent] = append(children[process.parent], process.pid)
		if process.known {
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

// evict ends the processes that stayed in the command's session, though in another group.
func (f *family) evict() {
	f.badge = "" // which daemons wear too
	f.signal(f.members(nil), syscall.SIGKILL)
}

// close ends what is left in the command's group. A daemon that left it on purpose, as Gradle's does, lives on.
func (f *family) close() {
	_ = syscall.Kill(-f.leader.Process.Pid, syscall.SIGKILL)
	_, _ = f.supervisor.writer.WriteString("- " + strconv.Itoa(f.leader.Process.Pid) + "\n")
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
