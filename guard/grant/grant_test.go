package grant

import (
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAGrantLastsTwelveHours(t *testing.T) {
	made := time.Unix(1_800_000_000, 0)
	grants := []Grant{{Path: filepath.Join(t.TempDir(), "a \"b\"\n\xff"), Until: made.Add(Lifetime)}}
	for after, inForce := range map[time.Duration]bool{
		0: true, 12*time.Hour - time.Second: true, 12 * time.Hour: false, -time.Hour: false,
	} {
		got := Parse("damaged\n1800000001 \"relative\"\n"+Format(grants), made.Add(after))
		if inForce && !slices.Equal(got, grants) || !inForce && got != nil {
			t.Errorf("after %v: %v", after, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1800000001 \"/a\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		now := time.Unix(1_800_000_000, 0)
		grants := Parse(text, now)
		if again := Parse(Format(grants), now); !slices.Equal(again, grants) {
			t.Errorf("%v came back as %v", grants, again)
		}
	})
}
