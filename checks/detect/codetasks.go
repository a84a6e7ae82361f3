package detect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// readTox reads the environments. The base one is "py", which runs the tests with the Python at hand.
func readTox(f folder, m *taskFile) {
	m.prefix, m.first, m.noun, m.intricate = newPython(f).command("tox", "-e"), "py", "environment", true
	if m.name == "tox.ini" {
		m.addToxSections(f.read(m.name))
		return
	}
	settings := f.document(m.name)
	if m.name == "pyproject.toml" {
		settings = settings.Get("tool.tox")
	}
	m.addToxSections(settings.Get("legacy_tox_ini").Str)
	environments := settings.Get("env").Map()
	if base := settings.Get("env_run_base"); base.Exists() {
		m.addToxTable("py", base)
	}
	for name, table := range environments {
		m.addToxTable(name, table)
	}
}

func (m *taskFile) addToxTable(name string, table gjson.Result) {
	for _, words := range table.Get("[commands_pre,commands,commands_post]|@flatten").Array() {
		m.define(name).recipe += strings.Join(texts(words), " ") + "\n"
	}
}

func (m *taskFile) addToxSections(config string) {
	for line := range strings.Lines(config) {
		section := strings.TrimSpace(line)
		names, isEnvironment := strings.CutPrefix(section, "[testenv")
		if !isEnvironment {
			continue
		}
		for _, key := range []string{"commands_pre", "commands", "commands_post"} {
			for text := range strings.Lines(strings.ReplaceAll(iniValue(config, section, key), "\\\n", " ")) {
				m.addToxCommand(splitList(strings.Trim(names, ":{}]")), strings.TrimSpace(text))
			}
		}
	}
}

// addToxCommand records a line, which may be for some environments only, as "lint: flake8" is.
func (m *taskFile) addToxCommand(names []string, line string) {
	condition, rest, found := strings.Cut(line, ": ")
	if found && !strings.ContainsAny(condition, " {") {
		line = rest
		if len(names) == 0 && !strings.HasPrefix(condition, "py") && !strings.HasPrefix(condition, "!") {
			names = splitList(condition)
		}
	}
	if len(names) == 0 {
		names = []string{"py"}
	}
	plain := strings.NewReplacer("{envpython}", "python", "{env_python}", "python", "{posargs}", "", "{posargs:", "",
		"{[testenv]commands}", "tox -e py", "{[testenv:", "tox -e ", "]commands}", "", "}", "")
	for _, name := range names {
		m.define(name).recipe += plain.Replace(line) + "\n"
	}
}

// readNoxfile reads the strings that each function passes to run, and the functions that it mentions.
func readNoxfile(f folder, m *taskFile) {
	m.prefix, m.noun, m.intricate = newPython(f).command("nox", "-s"), "session", true
	blocks := strings.Split("\n"+f.read(m.name), "\ndef ")
	for i, block := range blocks[1:] {
		name, body, _ := strings.Cut(block, "(")
		_, decorator, isSession := strings.Cut(blocks[i], "\n@")
		if _, renamed, found := strings.Cut(decorator, "name="); found && len(quoted(renamed)) > 0 {
			name = quoted(renamed)[0]
		}
		t := m.define(name)
		t.needsArguments = !isSession || !strings.Contains(decorator, "session")
		if strings.Contains(decorator, "python=") { // one Python is enough between two turns
			t.command = m.command(name) + " --force-python python3"
		}
		body, _, _ = strings.Cut(body, "\n@")
		for _, call := range strings.Split(body, ".run")[1:] {
			arguments, _, _ := strings.Cut(call, ")\n")
			t.recipe += strings.Join(quoted(arguments), " ") + "\n"
		}
		for _, call := range strings.Split(strings.ReplaceAll(body, "*", " "), "(") {
			t.prerequisites = append(t.prerequisites, call[strings.LastIndexAny(call, " \n")+1:])
		}
		for _, call := range strings.Split(body, ".notify(")[1:] {
			t.prerequisites = append(t.prerequisites, quoted(strings.Split(call, ")")[0])...)
		}
	}
}

// rakeLibraries are the classes that define a task, with its usual name and the tool that it runs.
var rakeLibraries = []struct{ class, name, recipe string }{
	{class: "TestTask.", name: "test", recipe: "minitest"},
	{class: "RSpec::Core::RakeTask.", name: "spec", recipe: "rspec"},
	{class: "RuboCop::RakeTask.", name: "rubocop", recipe: "rubocop"},
	{class: "Cucumber::Rake::Task.", name: "cucumber", recipe: "cucumber"},
	{class: "standard/rake", name: "standard", recipe: "standardrb"},
}

// readRakefile reads each task's prerequisites, and the commands that it gives to a shell.
func readRakefile(f folder, m *taskFile) {
	m.prefix, m.first, m.intricate = f.bundled("rake"), "default", true
	current, namespace := &task{}, ""
	for line := range strings.Lines(withoutCommentLines(f.read(m.name))) {
		if names := rubyNames(line); len(names) > 1 && names[0] == "namespace" {
			namespace += names[1] + ":"
		} else if strings.HasPrefix(line, "end") {
			namespace = ""
		}
		line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
		for _, library := range rakeLibraries {
			if _, call, found := strings.Cut(line, library.class); found {
				call, _, _ = strings.Cut(call, " do")
				names := rubyNames(strings.TrimPrefix(strings.TrimPrefix(call, "new"), "create"))
				current = m.define(namespace + append(names, library.name)[0])
				current.recipe += library.recipe + "\n"
			}
		}
		if names := rubyNames(line); len(names) > 1 && names[0] == "task" {
			current = m.define(namespace + names[1])
			for _, name := range names[2:] {
				current.prerequisites = append(current.prerequisites, name, namespace+name)
			}
		}
		if _, called, _ := strings.Cut(line, "Rake::Task["); len(rubyNames(called)) > 0 {
			current.recipe += "rake " + rubyNames(called)[0] + "\n"
		} else if containsAny(" "+line, " sh ", " sh(", " system", " ruby ", "`") {
			current.recipe += strings.Join(append(quoted(line), strings.Split(line, "`")[1:]...), " ") + "\n"
		}
	}
}

// rubyNames lists the words, symbols and strings of a line.
func rubyNames(line string) []string {
	names := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` ,"'()[]{}=>`, r) })
	for i, name := range names {
		names[i] = strings.Trim(name, ":")
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// readMixAliases reads entries such as `test: ["ecto.create", "test"]`.
func readMixAliases(f folder, m *taskFile) {
	m.title, m.noun, m.intricate = "Elixir", "alias", true
	text := withoutCommentLines(f.read(m.name))
	_, aliases, found := strings.Cut(text, "defp aliases")
	if !found {
		_, aliases, _ = strings.Cut(text, "aliases: [")
	}
	aliases, _, _ = strings.Cut(aliases, "\n  end")
	entries := strings.Split(aliases, ": [")
	for i, entry := range entries[1:] {
		name := strings.Trim(entries[i][strings.LastIndexAny(entries[i], " \n[")+1:], `"`)
		list, _, _ := strings.Cut(entry, "]")
		for _, step := range quoted(list) {
			m.define(name).recipe += strings.TrimPrefix("mix "+step, "mix cmd ") + "\n"
		}
	}
}
