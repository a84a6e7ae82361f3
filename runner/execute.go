package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/checks"
	"turngate/checks/fspath"
	"turngate/runner/excerpt"
	"turngate/runner/git"
	"turngate/runner/process"
	"turngate/runner/worktree"
)

// A Deadline is the cause with which a context ends a run that took too long. Its text says what to do.
type Deadline string

func (d Deadline) Error() string { return string(d) }

// execute runs a check's command on the files, unless something that it needs is not there.
func (r *run) execute(ctx context.Context, check checks.Check, files []string) Result {
	if err := r.prepare(); err != nil {
		return Result{Check: check, Status: Broken, Problem: err.Error()}
	}
	dir := filepath.Join(r.workplace().Top, check.Dir)
	if !fspath.IsDir(dir) {
		problem := fmt.Sprintf("its folder %s does not exist; restore it, or change dir in checks.toml",
			filepath.Join(r.Checkout.Top, check.Dir))
		return Result{Check: check, Status: Broken, Problem: problem, Missing: []string{check.Dir}}
	}
	inside := []string{os.Getenv(insideVariable), r.Checkout.ID(), r.workplace().ID(), repositoryID(r.Checkout)}
	env := slices.Concat(r.shared(), r.Env, []string{insideVariable + "=" + strings.Join(inside, " ")})
	env = ownEnvironment(env, r.workplace().Top, check)
	routes := worktree.PlaceOf(r.Checkout, r.workplace()).Routes(ctx, check, env)
	if routes.Blocked != "" {
		return Result{Check: check, Status: Broken, Problem: routes.Blocked, NeedsInstall: true}
	}
	result := r.runCommand(ctx, check, files, process.Command{Dir: dir, Env: append(env, routes.Env...)})
	if result.Status == Failed || result.Status == Broken {
		if advice := worktree.Missing(r.Checkout, check); advice != "" {
			result.Problem, result.NeedsInstall = advice, true
		}
	}
	return result
}

// runCommand runs a check under its timeout, once for each batch of files. command has its folder and variables.
func (r *run) runCommand(ctx context.Context, check checks.Check, files []string, command process.Command) Result {
	advice := fmt.Sprintf("timed out after %v; if it needs longer, raise its timeout in checks.toml", check.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, check.Timeout, Deadline(advice))
	defer cancel()

	log, collector := newLogFile(r.Checkout, check.Name), excerpt.New(r.Checkout.Top)
	collector.Dir = filepath.Join(r.Checkout.Top, check.Dir)
	output, flush := io.MultiWriter(log, collector), func() {}
	if r.Copy.Top != "" {
		rewriter := newPathRewriter(output, r.Copy.Top, r.Checkout.Top)
		output, flush = rewriter, rewriter.flush
	}
	trace := git.NewTrace(log.path + ".git")
	command.Env = append(command.Env, trace.Env()...)
	command.Output = output

	result, start := Result{Check: check}, time.Now()
	var err error
	command.Script, err = check.Run.Script()
	for _, batch := range batches(check, files) {
		if err != nil {
			break
		}
		var code int
		command.Args = batch
		code, err = r.supervisor.Run(ctx, command)
		if result.ExitCode == 0 {
			result.ExitCode = code
		}
	}
	flush()
	result.Duration, result.Log = time.Since(start), log.close()
	result.startedGit, result.UsedGit = trace.Finish(r.workplace(), r.Checkout)
	hasUnwantedOutput := check.FailOnOutput && log.size > 0
	if err == nil && result.ExitCode == 0 && !hasUnwantedOutput {
		result.Status = Passed
		return result
	}
	result.Output = collector.Finish(result.ExitCode)
	r.explainFailure(ctx, &result, err)
	return result
}

// explainFailure gives a status to a command that did not pass. err is what running it returned.
func (r *run) explainFailure(ctx context.Context, result *Result, err error) {
	breakage := result.Output.Broken
	result.Status = Broken
	switch {
	case err != nil && ctx.Err() != nil:
		result.Status, result.Problem = cutShort(ctx)
	case err != nil:
		result.Problem = "could not be started: " + err.Error()
	case strings.Contains(result.Output.Text(1000), recursion(r.Checkout)):
		result.Problem = recursion(r.Checkout)
	case breakage != nil:
		result.Problem, result.Missing = breakage.Cause+"; "+breakage.Fix, breakage.Names
	default:
		result.Status = Failed
	}
}

// InternalError is the result of a check whose run panicked.
func InternalError(check checks.Check, cause any) Result {
	first, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
	return Result{Check: check, Status: NotRun, Problem: "internal error: " + first}
}

// cutShort describes a check whose context has ended.
func cutShort(ctx context.Context) (Status, string) {
	if deadline, ok := errors.AsType[Deadline](context.Cause(ctx)); ok {
		return TimedOut, string(deadline)
	}
	return NotRun, "interrupted"
}
