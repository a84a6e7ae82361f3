package weakening

import (
	"path"
	"slices"
)

// A change is a file before and after. A side on which it does not exist has the zero outline.
type change struct {
	path          string
	before, after outline
	deleted       bool
	unknown       bool // a side could not be read, so both are zero
	restored      bool // a retry left it with the content that it had at the prompt or at the block
}

func anyUnknown(changes []change) bool {
	return slices.ContainsFunc(changes, func(c change) bool { return c.unknown })
}

// A located test knows its file.
type located struct {
	test
	path string
}

// A pair is one test before and after.
type pair struct{ before, after located }

// An identity is what two tests must share to count as one.
type identity struct {
	path       string
	name, body hash
}

// match pairs the tests through edits, moves and renames, the surest pairs first.
func match(changes []change) (pairs []pair, gone, added []located) {
	for _, c := range changes {
		for _, t := range c.before.Tests {
			gone = append(gone, located{test: t, path: c.path})
		}
		for _, t := range c.after.Tests {
			added = append(added, located{test: t, path: c.path})
		}
	}
	for _, identify := range []func(located) identity{
		func(t located) identity { return identity{path: t.path, name: t.Name, body: t.Body} },
		func(t located) identity { return identity{name: t.Name, body: t.Body} },
		func(t located) identity { return identity{path: t.path, name: t.Name} },
		func(t located) identity { return identity{body: t.Body} },
		func(t located) identity { return identity{name: t.Name} },
	} {
		waiting := map[identity][]located{}
		for _, t := range gone {
			waiting[identify(t)] = append(waiting[identify(t)], t)
		}
		taken := map[identity]int{}
		added = filter(added, func(t located) bool {
			id := identify(t)
			if taken[id] == len(waiting[id]) {
				return true
			}
			pairs = append(pairs, pair{before: waiting[id][taken[id]], after: t})
			taken[id]++
			return false
		})
		gone = filter(gone, func(t located) bool {
			taken[identify(t)]--
			return taken[identify(t)] < 0
		})
	}
	return pairs, gone, added
}

// compareTests gives the files in which a test gained a skip, and the tests that nothing took the place of.
func compareTests(changes []change) (skipped []string, removed []located) {
	pairs, gone, added := match(changes)
	var gained []hash
	for _, p := range pairs {
		if p.after.Skips > p.before.Skips {
			skipped = append(skipped, p.after.path)
		}
		gained = append(gained, p.after.Words.without(p.before.Words)...)
	}
	if len(gone) == 0 || anyUnknown(changes) {
		return skipped, nil
	}
	for _, t := range added {
		gained = append(gained, t.Words...)
	}
	for _, c := range changes {
		if belongsToTests(c.path) {
			gained = append(gained, c.after.Words.without(c.before.Words)...)
		}
	}
	written := newSet(gained)
	return skipped, filter(gone, func(t located) bool {
		// A test that was rewritten, split or merged leaves at least half its words in what the turn wrote.
		rewritten := len(t.Words) > 0 && 2*len(t.Words.without(written)) <= len(t.Words)
		return !rewritten
	})
}

// focused gives the files that gained a focus mark. One on a new test stops the others just as well.
func focused(changes []change) []string {
	var paths []string
	gained := 0
	for _, c := range changes {
		gained += c.after.Focused - c.before.Focused
		if c.after.Focused > c.before.Focused {
			paths = append(paths, c.path)
		}
	}
	if gained <= 0 {
		return nil
	}
	return paths
}

// withSubjectLeft gives the files of the removed tests that mention nothing which left the code with them.
func withSubjectLeft(removed []located, tests, code []change) []string {
	if anyUnknown(code) {
		return nil
	}
	names := removedNames(code, tests)
	var paths []string
	for _, t := range removed {
		mentioned := slices.ContainsFunc(t.Words, names.has) || names.has(hashOfName(subjectName(t.path)))
		if !mentioned {
			paths = append(paths, t.path)
		}
	}
	return paths
}

// removedNames is what a turn took out of the code: declarations, files, and the words of deleted lines.
func removedNames(code, tests []change) set {
	var declaredBefore, declaredAfter, shed, left []hash
	for _, c := range code {
		declaredBefore = append(declaredBefore, c.before.Code.Declared...)
		declaredAfter = append(declaredAfter, c.after.Code.Declared...)
		left = append(left, c.after.Code.Words...)
		// In a file that did not shrink, a word that went is likelier the very change that broke the test.
		if c.after.Code.Lines < c.before.Code.Lines {
			shed = append(shed, c.before.Code.Words...)
		}
	}
	for _, c := range tests {
		for _, t := range c.after.Tests {
			left = append(left, t.Words...)
		}
	}
	names := slices.Concat(surplus(declaredBefore, declaredAfter), newSet(shed).without(newSet(left)))
	for _, c := range code {
		moved := slices.ContainsFunc(code, func(other change) bool {
			return c.deleted && c.before.Gist != 0 && other.after.Gist == c.before.Gist
		})
		if c.deleted && !moved {
			names = append(names, hashOfName(subjectName(c.path)))
			if listed("index mod __init__ main", withoutExtension(c.path)) {
				names = append(names, hashOfName(path.Base(path.Dir(c.path))))
			}
		}
	}
	return newSet(names)
}
