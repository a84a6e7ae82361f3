// Turngate guards a coding agent's writes and verifies its work.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"turngate/cmd/internal/packaged"
	"turngate/runner/excerpt"
	"turngate/runner/process"
)

// An exitCode is how the program ends.
type exitCode int

const (
	exitOK        exitCode = 0
	exitFailed    exitCode = 1
	exitWake      exitCode = 2 // only for the hook that is there to wake the agent, as clients read it as "block"
	exitUnchecked exitCode = 3 // also for any command that cannot do its job
)

// doneUnless ends a command whose only way to fail is an error.
func doneUnless(err error) (exitCode, error) {
	if err != nil {
		return exitUnchecked, err
	}
	return exitOK, nil
}

// version is set by the release build.
var version string

func main() {
	// What cannot be recovered from then ends in a signal, and not in exit code 2.
	debug.SetTraceback("crash")
	growStack(0)
	packaged.Follow()
	code, err := dispatch(os.Args[1:])
	if help, isHelp := errors.AsType[*helpRequest](err); isHelp {
		fmt.Print(help.text)
		code = exitOK
	} else if err != nil {
		fmt.Fprintln(asPlainText(os.Stderr), "turngate:", excerpt.Clean(err.Error()))
	}
	os.Exit(int(code))
}

// growStack has the stack grow once, while it is shallow. Growing step by step inside the parsers reads
// the binary's frame tables from all over the file, and those page faults are much of a hook call's time.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[i] = 1
	return frame[i/2]
}

func dispatch(args []string) (code exitCode, err error) {
	// Left alone, a panic exits with 2.
	defer func() {
		if cause := recover(); cause != nil {
			code, err = exitUnchecked, fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	if len(args) == 0 {
		return bareCommand()
	}
	if args[0] == "hook" {
		return hookCommand(args[1:]) // every tool call comes this way, and need not build the table
	}
	if c, known := findCommand(args[0]); known {
		return c.run(args[1:])
	}
	switch args[0] {
	case completeWords, completeLine:
		return completeCommand(args[0], args[1:])
	case process.EndSessionsFlag:
		process.EndSessions(args[1:])
		return exitOK, nil
	case "help", "--help", "-help", "-h":
		if len(args) > 1 && args[0] == "help" {
			return dispatch([]string{args[1], "--help"})
		}
		fmt.Print(usage())
		return exitOK, nil
	case "version", "--version", "-version":
		fmt.Println("turngate", buildVersion())
		return exitOK, nil
	}
	return exitUnchecked, unknownCommand(args[0])
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
