// Package process runs a shell command so that it cannot hang its caller or outlive it.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	// How long a command that has been asked to end may clean up.
	termGrace = 400 * time.Millisecond
	// How long a child that outlives the command may still print, as tee does.
	outputGrace = 200 * time.Millisecond
)

// EndSessionsFlag is the argument with which the watchdog starts this program, for main to call EndSessions.
const EndSessionsFlag = "--end-sessions"

// A Command is a script for sh. It gets no input and no terminal.
type Command struct {
	Script string
	Args   []string
	Dir    string
	Env    []string
	Output io.Writer // stdout and stderr together; its errors are ignored
}

// Run returns the command's exit code, which is 128+N after signal N. When ctx ends first, it ends
// the command's whole process tree and returns ctx's cause.
func (s *Supervisor) Run(ctx context.Context, command Command) (int, error) {
	if ctx.Err() != nil {
		return -1, context.Cause(ctx)
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return -1, err
	}
	defer reader.Close()
	processes, err := s.start(command, writer)
	writer.Close()
	if err != nil {
		return -1, err
	}
	drained, exited := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(drained)
		drain(reader, command.Output)
	}()
	go func() {
		defer close(exited)
		_ = processes.leader.Wait() // the exit code is read from its state
	}()

	code := -1
	select {
	case <-exited:
		code = exitCode(processes.leader)
		if !await(drained, outputGrace) {
			processes.endSession()
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
		processes.terminate(func() { await(exited, termGrace) })
		await(exited, outputGrace) // a process stuck in the kernel cannot be waited for
	}
	processes.close()
	stopReading(reader, drained)
	return code, err
}

// drain copies until every writer is gone, or until the deadline tells it that the command has ended.
func drain(pipe *os.File, output io.Writer) {
	buffer := make([]byte, 64<<10)
	for last := false; ; {
		n, err := pipe.Read(buffer)
		if n > 0 {
			_, _ = output.Write(buffer[:n])
		}
		if last || err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		last = err != nil
		if last {
			// A passed deadline fails the read even if the pipe holds the command's final lines.
			_ = pipe.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
		}
	}
}

func await(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

func (c Command) prepare(argv []string, output *os.File) *exec.Cmd {
	cmd := exec.Command(argv[0], append(argv[1:], c.Args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, output, output
	return cmd
}
