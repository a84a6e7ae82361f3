package cache

import (
	"maps"
	"slices"
	"strings"

	"turngate/runner/tree"
)

// A Key is what a pass is looked up by, in parts, so that a miss can be explained. The pass itself holds the
// rest of what it depends on.
type Key struct {
	Check string
	Mark
	Definition tree.Digest
	Variables  tree.Digest
	// Settings are no part of the ID. They are the clients' variables, which the pass records.
	Settings map[string]uint32 `json:"-"`
	// Hints has a hash of each variable: enough to tell which one differs, too short to give a secret away.
	Hints map[string]uint16
}

// Key completes the sources with shared, the environment that all checks get.
func (s *Sources) Key(shared []string) Key {
	var commands []string
	for _, one := range s.withNeeds() {
		commands = slices.Concat(commands, []string{string(one.check.Run)}, one.check.Env, one.outside().variables)
	}
	variables := sortVariables(shared, s.project.Config.Cache.IgnoreEnv, strings.Join(commands, " "))
	key := Key{
		Check:      s.check.Name,
		Mark:       s.Mark,
		Definition: Definition(s.check),
		Variables:  SumOfNames(variables.counted),
		Settings:   variables.clients,
		Hints:      map[string]uint16{},
	}
	for _, entry := range variables.counted {
		name, value, _ := strings.Cut(entry, "=")
		key.Hints[name] = uint16(hashOf(value))
	}
	return key
}

// ID is the key as one value.
func (k Key) ID() tree.Digest {
	return digest(SumOfNames([]string{k.Check}), k.Files, k.Inputs, k.Needs, k.Variables)
}

// Since says what has changed since an earlier key of the same check.
func (k Key) Since(earlier Key) []string {
	var changes []string
	note := func(changed bool, what string) {
		if changed {
			changes = append(changes, what)
		}
	}
	note(k.Files != earlier.Files, "its files")
	note(k.Definition != earlier.Definition, "its definition")
	note(k.Definition == earlier.Definition && k.Inputs != earlier.Inputs, "its inputs")
	note(k.Needs != earlier.Needs, "a check that it needs")

	names := slices.AppendSeq(slices.Collect(maps.Keys(k.Hints)), maps.Keys(earlier.Hints))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		now, set := k.Hints[name]
		then, was := earlier.Hints[name]
		return set == was && now == then
	})
	variables := strings.TrimSuffix("the environment ("+strings.Join(names, ", ")+")", " ()")
	note(k.Variables != earlier.Variables, variables)
	return changes
}
