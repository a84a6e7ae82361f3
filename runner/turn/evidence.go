package turn

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/git"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// gatherEvidence reads what blame decides by. Without a record of the turn's start there is none.
func (in *inspection) gatherEvidence(ctx context.Context, c CheckAtStop) Evidence {
	start, check := c.Record.Start, c.Result.Check
	if in.project == nil || start.Time.IsZero() {
		return Evidence{}
	}
	sources, err := in.project.Sources(ctx, check)
	changes := in.changesSince(ctx, start.Moment)
	if err != nil || !changes.known {
		return Evidence{}
	}
	unmarked := sources.Reads(in.unmarkedSince(ctx, start.Time))
	history := slices.DeleteFunc(runner.History(in.checkout, currentName(check)), func(past runner.PastResult) bool {
		return past.Definition != cache.Definition(check)
	})
	evidence := Evidence{Warned: c.Record.Warning != nil, Arrived: sources.ConcernsAny(changes.arrived)}
	// Moving HEAD changes git's state and perhaps checks.toml, and anything may have changed a database.
	// The mark on which it ran also shows what another check generated from the turn's changes.
	changedOtherwise := !sources.IsCacheable() || c.Result.UsedGit || c.Result.Circumstances.Mark != start.Mark
	changedFiles := sources.ConcernsAny(changes.own) || slices.Contains(changes.own, checkout.ConfigName)
	evidence.Unchanged = !changedFiles && len(unmarked) == 0 && (evidence.Arrived || !changedOtherwise)

	search := historySearch{
		start:        start,
		anyTree:      evidence.Arrived,
		stillApplies: func(past runner.PastResult) bool { return in.noneChangedBetween(past.Tree, start.Tree, changes.own) },
	}
	evidence.Before = search.in(history)
	if c.Result.Status == runner.Broken && !evidence.Arrived {
		evidence.RanAtStart = sources.IsCacheable() && in.ranAtStart(ctx, c, sources, history)
	}
	if c.Result.Status == runner.Broken {
		own := slices.Concat(changes.own, slices.DeleteFunc(unmarked, cache.IsOutside))
		evidence.NamesOwnChange = in.namesOwnChange(ctx, c, sources.Scope(), own)
	}
	return evidence
}

// noneChangedBetween says that some files are the same in two kept snapshots. It is false if one is gone.
func (in *inspection) noneChangedBetween(earlier, later tree.Digest, files []string) bool {
	then, err := in.load(later)
	if err != nil {
		return false
	}
	changed, known := changesSince(in.checkout, earlier, then)
	return known && !slices.ContainsFunc(files, func(file string) bool {
		_, found := slices.BinarySearch(changed, file)
		return found
	})
}

// ranAtStart looks for a verdict on the inputs with which the turn began, since when nothing but the turn has
// changed what the check reads, and nothing at all has changed its programs or variables.
func (in *inspection) ranAtStart(
	ctx context.Context, c CheckAtStop, sources *cache.Sources, history []runner.PastResult,
) bool {
	record, err := in.project.Journal(ctx)
	if err != nil {
		return false
	}
	start := c.Record.Start
	return slices.ContainsFunc(history, func(past runner.PastResult) bool {
		hadVerdict := past.Status == runner.Passed || past.Status == runner.Failed
		if !hadVerdict || past.Mark != start.Mark || past.Variables != c.Result.Circumstances.Variables {
			return false
		}
		changed, known := record.Since(past.Position)
		sameTools := !slices.ContainsFunc(sources.Reads(changed), cache.IsOutside)
		return known && sameTools && len(sources.Reads(record.Between(past.Position, start.Time))) == 0
	})
}

// namesOwnChange says whether the turn changed or removed what a broken check says is missing: a file, or a word
// in one of the check's scripts or in a file that its output points at.
func (in *inspection) namesOwnChange(ctx context.Context, c CheckAtStop, scope *cache.Scope, own []string) bool {
	const mostRead = 20
	names, output := c.Result.Missing, ""
	if c.Result.Output != nil {
		output = c.Result.Output.Text(8000)
	}
	read := 0
	for _, file := range own {
		removed := !state.Exists(filepath.Join(in.checkout.Top, file))
		if slices.ContainsFunc(names, func(name string) bool { return namesFile(name, file, removed) }) {
			return true
		}
		pointedAt := strings.Contains(output, path.Base(file))
		mayHoldName := file == checkout.ConfigName || scope.IsScriptOrConfig(file) || pointedAt
		if mayHoldName && len(names) > 0 && read < mostRead {
			read++
			if in.changesCountOf(ctx, c.Record.Start.Moment, file, names) {
				return true
			}
		}
	}
	return false
}

// changesCountOf says whether one of the names stands in a file more or less often than in the commit at which
// the turn began.
func (in *inspection) changesCountOf(ctx context.Context, start Moment, file string, names []string) bool {
	// A file that is missing on either side is an empty one.
	then, _ := git.Run(ctx, in.checkout.Top, "cat-file", "blob", start.commit(in.checkout)+":"+file)
	now, _ := os.ReadFile(filepath.Join(in.checkout.Top, file))
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.TrimPrefix(name, "./")
		return countWord(string(then), name) != countWord(string(now), name)
	})
}
