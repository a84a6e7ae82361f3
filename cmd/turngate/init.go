package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/detect"
	"turngate/checks/fspath"
	"turngate/cmd/internal/doctor"
	"turngate/cmd/internal/install"
	"turngate/runner/git"
)

const initHelp = `Usage: turngate init [--no-install]

Reads the project, writes a checks.toml at its top, and runs "turngate install".
It runs none of the project's commands, and never overwrites a checks.toml.

  --no-install   only write checks.toml
`

func initCommand(args []string) (exitCode, error) {
	flags := flag.NewFlagSet("init", flag.ContinueOnError)
	noInstall := flags.Bool("no-install", false, "")
	if err := parseOnlyFlags(flags, initHelp, args); err != nil {
		return exitUnchecked, err
	}
	root, err := currentCheckout()
	if err != nil {
		return exitUnchecked, err
	}
	next := `next: "turngate run" tries the checks`
	if fspath.Lexists(root.ConfigPath()) {
		printEntry("kept", install.Display(root.Top, root.ConfigPath())+", which was there already")
	} else if proposal, err := writeFirstConfig(root); err != nil {
		return exitUnchecked, err
	} else if len(proposal.Checks) == 0 {
		next = `next: add a check to checks.toml; "turngate run" tries it`
	}
	if *noInstall {
		fmt.Println(next + `, and "turngate install" registers the hooks`)
		return exitOK, nil
	}
	if err := (installFlags{}).install(); err != nil {
		return exitUnchecked, err
	}
	fmt.Println(next + `, and "turngate doctor" the hooks`)
	return exitOK, nil
}

func writeFirstConfig(root checkout.Checkout) (detect.Proposal, error) {
	files, err := projectFiles(root)
	if err != nil {
		return detect.Proposal{}, err
	}
	proposal := detect.Project(os.DirFS(root.Top), files, doctor.NestedWorktrees(root)...)
	text := proposal.TOML()
	if _, err := checks.Parse(checkout.ConfigName, text); err != nil {
		return proposal, fmt.Errorf("could not word this project's checks; write checks.toml by hand: %w", err)
	}
	file, err := os.OpenFile(root.ConfigPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return proposal, err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		return proposal, errors.Join(err, os.Remove(file.Name()))
	}
	describeProposal(proposal)
	return proposal, nil
}

func describeProposal(proposal detect.Proposal) {
	if len(proposal.Checks) == 0 {
		printEntry("found", "no tests or linters that turngate knows")
		printEntry("wrote", "checks.toml, with an example to fill in")
	} else {
		printEntry("found", strings.Join(proposal.Found, ", "))
		width := 0
		for _, c := range proposal.Checks {
			width = max(width, len(c.Name))
		}
		text := "checks.toml; read it, and commit it"
		for _, c := range proposal.Checks {
			text += fmt.Sprintf("\n  %-*s  %s", width, c.Name, c.Run)
		}
		if proposal.Setup != "" {
			text += "\nin a new worktree it first runs: " + proposal.Setup
		}
		printEntry("wrote", text)
	}
	for _, note := range proposal.Notes {
		printEntry("note", note)
	}
}

// projectFiles lists what is tracked, or untracked and not ignored, without reading any of it.
func projectFiles(root checkout.Checkout) ([]string, error) {
	if !root.InGit() {
		return detect.Walk(os.DirFS(root.Top)), nil
	}
	out, err := git.Run(context.Background(), root.Top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return git.Fields(out), err
}
