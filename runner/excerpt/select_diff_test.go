package excerpt

import (
	"fmt"
	"strings"
	"testing"
)

func TestDiffKeepsItsAddedLines(t *testing.T) {
	side := func(prefix, word string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "%s%s %s and some more text on the line\n", prefix, word, name(i))
		}
		return text.String()
	}
	diff := func(removed, added string) string { return side(removed, "old", 150) + side(added, "new", 4) }
	for format, output := range map[string]string{
		"unified":           "--- a/x.txt\n+++ b/x.txt\n@@ -1 +1 @@\n" + diff("-", "+"),
		"after a trace":     "+ diff -u a b\n--- a/x.txt\n+++ b/x.txt\n@@ -1 +1 @@\n" + diff("- ", "+ "),
		"without a header":  "the output differs\n" + diff("- ", "+ "),
		"without a file":    "--- expected\n+++ actual\n@@ -1 +1 @@\n" + diff("- ", "+ "),
		"normal":            "1,150c1,4\n" + side("< ", "old", 150) + "---\n" + side("> ", "new", 4),
		"in a failed test":  goFailure + diff("        - ", "        + "),
		"in pytest's marks": "____ test_a ____\nE   AssertionError\n" + diff("E     - ", "E     + "),
		"under a level":     "[ERROR] the files had violations:\n" + diff("[ERROR]     -", "[ERROR]     +"),
	} {
		s := summarize(passes+output+passes, 1)
		if text := s.Text(testBudget); strings.Count(text, "new") != 4 {
			t.Errorf("%s: lost added lines:\n%s", format, text)
		}
		if text := s.Text(700); !strings.Contains(text, "new") {
			t.Errorf("%s: lost all added lines in little room:\n%s", format, text)
		}
	}
}
