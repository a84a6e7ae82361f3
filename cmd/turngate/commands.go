package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"turngate/checks"
)

// A command is the one definition of a subcommand, for the dispatch, the usage text and completion.
// It must parse its flags before it does anything, since completion learns of them by asking for its help.
type command struct {
	name     string
	summary  string
	run      func(args []string) (exitCode, error)
	operands valueKind
}

// commands are in the order of the usage text.
func commands() []command {
	return []command{
		{name: "init", run: initCommand, summary: "write a checks.toml for this project, then install"},
		{name: "run", run: runCommand, operands: checkNames, summary: "run the checks"},
		{name: "log", run: logCommand, operands: checkNames, summary: "show the last run, or one check's whole output"},
		{name: "explain", run: explainCommand, operands: fileNames,
			summary: "show the guard's verdict on a path or a command"},
		{name: "allow", run: allowCommand, operands: fileNames,
			summary: "open a folder or another worktree to the agent for twelve hours"},
		{name: "doctor", run: doctorCommand, summary: "say whether the hooks will fire and work"},
		{name: "install", run: installCommand, summary: "register the hooks with clients and git"},
		{name: "uninstall", run: uninstallCommand, summary: "remove them again"},
		{name: "completion", run: completionCommand, operands: shellNames, summary: "print a shell's completion script"},
		{name: "schema", run: schemaCommand, summary: "print the JSON schema of checks.toml"},
		{name: "hook", run: hookCommand, summary: "answer one client event from stdin"},
	}
}

func findCommand(name string) (command, bool) {
	for _, c := range commands() {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}

func unknownCommand(name string) error {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	if guess := checks.Nearest(name, names); guess != "" {
		return fmt.Errorf("unknown command %q; did you mean %q?", name, guess)
	}
	return fmt.Errorf(`unknown command %q; "turngate --help" lists them`, name)
}

func usage() string {
	var list strings.Builder
	for _, c := range commands() {
		fmt.Fprintf(&list, "  turngate %-11s %s\n", c.name, c.summary)
	}
	return `turngate guards a coding agent's writes and verifies its work.

Usage:
` + list.String() + `
Examples:
  turngate init
  turngate run test lint
  turngate run --changed --fix
  turngate explain -c 'rm -rf ../app/dist'

"turngate COMMAND --help" describes a command; "turngate --version" prints the version.
`
}

const schemaHelp = `Usage: turngate schema

Prints the JSON schema of checks.toml, with which an editor completes and explains its keys.

Example:
  turngate schema > checks.schema.json   and start checks.toml with "#:schema ./checks.schema.json"
`

func schemaCommand(args []string) (exitCode, error) {
	err := parseOnlyFlags(flag.NewFlagSet("schema", flag.ContinueOnError), schemaHelp, args)
	if err == nil {
		_, err = os.Stdout.Write(checks.JSONSchema())
	}
	return doneUnless(err)
}
