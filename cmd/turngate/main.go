// Turngate guards a coding agent's writes and verifies its work.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"turngate/checks"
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

// version is set by the release build.
var version string

const usage = `turngate guards a coding agent's writes and verifies its work.

Usage:
  turngate init        write a checks.toml for this project, then install
  turngate run         run the checks
  turngate log         show the last run, or one check's whole output
  turngate explain     show the guard's verdict on a path or a command
  turngate allow       open a folder or another worktree to the agent for twelve hours
  turngate doctor      say whether the hooks will fire and work
  turngate install     register the hooks with clients and git
  turngate uninstall   remove them again
  turngate hook        answer one client event from stdin

Examples:
  turngate init
  turngate run test lint
  turngate run --changed --fix
  turngate explain -c 'rm -rf ../app/dist'

"turngate COMMAND --help" describes a command; "turngate --version" prints the version.
`

func main() {
	// What cannot be recovered from then ends in a signal, and not in exit code 2.
	debug.SetTraceback("crash")
	growStack(0)
	packaged.Follow()
	code, err := dispatch(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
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
	switch args[0] {
	case "hook":
		return hookCommand(args[1:])
	case "run":
		return runCommand(args[1:])
	case "log":
		return logCommand(args[1:])
	case "explain":
		return explainCommand(args[1:])
	case "allow":
		return allowCommand(args[1:])
	case "init":
		return initCommand(args[1:])
	case "doctor":
		return doctorCommand(args[1:])
	case "install":
		return installCommand(args[1:])
	case "uninstall":
		return uninstallCommand(args[1:])
	case process.EndSessionsFlag:
		process.EndSessions(args[1:])
		return exitOK, nil
	case "help", "--help", "-help", "-h":
		if len(args) > 1 && args[0] == "help" {
			return dispatch([]string{args[1], "--help"})
		}
		fmt.Print(usage)
		return exitOK, nil
	case "version", "--version", "-version":
		fmt.Println("turngate", buildVersion())
		return exitOK, nil
	}
	commands := []string{"init", "run", "log", "explain", "allow", "doctor", "install", "uninstall", "hook"}
	if guess := checks.Nearest(args[0], commands); guess != "" {
		return exitUnchecked, fmt.Errorf("unknown command %q; did you mean %q?", args[0], guess)
	}
	return exitUnchecked, fmt.Errorf(`unknown command %q; "turngate --help" lists them`, args[0])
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
