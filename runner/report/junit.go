package report

import (
	"fmt"
	"io"
	"strings"

	"turngate/runner"
	"turngate/runner/excerpt"
)

// A junitMark is the element that says how a test case ended. One that passed has none.
type junitMark string

const (
	junitPassed  junitMark = ""
	junitFailure junitMark = "failure"
	junitError   junitMark = "error"
	junitSkipped junitMark = "skipped"
)

// WriteJUnit prints the report as JUnit XML, with a test case for each check. A run that could not start is one
// case with an error, since readers take an empty report for a pass.
func (r Report) WriteJUnit(w io.Writer) error {
	entries := r.Checks
	if r.Error != "" {
		entries = []Entry{{Name: "turngate", Status: runner.NotRun, Problem: r.Error}}
	}
	var body strings.Builder
	counts := map[junitMark]int{}
	for _, e := range entries {
		mark, message := junitMarkOf(e)
		counts[mark]++
		body.WriteString(junitCase(e, mark, message))
	}
	if len(r.Notes) > 0 {
		fmt.Fprintf(&body, "    <system-out>%s</system-out>\n", xmlText(strings.Join(r.Notes, "\n")))
	}
	_, err := fmt.Fprintf(w, `<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="turngate" tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f">
%s  </testsuite>
</testsuites>
`, len(entries), counts[junitFailure], counts[junitError], counts[junitSkipped], r.Seconds, body.String())
	return err
}

func junitMarkOf(e Entry) (mark junitMark, message string) {
	switch {
	case e.Status == runner.Passed:
		return junitPassed, ""
	case e.Status == runner.Skipped:
		return junitSkipped, e.Why
	case e.isWarning():
		// The format has no warnings, and a skip is its one result that neither passes nor fails.
		return junitSkipped, "advisory: " + e.headline()
	case e.Status == runner.Failed:
		return junitFailure, e.headline()
	default:
		return junitError, e.headline()
	}
}

func junitCase(e Entry, mark junitMark, message string) string {
	start := fmt.Sprintf(`    <testcase name="%s" classname="turngate" time="%.3f"`, xmlText(e.Name), e.Seconds)
	if mark == junitPassed {
		return start + "/>\n"
	}
	detail := fmt.Sprintf(`<%s message="%s">%s</%[1]s>`, mark, xmlText(oneLine(message, 600)), xmlText(e.Excerpt))
	return start + ">\n      " + detail + "\n    </testcase>\n"
}

// xmlText escapes text for an element or an attribute. Linking encoding/xml would slow the start of every hook.
func xmlText(text string) string {
	escapes := strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;",
		"\ufffe", "\ufffd", "\uffff", "\ufffd", // the two that XML forbids and Clean leaves
	)
	return escapes.Replace(excerpt.Clean(text))
}
