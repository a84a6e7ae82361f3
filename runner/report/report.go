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
	Notes   []string `json:"notes,omitempty"`
	Error   string   `json:"error,omitempty"` // why there was no run
}

// A Verdict is the status of a whole run.
type Verdict string

// A failure outranks what could not be checked.
const (
	Passed    Verdict = "passed"
	Failed    Verdict = "failed"
	Unchecked Verdict = "unchecked"
)

// An Entry is one check in a Report.
type Entry struct {
	Name      string        `json:"name"`
	Status    runner.Status `json:"status"`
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
	report := Report{Status: Passed, Seconds: seconds(took), Checks: make([]Entry, len(results)), Notes: notes}
	for i, r := range results {
		report.Checks[i] = entryOf(r)
		if r.Status == runner.Failed {
			report.Status = Failed
		} else if r.Status.Unchecked() && report.Status == Passed {
			report.Status = Unchecked
		}
	}
	return report
}

func entryOf(r runner.Result) Entry {
	entry := Entry{
		Name:      r.Check.Name,
		Status:    r.Status,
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
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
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
	if len(files) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(files)-most)
	}
	return strings.Join(shown, ", ")
}
