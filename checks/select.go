package checks

import (
	"errors"
	"slices"
)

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
