package staged

import (
	"slices"
	"strings"
	"testing"
)

func FuzzEntriesSurviveFormatting(f *testing.F) {
	f.Add("H 100644 e69de29 0\ta b\x00S 120000 abc 0\tc\td\x00")
	f.Add("160000 commit abc\tlib\x00")
	f.Fuzz(func(t *testing.T, listing string) {
		list, err := parseEntries(listing)
		if err != nil {
			return
		}
		if again, err := parseEntries(list.format()); err != nil || !slices.Equal(again, list) {
			t.Errorf("%q became %q (%v)", list, again, err)
		}
	})
}

func FuzzStatusNamesOnlyPathsThatItWasGiven(f *testing.F) {
	f.Add("# branch.oid (initial)\x001 AM N... 000000 100644 100644 0 a a b\x00" +
		"? c/\x00! d\x00u UU N... 1 2 3 4 a b c d\x00")
	f.Fuzz(func(t *testing.T, out string) {
		s, _ := parseStatus([]byte(out))
		for _, path := range slices.Concat(s.staged, s.unstaged, s.intentToAdd, s.conflicted, s.untracked, s.ignored) {
			if !strings.Contains(out+"\x00", path+"\x00") {
				t.Errorf("%q does not end a record", path)
			}
		}
	})
}

func FuzzMentionsStayInOrder(f *testing.F) {
	f.Add("#!/my top/bin/python\nx='/a:/b' \"../my dir\" file:///c", "/my top")
	f.Fuzz(func(t *testing.T, text, known string) {
		done := 0
		for start, end := range absolutePaths(text, known) {
			if start < done || end <= start || end > len(text) {
				t.Fatalf("a path from %d to %d follows %d", start, end, done)
			}
			done = end
		}
		for _, path := range climbingPaths(text) {
			if !strings.HasPrefix(path, "..") {
				t.Errorf("%q does not go up", path)
			}
		}
	})
}
