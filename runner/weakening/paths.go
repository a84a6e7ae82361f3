package weakening

import (
	"path"
	"slices"
	"strings"
)

// languageOf is nil for a file in no known language.
func languageOf(file string) *language {
	extension := path.Ext(file)
	for i := range languages {
		if listed(languages[i].extensions, extension) {
			return &languages[i]
		}
	}
	return nil
}

// listed says whether a list that spaces separate holds a word.
func listed(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// matchesAny says whether a name fits one of the patterns in a list that spaces separate.
func matchesAny(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		matched, _ := path.Match(pattern, name)
		if matched {
			return true
		}
	}
	return false
}

func isUnder(folders, file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool {
		return matchesAny(folders, name)
	})
}

func withoutExtension(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func isNamedAsTest(file string) bool {
	lang := languageOf(file)
	return lang != nil && matchesAny(lang.testFiles, withoutExtension(file))
}

// isSample says that tests read the file, as their input or as the output that they expect.
func isSample(file string) bool {
	const folders = "testdata test_data fixtures __fixtures__ snapshots __snapshots__ __mocks__ golden goldens"
	return isUnder(folders, file) || matchesAny("*.snap *.golden *.ambr *.approved.* *.verified.*", path.Base(file))
}

// belongsToTests is true for tests, their helpers and their samples.
func belongsToTests(file string) bool {
	const folders = "test tests Tests spec specs __tests__ e2e *-tests *_tests *.Tests *.Test"
	return isNamedAsTest(file) || isUnder(folders, file) || isSample(file)
}

// mayHoldTests leaves out the tests of other projects, and those that only serve as samples.
func mayHoldTests(file string) bool {
	lang := languageOf(file)
	if lang == nil || !lang.inline && !belongsToTests(file) {
		return false
	}
	return !isSample(file) && !isUnder("vendor node_modules third_party", file)
}

// isCode says that the file may be the subject of a test.
func isCode(file string) bool { return !belongsToTests(file) && !isProse(file) }

func isProse(file string) bool { return listed(".md .mdx .rst .adoc", path.Ext(file)) }

// subjectName is what a file and its test file have in common: "cart" for cart.go, test_cart.py and CartTest.java.
func subjectName(file string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	name = strings.TrimPrefix(name, "test")
	for _, suffix := range []string{"tests", "test", "spec"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return strings.Trim(name, "_-")
}
