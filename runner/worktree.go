package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"turngate/runner/excerpt"
	"turngate/runner/process"
	"turngate/runner/worktree"
)

// SetUp runs the [worktree] setup command if it is due. If it ran and did not pass, no check may.
// It does nothing for a request that runs in the commit's copy, which takes its dependencies from the worktree:
// a commit must call it before it looks at the working tree.
func SetUp(ctx context.Context, request Request) (result Result, ran bool) {
	setup := worktree.SetupOf(request.Checkout, request.Config)
	if request.Copy.Top != "" || !setup.Due() {
		return Result{}, false
	}
	tell := func(result Result) {
		if request.Progress != nil {
			request.Progress(result)
		}
	}
	tell(Result{Check: setup.Check(), Status: Running})
	result = setUpOnce(ctx, request, setup)
	tell(result)
	return result, true
}

// setUpOnce shares one run among the processes that want it.
func setUpOnce(ctx context.Context, request Request, setup worktree.Setup) Result {
	check := setup.Check()
	limit := Deadline(fmt.Sprintf("timed out after %v; if it needs longer, raise timeout under [worktree] in checks.toml",
		check.Timeout))
	ctx, cancel := context.WithTimeoutCause(ctx, check.Timeout, limit)
	defer cancel()

	unlock, err := setup.Lock(ctx)
	if ctx.Err() != nil && err != nil {
		status, problem := cutShort(ctx)
		return Result{Check: check, Status: status, Problem: problem}
	}
	// A sandbox that forbids the lock file forbids the record too, and the command then runs every time.
	if err == nil {
		defer unlock()
	}
	if !setup.Due() {
		return Result{Check: check, Status: Passed, Cached: true, Why: "another process has just run it"}
	}
	if refusal := setup.Refusal(); refusal != "" {
		lines := excerpt.New(request.Checkout.Top)
		fmt.Fprintln(lines, refusal)
		return Result{Check: check, Status: Failed, ExitCode: 1, Output: lines.Finish(1)}
	}
	setup.Begin()
	result := runSetup(ctx, request, setup)
	if result.Status == Passed {
		setup.Succeed(context.WithoutCancel(ctx))
	}
	return result
}

// runSetup is apart from the running of checks, whose routes it is there to mend. Whatever the output says,
// an exit code is a failure: the agent is the one who can install what is missing.
func runSetup(ctx context.Context, request Request, setup worktree.Setup) Result {
	check, top := setup.Check(), request.Checkout.Top
	env := ownEnvironment(sharedEnvironment(os.Environ(), top, SavedPath(request.Checkout)), top, check)
	env = append(env, setup.Env(env)...)
	env = append(env, insideVariable+"="+strings.TrimSpace(os.Getenv(insideVariable)+" "+request.Checkout.ID()))
	script, err := check.Run.Script()
	if err != nil {
		return Result{Check: check, Status: Broken, Problem: "could not be started: " + err.Error()}
	}
	log, lines := newLogFile(request.Checkout, check.Name), excerpt.New(top)
	var supervisor process.Supervisor
	defer supervisor.Close()

	start := time.Now()
	code, err := supervisor.Run(ctx, process.Command{
		Script: script,
		Dir:    top,
		Env:    env,
		Output: io.MultiWriter(log, lines),
	})
	result := Result{Check: check, Status: Failed, ExitCode: code, Duration: time.Since(start), Log: log.close()}
	result.Why = "the worktree is new, or its lock files changed"
	switch {
	case err == nil && code == 0:
		result.Status = Passed
		return result
	case err != nil && ctx.Err() != nil:
		result.Status, result.Problem = cutShort(ctx)
	case err != nil:
		result.Status, result.Problem = Broken, "could not be started: "+err.Error()
	}
	result.Output = lines.Finish(code)
	return result
}
