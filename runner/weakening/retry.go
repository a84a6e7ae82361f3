package weakening

import (
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
)

// matters is false for a file that cannot be why a check passes now.
func matters(file string, check checks.Check, r reach) bool {
	switch {
	case file == checkout.ConfigName: // the former checks run too
		return false
	case r.runs(file) || r.isConfig(file) || isManifest(file):
		return true
	case isProse(file) && !belongsToTests(file):
		return !check.Glob.Empty() && check.Covers(file)
	}
	return true
}

// onlyChecking is a finding if the retry changed how the code is checked, and none of the code.
func onlyChecking(edits []change, check checks.Check, r reach) Finding {
	var found Finding
	for _, edit := range edits {
		kind := kindOf(edit, r)
		if kind == codeChanged && !check.Covers(edit.path) && !check.Inputs.Match(edit.path) {
			continue
		}
		// To a linter or a formatter, a test is code like any other.
		isSubject := kind == codeChanged || kind == OnlyTests && !runsTests(check, r)
		undoesSlip := edit.restored && len(edit.after.Tests) >= len(edit.before.Tests)
		if isSubject || undoesSlip {
			return Finding{}
		}
		if kind == OnlyTests && asksNoLess(edit) {
			continue
		}
		if len(found.Paths) > 0 && found.Kind != kind {
			kind = OnlyChecking
		}
		found = Finding{Kind: kind, Paths: append(found.Paths, edit.path)}
	}
	return found
}

// kindOf is what a change would be if it were the only one.
func kindOf(edit change, r reach) Kind {
	before, after := edit.before, edit.after
	// A manifest holds much besides the scripts that the check runs.
	isScriptFile := r.runs(edit.path) && !isManifest(edit.path) && !belongsToTests(edit.path)
	scriptChanged := !edit.unknown && slices.ContainsFunc(r.scripts, func(s reached) bool {
		return s.path == edit.path && before.Scripts[hashOf(s.name)].Gist != s.script.Gist
	})
	inlineTestsOnly := len(before.Tests) > 0 && isCode(edit.path) && before.Code.Gist == after.Code.Gist
	switch {
	case isNamedAsTest(edit.path):
		return OnlyTests
	case isScriptFile, scriptChanged:
		return OnlyScript
	case r.isConfig(edit.path), before.Settings != after.Settings:
		return OnlyConfig
	case belongsToTests(edit.path), inlineTestsOnly:
		return OnlyTests
	}
	return codeChanged
}

// asksNoLess says that a test file was only formatted, or only gained tests, as for a coverage check.
func asksNoLess(edit change) bool {
	if edit.unknown {
		return true
	}
	if edit.before.Gist != 0 && edit.before.Gist == edit.after.Gist {
		return true
	}
	pairs, gone, added := match([]change{edit})
	edited := slices.ContainsFunc(pairs, func(p pair) bool {
		return p.before.Body != p.after.Body || p.before.Skips != p.after.Skips
	})
	lostWords := len(edit.before.Words.without(edit.after.Words)) > 0
	return len(added) > 0 && len(gone) == 0 && !edited && !lostWords
}

// runsTests is false only for a check that shows signs of reading the code, and none of running it.
func runsTests(check checks.Check, r reach) bool {
	const testers = "test test:* test-* *test jest mocha ava tap rspec phpunit pest bats tox nox --test"
	const readers = "*lint* *fmt* *format* *style* type* vet clippy spell* " +
		"tsc mypy pyright ruff black flake8 isort prettier biome rubocop phpstan phpcs shellcheck staticcheck"
	name := strings.ToLower(check.Name)
	if matchesAny(readers, name) {
		return false
	}
	reads, runs := false, matchesAny("*test* *spec* *e2e* unit* cover*", name)
	for _, c := range r.commands {
		// In "ruff check test", the last word is only a folder.
		isReader := c.mentions(readers)
		reads = reads || isReader
		runs = runs || !isReader && c.mentions(testers)
	}
	return runs || !reads
}

// suppressed gives the files that gained a suppression, unless it only came from another file.
func suppressed(edits []change) []string {
	var before, after []hash
	for _, edit := range edits {
		before = append(before, edit.before.Suppressions...)
		after = append(after, edit.after.Suppressions...)
	}
	added := surplus(after, before)
	var paths []string
	for _, edit := range edits {
		grew := len(edit.after.Suppressions) > len(edit.before.Suppressions)
		if grew && !edit.restored && slices.ContainsFunc(edit.after.Suppressions, added.has) {
			paths = append(paths, edit.path)
		}
	}
	return paths
}
