package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/cmd/internal/hook"
	"turngate/guard"
	"turngate/guard/shell"
	"turngate/hookio"
)

const explainHelp = `Show what the guard would say to an agent that works in this checkout: the verdict,
the rule, and the writes that it saw. Nothing is run. The exit code is 0 whatever the verdict.

Usage:
  turngate explain [--plan] PATH...        an edit of these files
  turngate explain [--plan] -c 'COMMAND'   a bash or zsh command

Flags:
  --plan   judge as in plan mode

Examples:
  turngate explain config/release.json
  turngate explain -c 'cd ../app && git commit -am wip'
  turngate explain --plan -c 'make build'
`

func explainCommand(args []string) (exitCode, error) {
	flags := flag.NewFlagSet("explain", flag.ContinueOnError)
	plan := flags.Bool("plan", false, "")
	command := flags.String("c", "", "")
	files, err := parseFlags(flags, explainHelp, args)
	if err != nil {
		return exitUnchecked, err
	}
	if (*command == "") == (len(files) == 0) {
		const usage = `explain takes either a path or -c with a quoted command; see "turngate explain --help"`
		return exitUnchecked, errors.New(usage)
	}
	root, err := currentCheckout()
	if err != nil {
		return exitUnchecked, err
	}
	dir, _ := os.Getwd() // currentCheckout has just read it
	event := hookio.Terminal(dir)
	event.Plan = *plan
	event.Tool = hookio.Tool{Name: "Edit", Action: hookio.EditsFiles, Writes: files}
	if *command != "" {
		event.Tool = hookio.Tool{Name: "Bash", Action: hookio.RunsShell, Command: *command}
	}
	verdict := hook.Judge(event, root, nil)
	fmt.Print(explanation(verdict, root.Top))
	for _, file := range passedOver(root, dir, verdict) {
		fmt.Printf("note:    %s is not read, so it protects nothing; only the one at the top counts\n", guard.Quote(file))
	}
	return exitOK, nil
}

// passedOver lists the checks.toml files in subfolders that a user might expect to have a say in a verdict.
func passedOver(root checkout.Checkout, dir string, verdict guard.Verdict) []string {
	files := checkout.PassedOver(root, dir)
	for _, finding := range verdict.Findings {
		files = append(files, checkout.PassedOver(root, filepath.FromSlash(finding.Path))...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func explanation(verdict guard.Verdict, top string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "verdict: %s\n", verdict.Decision)
	if verdict.Decision != guard.NoOpinion {
		fmt.Fprintf(&text, "rule:    %s\n", verdict.Rule)
		if verdict.Pattern != "" {
			fmt.Fprintf(&text, "pattern: %s\n", guard.Words(verdict.Pattern))
		}
		fmt.Fprintf(&text, "reason:  %s\n", verdict.Reason)
	}
	fmt.Fprintf(&text, "root:    %s\n", guard.Quote(top))
	if len(verdict.Findings) == 0 {
		return text.String() + "effects: none seen\n"
	}
	text.WriteString("effects:\n")
	for _, f := range verdict.Findings {
		what := f.Op.String() + " " + guard.Quote(filepath.FromSlash(f.Path))
		switch f.Op {
		case shell.Run:
			what = "run in " + cmp.Or(guard.Quote(filepath.FromSlash(f.Path)), "an unknown folder") + ": " + guard.Words(f.Note)
		case shell.Disarm:
			what = f.Note
		case shell.Disturb:
			what += ": " + guard.Words(f.Note)
		}
		what += " (" + guard.Words(cmp.Or(f.By, "shell")) + ")"
		if f.Pattern != "" {
			what += ", matching " + guard.Quote(f.Pattern)
		}
		fmt.Fprintf(&text, "  %-10s  %-16s  %s\n", f.Decision, f.Rule, what)
	}
	return text.String()
}
