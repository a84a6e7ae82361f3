package turn

import (
	"context"
	"crypto/sha256"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/git"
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
	unmarked := sources.Reads(in.unmarkedSince(ctx, start.FileTime))
	history := slices.DeleteFunc(runner.History(in.checkout, currentName(check)), func(past runner.PastResult) bool {
		return past.Command != runner.CommandOf(check)
	})
	evidence := Evidence{Warned: c.Record.Warning != nil, Arrived: sources.ConcernsAny(changes.arrived)}
	// An install is what follows a pull.
	if evidence.Arrived {
		unmarked = slices.DeleteFunc(unmarked, ecosystem.InDependencies)
	}
	// Moving HEAD changes git's state and perhaps checks.toml, and anything may have changed a database.
	// The mark on which it ran also shows what another check generated from the turn's changes.
	changedOtherwise := !sources.IsCacheable() || c.Result.UsedGit || c.Result.Circumstances.Mark != start.Mark
	changedFiles := sources.ConcernsAny(changes.own) || slices.Contains(changes.own, checkout.ConfigName)
	evidence.Unchanged = !changedFiles && len(unmarked) == 0 && (evidence.Arrived || !changedOtherwise)

	code := slices.DeleteFunc(slices.Clone(changes.own), func(file string) bool {
		return ecosystem.IsProse(path.Base(file))
	})
	search := historySearch{start: start, anyTree: evidence.Arrived}
	search.stillApplies = func(past runner.PastResult) bool { return !in.mayHaveUndoneAFix(past, c.Record, code) }
	evidence.Before = search.in(history)
	// A check that stops running after a turn which changed only prose has lost something that no stamp shows.
	couldBreakIt := len(code) > 0 || len(unmarked) > 0
	if c.Result.Status == runner.Broken && !evidence.Arrived && couldBreakIt {
		evidence.RanAtStart = sources.IsCacheable() && in.ranAtStart(ctx, c, sources, history)
	}
	if c.Result.Status == runner.Broken {
		own := slices.Concat(changes.own, slices.DeleteFunc(unmarked, cache.IsOutside))
		evidence.NamesOwnChange = in.namesOwnChange(ctx, c, sources.Scope(), own)
	}
	return evidence
}

// mayHaveUndoneAFix says that a past failure may have been mended before the turn, and made again by it: the turn
// changed a file that had also changed in between. Of a failure that this session has been warned of, that is
// believed only if the turn put the file back as it was.
func (in *inspection) mayHaveUndoneAFix(past runner.PastResult, record CheckRecord, own []string) bool {
	atFailure, err := in.load(past.Tree)
	atStart, startErr := in.load(record.Start.Tree)
	if err != nil || startErr != nil {
		return true
	}
	return slices.ContainsFunc(own, func(file string) bool {
		then, _ := atFailure.Sum(file)
		started, _ := atStart.Sum(file)
		now, _ := in.project.Tree.Sum(file)
		return then != started && (record.Warning == nil || then == now)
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
		during := in.unmarkedSince(ctx, start.FileTime)
		changedEarlier := slices.ContainsFunc(sources.Reads(changed), func(name string) bool {
			return !slices.Contains(during, name)
		})
		return known && sameTools && !changedEarlier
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
		removed := !fspath.Lexists(filepath.Join(in.checkout.Top, file))
		if slices.ContainsFunc(names, func(name string) bool { return namesFile(name, file, removed) }) {
			return true
		}
		pointedAt := strings.Contains(output, path.Base(file))
		mayHoldName := file == checkout.ConfigName || scope.IsScriptOrConfig(file) || pointedAt
		if mayHoldName && len(names) > 0 && read < mostRead {
			read++
			if in.dropsOrIntroduces(ctx, c, file) {
				return true
			}
		}
	}
	return false
}

// dropsOrIntroduces says that the turn took one of the missing names out of a file, or put one in that the project
// did not have. The file as the turn found it is read from the commit, and so must have been committed.
func (in *inspection) dropsOrIntroduces(ctx context.Context, c CheckAtStop, file string) bool {
	start := c.Record.Start
	commit := start.commit(in.checkout)
	// A file that is missing on either side is an empty one.
	then, _ := git.Run(ctx, in.checkout.Top, "cat-file", "--filters", commit+":"+file)
	now, _ := os.ReadFile(filepath.Join(in.checkout.Top, file))
	atStart, err := in.load(start.Tree)
	if err != nil {
		return false
	}
	sum, existed := atStart.Sum(file)
	wasCommitted := !existed || sum == sha256.Sum256(then)
	return slices.ContainsFunc(c.Result.Missing, func(name string) bool {
		name = strings.TrimPrefix(name, "./")
		before, after := countWord(string(then), name), countWord(string(now), name)
		if after > before {
			return wasCommitted && !in.wasInProject(ctx, commit, name)
		}
		return after < before && (wasCommitted || after == 0)
	})
}

// wasInProject says whether a name stood in a commit, or in checks.toml as the turn found it.
func (in *inspection) wasInProject(ctx context.Context, commit, name string) bool {
	if config := in.record.Config; config != nil && countWord(*config, name) > 0 {
		return true
	}
	grep := []string{"grep", "--quiet", "--word-regexp", "--fixed-strings", "-e", name, commit, "--"}
	_, err := git.Run(ctx, in.checkout.Top, grep...)
	return err == nil
}
