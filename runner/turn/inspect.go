package turn

import (
	"context"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/tree"
)

// An inspection is one checkout as a Stop finds it.
type inspection struct {
	checkout checkout.Checkout
	record   *CheckoutRecord
	skip     []string       // as in Session
	config   checks.Config  // with the former checks too, if they changed
	project  *cache.Project // nil if there is no fingerprint
	now      Moment
	marks    map[string]cache.Mark
	checks   []CheckAtStop // one per check that applies, with Result.Check set
	notes    []report.Note
	// outlasting names the checks that were still running when the Stop was answered.
	outlasting map[string]bool

	// What has been worked out already; see changes.go.
	snapshots map[tree.Digest]*tree.Snapshot
	changes   map[Moment]changes
	arrivals  map[Moment]map[string]bool
}

func inspect(ctx context.Context, c checkout.Checkout, record *CheckoutRecord, skip []string) *inspection {
	in := &inspection{
		checkout:  c,
		record:    record,
		skip:      skip,
		now:       momentOf(c),
		snapshots: map[tree.Digest]*tree.Snapshot{},
		changes:   map[Moment]changes{},
		arrivals:  map[Moment]map[string]bool{},
	}
	in.readConfig(ctx)
	if len(in.config.Checks) > 0 || record.Opened {
		in.project, _ = runner.Scan(ctx, c, in.config) // without one, the checks simply run
	}
	if in.project != nil && record.Opened {
		in.now.Tree, in.marks = in.project.Tree.ID(), in.project.Marks(ctx)
	}
	due, _ := SplitAtStop(in.config, skip)
	for _, check := range due {
		in.checks = append(in.checks, in.checkAtStop(check))
	}
	return in
}

func (in *inspection) note(note report.Note) {
	note.Top = in.checkout.Top
	in.notes = append(in.notes, note)
}

func (in *inspection) notePaths(kind report.NoteKind, paths []string) {
	if len(paths) > 0 {
		in.note(report.Note{Kind: kind, Paths: paths})
	}
}

func (in *inspection) checkAtStop(check checks.Check) CheckAtStop {
	c := CheckAtStop{Top: in.checkout.Top, Result: runner.Result{Check: check, Status: runner.Skipped}}
	if mark, known := in.marks[check.Name]; known {
		c.Now = Point{Moment: in.now, Mark: mark}
		if record, exists := in.record.Checks[currentName(check)]; exists {
			c.Record, c.Action = record, record.action(mark)
		}
	}
	return c
}

// findUnmarkedChanges has those checks run for which something has changed that no mark shows. It is for a turn
// that could have written, as it stamps the ignored files.
func (in *inspection) findUnmarkedChanges(ctx context.Context) {
	for i, c := range in.checks {
		if !c.Record.Baseline.Time.IsZero() && in.hasUnmarkedChange(ctx, c) {
			in.checks[i].Action, in.checks[i].Unmarked = Run, true
		}
	}
}

func (in *inspection) hasUnmarkedChange(ctx context.Context, c CheckAtStop) bool {
	sources, err := in.project.Sources(ctx, c.Result.Check)
	if err != nil {
		return true
	}
	if !sources.IsCacheable() {
		return c.Action != Run || c.Record.Running != nil
	}
	// A check that was warned of has run on all that came before this turn, and so has one that still runs.
	since := c.Record.Baseline.FileTime
	if c.Record.Warning != nil && c.Record.Start.FileTime.After(since) {
		since = c.Record.Start.FileTime
	}
	if c.Record.Running != nil {
		since = c.Record.Running.FileTime
	}
	if len(sources.Reads(in.unmarkedSince(ctx, since))) > 0 {
		return true
	}
	if c.Action == Run || !in.project.GitStamps().MovedAfter(since) {
		return false
	}
	hasNeverRun := len(runner.History(in.checkout, c.Result.Check.Name)) == 0
	return runner.UsesGit(in.checkout, c.Result.Check) || hasNeverRun && sources.MentionsGit()
}

func (in *inspection) anyAction(action Action) bool {
	return slices.ContainsFunc(in.checks, func(c CheckAtStop) bool { return c.Action == action })
}
