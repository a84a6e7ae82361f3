package turn

import (
	"path"
	"slices"
	"strings"

	"turngate/runner"
	"turngate/runner/report"
)

// Blame says whose a failure is.
type Blame struct {
	IsAgents bool // it blocks, while the turn has a block left
	Origin   report.Origin
}

// Evidence is what is known of a check that did not pass, beside its output. The zero value knows nothing.
type Evidence struct {
	// Before are the results that show how the check stood when the turn began.
	Before []runner.PastResult
	Warned bool // the user was told in an earlier turn that it doesn't pass

	// Unchanged says that the turn itself changed nothing that the check reads.
	Unchanged bool
	// Arrived says that older commits changed something that it reads.
	Arrived bool

	// RanAtStart says that the check came to a verdict on the inputs with which the turn began, and that its
	// environment is still the same.
	RanAtStart bool
	// NamesOwnChange says that the turn changed or removed what the check says is missing.
	NamesOwnChange bool
}

// blame decides on a check that ran, or tried to, and did not pass.
func blame(result runner.Result, evidence Evidence) Blame {
	known := isKnown(result.Signature(), evidence.Before)
	switch {
	case result.Check.Advisory:
		return Blame{}
	case evidence.Unchanged && evidence.Arrived && !result.NeedsInstall:
		return Blame{Origin: report.Arrived}
	case known && evidence.Warned:
		return Blame{Origin: report.Warned}
	case known:
		return Blame{Origin: report.Earlier}
	case result.NeedsInstall:
		return Blame{IsAgents: true}
	case evidence.Unchanged:
		return Blame{Origin: report.BetweenTurns}
	case result.Status == runner.Broken:
		return Blame{IsAgents: evidence.RanAtStart || evidence.NamesOwnChange, Origin: report.ThisTurn}
	case !showsFailure(result):
		return Blame{}
	case len(evidence.Before) > 0 && !evidence.Arrived:
		return Blame{IsAgents: true, Origin: report.ThisTurn}
	default:
		return Blame{IsAgents: true}
	}
}

// showsFailure is true also of a check that printed failures and then timed out.
func showsFailure(result runner.Result) bool {
	hasFailedLines := result.Output != nil && result.Output.HasFailure()
	return result.Status == runner.Failed || result.Status == runner.TimedOut && hasFailedLines
}

// isKnown says that every failing line was in one of the results.
func isKnown(lines []uint64, results []runner.PastResult) bool {
	isNew := func(line uint64) bool {
		return !slices.ContainsFunc(results, func(past runner.PastResult) bool {
			_, found := slices.BinarySearch(past.Lines, line)
			return found
		})
	}
	return len(lines) > 0 && !slices.ContainsFunc(lines, isNew)
}

// A historySearch picks, from a check's history, the results that show how it stood at a start.
type historySearch struct {
	start Point
	// anyTree says that commits have arrived since, so that a result from another branch may be the one.
	anyTree bool
	// stillApplies says of a failure on other inputs that it was not mended, and then made again by the turn.
	stillApplies func(runner.PastResult) bool
}

// in returns the results. history has those of the check as it is defined now, the oldest first.
func (s historySearch) in(history []runner.PastResult) []runner.PastResult {
	// The agent's own runs excuse nothing. One that passed shows that whatever fails now was mended once.
	during := slices.IndexFunc(history, func(past runner.PastResult) bool { return !past.Time.Before(s.start.Time) })
	if during < 0 {
		during = len(history)
	}
	if i := slices.IndexFunc(history[during:], isWholePass); i >= 0 && !s.anyTree {
		return history[during+i:][:1]
	}
	earlier := history[:during]
	for _, past := range slices.Backward(earlier) {
		if past.Mark == s.start.Mark && isWholeVerdict(past) && !s.anyTree {
			return []runner.PastResult{past}
		}
	}
	var found []runner.PastResult
	for _, past := range slices.Backward(earlier) {
		// A pass on some files says nothing of the others.
		if past.Status == runner.Passed && !past.IsWhole() {
			continue
		}
		if past.Mark == s.start.Mark || past.Status != runner.Passed && s.stillApplies(past) {
			found = append(found, past)
		}
		if isWholeVerdict(past) && !s.anyTree {
			break
		}
	}
	return found
}

func isWholePass(past runner.PastResult) bool { return past.Status == runner.Passed && past.IsWhole() }

// isWholeVerdict says that a result tells all that was wrong then.
func isWholeVerdict(past runner.PastResult) bool {
	return past.IsWhole() && (past.Status == runner.Passed || past.Status == runner.Failed)
}

// namesFile says whether a name from an error message stands for a file of the project. A name that could be a
// module's or a folder's stands only for a file that is gone: a new ruff.toml is not the missing ruff.
func namesFile(name, file string, removed bool) bool {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	if name == "." || name == ".." {
		return false
	}
	file = "/" + strings.TrimSuffix(file, "/")
	if strings.HasSuffix(file, "/"+name) {
		return true
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	asPath := strings.ReplaceAll(name, ".", "/")
	isModule := strings.HasSuffix(stem, "/"+name) || strings.HasSuffix(stem, "/"+asPath)
	isFolder := strings.Contains(file, "/"+name+"/") || strings.Contains(file, "/"+asPath+"/")
	return removed && (isModule || isFolder)
}

// countWord counts the places at which a name stands in a text, other than as part of a longer one.
func countWord(text, name string) int {
	isNamePart := func(at int) bool {
		const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
		return at >= 0 && at < len(text) && strings.IndexByte(nameBytes, text[at]) >= 0
	}
	count := 0
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(name)
		if !isNamePart(start-1) && !isNamePart(from) {
			count++
		}
	}
	return count
}
