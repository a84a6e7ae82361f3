package detect

import (
	"slices"
	"strings"
)

// A makefile is as much of one as shows what its targets run.
type makefile struct {
	name      string
	rules     map[string]*rule
	variables map[string]string
	// intricate says that a recipe may not mean what it seems to, as variables are exported or set in several places.
	intricate bool
}

// A rule is all that a makefile says of one target.
type rule struct {
	prerequisites []string
	recipe        string
}

// makefile reads the folder's, with the files that it includes. It is empty if there is none.
func (f folder) makefile() makefile {
	name := f.firstPresent("GNUmakefile", "Makefile", "makefile")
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
		m.intricate = m.intricate || changesRecipes(line)
		head, recipe, _ := strings.Cut(line, ";")
		if left, value, assigns := strings.Cut(head, "="); assigns {
			m.assign(left, value)
		} else if targets, prerequisites, ok := strings.Cut(head, ":"); ok {
			current = m.addRules(targets, strings.TrimPrefix(prerequisites, ":"), recipe)
		}
	}
	return m
}

// changesRecipes says whether a line may change what the recipes do, in a way that their text does not show.
func changesRecipes(line string) bool {
	directives := []string{"export", "ifeq", "ifneq", "ifdef", "ifndef", ".ONESHELL", ".EXPORT", "PATH"}
	return slices.ContainsFunc(directives, func(directive string) bool { return strings.HasPrefix(line, directive) })
}

// assign adds to a variable, which so holds every value that it may have. left is the text before the "=".
func (m *makefile) assign(left, value string) {
	words := strings.Fields(strings.TrimRight(left, ":?+! \t"))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	isSetAgain := m.variables[name] != "" && !strings.HasSuffix(left, "+")
	isComputed := strings.HasSuffix(left, "!")
	m.intricate = m.intricate || isSetAgain || isComputed || len(words) > 1
	m.variables[name] += " " + strings.TrimSpace(value)
}

// addRules records a line like "a b: c; recipe", and returns the rules to which the next lines belong.
func (m makefile) addRules(targets, prerequisites, recipe string) []*rule {
	var added []*rule
	for _, target := range strings.Fields(targets) {
		if m.rules[target] == nil {
			m.rules[target] = &rule{}
		}
		r := m.rules[target]
		r.prerequisites = append(r.prerequisites, strings.Fields(m.expand(prerequisites))...)
		r.recipe += recipe + "\n"
		added = append(added, r)
	}
	return added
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

// script joins the targets' recipes.
func (m makefile) script(targets []string) string {
	var script strings.Builder
	for _, target := range targets {
		script.WriteString(m.expand(m.rules[target].recipe))
	}
	return script.String()
}
