package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"turngate/checks"
	"turngate/runner"
	"turngate/runner/excerpt"
	"turngate/runner/tree"
)

// A Terminal prints for a person.
type Terminal struct {
	Out     io.Writer
	Err     io.Writer // for what is said while the checks run
	Styled  bool      // colour and live progress; otherwise plain lines
	Verbose bool
}

func (t Terminal) paint(attribute color.Attribute, text string) string {
	if !t.Styled {
		return text
	}
	c := color.New(attribute)
	c.EnableColor()
	return c.Sprint(text)
}

func wordAndColour(status runner.Status) (string, color.Attribute) {
	switch status {
	case runner.Passed:
		return "passed", color.FgGreen
	case runner.Failed:
		return "FAILED", color.FgRed
	case runner.Running:
		return "running", color.FgCyan
	case runner.Skipped, runner.Waiting:
		return string(status), color.Faint
	default:
		return strings.ReplaceAll(string(status), "_", " "), color.FgYellow
	}
}

// row is one check's line, with its name padded to width.
func (t Terminal) row(e Entry, width int) string {
	word, colour := wordAndColour(e.Status)
	var details []string
	switch {
	case e.Cached:
		details = append(details, "cached")
	case e.Status != runner.Skipped && e.Status != runner.Waiting && e.Status != runner.NotRun:
		details = append(details, fmt.Sprintf("%.2fs", e.Seconds))
	}
	if e.isWarning() {
		word, colour = strings.ToLower(word), color.FgYellow
		details = append(details, "(advisory)")
	}
	if e.Waited > 0 {
		details = append(details, fmt.Sprintf("after waiting %.2fs for another run", e.Waited))
	}
	hasNotRun := e.Status == runner.Skipped || e.Status == runner.Waiting
	if e.Why != "" && (t.Verbose || hasNotRun) {
		details = append(details, "("+oneLine(e.Why, 300)+")")
	}
	status := t.paint(colour, fmt.Sprintf("%-7s", word))
	return fmt.Sprintf("%-*s  %s  %s", width, e.Name, status, strings.Join(details, " "))
}

func nameWidth(entries []Entry) int {
	width := 0
	for _, e := range entries {
		width = max(width, utf8.RuneCountInString(e.Name))
	}
	return width
}

// Print shows each check's result and time. The failing lines come last, where the eye lands.
func (t Terminal) Print(r Report) error {
	var text strings.Builder
	width := nameWidth(r.Checks)
	for _, e := range r.Checks {
		fmt.Fprintln(&text, strings.TrimRight(t.row(e, width), " "))
	}
	fmt.Fprintln(&text, tally(r))
	for _, e := range r.Checks {
		if len(e.Disturbed) > 0 {
			fmt.Fprintln(&text, t.paint(color.FgYellow, "note:"), disturbance(e.Name, e.Disturbed))
		}
		if e.Flaky {
			fmt.Fprintln(&text, t.paint(color.FgYellow, "note:"), flakiness(e.Name))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintln(&text, t.paint(color.FgYellow, "note:"), excerpt.Clean(note))
	}
	for _, e := range r.Checks {
		if e.Status.Unchecked() || e.isWarning() {
			t.details(&text, e, r.Base)
		}
	}
	for _, e := range r.Checks {
		if e.Status == runner.Failed && !e.isWarning() {
			t.details(&text, e, r.Base)
		}
	}
	_, err := io.WriteString(t.Out, text.String())
	return err
}

func (t Terminal) details(text *strings.Builder, e Entry, base string) {
	_, colour := wordAndColour(e.Status)
	if e.Advisory {
		colour = color.FgYellow
	}
	fmt.Fprintf(text, "\n%s %s\n", t.paint(colour, "== "+e.Name+":"), oneLine(e.Command, 200))
	if e.Problem != "" {
		fmt.Fprintln(text, oneLine(e.Problem, 600))
	}
	if e.Status == runner.Failed && e.Fix != "" {
		fmt.Fprintln(text, t.paint(color.Faint, fixHint(e, base)))
	}
	if e.Log != "" {
		fmt.Fprintln(text, t.paint(color.Faint, "log: "+fileName(e.Log)))
	}
	if e.Excerpt != "" || e.Status == runner.Failed {
		fmt.Fprintln(text, failingLines(e.Excerpt, e.ExitCode))
	}
}

func tally(r Report) string {
	counts := map[runner.Status]int{}
	warnings := 0
	for _, e := range r.Checks {
		if e.isWarning() {
			warnings++
			continue
		}
		if e.Status.Unchecked() {
			e.Status = runner.NotRun
		}
		counts[e.Status]++
	}
	var parts []string
	for _, status := range [...]runner.Status{runner.Passed, runner.Failed, runner.NotRun, runner.Skipped} {
		words := string(status)
		if status == runner.NotRun {
			words = "could not be checked"
		}
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], words))
		}
	}
	if warnings > 0 {
		parts = append(parts, fmt.Sprintf("%d warned", warnings))
	}
	if len(parts) == 0 {
		return "no check applies"
	}
	return fmt.Sprintf("%s in %.2fs", strings.Join(parts, ", "), r.Seconds)
}

func failingLines(text string, exitCode int) string {
	text = strings.TrimRight(text, "\n")
	if strings.TrimSpace(text) == "" {
		return fmt.Sprintf("(exit code %d, with no text in its output)", exitCode)
	}
	return text
}

// fixHint keeps a fix to the files that were checked, so that following it rewrites no others.
// base is as in Report.
func fixHint(e Entry, base string) string {
	name := checks.ShellWord(e.Name)
	if e.Narrow && base != "" {
		name = fmt.Sprintf("--since %.12s %s", base, name)
	} else if e.Narrow {
		name = "--changed " + name
	}
	return fmt.Sprintf("fix: `turngate run --fix %s` runs `%s`", name, oneLine(e.Fix, 120))
}

func flakiness(name string) string {
	return name + " is flaky: it failed and then passed on the same inputs, so the pass is not kept"
}

func disturbance(name string, files []string) string {
	if !tree.AnyFile(files) {
		return fmt.Sprintf("%s passed, but a file came and went in %s while it ran, so the pass is not kept; "+
			"if a check makes temporary files, put them in an ignored folder or in $TMPDIR", name, Names(files))
	}
	return fmt.Sprintf("%s passed, but its inputs changed while it ran, so the pass is not kept: %s; "+
		"if a check rewrites them, move that part to fix, or have git ignore them", name, Names(files))
}
