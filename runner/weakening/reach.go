package weakening

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A reach is all that some checks run, through scripts that run other scripts.
type reach struct {
	// recipes gives the scripts in a file, and nil if there is no such file.
	recipes  func(file string) map[string]recipe
	scripts  []reached
	commands []command
	configs  []string // the files that follow an option like --config
}

// A reached script is one that a check runs, as it is now.
type reached struct {
	path, name string
	script     script
}

func (r reach) runs(file string) bool {
	return slices.ContainsFunc(r.scripts, func(s reached) bool { return s.path == file })
}

func (r reach) runsProgram(name string) bool {
	return slices.ContainsFunc(r.commands, func(c command) bool { return path.Base(c.words[0]) == name })
}

// follow adds commands that start in a folder, and what they run.
func (r *reach) follow(commands []command, dir string) {
	for _, c := range commands {
		switch {
		case len(c.words) == 2 && c.words[0] == "cd" && !strings.Contains(c.words[1], "$"):
			dir = path.Join(dir, c.words[1])
		case !c.checksNothing():
			r.commands = append(r.commands, c)
			r.call(c.words, dir)
			config := optionValue(c.words, "-c --config --config-file --rcfile --project")
			if config != "" {
				r.configs = append(r.configs, path.Join(dir, config))
			}
		}
	}
}

// call follows one command to the script that it runs, if it runs one.
func (r *reach) call(words []string, dir string) {
	program, args := path.Base(words[0]), words[1:]
	operands := filter(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	operands = filter(operands, func(arg string) bool { return !strings.Contains(arg, "=") })
	switch {
	case listed("npm pnpm yarn bun composer run-s run-p npm-run-all concurrently", program):
		dir = path.Join(dir, optionValue(args, "--prefix --cwd --dir -C -w --workspace"))
		r.packageScripts(program, operands, dir)
	case listed("make gmake just", program):
		folder, file := optionValue(args, "-C --directory"), optionValue(args, "-f --file --justfile")
		goals := filter(operands, func(word string) bool { return word != file && word != folder })
		r.rules(program, file, goals, path.Join(dir, folder))
	case ecosystem.IsShell(program), matchesAny(". source node tsx python python3* ruby php", program):
		onlyReads := slices.ContainsFunc(args, func(arg string) bool { return listed("-n --check -l -m", arg) })
		if optionValue(args, "-c") != "" {
			r.follow(commandsOf(optionValue(args, "-c")), dir)
		} else if len(operands) > 0 && !onlyReads {
			r.visit(path.Join(dir, operands[0]), "", dir)
		}
	case listed("env exec time timeout nice npx uv poetry bundle cross-env", program):
		// One of the later words is the real program.
		for i, word := range args {
			isFiller := matchesAny("-* *=* [0-9]* run exec", word)
			if !isFiller {
				r.call(args[i:], dir)
				break
			}
		}
	case strings.Contains(words[0], "/"):
		r.visit(path.Join(dir, words[0]), "", dir)
	}
}

func (r *reach) packageScripts(program string, names []string, dir string) {
	file := path.Join(dir, "package.json")
	if program == "composer" {
		file = path.Join(dir, "composer.json")
	}
	for script := range r.recipes(file) {
		for _, name := range names {
			patterns := ecosystem.PackageScripts(strings.TrimPrefix(name, "npm:"))
			if matchesAny(strings.Join(patterns, " "), script) {
				r.visit(file, script, dir)
			}
		}
	}
}

func (r *reach) rules(program, file string, goals []string, dir string) {
	candidates := ecosystem.TaskFiles(program)
	if file != "" {
		candidates = []string{file}
	}
	if len(goals) == 0 {
		goals = []string{""}
	}
	for _, name := range candidates {
		for _, goal := range goals {
			r.visit(path.Join(dir, name), goal, dir)
		}
	}
}

func (r *reach) visit(file, name, dir string) {
	recipe, exists := r.recipes(file)[name]
	seen := slices.ContainsFunc(r.scripts, func(s reached) bool { return s.path == file && s.name == name })
	if !exists || seen {
		return
	}
	r.scripts = append(r.scripts, reached{path: file, name: name, script: recipe.outline()})
	for _, need := range recipe.needs {
		r.visit(file, need, dir)
	}
	r.follow(recipe.commands, dir)
}

// optionValue is the value of the first of some options that is given, or empty.
func optionValue(args []string, options string) string {
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		switch {
		case !listed(options, option):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}
