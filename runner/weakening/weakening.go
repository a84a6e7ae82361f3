// Package weakening finds the changes that make a check pass by asking less of the code: a skipped or
// deleted test, an emptied script, a suppressed warning. A finding is for the user, and never blocks.
//
// Call Remember on each snapshot that will be compared later, right after it was kept: at a prompt, and at
// a Stop that blocks. Then InTurn compares a Stop with the prompt, and InRetry compares it with the block.
// Their last snapshot must be fresh, since its files are read from the disk.
//
// No content is stored. A file that git has is read from git, and any other leaves an outline of short
// hashes. What cannot be read gives no finding, and neither does a nil snapshot.
package weakening

import (
	"context"
	"slices"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/tree"
)

// A Finding is one kind of weakening, and the files that show it.
type Finding struct {
	Kind  Kind
	Paths []string // sorted, with slashes, relative to the top
}

// A Kind is a way to weaken a check.
type Kind int

// InTurn finds the kinds from TestSkipped to ScriptEmptied, and InRetry the others.
const (
	codeChanged Kind = iota // which is no weakening
	TestSkipped
	TestFocused
	TestDeleted
	ScriptEmptied
	OnlyTests
	OnlyScript
	OnlyConfig
	OnlyChecking // more than one of tests, script and config, and nothing else
	Suppressed
)

// Phrase says what happened, in words that a list of files can follow.
func (k Kind) Phrase() string {
	return [...]string{
		TestSkipped:   "a test was skipped",
		TestFocused:   "a test was focused, so others do not run",
		TestDeleted:   "a test was deleted while the code it tests remains",
		ScriptEmptied: "a check's script was emptied or its failure ignored",
		OnlyTests:     "only tests changed",
		OnlyScript:    "only the check's script changed",
		OnlyConfig:    "only the tool's config changed",
		OnlyChecking:  "only tests, scripts or config changed",
		Suppressed:    "a suppression was added",
	}[k]
}

// InTurn finds the tests and scripts that a turn weakened. changed lists the turn's own changes between
// the two snapshots, deleted files included.
func InTurn(
	ctx context.Context, c checkout.Checkout, then, now *tree.Snapshot, changed []string, list []checks.Check,
) []Finding {
	if then == nil || now == nil || len(changed) == 0 {
		return nil
	}
	files := newComparison(c, then, now)
	tests := files.changes(ctx, filter(changed, mayHoldTests))
	skipped, removed := compareTests(tests)

	var deleted []string
	if len(removed) > 0 {
		code := files.changes(ctx, filter(changed, isCode))
		deleted = withSubjectLeft(removed, tests, code)
	}

	// A script that is sound now needs no look at what it was.
	suspects := filter(files.reach(list...).scripts, func(s reached) bool {
		return slices.Contains(changed, s.path) && s.script.isSuspect()
	})
	var emptied []string
	for _, suspect := range suspects {
		file := files.changes(ctx, []string{suspect.path})[0]
		if isEmptied(file.before.Scripts[hashOf(suspect.name)], suspect.script) {
			emptied = append(emptied, suspect.path)
		}
	}

	return findings(
		Finding{Kind: TestSkipped, Paths: skipped},
		Finding{Kind: TestFocused, Paths: focused(tests)},
		Finding{Kind: TestDeleted, Paths: deleted},
		Finding{Kind: ScriptEmptied, Paths: emptied},
	)
}

// InRetry says how a check that blocked came to pass, unless the code was simply mended. A file that is
// back as it was atPrompt counts as mended, unless that took a test away. atPrompt may be nil.
func InRetry(
	ctx context.Context, c checkout.Checkout, atPrompt, atBlock, now *tree.Snapshot, check checks.Check,
) []Finding {
	if atBlock == nil || now == nil {
		return nil
	}
	files := newComparison(c, atBlock, now)
	reach := files.reach(check)
	changed := filter(now.Diff(atBlock), func(path string) bool { return matters(path, check, reach) })
	edits := files.changes(ctx, changed)
	for i, edit := range edits {
		onlyMode := sameContent(atBlock, now, edit.path)
		edits[i].restored = onlyMode || atPrompt != nil && sameContent(atPrompt, now, edit.path)
	}
	return findings(
		onlyChecking(edits, check, reach),
		Finding{Kind: Suppressed, Paths: suppressed(edits)},
	)
}

// sameContent is true for a file that neither snapshot has, too.
func sameContent(a, b *tree.Snapshot, path string) bool {
	first, _ := a.Sum(path)
	second, _ := b.Sum(path)
	return first == second
}

// findings leaves out the candidates that name no file.
func findings(candidates ...Finding) []Finding {
	found := filter(candidates, func(f Finding) bool { return len(f.Paths) > 0 })
	for i := range found {
		slices.Sort(found[i].Paths)
		found[i].Paths = slices.Compact(found[i].Paths)
	}
	return found
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
