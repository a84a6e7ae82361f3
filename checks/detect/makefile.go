package detect

import (
	"slices"
	"strings"
)

// readMakefile reads the targets, with those of the files that it includes.
func readMakefile(f folder, m *taskFile) {
	text := f.read(m.name)
	all := text
	for line := range strings.Lines(text) {
		if names, ok := strings.CutPrefix(strings.TrimPrefix(line, "-"), "include "); ok {
			all += f.read(strings.Fields(names)...)
		}
	}
	m.noun = "target"
	m.assign("MAKE", "make")
	var current []*task
	for line := range strings.Lines(strings.ReplaceAll(all, "\\\n", " ")) {
		if strings.HasPrefix(line, "\t") {
			for _, t := range current {
				t.recipe += line
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		m.intricate = m.intricate || changesRecipes(line)
		head, recipe, _ := strings.Cut(line, ";")
		if left, value, assigns := strings.Cut(head, "="); assigns {
			m.assign(left, value)
		} else if targets, prerequisites, ok := strings.Cut(head, ":"); ok {
			current = m.addTargets(targets, strings.TrimPrefix(prerequisites, ":"), recipe)
		}
	}
}

// changesRecipes says whether a line may change what the recipes do, in a way that their text does not show.
func changesRecipes(line string) bool {
	directives := []string{"export", "ifeq", "ifneq", "ifdef", "ifndef", ".ONESHELL", ".EXPORT", "PATH"}
	return slices.ContainsFunc(directives, func(directive string) bool { return strings.HasPrefix(line, directive) })
}

// assign adds to a variable, which so holds every value that it may have. left is the text before the "=".
func (m *taskFile) assign(left, value string) {
	words := strings.Fields(strings.TrimRight(left, ":?+! \t"))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	earlier := m.variables["$("+name+")"]
	isSetAgain := earlier != "" && !strings.HasSuffix(left, "+")
	isComputed := strings.HasSuffix(left, "!")
	m.intricate = m.intricate || isSetAgain || isComputed || len(words) > 1
	value = earlier + " " + strings.TrimSpace(value)
	m.variables["$("+name+")"], m.variables["${"+name+"}"] = value, value
}

// addTargets records a line like "a b: c; recipe", and returns the tasks to which the next lines belong.
func (m *taskFile) addTargets(targets, prerequisites, recipe string) []*task {
	var added []*task
	for _, target := range strings.Fields(targets) {
		if m.first == "" && target[0] != '.' {
			m.first = target
		}
		t := m.define(target)
		t.prerequisites = append(t.prerequisites, strings.Fields(m.expand(prerequisites))...)
		t.recipe += recipe + "\n"
		added = append(added, t)
	}
	return added
}

// readJustfile reads the recipes, with those of the files that it imports.
func readJustfile(f folder, m *taskFile) {
	text := f.read(m.name)
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "import") {
			text += f.read(quoted(line)...)
		}
	}
	m.noun = "recipe"
	current, attributes := &task{}, ""
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		name, value, assigns := strings.Cut(line, ":=")
		switch {
		case line[0] == ' ' || line[0] == '\t':
			current.recipe += line
			current.intricate = current.intricate || strings.Contains(line, "#!")
		case line[0] == '#' || line[0] == '\n':
		case line[0] == '[':
			attributes += line
		case strings.HasPrefix(line, "alias "):
			m.define(strings.TrimSpace(name[len("alias "):])).prerequisites = strings.Fields(value)
		case strings.HasPrefix(line, "set "), strings.HasPrefix(line, "export "):
			m.intricate = true
		case assigns:
			m.variables["{{"+strings.TrimSpace(name)+"}}"] = strings.Trim(value, " \"'\n")
		default:
			current = m.addRecipe(line)
			current.needsArguments = current.needsArguments || strings.Contains(attributes, "confirm")
			current.intricate = current.intricate || containsAny(attributes, "script", "directory", "windows", "env")
			attributes = ""
		}
	}
}

// addRecipe records a line like "test *flags: build (lint 'all')".
func (m *taskFile) addRecipe(line string) *task {
	head, prerequisites, isRecipe := strings.Cut(line, ":")
	words := strings.Fields(strings.TrimPrefix(head, "@"))
	if !isRecipe || len(words) == 0 {
		return &task{}
	}
	if m.first == "" {
		m.first = words[0]
	}
	t := m.define(words[0])
	// Parameters without a default come first.
	t.needsArguments = len(words) > 1 && words[1][0] != '*' && !strings.Contains(head, words[1]+" =") &&
		!strings.Contains(words[1], "=")
	prerequisites, _, _ = strings.Cut(prerequisites, "#")
	t.intricate = strings.ContainsAny(prerequisites, "(&")
	prerequisites = strings.NewReplacer("(", " ", ")", " ").Replace(prerequisites)
	t.prerequisites = append(t.prerequisites, strings.Fields(prerequisites)...)
	return t
}
