package turn

import (
	"context"
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/report"
	"turngate/runner/tree"
	"turngate/runner/weakening"
)

func beginAudit(ctx context.Context, moment Moment, now *tree.Snapshot, protect checks.Patterns) Audit {
	audit := Audit{Moment: moment, Protect: protect.Lines()}
	if protected, err := now.ScanMatching(ctx, protect); err == nil && !protect.Empty() {
		audit.Protected = protected.ID()
		_ = protected.Keep() // without it, a change is still seen, but not named
	}
	return audit
}

// audit notes what the guard could not see coming: changes to protected files, and any in plan mode.
func (in *inspection) audit(ctx context.Context, plan bool, isPlanFile func(top, file string) bool) {
	if in.project == nil || !in.record.Opened {
		return
	}
	isPlan := func(file string) bool { return isPlanFile(in.checkout.Top, file) }
	forbidden := slices.Concat(in.protectedChanges(ctx), slices.DeleteFunc(in.readOnlyChanges(ctx), isPlan))
	slices.Sort(forbidden)
	in.notePaths(report.ProtectedChanged, slices.Compact(forbidden))
	if plan && in.record.Plan {
		began := in.record.Audit.Moment
		began.Tree = in.record.Tree
		changed := slices.Clone(in.changesSince(ctx, began).own)
		in.notePaths(report.PlanChanged, slices.DeleteFunc(changed, isPlan))
	}
}

// protectedChanges names the protected files that differ from the audit's start, ignored ones included.
func (in *inspection) protectedChanges(ctx context.Context) []string {
	audit := in.record.Audit
	protect, err := checks.Compile(audit.Protect...)
	if err != nil || audit.Protected == (tree.Digest{}) {
		return nil
	}
	protected, err := in.project.Tree.ScanMatching(ctx, protect.Inside())
	if err != nil {
		return nil
	}
	changed, named := changesSince(in.checkout, audit.Protected, protected)
	if !named {
		return []string{"a file that matches " + strings.Join(audit.Protect, " or ")}
	}
	return in.againstRules(ctx, in.sortChanges(ctx, audit.Moment, changed).own)
}

// ownChanges lists the files that the turn itself changed, if that is known.
func (in *inspection) ownChanges(ctx context.Context) []string {
	if in.project == nil || in.record.Audit.Time.IsZero() {
		return nil
	}
	return in.changesSince(ctx, in.record.Audit.Moment).own
}

// noteWeakenedTests tells the user of the tests and scripts that the turn switched off.
func (in *inspection) noteWeakenedTests(ctx context.Context) {
	changed := in.ownChanges(ctx)
	if len(changed) == 0 || len(in.config.Checks) == 0 {
		return
	}
	then, _ := in.load(in.record.Audit.Tree) // ownChanges has read it
	for _, finding := range weakening.InTurn(ctx, in.checkout, then, in.project.Tree, changed, in.config.Checks) {
		in.noteWeakened("in this turn "+finding.Kind.Phrase(), finding.Paths)
	}
}

// noteHowRetriesPassed tells the user of a check that blocked, and then passed without its code being mended.
func (in *inspection) noteHowRetriesPassed(ctx context.Context) {
	for _, c := range in.checks {
		stoppedFailing := c.Result.Status == runner.Passed || c.Result.Status == runner.Skipped && c.Action == Run
		if !stoppedFailing || c.Record.BlockedAt == (tree.Digest{}) || in.project == nil {
			continue
		}
		// A snapshot that is gone gives no finding.
		atStart, _ := in.load(c.Record.Start.Tree)
		atBlock, _ := in.load(c.Record.BlockedAt)
		for _, finding := range weakening.InRetry(ctx, in.checkout, atStart, atBlock, in.project.Tree, c.Result.Check) {
			in.noteWeakened(c.Result.Check.Name+" passed on the retry, in which "+finding.Kind.Phrase(), finding.Paths)
		}
	}
}

// noteWeakened leaves out the files that an earlier note has named, so that the user gets a line or two.
func (in *inspection) noteWeakened(text string, files []string) {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return slices.ContainsFunc(in.notes, func(note report.Note) bool {
			return note.Kind == report.Weakened && slices.Contains(note.Paths, file)
		})
	})
	if len(files) > 0 {
		in.notes = append(in.notes, report.Note{Kind: report.Weakened, Top: in.checkout.Top, Text: text, Paths: files})
	}
}

// passedOverConfigs lists the unread checks.toml files at and above the working directory and the changed files.
func (in *inspection) passedOverConfigs(ctx context.Context, workingDir string) []string {
	const mostFolders = 100
	var folders []string
	if _, inside := checkout.Within(in.checkout.Top, workingDir); inside {
		folders = append(folders, workingDir)
	}
	for _, file := range in.ownChanges(ctx) {
		if dir := path.Dir(file); len(folders) < mostFolders && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	var found []string
	for _, dir := range folders {
		found = append(found, checkout.PassedOver(in.checkout, dir)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
