package commit

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// A commandReader collects the words of a command, and of the scripts, make targets and package scripts that it
// names. It runs nothing, and in doubt follows a word.
type commandReader struct {
	tops    []string          // where to look for a file, in order
	dirs    []string          // the folders that the command may be in, relative to a top
	recipes map[string]string // what a word stands for: a target, a variable or a package's script
	read    map[string]bool
	words   []string
}

// entersContainer says whether a check runs something in a container. Its files are read from the first of
// the tops that has them.
func entersContainer(check checks.Check, tops ...string) bool {
	r := commandReader{
		tops:    tops,
		dirs:    []string{path.Clean(check.Dir)},
		recipes: map[string]string{},
		read:    map[string]bool{},
	}
	r.add(string(check.Run) + "\n" + strings.Join(check.Env, "\n"))
	// A word may get its meaning from a file that a later word names, hence the rounds.
	for known := 0; known != len(r.read)+len(r.words); {
		known = len(r.read) + len(r.words)
		for i := range r.words {
			r.follow(i)
		}
	}
	return ecosystem.EntersContainer(r.words)
}

// add takes in the words of a text, without its comments.
func (r *commandReader) add(text string) {
	isSeparator := func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'`;,=()[]{}<>|&$@", c) }
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSpace(line), ":-", " ") // as in ${DOCKER:-docker}
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			r.words = append(r.words, strings.FieldsFunc(line, isSeparator)...)
		}
	}
}

func (r *commandReader) follow(i int) {
	word := r.words[i]
	if recipe, known := r.recipes[word]; known {
		delete(r.recipes, word)
		r.add(recipe)
	}
	if i > 0 && changesFolder(r.words[i-1]) && r.once("cd "+word) {
		r.dirs = append(r.dirs, path.Join(r.dirs[0], word))
	}
	for _, dir := range r.dirs {
		for _, name := range ecosystem.TaskFiles(word) {
			first := r.addRecipes(path.Join(dir, name))
			if first != "" && !slices.ContainsFunc(r.words[i:], r.isRecipe) {
				r.words = append(r.words, first) // what a bare make runs
			}
		}
		switch name := path.Join(dir, word); {
		case ecosystem.IsMakefile(path.Base(word)):
			r.addRecipes(name)
		case strings.ContainsAny(word, "./"):
			r.addScript(name)
			r.addScript(strings.TrimPrefix(word, "/")) // after a variable that holds the top
		}
	}
}

func (r *commandReader) isRecipe(word string) bool { return r.recipes[word] != "" }

func changesFolder(word string) bool { return word == "cd" || ecosystem.IsFolderOption(word) }

// once is true the first time that it is given a key.
func (r *commandReader) once(key string) bool {
	first := !r.read[key]
	r.read[key] = true
	return first
}

// load gives a project's small file the first time that it is asked for, and otherwise nothing.
func (r *commandReader) load(name string) string {
	const largest = 256 << 10
	if !r.once(name) {
		return ""
	}
	for _, top := range r.tops {
		if text, err := checkout.ReadSmall(filepath.Join(top, name), largest); err == nil {
			return strings.TrimPrefix(text, "\ufeff")
		}
	}
	return ""
}

func (r *commandReader) addScript(name string) {
	switch path.Ext(name) {
	case ".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".rb":
		r.add(r.load(name))
	case "":
		if text := r.load(name); strings.HasPrefix(text, "#!") {
			r.add(text)
		}
	}
}

// addRecipes reads a file of recipes, and names its first target if it has one.
func (r *commandReader) addRecipes(name string) (first string) {
	text := r.load(name)
	if path.Ext(name) != ".json" {
		return r.addRules(text)
	}
	var manifest struct{ Scripts map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(text), &manifest) // the check itself reports a broken one
	for script, command := range manifest.Scripts {
		for _, caller := range []string{script, strings.TrimPrefix(script, "pre"), strings.TrimPrefix(script, "post")} {
			r.recipes[caller] += string(command) + "\n"
		}
	}
	return ""
}

// addRules reads a makefile or a justfile: each target or variable stands for the rest of its line, and for the
// indented lines that follow.
func (r *commandReader) addRules(text string) (first string) {
	var names []string
	for line := range strings.Lines(text) {
		end := strings.IndexAny(line, ":=")
		switch {
		case line[0] == ' ' || line[0] == '\t':
		case line[0] == '#' || strings.TrimSpace(line) == "":
			continue
		case end < 0:
			r.add(line) // an include, or a conditional
			continue
		default:
			names = strings.Fields(strings.Trim(line[:end], "@?+"))
			isTarget := line[0] != '.' && !strings.Contains(line, "=")
			if first == "" && isTarget && len(names) > 0 {
				first = names[0]
			}
			line = line[end+1:]
		}
		for _, name := range names {
			r.recipes[name] += line + "\n"
		}
	}
	return first
}
