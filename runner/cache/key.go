package cache

import (
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"turngate/runner/tree"
)

// A Key is everything that a pass depends on, in parts, so that a miss can be explained.
type Key struct {
	Check string
	Mark
	Definition tree.Digest
	Programs   tree.Digest
	Needs      tree.Digest
	Variables  tree.Digest
	// Hints has a hash of each variable: enough to tell which one differs, too short to give a secret away.
	Hints map[string]uint8
}

// Key completes the sources with the machine's side. shared is the environment that all checks get,
// own is this check's, and needs are the keys of the checks that run before it.
func (s Sources) Key(shared, own []string, needs []Key) Key {
	key := Key{Check: s.check.Name, Mark: s.Mark, Definition: Definition(s.check), Hints: map[string]uint8{}}

	variables := relevant(shared, string(s.check.Run)+strings.Join(s.check.Env, " "))
	key.Variables = sumOfNames(variables)
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		hash := fnv.New32a()
		hash.Write([]byte(value))
		key.Hints[name] = uint8(hash.Sum32())
	}

	var programs []byte
	for _, file := range programFiles(Words(s.check, own), filepath.Join(s.survey.Home, s.check.Dir), own) {
		// The project's own scripts count by content, which survives a touch and a copy.
		name, _ := filepath.Rel(s.survey.Home, file)
		if sum, ok := s.survey.Tree.Sum(filepath.ToSlash(name)); ok {
			programs = append(programs, sum[:]...)
		} else if stamp, err := tree.StampOf(file); err == nil {
			programs = fmt.Append(programs, stamp)
		}
	}
	for _, variable := range [...]string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if venv := Getenv(shared, variable); venv != "" {
			programs = fmt.Append(programs, pythonFacts(variable, venv))
		}
	}
	key.Programs = sha256.Sum256(programs)

	for _, need := range needs {
		key.Needs = digest(key.Needs, need.ID())
	}
	return key
}

// ID is the key as one value.
func (k Key) ID() tree.Digest {
	return digest(sumOfNames([]string{k.Check}), k.Files, k.Inputs, k.Programs, k.Needs, k.Variables)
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
	note(k.Definition == earlier.Definition && k.Inputs != earlier.Inputs, "its inputs or installed dependencies")
	note(k.Programs != earlier.Programs, "a program that it names")
	note(k.Needs != earlier.Needs, "a check that it needs")

	names := slices.AppendSeq(slices.Collect(maps.Keys(k.Hints)), maps.Keys(earlier.Hints))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		now, set := k.Hints[name]
		then, was := earlier.Hints[name]
		return set == was && now == then
	})
	note(k.Variables != earlier.Variables, strings.TrimSuffix("the environment ("+strings.Join(names, ", ")+")", " ()"))
	return changes
}
