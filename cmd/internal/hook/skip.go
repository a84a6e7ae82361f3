package hook

import (
	"os"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard"
	"turngate/runner/turn"
)

// skippedChecks lists the names in the user's switch. The agent's shell cannot change a hook's environment.
func skippedChecks() []string { return checks.SplitNames(os.Getenv(turn.SkipVariable)) }

// skipNotice tells the user that the switch is on, and what it does to a project's checks. It is "" if it is off.
func skipNotice(config checks.Config, skip []string) string {
	if len(skip) == 0 || len(config.Checks) == 0 {
		return ""
	}
	_, left := turn.SplitAtStop(config, skip)
	var names []string
	for _, check := range left {
		name := check.Name
		if !slices.Contains(skip, name) {
			name += " (which needs a skipped check)"
		}
		names = append(names, name)
	}
	text := "turngate: " + turn.SkipVariable + " is on, but it names none of Stop's checks"
	if len(names) > 0 {
		text = "turngate: " + turn.SkipVariable + " is on, so Stop skips " + strings.Join(names, ", ")
	}
	for _, name := range skip {
		if _, exists := config.Check(name); !exists {
			text += "; " + guard.Words(checks.NoSuchCheck(name, config.Names()))
		}
	}
	return text
}
