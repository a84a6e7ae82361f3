package turn

import (
	"slices"

	"turngate/checks"
)

// SkipVariable names, in the client's environment, the checks that one person's Stops leave out.
const SkipVariable = "TURNGATE_SKIP"

// SplitAtStop divides Stop's checks into those that it runs and those that it leaves out: the named ones, and
// those that need one of them. A check that is left out gets no result, so nothing vouches for it.
func SplitAtStop(config checks.Config, skip []string) (kept, left []checks.Check) {
	out := config.WithDependents(func(check checks.Check) bool { return slices.Contains(skip, currentName(check)) })
	for _, check := range config.On(checks.OnStop) {
		if out[check.Name] {
			left = append(left, check)
		} else {
			kept = append(kept, check)
		}
	}
	return kept, left
}
