package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func readPackageScripts(f folder, m *taskFile) {
	n := newNode(f)
	m.title, m.noun = "Node with "+n.manager, "script"
	doesWork := func(c command) bool { return c[0] != "exit" && c[0] != "true" }
	for name, script := range n.scripts {
		// What npm init writes only prints and exits.
		if slices.ContainsFunc(splitCommands(script.Str), doesWork) || n.scripts["pre"+name].Exists() {
			t := m.define(name)
			t.command = n.run(shellWord(name))
			t.recipe = n.scripts["pre"+name].Str + "\n" + n.scripts["post"+name].Str + "\n" + script.Str
		}
	}
}

func readComposerScripts(f folder, m *taskFile) {
	m.title, m.noun, m.intricate = "PHP", "script", true
	for name, script := range f.document(m.name).Get("scripts").Map() {
		for _, line := range texts(script) {
			// "@lint" is another script, and "@php" the interpreter.
			if strings.HasPrefix(line, "@") && !strings.HasPrefix(line, "@php ") {
				line = "composer " + strings.TrimPrefix(line[1:], "composer ")
			}
			m.define(name).recipe += line + "\n"
		}
	}
}

func readDenoTasks(f folder, m *taskFile) {
	m.title = "Deno"
	for name, value := range f.document(m.name).Get("tasks").Map() {
		t := m.define(name)
		t.recipe = value.Str + value.Get("command").Str
		t.prerequisites = texts(value.Get("dependencies"))
	}
}

// readHatchScripts names each script as "hatch run" does, with its environment unless that is the default one.
func readHatchScripts(f folder, m *taskFile) {
	m.noun, m.intricate = "script", true
	for env, settings := range f.document(m.name).Get("[envs,tool.hatch.envs].0").Map() {
		prefix := strings.TrimPrefix(env+":", "default:")
		m.addPythonScripts(settings.Get("scripts"), prefix)
	}
}

// readPythonScripts reads a table of pyproject.toml.
func readPythonScripts(table string) func(folder, *taskFile) {
	return func(f folder, m *taskFile) {
		m.noun, m.intricate = "script", true
		m.prefix = cmp.Or(m.prefix, newPython(f).command(m.program, ""))
		m.addPythonScripts(f.document(m.name).Get(table), "")
	}
}

// addPythonScripts records scripts that are a command, a list of them, or a table with either. A command that
// starts with the name of another script calls it.
func (m *taskFile) addPythonScripts(scripts gjson.Result, prefix string) {
	plain := strings.NewReplacer("{args:", "", "{args}", "", "}", "")
	for name, value := range scripts.Map() {
		t := m.define(prefix + name)
		t.prerequisites = append(texts(value.Get("deps")), "pre_"+name, "post_"+name)
		t.recipe = strings.Join(texts(value.Get("cmd")), " ") + "\n" // as a list, it holds one command's words
		steps := value.Get("[@this,shell,composite,sequence,#.cmd,sequence.#.cmd,sequence.#.ref]|@flatten")
		for _, step := range texts(steps) {
			called, _, _ := strings.Cut(step, " ")
			if called != name && scripts.Get(gjson.Escape(called)).Exists() {
				step = m.prefix + " " + prefix + step
			}
			t.recipe += plain.Replace(step) + "\n"
		}
	}
}

// readScriptFiles takes files such as scripts/test and tools/check.sh for tasks. A recipe is the file's name.
func readScriptFiles(f folder, m *taskFile) {
	m.title, m.intricate = "a script", true
	for _, name := range []string{"test", "lint", "typecheck", "check"} {
		for _, dir := range []string{"tools", "scripts", "script", "."} {
			for _, file := range []string{path.Join(dir, name+".sh"), path.Join(dir, name)} {
				isScript := strings.HasSuffix(file, ".sh") || isShellScript(f.read(file))
				if f.lists(file) && isScript && m.tasks[name] == nil {
					m.tasks[name] = &task{recipe: file, command: f.launch(file)}
				}
			}
		}
	}
}

// readTaskfile reads Task's file, and those that it includes under a prefix.
func readTaskfile(f folder, m *taskFile) {
	m.title, m.first = "Task", "default"
	top := f.document(m.name)
	m.addTaskfile(top, "")
	for prefix, include := range top.Get("includes").Map() {
		name := include.Str + include.Get("taskfile").Str
		name = f.firstPresent(path.Join(name, "Taskfile.yml"), path.Join(name, "Taskfile.yaml"), name)
		m.addTaskfile(f.document(name), prefix+":")
	}
}

func (m *taskFile) addTaskfile(file gjson.Result, prefix string) {
	m.intricate = m.intricate || file.Get("env").Exists() || file.Get("dotenv").Exists() || prefix != ""
	for name, value := range file.Get("vars").Map() {
		if value.Type == gjson.String {
			m.variables["{{."+name+"}}"] = value.Str
		}
	}
	for name, value := range file.Get("tasks").Map() {
		t := m.defineIn(prefix+name, value)
		t.needsArguments = value.Get("requires").Exists() || value.Get("prompt").Exists() || value.Get("internal").Bool()
		for _, dependency := range value.Get("deps").Array() {
			t.prerequisites = append(t.prerequisites, prefix+dependency.Str+dependency.Get("task").Str)
		}
		for _, step := range slices.Concat(value.Array(), value.Get("cmds").Array()) {
			t.recipe += step.Str + step.Get("cmd").Str + step.Get("defer").Str + "\n"
			if called := step.Get("task").Str + step.Get("defer.task").Str; called != "" {
				t.recipe += "task " + prefix + called + "\n"
			}
			t.intricate = t.intricate || step.IsObject() && step.Raw != value.Raw
		}
	}
}

// defineIn adds a task with the keys that Task and mise have in common.
func (m *taskFile) defineIn(name string, value gjson.Result) *task {
	t := m.define(name)
	t.intricate = value.Get("env").Exists() || value.Get("vars").Exists()
	if dir := value.Get("dir").Str; dir != "" {
		t.recipe = "cd " + dir + "\n"
	}
	for _, alias := range slices.Concat(texts(value.Get("aliases")), texts(value.Get("alias"))) {
		m.define(alias).prerequisites = []string{name}
	}
	return t
}

// readMiseTasks reads the tasks in mise's settings, and those that are files.
func readMiseTasks(f folder, m *taskFile) {
	m.intricate = true // mise supplies the tools
	for name, value := range f.document(m.name).Get("tasks").Map() {
		t := m.defineIn(name, value)
		t.recipe += lines(value) + lines(value.Get("run")) + lines(value.Get("file"))
		called := slices.Concat(texts(value.Get("depends")), texts(value.Get("depends_post")),
			texts(value.Get("run.#.task")), texts(value.Get("run.#.tasks|@flatten")))
		t.prerequisites = strings.Fields(strings.Join(called, " "))
	}
	for _, dir := range []string{"mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"} {
		for _, file := range f.sub(dir).list("*") {
			t := m.define(strings.ReplaceAll(strings.TrimSuffix(file, ".sh"), "/", ":"))
			t.recipe = "./" + path.Join(dir, file)
			for line := range strings.Lines(f.read(t.recipe)) {
				if strings.Contains(line, "MISE") && strings.Contains(line, "depends") {
					t.prerequisites = append(t.prerequisites, quoted(line)...)
				}
			}
		}
	}
}
