package detect

import (
	"slices"
	"strings"
)

// makeTargets lists, for each role, the usual names of its target, the likeliest first.
var makeTargets = []struct {
	role  role
	names []string
}{
	{role: roleTest, names: []string{"test", "tests", "unit-test", "test-unit"}},
	{role: roleTypes, names: []string{"typecheck", "type-check", "types", "mypy"}},
	{role: roleVet, names: []string{"vet"}},
	{role: roleLint, names: []string{"lint"}},
	{role: roleFormat, names: []string{"fmt-check", "format-check", "check-format", "check-fmt", "fmtcheck"}},
	{role: roleAll, names: []string{"check", "verify"}},
}

// A goal is a target that could serve as a check.
type goal struct {
	role   role
	target string
}

// detectMake proposes the Makefile's targets. A target replaces the bare command that it runs, since the project's
// flags are in it.
func detectMake(f folder) {
	m := f.makefile()
	goals := m.withoutGatherers(f.safeGoals(m))
	var checks []Check
	for i, g := range goals {
		if m.isMadeByAnother(goals, i) {
			continue
		}
		reach := m.reach(g.target)
		// What a prerequisite builds is not known to be safe in the background.
		readOnly := g.role != roleTest && g.role != roleAll && len(reach) == 1
		// Two runs of make know nothing of each other, and would write one file at once.
		exclusive := slices.ContainsFunc(checks, func(earlier Check) bool {
			return m.shareRecipe(strings.TrimPrefix(earlier.Run, "make "), reach)
		})
		run := "make " + g.target
		inputs := f.dropCovered(m.script(reach))
		checks = append(checks, Check{
			role: g.role, Run: run, readOnly: readOnly, exclusive: exclusive, doneBy: []string{run}, inputs: inputs,
		})
	}
	f.propose(byMake, "make", m.name, checks...)
}

// safeGoals picks each role's first target that is safe to run, and notes those that are not.
func (f folder) safeGoals(m makefile) []goal {
	var goals []goal
	for _, kind := range makeTargets {
		for _, target := range kind.names {
			commands := f.follow(m.script(m.reach(target)))
			h := commands.hazard()
			if slices.Contains(m.reach(target), "clean") {
				h = cleans
			}
			if h != harmless {
				f.note("make %s was left out: it %s", target, h)
			} else if len(commands) > 0 {
				goals = append(goals, goal{role: kind.role, target: target})
				break
			}
		}
	}
	return goals
}

// withoutGatherers drops a target that only gathers the others. It would run them twice, and one after the other.
func (m makefile) withoutGatherers(goals []goal) []goal {
	var parts []string
	for _, g := range goals {
		if g.role != roleAll {
			parts = append(parts, m.reach(g.target)...)
		}
	}
	isPart := func(target string) bool { return slices.Contains(parts, target) }
	doesWork := func(c command) bool { return !c.runs("make") }
	return slices.DeleteFunc(goals, func(g goal) bool {
		own := slices.DeleteFunc(m.reach(g.target), isPart)
		return g.role == roleAll && !slices.ContainsFunc(splitCommands(m.script(own)), doesWork)
	})
}

// isMadeByAnother says whether making another goal makes goals[i] too. Of two that make each other, the first stays.
func (m makefile) isMadeByAnother(goals []goal, i int) bool {
	for j, other := range goals {
		makesIt := j != i && slices.Contains(m.reach(other.target), goals[i].target)
		isMadeByIt := slices.Contains(m.reach(goals[i].target), other.target)
		if makesIt && (j < i || !isMadeByIt) {
			return true
		}
	}
	return false
}

// shareRecipe says whether making a target runs the recipe of one of the others.
func (m makefile) shareRecipe(target string, others []string) bool {
	return slices.ContainsFunc(m.reach(target), func(made string) bool {
		return slices.Contains(others, made) && strings.TrimSpace(m.rules[made].recipe) != ""
	})
}
