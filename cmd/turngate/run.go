package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/cmd/internal/hook"
	"turngate/hookio"
	"turngate/runner"
	"turngate/runner/commit"
	"turngate/runner/process"
	"turngate/runner/report"
	"turngate/runner/staged"
)

const runHelp = `Usage: turngate run [NAME...] [flags]

Runs the checks in checks.toml, or the named ones, in parallel. A check that has passed on
the same inputs is not run again.

  --changed      give {files} only the files that differ from HEAD
  --since REF    give {files} only the files that differ from the merge base with REF
  --staged       check what git is about to commit
  --push         check the commits that git is about to push; takes a pre-push hook's arguments and input
  --fix          run each check's fix command first
  --no-cache     run every check, and keep no pass
  --jobs N       run at most N checks at once (default: 8, or the number of cores)
  --json         print the results as JSON
  --junit FILE   write the results as JUnit XML too
  --verbose      say why each check ran or was skipped

Exits 0 if all passed, 1 if a check failed, 3 if something could not be checked.
An advisory check only warns.

Examples:
  turngate run
  turngate run test lint
  turngate run --changed --fix
  turngate run --since origin/main --junit report.xml
  SKIP=test,lint turngate run --staged
`

// A finishedRun is what a run has to show.
type finishedRun struct {
	results     []runner.Result
	notes       []string
	base        string // the commit that files were compared with, if not HEAD
	interrupted bool
}

func runCommand(args []string) (exitCode, error) {
	var options runOptions
	start := time.Now()
	err := options.parse(args)
	var root checkout.Checkout
	if err == nil {
		root, err = currentCheckout()
	}
	var run finishedRun
	terminal := newTerminal(options.verbose)
	if err == nil {
		terminal.Styled = terminal.Styled && !options.json
		run, err = runChecks(root, options, terminal)
	}
	if errors.Is(err, flag.ErrHelp) {
		return exitOK, err
	}
	if err != nil {
		empty := report.Report{Status: report.Unchecked, Checks: []report.Entry{}, Error: err.Error()}
		return exitUnchecked, errors.Join(err, options.writeForPrograms(empty))
	}
	summary := report.New(run.results, time.Since(start), run.notes)
	summary.Base = run.base
	if run.interrupted && summary.Status == report.Warnings {
		summary.Status = report.Unchecked // Ctrl-C must stop a commit, even during an advisory check
	}
	if len(run.results) > 0 {
		summary.SaveAsLast(root)
	}
	if !options.json {
		err = terminal.Print(summary)
	}
	err = errors.Join(err, options.writeForPrograms(summary), options.annotate(root, run.results))
	switch {
	case summary.Status == report.Failed:
		return exitFailed, err
	case summary.Status == report.Unchecked || err != nil:
		return exitUnchecked, err
	}
	return exitOK, nil
}

func runChecks(root checkout.Checkout, options runOptions, terminal report.Terminal) (finishedRun, error) {
	if err := runner.RefuseRecursion(root); err != nil {
		return finishedRun{}, err
	}
	hook.LeaveAgentShell(root)
	ctx := process.UntilInterrupted()
	staged.Trim(ctx)
	progress := terminal.StartProgress()
	defer progress.Stop()
	request := runner.Request{
		Checkout: root,
		Skip:     checks.SplitNames(os.Getenv("SKIP")),
		Parallel: options.jobs,
		NoCache:  options.noCache,
		Progress: progress.Update,
	}
	judge := runWorkingTree
	if options.staged {
		judge = runStaged
	} else if options.push {
		judge = runPushed
	}
	run, err := judge(ctx, request, options)
	run.interrupted = ctx.Err() != nil
	return run, err
}

// runStaged judges the index that git is about to commit.
func runStaged(ctx context.Context, request runner.Request, options runOptions) (finishedRun, error) {
	outcome, err := commit.Run(ctx, request, options.forCommit())
	return finishedRun{results: outcome.Results, notes: outcome.Notes}, err
}

// runPushed judges the commits that git is about to push. Of the hook's operands, only the remote counts.
func runPushed(ctx context.Context, request runner.Request, options runOptions) (finishedRun, error) {
	push := commit.Push{Refs: options.pushedRefs}
	if len(options.names) > 0 {
		push.Remote = options.names[0]
	}
	outcome, err := commit.RunPush(ctx, request, push, options.forCommit())
	return finishedRun{results: outcome.Results, notes: outcome.Notes, base: outcome.Base}, err
}

func (o runOptions) forCommit() commit.Options {
	return commit.Options{
		Names:       o.names,
		Fix:         o.fix,
		Env:         os.Environ(),
		Unmentioned: hookio.ProjectSettings(),
		Waiting:     func() { fmt.Fprintln(os.Stderr, "turngate: waiting for another commit from this worktree") },
	}
}

func runWorkingTree(ctx context.Context, request runner.Request, options runOptions) (run finishedRun, err error) {
	root := request.Checkout
	dir, _ := os.Getwd() // currentCheckout has just read it
	if unread := checkout.PassedOver(root, dir); len(unread) > 0 {
		run.notes = append(run.notes, report.PassedOver(unread))
	}
	request.Config, err = loadChecks(root, run.notes)
	if err != nil {
		return run, err
	}
	selected, err := request.Config.Select(options.names, checks.OnRun)
	if err != nil {
		return run, err
	}
	request.Jobs = runner.Whole(selected)
	if options.changed {
		request.Jobs, err = runner.Uncommitted(ctx, root, selected)
		if err != nil {
			return run, fmt.Errorf("--changed needs a git repository: %w", err)
		}
	}
	if options.since != "" {
		run.base, err = runner.MergeBase(ctx, root, options.since)
		if err == nil {
			request.Jobs, err = runner.Since(ctx, root, selected, run.base)
		}
		if err != nil {
			return run, fmt.Errorf("--since: %w", err)
		}
	}
	if options.fix {
		run.notes = append(run.notes, report.FixNotes(runner.Fix(ctx, request))...)
	}
	run.results = runner.Run(ctx, request)
	return run, nil
}

// loadChecks fails unless there is something to run. hints may explain why there is no file.
func loadChecks(root checkout.Checkout, hints []string) (checks.Config, error) {
	config, err := checks.Load(root.ConfigPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		advice := cmp.Or(strings.Join(hints, "; "), `"turngate init" writes one`)
		err = fmt.Errorf("there is no checks.toml in %s; %s", root.Top, advice)
	case err == nil && len(config.Checks) == 0:
		err = fmt.Errorf(`%s has no checks; add a table like [check.test], and under it run = "make test"`, config.Path)
	}
	return config, err
}
