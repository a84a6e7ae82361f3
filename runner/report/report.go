// Package report words results for a terminal, for a program, for the agent and for its user.
// Whatever comes from a file name, a command or a check's output is cleaned before it is shown.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"turngate/runner"
	"turngate/runner/excerpt"
)

// excerptEach is the most characters of excerpt that one check gets.
const excerptEach = 4000

// A Report is one run, as --json prints it and as it is kept for turngate log.
type Report struct {
	Status  Verdict  `json:"status"`
	Seconds float64  `json:"seconds"`
	Checks  []Entry  `json:"checks"`
	Base    string   `json:"base,omitempty"` // the commit that files were compared with, if not HEAD
	Notes   []string `json:"notes,omitempty"`
	Error   string   `json:"error,omitempty"` // why there was no run
}

// A Verdict is the status of a whole run.
type Verdict string

// A failure outranks what could not be checked, which outranks a warning.
const (
	Passed    Verdict = "passed"
	Warnings  Verdict = "warned" // only advisory checks did not pass
	Failed    Verdict = "failed"
	Unchecked Verdict = "unchecked"
)

// An Entry is one check in a Report.
type Entry struct {
	Name      string        `json:"name"`
	Status    runner.Status `json:"status"`
	Advisory  bool          `json:"advisory,omitempty"`
	Cached    bool          `json:"cached"`
	Narrow    bool          `json:"narrow,omitempty"`
	Flaky     bool          `json:"flaky,omitempty"`
	Seconds   float64       `json:"seconds"`
	Waited    float64       `json:"waited_seconds,omitempty"`
	Command   string        `json:"command"`
	Fix       string        `json:"fix,omitempty"`
	ExitCode  int           `json:"exit_code"`
	Why       string        `json:"why,omitempty"`
	Problem   string        `json:"problem,omitempty"`
	Excerpt   string        `json:"excerpt,omitempty"`
	Log       string        `json:"log,omitempty"`
	Disturbed []string      `json:"disturbed,omitempty"`
}

// New sums up a run.
func New(results []runner.Result, took time.Duration, notes []string) Report {
	report := Report{Seconds: seconds(took), Checks: make([]Entry, len(results)), Notes: notes}
	for i, r := range results {
		report.Checks[i] = entryOf(r)
	}
	report.Status = verdictOf(report.Checks)
	return report
}

func verdictOf(entries []Entry) Verdict {
	verdict := Passed
	for _, e := range entries {
		switch {
		case e.isWarning():
			if verdict == Passed {
				verdict = Warnings
			}
		case e.Status == runner.Failed:
			return Failed
		case e.Status.Unchecked():
			verdict = Unchecked
		}
	}
	return verdict
}

// isWarning says that an advisory check did not pass.
func (e Entry) isWarning() bool {
	return e.Advisory && (e.Status == runner.Failed || e.Status.Unchecked())
}

// headline says in a few words what became of a check that did not pass.
func (e Entry) headline() string {
	if e.Status == runner.Failed {
		return fmt.Sprintf("failed with exit code %d", e.ExitCode)
	}
	return "could not be checked: " + e.Problem
}

// account is the headline, and the failing lines.
func (e Entry) account() string {
	return strings.TrimSpace(excerpt.Clean(e.headline()) + "\n" + e.Excerpt)
}

func entryOf(r runner.Result) Entry {
	entry := Entry{
		Name:      r.Check.Name,
		Status:    r.Status,
		Advisory:  r.Check.Advisory,
		Cached:    r.Cached,
		Narrow:    r.Narrow,
		Flaky:     r.Flaky,
		Seconds:   seconds(r.Duration),
		Waited:    seconds(r.Waited),
		Command:   string(r.Check.Run),
		Fix:       string(r.Check.Fix),
		ExitCode:  r.ExitCode,
		Why:       r.Why,
		Problem:   r.Problem,
		Log:       r.Log,
		Disturbed: r.Disturbed,
	}
	if r.Output != nil {
		entry.Excerpt = r.Output.Text(excerptEach)
	}
	return entry
}

// NoteStopWait says how long a Stop waited for the run before it left that to the background, if it did.
func (r *Report) NoteStopWait(waited time.Duration) {
	if waited > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Stop waited %.2fs, and the rest ran in the background", waited.Seconds()))
	}
}

// WriteJSON prints the report for a program.
func (r Report) WriteJSON(w io.Writer) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return err
	}
	// GitHub's runner obeys "##[" anywhere in a line. To a reader of JSON, the two spellings are the same.
	_, err := io.WriteString(w, strings.ReplaceAll(text.String(), "##[", `##\u005b`))
	return err
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// oneLine shortens text to a line that is safe to show.
func oneLine(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(excerpt.Clean(strings.ReplaceAll(text, "\n", " ↵ "))), " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}

// fileName quotes a name only if it could pass for something else.
func fileName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}

// Names lists files in a line, up to a number that a person reads.
func Names(files []string) string {
	const most = 20
	shown := make([]string, min(len(files), most))
	for i := range shown {
		shown[i] = fileName(files[i])
	}
	return joinShown(shown, len(files))
}

// joinShown lists the first of some things, and counts the rest.
func joinShown(shown []string, total int) string {
	if total > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), total-len(shown))
	}
	return strings.Join(shown, ", ")
}
