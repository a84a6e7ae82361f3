package report

import (
	"cmp"
	"fmt"

	"turngate/runner"
)

// FixNotes mentions the fixes that went wrong. Linters exit 1 over what they cannot fix, so the check decides.
func FixNotes(fixes []runner.Result) []string {
	var notes []string
	for _, fix := range fixes {
		if fix.Status == runner.Passed {
			continue
		}
		note := fix.Check.Name + ": " + cmp.Or(fix.Problem, fmt.Sprintf("exit code %d", fix.ExitCode))
		if fix.Log != "" {
			note += " (log: " + fix.Log + ")"
		}
		notes = append(notes, note)
	}
	return notes
}
