package detect

import (
	"slices"
	"strings"
)

type makefile struct {
	name      string
	rules     map[string]*rule
	variables map[string]string
	// intricate says that a recipe may not mean what it seems to, as variables are exported or set in several places.
	intricate bool
}

type rule struct {
	prerequisites []string
	recipe        string
}

var makeTargets = []struct {
	role  role
	names []string
}{
	{roleTest, []string{"test", "tests", "unit-test", "test-unit"}},
	{roleTypes, []string{"typecheck", "type-check", "types", "mypy"}},
	{roleVet, []string{"vet"}},
	{roleLint, []string{"lint"}},
	{roleFormat, []string{"fmt-check", "format-check", "check-format", "check-fmt", "fmtcheck"}},
	{roleAll, []string{"check", "verify"}},
}

// detectMake prefers a target to the bare command that it runs, since the project's flags are in it.
func detectMake(f folder) {
	m := f.makefile()
	type choice struct {
		role   role
		target string
	}
	var chosen []choice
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
				chosen = append(chosen, choice{kind.role, target})
				break
			}
		}
	}
	// A target that only gathers the others would run them twice, and one after the other.
	var parts []string
	for _, c := range chosen {
		if c.role != roleAll {
			parts = append(parts, m.reach(c.target)...)
		}
	}
	chosen = slices.DeleteFunc(chosen, func(c choice) bool {
		extra := slices.DeleteFunc(m.reach(c.target), func(target string) bool { return slices.Contains(parts, target) })
		return c.role == roleAll && !slices.ContainsFunc(splitCommands(m.script(extra)), func(c command) bool { return !c.runs("make") })
	})
	var checks []Check
	for i, c := range chosen {
		within := func(other choice) bool { return other != c && slices.Contains(m.reach(other.target), c.target) }
		if slices.ContainsFunc(chosen[:i], within) || slices.ContainsFunc(chosen[i+1:], func(other choice) bool {
			return within(other) && !slices.Contains(m.reach(c.target), other.target)
		}) {
			continue
		}
		reach := m.reach(c.target)
		// What a prerequisite builds is not known to be safe in the background.
		static := c.role != roleTest && c.role != roleAll && len(reach) == 1
		// Two runs of make know nothing of each other, and would write one file at once.
		exclusive := slices.ContainsFunc(checks, func(earlier Check) bool {
			return slices.ContainsFunc(m.reach(strings.TrimPrefix(earlier.Run, "make ")), func(target string) bool {
				return slices.Contains(reach, target) && strings.TrimSpace(m.rules[target].recipe) != ""
			})
		})
		checks = append(checks, Check{role: c.role, Run: "make " + c.target, static: static, exclusive: exclusive, signs: []string{"make " + c.target}, inputs: f.dropCovered(m.script(reach))})
	}
	f.propose("make", "make", m.name, checks...)
}

func (f folder) makefile() makefile {
	name := f.first("GNUmakefile", "Makefile", "makefile")
	text := f.read(name)
	all := text
	for line := range strings.Lines(text) {
		if names, ok := strings.CutPrefix(strings.TrimPrefix(line, "-"), "include "); ok {
			all += f.read(strings.Fields(names)...)
		}
	}
	return parseMakefile(name, all)
}

func parseMakefile(name, text string) makefile {
	m := makefile{name: name, rules: map[string]*rule{}, variables: map[string]string{"MAKE": "make"}}
	var current []*rule
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if strings.HasPrefix(line, "\t") {
			for _, r := range current {
				r.recipe += line
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		for _, directive := range []string{"export", "ifeq", "ifneq", "ifdef", "ifndef", ".ONESHELL", ".EXPORT", "PATH"} {
			m.intricate = m.intricate || strings.HasPrefix(line, directive)
		}
		head, recipe, _ := strings.Cut(line, ";")
		if name, value, assigns := strings.Cut(head, "="); assigns {
			words := strings.Fields(strings.TrimRight(name, ":?+! \t"))
			if len(words) > 0 {
				isSetAgain := m.variables[words[len(words)-1]] != "" && !strings.HasSuffix(name, "+")
				m.intricate = m.intricate || isSetAgain || len(words) > 1 || strings.HasSuffix(name, "!")
				m.variables[words[len(words)-1]] += " " + strings.TrimSpace(value)
			}
		} else if targets, prerequisites, ok := strings.Cut(head, ":"); ok {
			current = nil
			for _, target := range strings.Fields(targets) {
				if m.rules[target] == nil {
					m.rules[target] = &rule{}
				}
				r := m.rules[target]
				r.prerequisites = append(r.prerequisites, strings.Fields(m.expand(strings.TrimPrefix(prerequisites, ":")))...)
				r.recipe += recipe + "\n"
				current = append(current, r)
			}
		}
	}
	return m
}

// expand replaces the variables that the file sets, a few levels deep.
func (m makefile) expand(text string) string {
	for range 4 {
		var out strings.Builder
		for i, part := range strings.Split(text, "$") {
			end := strings.IndexAny(part, ")}")
			switch {
			case i == 0:
				out.WriteString(part)
			case end > 0 && m.variables[part[1:end]] != "" && out.Len() < maxManifestSize:
				out.WriteString(strings.TrimSpace(m.variables[part[1:end]]) + part[end+1:])
			default:
				out.WriteString("$" + part)
			}
		}
		text = out.String()
	}
	return text
}

// reach lists a target and all that making it may make, through prerequisites and calls of make.
func (m makefile) reach(target string) []string {
	var all []string
	seen := map[string]bool{}
	for queue := []string{target}; len(queue) > 0; queue = queue[1:] {
		r := m.rules[queue[0]]
		if r == nil || seen[queue[0]] {
			continue
		}
		all, seen[queue[0]] = append(all, queue[0]), true
		queue = append(queue, r.prerequisites...)
		for _, c := range splitCommands(m.expand(r.recipe)) {
			if goals, ok := c.after("make"); ok && !goals.has("-C") {
				queue = append(queue, goals...)
			}
		}
	}
	return all
}

func (m makefile) script(targets []string) string {
	var script strings.Builder
	for _, target := range targets {
		script.WriteString(m.expand(m.rules[target].recipe))
	}
	return script.String()
}
