package runner

import (
	"context"
	"slices"
)

// Fix runs the jobs' fix commands, one after another, since they may write the same files.
// It returns a Result for each that ran; whether the code is now right is for Run to say.
func Fix(ctx context.Context, request Request) []Result {
	r := begin(ctx, request)
	var results []Result
	for _, job := range r.Jobs {
		check := job.Check
		if check.Fix == "" || slices.Contains(r.Skip, check.Name) || job.isIdle(r.workplace().Top) {
			continue
		}
		check.Run, check.FailOnOutput = check.Fix, false
		check.Name += " (fix)"
		var files []string
		if check.Run.TakesFiles() {
			existing, err := r.listFiles()
			if err != nil {
				results = append(results, Result{Check: check, Status: Broken, Problem: err.Error()})
				continue
			}
			// Asked about some files, a fix rewrites no others, even if an input changed.
			if files = job.selectFiles(existing, !job.Narrow); len(files) == 0 {
				continue
			}
		}
		results = append(results, r.execute(ctx, check, files))
	}
	return r.end(results)
}
