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
	"unicode"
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

func (r recording) mayPassForFailure() bool {
	return r.Verdict == "broken" && (slices.Contains(r.Tags, "ambiguous") || slices.Contains(r.Tags, "missed"))
}

// check reports what s gets wrong about r.
func (r recording) check(t *testing.T, s *Summary) {
	t.Helper()
	text := s.Text(testBudget)
	if (s.Broken != nil) != (r.Verdict == "broken") && !r.mayPassForFailure() {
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
			if s.Broken != nil && (s.Broken.Fix == "" || !strings.Contains(s.Broken.Cause, r.Must[0])) {
				t.Errorf("breakage = %+v, want a fix, and %q in the cause", s.Broken, r.Must[0])
			}
			text := s.Text(testBudget)
			for _, noise := range r.Noise {
				if strings.Contains(text, noise) {
					t.Errorf("kept the noise %q", noise)
				}
			}
			if t.Failed() {
				t.Logf("excerpt:\n%s", text)
			}
		})
	}
}

// However a log is dressed, it has the same failing lines and the same verdict.
func TestRecordingsInDisguise(t *testing.T) {
	eachLine := func(before, after string) func(string) string {
		return func(log string) string {
			return before + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", after+"\n"+before) + after + "\n"
		}
	}
	padding := strings.Repeat("2031-05-06 10:11:12 INFO request served\n--- PASS: TestOther (0.00s)\n", 600)
	disguises := map[string]func(string) string{
		"crlf":         eachLine("", "\r"),
		"colour":       eachLine("\x1b[1;31m", "\x1b[0m"),
		"concurrently": eachLine("[unit] ", ""),
		"turbo":        eachLine("web:test: ", ""),
		"pnpm":         eachLine("packages/web test: ", ""),
		"compose":      eachLine("web-1  | ", ""),
		"bom":          func(log string) string { return "\ufeff" + log },
		"buried":       func(log string) string { return padding + "\n" + log + "\n" + padding },
	}
	for _, r := range recordings(t) {
		log := readLog(t, r.Log)
		for name, disguise := range disguises {
			if name == "buried" && r.Verdict == "broken" {
				continue // between passing tests, a complaint is taken for something that a test printed
			}
			t.Run(r.ID+"/"+name, func(t *testing.T) { r.check(t, summarize(disguise(log), r.Exit)) })
		}
	}
}

// A failure beside a missing tool is a failure, whichever comes first.
func TestNoFailureHidesBehindABreakage(t *testing.T) {
	const missing = "sh: 1: lintx: not found\n"
	for _, r := range recordings(t) {
		if r.Verdict != "fail" {
			continue
		}
		log := readLog(t, r.Log)
		for _, s := range []*Summary{summarize(missing+log, r.Exit), summarize(log+missing, 127)} {
			if s.Broken != nil {
				t.Errorf("%s: let off as %+v", r.ID, s.Broken)
			}
		}
	}
}

func TestRerunsHaveNothingNew(t *testing.T) {
	for _, r := range recordings(t) {
		if r.Rerun != "" && hasNew(summarize(readLog(t, r.Log), r.Exit), summarize(readLog(t, r.Rerun), r.Exit)) {
			t.Errorf("%s: the second run seems to have a new failure", r.ID)
		}
	}
}

// Each needed line is part of the signature, wherever it stands.
func TestChangeToANeededLineIsNew(t *testing.T) {
	for _, r := range recordings(t) {
		if r.Verdict != "fail" {
			continue
		}
		log := Clean(strings.ReplaceAll(readLog(t, r.Log), "\r", "\n"))
		before := summarize(log, r.Exit)
		for _, needed := range r.Must {
			at := strings.IndexFunc(needed, unicode.IsLower)
			isInQuotedSource := strings.Contains(log, "- "+needed) && strings.Contains(log, "   |")
			if at < 0 || !strings.Contains(log, needed) || isInQuotedSource {
				continue
			}
			changed := strings.ReplaceAll(log, needed, needed[:at+1]+"q"+needed[at+1:])
			if !hasNew(before, summarize(changed, r.Exit)) {
				t.Errorf("%s: a change to %q goes unnoticed", r.ID, needed)
			}
		}
	}
}
