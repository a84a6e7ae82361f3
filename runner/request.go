// Package runner turns checks into Results. Hooks, commits and the terminal all go through it.
package runner

import (
	"context"
	"os"
	"sync"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/excerpt"
	"turngate/runner/tree"
)

// A Request is one run.
type Request struct {
	Checkout checkout.Checkout // the user's; it owns the logs and the passes
	Copy     checkout.Checkout // where the checks run, if not in Checkout
	Config   checks.Config     // supplies the checks that Jobs need
	Jobs     []Job
	Skip     []string // names to report as skipped

	// IndexFile is the index that is being committed, which may be a temporary one. It is empty outside a commit.
	IndexFile string
	// Commit is the pushed commit that HEAD names in Copy, if the user's HEAD or index may be another.
	Commit string
	// LeftOut lists the ignored paths of Checkout that Copy lacks. A folder's ends in a slash.
	LeftOut []string

	Env []string // more variables for the checks, which the cache does not see

	Parallel int  // 0 for the default
	NoCache  bool // neither reads nor keeps passes, and so takes no fingerprint
	// Snapshot, unless nil, is a fresh one of the tree that the checks run in, and saves taking another.
	Snapshot *tree.Snapshot
	// Project is the same from Scan, and saves stamping the ignored files again too.
	Project *cache.Project
	// Prepare, unless nil, is called once before the first command starts, and not at all if none does.
	Prepare func(context.Context) error
	// Progress, unless nil, is told each change of a check's state, one call at a time.
	Progress func(Result)
}

func (r *Request) workplace() checkout.Checkout {
	if r.Copy.Top != "" {
		return r.Copy
	}
	return r.Checkout
}

// place describes where the request's checks run. shared gives the variables that all of them get.
func (r *Request) place() (place cache.Place, shared func() []string) {
	shared = sync.OnceValue(func() []string {
		return sharedEnvironment(os.Environ(), r.Checkout.Top, SavedPath(r.Checkout))
	})
	return cache.Place{
		Checkout:    r.workplace(),
		Home:        r.Checkout,
		Config:      r.Config,
		IndexFile:   r.IndexFile,
		Commit:      r.Commit,
		Environment: func(check checks.Check) []string { return ownEnvironment(shared(), r.Checkout.Top, check) },
	}, shared
}

// Scan fingerprints a checkout for the checks of a config. It fails outside git.
func Scan(ctx context.Context, c checkout.Checkout, config checks.Config) (*cache.Project, error) {
	request := Request{Checkout: c, Config: config}
	place, _ := request.place()
	return cache.Scan(ctx, place)
}

// A Job is a check, and what it is to look at.
type Job struct {
	Check checks.Check
	// Narrow limits the check to the Changed paths, deleted ones included, unless one of them is an input.
	Narrow  bool
	Changed []string
	// CachedOnly asks for a pass that is on record, and otherwise leaves the check Skipped.
	CachedOnly bool
	// Standby has the check run, and give a Result, only if another needs it.
	Standby bool
}

// isDue says that the job's command is to run, unless a pass is on record.
func (j Job) isDue() bool { return !j.Standby && !j.CachedOnly }

// Whole makes jobs that look at every file.
func Whole(list []checks.Check) []Job {
	jobs := make([]Job, len(list))
	for i, check := range list {
		jobs[i].Check = check
	}
	return jobs
}

// Narrowed makes jobs that look at the changed paths.
func Narrowed(list []checks.Check, changed []string) []Job {
	jobs := Whole(list)
	for i := range jobs {
		jobs[i].Narrow, jobs[i].Changed = true, changed
	}
	return jobs
}

// NarrowedInMerge is Narrowed with only the authored paths in {files}. What a merge takes from the other side is not
// the committer's to lint, but the merged project must work.
func NarrowedInMerge(list []checks.Check, changed, authored []string) []Job {
	jobs := Narrowed(list, changed)
	for i, job := range jobs {
		if job.Check.Run.TakesFiles() {
			jobs[i].Changed = authored
		}
	}
	return jobs
}

// A Status is how a check ended. Its values are part of the JSON report.
type Status string

// Only Passed vouches for anything. Waiting and Running appear only in progress.
const (
	Waiting  Status = "waiting"
	Running  Status = "running"
	Passed   Status = "passed"
	Failed   Status = "failed"
	TimedOut Status = "timeout"
	Broken   Status = "broken"  // a person must repair the environment
	NotRun   Status = "not_run" // it should have run, and could not
	Skipped  Status = "skipped" // it had nothing to check, or the user said so
)

// Unchecked says that the check gave no verdict although one was due.
func (s Status) Unchecked() bool { return s != Passed && s != Failed && s != Skipped }

// IsAdverse says that the check has ended, and in neither a pass nor a skip. One on standby has no Status.
func (s Status) IsAdverse() bool { return s != "" && s != Passed && s != Skipped }

// A Result is what became of one check.
type Result struct {
	Check    checks.Check
	Status   Status
	Cached   bool
	Narrow   bool // it was given only the changed files
	Duration time.Duration
	Waited   time.Duration // for other processes' runs, before it could start
	ExitCode int
	Why      string           // why it ran, or did not
	Problem  string           // what kept it from a verdict, and the likely fix
	Unmet    string           // the need that did not pass, if that is the problem
	Log      string           // the path of its output; empty if there was none, or no room for it
	Output   *excerpt.Summary // nil unless it ran and did not pass
	// Disturbed names the files that were touched while it ran, so that its pass was not kept.
	// A name that ends in "/" is a folder in which something came and went.
	Disturbed []string
	// Unconfirmed says that the runner cannot vouch that the result is about the tree on which the run began:
	// no scan followed a pass, or the tree had changed before the check's turn came.
	Unconfirmed bool
	// UsedGit says that the check started git on the checkout in which it ran.
	UsedGit    bool
	startedGit bool // on any repository
	// Flaky says that it passed on the inputs on which it had failed. Such a pass is not kept.
	Flaky bool
	// Missing is what the Problem of a Broken check names: programs, paths, modules or targets.
	Missing []string
	// NeedsInstall says that a worktree lacks dependencies of its own. Problem says what to install.
	NeedsInstall bool
	// Circumstances are the inputs of a check that has a verdict.
	Circumstances Circumstances
}

// FilesDisturbed leaves out the folders. Tools make and remove temporary files all the time,
// which is worth a cache miss but casts no doubt on the verdict.
func (r Result) FilesDisturbed() bool { return tree.AnyFile(r.Disturbed) }
