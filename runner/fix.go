package runner

import (
	"context"
	"slices"
)

// Fix runs the jobs' fix commands, one after another, since they may write the same files.
// It returns a Result for each that ran; whether the code is now right is for Run to say.
func Fix(ctx context.Context, request Request) []Result {
	if setup, ran := SetUp(ctx, request); ran && setup.Status != Passed {
		return []Result{setup}
	}
	r := begin(ctx, request)
	if slices.ContainsFunc(r.Jobs, func(job Job) bool { return job.Narrow }) {
		existing, _ := r.listFiles() // runFix reports the error
		r.respell(existing)
	}
	var results []Result
	for _, job := range r.Jobs {
		if job.Check.Fix == "" || slices.Contains(r.Skip, job.Check.Name) || r.isIdle(ctx, job) {
			continue
		}
		if result, ran := r.runFix(ctx, job); ran {
			results = append(results, result)
		}
	}
	return r.end(results)
}

func (r *run) runFix(ctx context.Context, job Job) (result Result, ran bool) {
	check := job.Check
	check.Name, check.Run, check.FailOnOutput = check.Name+" (fix)", check.Fix, false
	if !check.Run.TakesFiles() {
		return r.execute(ctx, check, nil), true
	}
	existing, err := r.listFiles()
	if err != nil {
		return Result{Check: check, Status: Broken, Problem: err.Error()}, true
	}
	// Asked about some files, a fix rewrites no others, even if an input changed.
	var folders []string
	if !job.Narrow {
		folders = []string{"."}
	}
	files := job.filesIn(existing, folders)
	if len(files) == 0 {
		return Result{}, false
	}
	return r.execute(ctx, check, files), true
}
