package runner

import (
	"context"
	"slices"

	"turngate/runner/cache"
	"turngate/runner/tree"
)

// A view is a task's files and key at one moment.
type view struct {
	project *cache.Project // nil if there is no fingerprint
	sources *cache.Sources // nil also if its inputs could not be read
	key     cache.Key
	keyed   bool // the key can be trusted, and passes are in use
	files   []string
	only    []string // files, if they are not all that it checks
	err     error    // the files could not be listed
}

// look takes a task's view of the latest scan. The checks that it needs have their first states.
func (r *run) look(ctx context.Context, t *task) view {
	v := view{project: r.scanner.current()}
	if v.project != nil && ctx.Err() == nil {
		v.sources, _ = v.project.Sources(ctx, t.Check) // whyItRuns says so
	}
	if v.sources != nil {
		v.key, v.keyed = v.sources.Key(r.shared()), !r.NoCache
	}
	generated := false
	for _, need := range t.needs {
		state := need.get()
		// It reads what they build, so it is as doubtful as they are.
		v.keyed = v.keyed && state.view.keyed && len(state.result.Disturbed) == 0
		generated = generated || state.executed
	}
	if t.Check.Run.TakesFiles() {
		r.pickFiles(ctx, t.Job, generated, &v)
	}
	return v
}

// pickFiles fills in {files}. generated says that a check which this one needs may have written some.
func (r *run) pickFiles(ctx context.Context, job Job, generated bool, v *view) {
	var existing []string
	switch {
	case generated && (v.project == nil || r.NoCache): // no scan has followed the check that generated them
		existing, v.err = tree.List(ctx, r.workplace())
	case v.project != nil:
		existing = v.project.Tree.Files(job.Check.Filter())
	default:
		existing, v.err = r.listFiles()
	}
	if generated && job.Narrow {
		// What was generated counts as changed, if that can be told.
		job.Narrow = !r.NoCache && v.project != nil && r.first != nil
		if job.Narrow {
			job.Changed = slices.Concat(job.Changed, v.project.Tree.Diff(r.first.Tree))
		}
	}
	if !job.Narrow {
		v.files = job.filesIn(existing, []string{"."})
		return
	}
	v.files = job.filesIn(existing, r.scope(ctx, job.Check).Widened(job.Changed))
	if len(v.files) < len(existing) {
		v.only = v.files
	}
}
