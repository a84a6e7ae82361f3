package runner

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"turngate/checks/ecosystem"
	"turngate/runner/cache"
	"turngate/runner/journal"
	"turngate/runner/tree"
)

// A startingPoint is how what no key holds stood just before a check ran.
type startingPoint struct {
	position  journal.Position // zero if no pass is in question
	gitStamps cache.GitStamps
	gitState  tree.Digest // zero unless the check is known to start git
	history   []PastResult
}

// startingPoint also opens the run in the journal, from when on what is written may be the checks' own.
func (r *run) startingPoint(ctx context.Context, t *task, v view) startingPoint {
	r.openJournal()
	if !v.keyed || !t.cacheable {
		return startingPoint{}
	}
	start := startingPoint{gitStamps: v.project.GitStamps(), history: History(r.Checkout, t.Check.Name)}
	if record, err := v.project.Journal(ctx); err == nil {
		start.position = record.Position
	}
	if n := len(start.history); n > 0 && start.history[n-1].UsedGit {
		start.gitState, _ = v.project.GitState(ctx)
	}
	return start
}

// confirm scans again after a pass, and keeps it only if nothing that it depends on was touched while it ran.
func (r *run) confirm(ctx context.Context, t *task, v view, start startingPoint, result *Result) {
	result.Unconfirmed = true
	project := r.scanner.refresh(ctx)
	if project == nil || !v.keyed {
		return
	}
	after, err := project.Sources(ctx, t.Check)
	if err != nil {
		return
	}
	result.Unconfirmed, result.Disturbed = false, v.sources.Disturbed(after)
	if !t.cacheable {
		return
	}
	record, err := project.Journal(ctx)
	if err != nil {
		return
	}
	changed, known := record.Since(start.position)
	changed = after.Reads(changed)
	// Most of what changes under a run is a check's output, seen for the first time. That is worth no remark.
	result.Disturbed = append(result.Disturbed, settingsAmong(changed)...)
	if !known || len(changed) > 0 || len(result.Disturbed) > 0 || after.Mark != v.sources.Mark {
		return
	}
	result.Flaky = hasFailedOn(start.history, r.sameInputs(t, v, record))
	pass := cache.Pass{
		Time:     time.Now(),
		Place:    r.workplace().ID(),
		Partial:  len(after.Reads(withoutLitter(r.LeftOut))) > 0,
		Position: record.Position,
		Only:     cache.ListFiles(v.only),
	}
	gitIsKnown := true
	if result.UsedGit {
		pass.Git, gitIsKnown = gitStateSeen(ctx, project, start)
	}
	if gitIsKnown && !result.Flaky && !r.hasWiderPass(ctx, v) {
		r.passes.Add(v.key, pass)
	}
}

func settingsAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return strings.Contains(name, "/") || !ecosystem.IsSetting(name)
	})
}

func withoutLitter(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		name, isDir := strings.CutSuffix(name, "/")
		return ecosystem.IsLitter(name, isDir) || ecosystem.InLitter(path.Dir(name))
	})
}

// sameInputs recognises the past results that had the inputs of a view. What git showed them is not on record.
func (r *run) sameInputs(t *task, v view, record *journal.Journal) func(PastResult) bool {
	now := r.circumstances(t, v)
	return func(past PastResult) bool {
		then := past.Circumstances
		then.Tree, then.Position = now.Tree, now.Position
		if then != now || past.UsedGit {
			return false
		}
		changed, known := record.Since(past.Position)
		return known && len(v.sources.Reads(changed)) == 0
	}
}

// gitStateSeen gives the state of git under which a check has just run. It is false if that cannot be told.
func gitStateSeen(ctx context.Context, after *cache.Project, start startingPoint) (tree.Digest, bool) {
	state, err := after.GitState(ctx)
	// The stamps also move when the check's own git refreshes the index.
	unchanged := state == start.gitState || after.GitStamps() == start.gitStamps
	return state, err == nil && unchanged && !after.SeesWrongIndex()
}

// hasWiderPass says that a pass on some files would replace one on all of them.
func (r *run) hasWiderPass(ctx context.Context, v view) bool {
	if v.only == nil {
		return false
	}
	pass, found := r.passes.Find(v.key, nil)
	return found && v.sources.WhyStale(ctx, v.key, pass) == ""
}

// beginJournalRun is done once, before the first command. A copy's checks write nothing in the user's checkout.
func (r *run) beginJournalRun(ctx context.Context) {
	mayKeepPasses := slices.ContainsFunc(r.Jobs, func(job Job) bool { return job.Check.Cache })
	if r.first == nil || r.NoCache || !mayKeepPasses || r.Copy.Top != "" {
		return
	}
	if _, err := r.first.Journal(ctx); err == nil {
		r.journalRun = journal.BeginRun(ctx, r.Checkout)
	}
}

// endJournalRun takes in what the last checks wrote, so that it spoils no pass. After an interrupt it cannot be
// told from what the one who interrupted is writing.
func (r *run) endJournalRun(ctx context.Context, tasks []*task) {
	if r.journalRun == nil {
		return
	}
	var ran []string
	project := r.scanner.current()
	for _, t := range tasks {
		result := t.get().result
		if result.Duration > 0 {
			ran = append(ran, t.Check.Name)
		}
		if result.Duration > 0 && result.Status != Passed {
			project = nil // no scan has followed it
		}
	}
	if project == nil {
		project = r.scanner.refresh(ctx)
	}
	if project != nil {
		_, _ = project.Journal(ctx) // if it fails, the next one finds the same changes
	}
	r.journalRun.End(ctx, ran)
}
