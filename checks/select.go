package checks

import (
	"errors"
	"slices"
	"strings"
)

// WithDependents is the set of the matching checks' names, and of those that need one of them, however indirectly.
func (c Config) WithDependents(matches func(Check) bool) map[string]bool {
	found := map[string]bool{}
	isFound := func(name string) bool { return found[name] }
	for known := -1; len(found) > known; {
		known = len(found)
		for _, check := range c.Checks {
			if matches(check) || slices.ContainsFunc(check.Needs, isFound) {
				found[check.Name] = true
			}
		}
	}
	return found
}

// Select returns the named checks whatever their "on" says, or else those for the occasion.
func (c Config) Select(names []string, occasion Occasion) ([]Check, error) {
	if len(names) == 0 {
		return c.On(occasion), nil
	}
	for _, name := range names {
		if _, ok := c.Check(name); !ok {
			return nil, errors.New(NoSuchCheck(name, c.Names()))
		}
	}
	isUnnamed := func(check Check) bool { return !slices.Contains(names, check.Name) }
	return slices.DeleteFunc(slices.Clone(c.Checks), isUnnamed), nil
}

// SplitNames reads a list of checks' names that commas separate, as in SKIP.
func SplitNames(list string) []string {
	var names []string
	for name := range strings.SplitSeq(list, ",") {
		if trimmed := strings.TrimSpace(name); trimmed != "" {
			names = append(names, trimmed)
		}
	}
	return names
}
