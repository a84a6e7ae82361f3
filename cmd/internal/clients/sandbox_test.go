package clients

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"turngate/cmd/internal/jsonedit"
)

func TestSandboxIsGivenBackByteForByte(t *testing.T) {
	starts := []string{
		"", "{}", "{ }\n", `{"model":"a"}`, "{\r\n\t\"sandbox\": {}\r\n}\r\n",
		`{"sandbox": {"enabled": false}}`, `{"sandbox": {"enabled": true, "filesystem": { }}}`,
		`{"sandbox":{"filesystem":{"denyWrite":[ ]}}}`,
		"{\n  \"sandbox\": {\n    \"filesystem\": {\n      \"denyWrite\": [\"./a\", \"./mine\"]\n    }\n  }\n}\n",
	}
	entries := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"./a", "./b", "./c & d", "~/é"}), rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom(starts).Draw(t, "start")
		users := gjson.Get(start, SandboxDenyWrite).Array()
		text, receipt := &start, &Receipt{}
		for _, wanted := range rapid.SliceOfN(entries, 1, 3).Draw(t, "installs") {
			var err error
			text, err = merge(text, jsonedit.Dialect{}, allEntries("/t", 0), &Sandbox{DenyWrite: wanted}, receipt)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, entry := range gjson.Get(*text, SandboxDenyWrite).Array() {
				got = append(got, entry.Str)
			}
			for _, entry := range users {
				wanted = append(wanted, entry.Str)
			}
			slices.Sort(got)
			slices.Sort(wanted)
			if !gjson.Get(*text, SandboxEnabled).Bool() || !slices.Equal(got, slices.Compact(wanted)) {
				t.Fatalf("want the sandbox on, with %q:\n%s", wanted, *text)
			}
		}
		text, err := merge(text, jsonedit.Dialect{}, nil, nil, receipt)
		if err != nil || text == nil || *text != start {
			t.Fatalf("%v; %q came back as %v", err, start, text)
		}
	})
}
