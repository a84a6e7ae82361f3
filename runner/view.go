package runner

import (
	"context"
	"slices"

	"turngate/runner/cache"
	"turngate/runner/tree"
)

// A view is a task's files and key at one moment.
type view struct {
	survey   *cache.Survey
	sources  cache.Sources
	key      cache.Key
	keyed    bool // false if there is no fingerprint, or --no-cache
	needs    []cache.Key
	files    []string
	coverage cache.Coverage
	err      error // the files could not be listed
}

// look takes a task's view of the latest survey. The checks that it needs have their standings.
func (r *run) look(ctx context.Context, t *task) view {
	v, generated := view{survey: r.surveys.current()}, false
	v.keyed = v.survey != nil && ctx.Err() == nil
	for _, need := range t.needs {
		standing := need.get()
		// It reads what they build, so it is as doubtful as they are.
		v.needs, v.keyed = append(v.needs, standing.view.key), v.keyed && standing.view.keyed && len(standing.result.Disturbed) == 0
		generated = generated || standing.fresh
	}
	if t.Check.Run.TakesFiles() {
		r.pickFiles(ctx, t.Job, generated, &v)
	}
	if v.keyed {
		v.sources, v.key, v.keyed = r.key(ctx, t, v.survey, v.needs)
	}
	return v
}

// pickFiles fills in {files}. generated says that a check which this one needs may have written some.
func (r *run) pickFiles(ctx context.Context, job Job, generated bool, v *view) {
	var existing []string
	switch {
	case v.survey != nil:
		existing = v.survey.Tree.Files(job.Check.Filter())
		if job.Narrow = job.Narrow && (!generated || r.firstSurvey != nil); job.Narrow && generated {
			job.Changed = slices.Concat(job.Changed, v.survey.Tree.Diff(r.firstSurvey.Tree))
		}
	case generated:
		job.Narrow = false
		existing, v.err = tree.List(ctx, r.workplace())
	default:
		existing, v.err = r.listFiles()
	}
	if v.files = job.selectFiles(existing, job.whole()); len(v.files) < len(existing) && job.Narrow {
		v.coverage.Only = v.files
	}
}

func (r *run) key(ctx context.Context, t *task, survey *cache.Survey, needs []cache.Key) (cache.Sources, cache.Key, bool) {
	sources, err := survey.Sources(ctx, t.Check)
	if err != nil {
		return cache.Sources{}, cache.Key{}, false
	}
	return sources, sources.Key(r.shared, ownEnvironment(r.shared, survey.Home, t.Check), needs), true
}
