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
	"turngate/runner/excerpt"
	"turngate/runner/process"
)

// A Deadline is the cause with which a context ends a run that took too long. Its text says what to do.
type Deadline string

func (d Deadline) Error() string { return string(d) }

// execute runs a check's command on the files, under its timeout.
func (r *run) execute(ctx context.Context, check checks.Check, files []string) Result {
	result := Result{Check: check, Status: Broken}
	if err := r.prepare(); err != nil {
		result.Problem = err.Error()
		return result
	}
	dir := filepath.Join(r.workplace().Top, check.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		result.Problem = fmt.Sprintf("its folder %s does not exist; restore it, or change dir in checks.toml", filepath.Join(r.Checkout.Top, check.Dir))
		return result
	}
	ctx, cancel := context.WithTimeoutCause(ctx, check.Timeout,
		Deadline(fmt.Sprintf("timed out after %v; if it needs longer, raise its timeout in checks.toml", check.Timeout)))
	defer cancel()

	log, collector := newLogFile(r.Checkout, check.Name), excerpt.New(r.Checkout.Top)
	output, flush := io.MultiWriter(log, collector), func() {}
	if r.Copy.Top != "" {
		rewriter := newPathRewriter(output, r.Copy.Top, r.Checkout.Top)
		output, flush = rewriter, rewriter.flush
	}
	inside := strings.TrimSpace(os.Getenv(insideVariable) + " " + r.Checkout.ID() + " " + r.workplace().ID())
	env := ownEnvironment(slices.Concat(r.shared, r.Env, []string{insideVariable + "=" + inside}), r.workplace().Top, check)

	start := time.Now()
	script, err := check.Run.Script()
	for _, batch := range batches(check, files) {
		if err != nil {
			break
		}
		var code int
		code, err = r.supervisor.Run(ctx, process.Command{Script: script, Args: batch, Dir: dir, Env: env, Output: output, LowPriority: r.LowPriority})
		if result.ExitCode == 0 {
			result.ExitCode = code
		}
	}
	flush()
	result.Duration, result.Log = time.Since(start), log.close()
	if err == nil && result.ExitCode == 0 && (log.size == 0 || !check.FailOnOutput) {
		result.Status = Passed
		return result
	}
	result.Output = collector.Finish(result.ExitCode)
	switch {
	case err != nil && ctx.Err() != nil:
		result.Status, result.Problem = cutShort(ctx)
	case err != nil:
		result.Problem = "could not be started: " + err.Error()
	case strings.Contains(result.Output.Text(1000), recursion(r.Checkout)):
		result.Problem = recursion(r.Checkout)
	case result.Output.Broken != nil:
		result.Problem = result.Output.Broken.Cause + "; " + result.Output.Broken.Fix
	default:
		result.Status = Failed
	}
	return result
}

// cutShort describes a check whose context has ended.
func cutShort(ctx context.Context) (Status, string) {
	if deadline, ok := errors.AsType[Deadline](context.Cause(ctx)); ok {
		return TimedOut, string(deadline)
	}
	return NotRun, "interrupted"
}
