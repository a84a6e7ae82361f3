package detect

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A taskRunner is a program that runs commands by the names that a project's file gives them.
type taskRunner struct {
	program   string
	aliases   []string // other programs that read the same file
	prefix    string   // what stands before a task's name, if more than the program
	toolchain ecosystem.Toolchain
	files     []string
	// read adds the tasks. It may set whatever else the project's files decide.
	read func(folder, *taskFile)
}

// taskRunners lists them in the order of preference: scripts, then task runners.
func taskRunners() []taskRunner {
	return []taskRunner{
		{program: "npm", toolchain: ecosystem.Node, files: []string{"package.json"}, read: readPackageScripts,
			aliases: slices.Concat(packageManagers, scriptStarters)},
		{program: "composer", prefix: "composer run-script", toolchain: ecosystem.PHP,
			files: []string{"composer.json"}, read: readComposerScripts},
		{program: "deno", prefix: "deno task", toolchain: ecosystem.Deno,
			files: ecosystem.ProjectMarkers(ecosystem.Deno), read: readDenoTasks},
		{program: "script", files: []string{"."}, read: readScriptFiles},
		{program: "make", aliases: []string{"gmake"}, files: ecosystem.TaskFiles("make"), read: readMakefile},
		{program: "just", files: ecosystem.TaskFiles("just"), read: readJustfile},
		{program: "task", read: readTaskfile,
			files: []string{"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"}},
		{program: "mise", prefix: "mise run", read: readMiseTasks, files: []string{
			"mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", ".mise/config.toml",
			"mise-tasks", ".mise/tasks",
		}},
		{program: "turbo", toolchain: ecosystem.Node, files: []string{"turbo.json", "turbo.jsonc"}, read: readTurbo},
		{program: "nx", toolchain: ecosystem.Node, files: []string{"nx.json"}, read: readNx},
		{program: "hatch", prefix: "hatch run", toolchain: ecosystem.Python,
			files: []string{"hatch.toml", "pyproject.toml"}, read: readHatchScripts},
		{program: "pdm", prefix: "pdm run", toolchain: ecosystem.Python, files: []string{"pyproject.toml"},
			read: readPythonScripts("tool.pdm.scripts")},
		{program: "poe", toolchain: ecosystem.Python, files: []string{"pyproject.toml"},
			read: readPythonScripts("tool.poe.tasks")},
		{program: "tox", toolchain: ecosystem.Python, files: []string{"tox.ini", "tox.toml", "pyproject.toml"},
			read: readTox},
		{program: "nox", toolchain: ecosystem.Python, files: []string{"noxfile.py"}, read: readNoxfile},
		{program: "rake", toolchain: ecosystem.Ruby, files: []string{"Rakefile"}, read: readRakefile},
		{program: "mix", toolchain: ecosystem.Elixir, files: []string{"mix.exs"}, read: readMixAliases},
	}
}

// A taskFile is as much of a runner's file as shows what its tasks run.
type taskFile struct {
	taskRunner
	name      string
	title     string
	noun      string // what the runner calls a task
	tasks     map[string]*task
	first     string            // the task that runs if none is named
	variables map[string]string // by the text that refers to one, such as "$(GO)"
	// intricate says that a recipe may not mean what it seems to, as variables are exported or set in several places.
	intricate bool
}

// A task is all that a file says of one name.
type task struct {
	prerequisites  []string // may have wildcards
	recipe         string
	command        string // what runs it, if not the runner's prefix and its name
	needsArguments bool
	intricate      bool
}

// taskFile reads the folder's file for a runner. It has no tasks if there is none.
func (f folder) taskFile(r taskRunner) taskFile {
	key := f.path(r.program)
	if file, known := f.taskFiles[key]; known {
		return file
	}
	file := taskFile{
		taskRunner: r, name: f.firstPresent(r.files...), title: r.program, noun: "task",
		tasks: map[string]*task{}, variables: map[string]string{},
	}
	if file.name != "" {
		r.read(f, &file)
	}
	f.taskFiles[key] = file
	return file
}

// define returns the task of a name, which it adds if need be.
func (m *taskFile) define(name string) *task {
	if m.tasks[name] == nil {
		m.tasks[name] = &task{}
	}
	return m.tasks[name]
}

func (m taskFile) command(name string) string {
	if t := m.tasks[name]; t != nil && t.command != "" {
		return t.command
	}
	return cmp.Or(m.prefix, m.program) + " " + shellWord(name)
}

// fileOf is the file that defines a task.
func (m taskFile) fileOf(name string) string {
	if m.program == "script" {
		return m.tasks[name].recipe
	}
	return m.name
}

// describe says where a task is defined.
func (m taskFile) describe(f folder, name string) string {
	if m.program == "script" {
		return f.path(m.fileOf(name))
	}
	return "the " + name + " " + m.noun + " of " + f.path(m.name)
}

// expand replaces the variables that the file sets, a few levels deep.
func (m taskFile) expand(text string) string {
	for range 4 {
		var out strings.Builder
		for {
			start := strings.IndexAny(text, "${")
			if start < 0 || out.Len() > maxManifestSize {
				break
			}
			reference := referenceAt(text[start:])
			value, isSet := m.variables[strings.ReplaceAll(reference, " ", "")]
			if !isSet {
				reference, value = text[start:start+1], text[start:start+1]
			}
			out.WriteString(text[:start] + strings.TrimSpace(value))
			text = text[start+len(reference):]
		}
		text = out.String() + text
	}
	return text
}

// referenceAt returns the "$(a)", "${a}" or "{{ a }}" with which text starts.
func referenceAt(text string) string {
	const maxLength = 100
	text = text[:min(len(text), maxLength)]
	end := strings.IndexAny(text, ")}") + 1
	if strings.HasPrefix(text, "{{") {
		end++
	}
	return text[:min(end, len(text))]
}

// matching lists the tasks that a name, or a pattern of names, stands for.
func (m taskFile) matching(pattern string) []string {
	if m.tasks[pattern] != nil {
		return []string{pattern}
	}
	isMatch := func(name string) bool { return matches(pattern, name) }
	if m.program == "make" { // a rule like "test-%" stands for many targets
		isMatch = func(rule string) bool {
			return strings.HasSuffix(rule, "%") && matches(strings.ReplaceAll(rule, "%", "?*"), pattern)
		}
	}
	// pnpm takes a regular expression between slashes.
	if len(pattern) > 2 && pattern[0] == '/' && strings.HasSuffix(pattern, "/") {
		expression, err := regexp.Compile(pattern[1 : len(pattern)-1])
		isMatch = func(name string) bool { return err == nil && expression.MatchString(name) }
	} else if !strings.Contains(pattern, "*") && m.program != "make" {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.tasks)), func(name string) bool { return !isMatch(name) })
}

// reach lists tasks with all their prerequisites.
func (m taskFile) reach(names ...string) []string {
	var all []string
	seen := map[string]bool{}
	queue := slices.Clone(names)
	for _, name := range names { // make's "%: common-%" passes each name on
		if all := m.tasks["%"]; all != nil && m.tasks[name] == nil {
			queue = append(queue, strings.Fields(strings.ReplaceAll(strings.Join(all.prerequisites, " "), "%", name))...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, name := range m.matching(queue[0]) {
			if !seen[name] {
				all, seen[name] = append(all, name), true
				queue = append(queue, m.tasks[name].prerequisites...)
			}
		}
	}
	return all
}

// selectorFlags take a value that names no task.
var selectorFlags = []string{"--filter", "-F", "--workspace", "--scope", "--projects", "--exclude"}

// calledBy lists the tasks that a command names. It is empty for a command of another program.
func (m taskFile) calledBy(c command) []string {
	args, isCall := m.argumentsIn(c)
	if !isCall {
		return nil
	}
	names := args.taskWords()
	takesOne := slices.Contains([]string{"composer", "deno", "mix", "hatch", "pdm", "poe"}, m.program) ||
		c.callsOneScript()
	switch {
	case len(names) == 0 && m.first != "":
		return []string{m.first}
	case c.runs("start-server-and-test"): // it stops the server itself
		return names[max(0, len(names)-1):]
	case takesOne:
		return names[:min(1, len(names))]
	case m.program == "tox" && len(m.reach(names...)) == 0: // an environment without a section is the base one
		return []string{m.first}
	}
	return names
}

// argumentsIn returns what follows the runner in a command.
func (r taskRunner) argumentsIn(c command) (command, bool) {
	if r.program == "deno" || r.program == "hatch" { // "deno test" is no task
		return c.after(r.prefix)
	}
	if r.program == "mise" && c.runs("mise fmt", "mise exec", "mise x", "mise install") {
		return nil, false
	}
	for _, program := range append([]string{r.program}, r.aliases...) {
		args, found := c.after(program)
		isOwnRunner := program == "bun" && len(args) > 0 && args[0] == "test"
		if found && !isOwnRunner && !c.onlyNamesTools() {
			return args, true
		}
	}
	return nil, false
}

// taskWords lists the arguments that may name a task, also those in a list such as "--targets=a,b".
func (c command) taskWords() []string {
	var names []string
	for i, word := range c {
		flag, value, hasValue := strings.Cut(word, "=")
		takesValue := slices.Concat(selectorFlags, folderFlags)
		switch {
		case i > 0 && slices.Contains(takesValue, c[i-1]):
		case slices.Contains([]string{"run", "run-script"}, word):
		case slices.Contains([]string{"--target", "--targets", "-t", "--session", "--env"}, flag):
			names = append(names, splitList(value)...)
		case !hasValue && !strings.HasPrefix(word, "-"):
			names = append(names, splitList(strings.TrimPrefix(word, "npm:"))...)
		}
	}
	return names
}

// steps lists the commands of a task, if they mean the same outside its runner.
func (m taskFile) steps(name string) ([]string, bool) {
	t := m.tasks[name]
	if t == nil || m.intricate || t.intricate {
		return nil, false
	}
	var steps []string
	for _, prerequisite := range t.prerequisites {
		if strings.ContainsAny(prerequisite, "$|*") {
			return nil, false
		}
		steps = append(steps, m.command(prerequisite))
	}
	recipe := t.recipe
	if m.program == "make" {
		recipe = strings.ReplaceAll(recipe, "$$", "\x00")
	}
	for line := range strings.Lines(recipe) {
		line = strings.TrimLeft(strings.TrimSpace(m.expand(line)), "@+")
		if line == "" || line[0] == '#' {
			continue
		}
		more, ok := splitSteps(strings.ReplaceAll(line, "\x00", "$"))
		if !ok || line[0] == '-' || containsAny(line, "$", "{{") {
			return nil, false
		}
		steps = append(steps, more...)
	}
	return steps, true
}
