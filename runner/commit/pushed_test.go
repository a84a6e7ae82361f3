package commit

import (
	"strings"
	"testing"
)

func FuzzParseUpdates(f *testing.F) {
	newer, older := strings.Repeat("a", 40), strings.Repeat("0", 64)
	f.Add("HEAD@{1 day ago} " + newer + " refs/heads/caf\u00a0e " + older + "\r\n\n")
	f.Add("refs/heads/main --all refs/heads/main " + older)
	f.Fuzz(func(t *testing.T, input string) {
		updates, err := parseUpdates(input)
		if err == nil && len(updates) == 0 && strings.TrimSpace(input) != "" {
			t.Errorf("%q is passed over", input)
		}
		for _, u := range updates {
			if !isObjectName(u.new) || !isObjectName(u.old) || u.ref == "" {
				t.Errorf("%q gives %+v", input, u)
			}
		}
	})
}
