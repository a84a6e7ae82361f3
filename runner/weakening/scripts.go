package weakening

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"

	"github.com/tidwall/gjson"
)

// A format is a way in which a file holds scripts.
type format int

const (
	otherFormat format = iota
	shellFormat
	packageFormat
	makeFormat
	justFormat
)

func formatOf(file string) format {
	switch name := path.Base(file); {
	case listed("package.json composer.json", name):
		return packageFormat
	case ecosystem.IsMakefile(name):
		return makeFormat
	case slices.Contains(ecosystem.TaskFiles("just"), name):
		return justFormat
	case listed(".sh .bash", path.Ext(name)), path.Ext(name) == "":
		return shellFormat
	}
	return otherFormat
}

// A recipe is a shell script, a package's script, or a rule of make or just.
type recipe struct {
	needs    []string // the rules that run first
	commands []command
	gist     hash
}

// A script is the outline of a recipe.
type script struct {
	Needs   set
	Heeded  set // the commands that can make it fail
	Ignored set
	Gist    hash
}

func (r recipe) outline() script {
	var needs, heeded, ignored []hash
	for _, name := range r.needs {
		needs = append(needs, hashOf(name))
	}
	for _, c := range r.commands {
		// A command is still the same one when its later arguments change.
		id := hashOf(strings.Join(c.words[:min(2, len(c.words))], " "))
		switch {
		case c.checksNothing():
		case c.ignored:
			ignored = append(ignored, id)
		default:
			heeded = append(heeded, id)
		}
	}
	return script{Needs: newSet(needs), Heeded: newSet(heeded), Ignored: newSet(ignored), Gist: r.gist}
}

// isSuspect is false for a script that cannot have been emptied, whatever it was before.
func (s script) isSuspect() bool { return len(s.Heeded) == 0 || len(s.Ignored) > 0 }

func isEmptied(before, after script) bool {
	silenced := slices.ContainsFunc(after.Ignored.without(before.Ignored).without(after.Heeded), before.Heeded.has)
	delegated := len(after.Needs.without(before.Needs)) > 0
	lostCommands := len(before.Heeded) > 0 && !delegated
	lostNeeds := len(before.Needs) > 0 && len(after.Needs) == 0
	return silenced || len(after.Heeded) == 0 && (lostCommands || lostNeeds)
}

// recipesOf reads a file's scripts by name. A file that is one script has the empty name.
func recipesOf(file, content string) map[string]recipe {
	recipes := map[string]recipe{}
	lang, format := languageOf(file), formatOf(file)
	switch {
	case format == packageFormat:
		for name, value := range gjson.Get(content, "scripts").ForEach {
			var lines []string
			for _, line := range value.Array() {
				lines = append(lines, line.Str)
			}
			recipes[name.Str] = shellRecipe(strings.Join(lines, " && "))
		}
	case format == makeFormat, format == justFormat:
		return rulesOf(content, format)
	case format == shellFormat:
		recipes[""] = shellRecipe(content)
	case lang != nil:
		recipes[""] = programRecipe(lang, content)
	}
	return recipes
}

func shellRecipe(text string) recipe { return recipe{commands: commandsOf(text), gist: gistOf(text)} }

// programRecipe stands for a program in another language as one command, or none if it only prints and exits.
func programRecipe(lang *language, content string) recipe {
	const idle = "import sys os process exit 0 pass print puts console log true php echo usr bin env node"
	const longestIdle = 2000
	if len(content) <= longestIdle {
		words := slices.Collect(wordsIn(lang.read(content).bare))
		if !slices.ContainsFunc(words, func(word string) bool { return !listed(idle, word) }) {
			return recipe{gist: gistOf(content)}
		}
	}
	return recipe{commands: []command{{words: []string{"program"}}}, gist: gistOf(content)}
}

// rulesOf reads a Makefile or a justfile. The first rule also has the empty name, since it is the default.
func rulesOf(content string, format format) map[string]recipe {
	rules := map[string]recipe{}
	var targets []string
	first := ""
	for line := range strings.Lines(strings.ReplaceAll(content, "\\\n", " ")) {
		var needs []string
		inRecipe := line[0] == '\t' || format == justFormat && line[0] == ' '
		if !inRecipe {
			line, _, _ = strings.Cut(line, "#")
			head, rest, isRule := strings.Cut(line, ":")
			rest, line, _ = strings.Cut(rest, ";")
			assigns := strings.Contains(rest, "=") || format == makeFormat && strings.Contains(head, "=")
			if !isRule || assigns {
				continue
			}
			targets = strings.Fields(strings.TrimPrefix(head, "@"))
			needs = strings.Fields(strings.TrimPrefix(rest, ":"))
			if format == justFormat {
				targets = targets[:min(1, len(targets))] // the rest are parameters
			}
		}
		for _, target := range targets {
			rule := rules[target]
			rule.needs = append(rule.needs, needs...)
			rule.commands = append(rule.commands, recipeLine(line)...)
			rule.gist += gistOf(line + strings.Join(needs, " "))
			rules[target] = rule
			if first == "" && target[0] != '.' {
				first = target
			}
		}
	}
	rules[""] = rules[first]
	return rules
}

func recipeLine(line string) []command {
	text := strings.TrimLeft(line, " \t@+-")
	ignored := strings.Contains(line[:len(line)-len(text)], "-")
	// A variable of make would read as a command of the shell.
	asShell := strings.NewReplacer("$(MAKE)", "make", "$$", "$", "$(", "_", "(", " ", ")", " ")
	commands := commandsOf(asShell.Replace(text))
	for i := range commands {
		commands[i].ignored = commands[i].ignored || ignored
	}
	return commands
}
