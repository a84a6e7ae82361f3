package clients

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"turngate/cmd/internal/jsonedit"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line is parsed later, and may choose another
	m.Run()
}

func claudeEntries(program string, events ...Event) []entry {
	want := Registration{Launcher: Launcher{Program: program}, Events: events}
	return claude.format.(*hookGroups).entries(&claude, want)
}

func allEntries(program string, stop time.Duration) []entry {
	return claudeEntries(program, claude.Events(stop)...)
}

type fataler interface{ Fatalf(string, ...any) }

func mustMerge(t fataler, text *string, wanted []entry, r *Receipt) *string {
	merged, err := merge(text, jsonedit.Dialect{Comments: true}, wanted, nil, r)
	if err != nil {
		t.Fatalf("%v in %q", err, *text)
	}
	return merged
}

func isPlainJSON(text string) bool {
	return json.Valid([]byte(strings.TrimPrefix(text, jsonedit.ByteOrderMark)))
}

// roundTrip installs, reinstalls with other entries, lets the user edit, and uninstalls.
func roundTrip(t fataler, original string, edit func(string) string) {
	var r Receipt
	first, second := allEntries("/bin/turngate", time.Minute), allEntries("/it's here/tg", time.Hour)
	installed := mustMerge(t, &original, first, &r)
	if again := mustMerge(t, installed, first, &r); *again != *installed {
		t.Fatalf("a second install changed\n%s\nto\n%s", *installed, *again)
	}
	installed = mustMerge(t, installed, second, &r)
	d, err := parseGroups(*installed, jsonedit.Dialect{Comments: true})
	if err != nil {
		t.Fatalf("%v in\n%s", err, *installed)
	}
	for _, e := range second {
		groups := jsonedit.Items(d.Find("hooks", e.event))
		own := slices.DeleteFunc(groups, func(it jsonedit.Item) bool { return !isOwnGroup(it.Value) })
		if len(own) != 1 || !jsonedit.Equal(jsonedit.Compact(own[0].Value), e.group) {
			t.Fatalf("%s is not registered exactly once in\n%s", e.event, *installed)
		}
	}
	if isPlainJSON(original) && !isPlainJSON(*installed) {
		t.Fatalf("no longer plain JSON:\n%s", *installed)
	}
	edited := edit(*installed)
	if restored := mustMerge(t, &edited, nil, &r); restored == nil || *restored != edit(original) {
		t.Fatalf("got %q, want %q", *restored, edit(original))
	}
}

func TestUninstallGivesBackEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			gaps := []string{"", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    ", " // note\n", "/* a, b */ "}
			return rapid.SampledFrom(gaps).Draw(t, "gap")
		}
		container := func(open, end string, pool ...string) string {
			parts := rapid.Permutation(pool).Draw(t, "order")[:rapid.IntRange(0, len(pool)).Draw(t, "count")]
			for i := range parts {
				parts[i] = gap() + parts[i] + gap()
			}
			return open + strings.Join(parts, ",") + gap() + end
		}
		groups := func() string {
			return container("[", "]", `{"hooks":[{"type":"command","command":"a && b"}]}`,
				`{"matcher":"Edit","hooks":[]}`,
				`{"hooks":[{"command":"log; turngate hook"}]}`)
		}
		hooks := container("{", "}", `"Stop":`+gap()+groups(), `"PreToolUse" : `+groups(), `"Notification":`+groups())
		settings := container("{", "}", `"hooks":`+gap()+hooks,
			`"model": "before"`, `"n": 1.0e0`, `"\u00e9": "<é>"`, `"env": {}`)
		bom := rapid.SampledFrom([]string{"", jsonedit.ByteOrderMark}).Draw(t, "bom")
		roundTrip(t, bom+gap()+settings+gap(), func(text string) string {
			return strings.Replace(text, `"model": "before"`, `"model": "after",  "added": [1]`, 1)
		})
	})
}

func FuzzMerge(f *testing.F) {
	for _, seed := range []string{
		"", " \n", "{}", `{"hooks":{"Stop":[ ]}}`, `{"hooks":{},"hooks":{"Stop":[1],"Stop":[]}}`, "{\"a\":1 // c\n}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := merge(&text, jsonedit.Dialect{Comments: true}, allEntries("/t", 0), nil, &Receipt{})
		if err == nil && !strings.Contains(text, Marker) {
			roundTrip(t, text, func(text string) string { return text })
		}
	})
}

func TestNoFileComesBackAsNone(t *testing.T) {
	var r Receipt
	installed := mustMerge(t, nil, allEntries("/t", 0), &r)
	if restored := mustMerge(t, installed, nil, &r); restored != nil {
		t.Errorf("left %q", *restored)
	}
	edited := strings.TrimSuffix(*installed, "\n}\n") + ",\n  \"model\": \"x\"\n}\n"
	if restored := mustMerge(t, &edited, nil, &r); *restored != "{\n  \"model\": \"x\"\n}\n" {
		t.Errorf("left %q", *restored)
	}
}

func TestEntriesFollowTheFilesStyle(t *testing.T) {
	wanted := []entry{{event: "Stop", group: `{"hooks":[{"command":"turngate","args":["hook"]}]}`}}
	for original, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"Stop":[{"hooks":[{"command":"turngate","args":["hook"]}]}]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t1 // one\r\n\t\t]\r\n\t}\r\n}": "{\r\n\t\"hooks\": {\r\n" +
			"\t\t\"Stop\": [\r\n\t\t\t1, // one\r\n" +
			"\t\t\t{\r\n\t\t\t\t\"hooks\": [\r\n\t\t\t\t\t{\r\n" +
			"\t\t\t\t\t\t\"command\": \"turngate\",\r\n\t\t\t\t\t\t\"args\": [\"hook\"]\r\n" +
			"\t\t\t\t\t}\r\n\t\t\t\t]\r\n\t\t\t}\r\n\t\t]\r\n\t}\r\n}",
	} {
		if got := *mustMerge(t, &original, wanted, &Receipt{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHandlerBesideOursStays(t *testing.T) {
	text := `{"hooks":{"Stop":[{"hooks":[{"command":"'/a b/turngate' hook"}, {"command":"notify"}]}]}}`
	want := `{"hooks":{"Stop":[{"hooks":[{"command":"notify"}]}]}}`
	if got := *mustMerge(t, &text, nil, &Receipt{}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":          "line 2: a comma follows the last item",
		"{\n\n// c\n}":             "line 3: JSON has no comments",
		"{\n\"a\": tru}":           "line 2",
		"[]":                       "not a JSON object",
		"{} {}":                    "after top-level value",
		`{"hooks": []}`:            `"hooks" is not an object`,
		`{"hooks": {"Stop": {}}}`:  `"Stop" is not a list`,
		"\xff\xfe{\x00}\x00":       "not UTF-8",
		strings.Repeat("[", 1<<20): "more than 100000",
	} {
		_, err := merge(&text, jsonedit.Dialect{}, allEntries("/t", 0), nil, &Receipt{})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
