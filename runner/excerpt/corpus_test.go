package excerpt

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const testBudget = 4000

// A recording is the output of a real tool, with its labels. See testdata/README.md.
type recording struct {
	ID, Log, Verdict  string
	Rerun             string // a second run of the same failure, if one was recorded
	Exit              int
	Must, Noise, Tags []string
}

func recordings(t testing.TB) []recording {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for text := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func readLog(t testing.TB, name string) string {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func summarize(output string, exitCode int) *Summary {
	c := New("/somewhere/else")
	_, _ = c.Write([]byte(output))
	return c.Finish(exitCode)
}

// check reports what s gets wrong about r.
func (r recording) check(t *testing.T, s *Summary) {
	t.Helper()
	text := s.Text(testBudget)
	if (s.Broken != nil) != (r.Verdict == "broken") {
		t.Errorf("breakage = %+v, but the verdict is %q", s.Broken, r.Verdict)
	}
	for _, needed := range r.Must {
		if !strings.Contains(text, needed) {
			t.Errorf("lost %q", needed)
		}
	}
}

func TestRecordings(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.ID, func(t *testing.T) {
			s := summarize(readLog(t, r.Log), r.Exit)
			r.check(t, s)
			text := s.Text(testBudget)
			if i := slices.IndexFunc(r.Noise, func(noise string) bool { return strings.Contains(text, noise) }); i >= 0 {
				t.Errorf("kept the noise %q", r.Noise[i])
			}
			t.Logf("excerpt:\n%s", text)
		})
	}
}
