package detect

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// hasEngine says whether turbo or Nx runs the tasks of the folder's workspace.
func (n node) hasEngine() bool {
	return n.root.firstPresent("turbo.json", "turbo.jsonc", "nx.json") != "" || n.depends("turbo") || n.depends("nx")
}

// readTurbo reads which tasks there are, and what they depend on. Their commands are the members' scripts.
func readTurbo(f folder, m *taskFile) {
	settings := f.document(m.name)
	if settings.Get("extends").Exists() { // a member's additions
		return
	}
	m.prefix, m.intricate = newNode(f).tool("turbo run"), true
	for _, table := range []string{"tasks", "pipeline"} {
		for name, value := range settings.Get(table).Map() {
			m.addTarget(name, value)
		}
	}
}

// readNx gathers the targets from nx.json, its plugins, and each project's own file.
func readNx(f folder, m *taskFile) {
	m.title, m.prefix, m.noun, m.intricate = "Nx", newNode(f).tool("nx run-many -t"), "target", true
	settings := f.document(m.name)
	for name, value := range settings.Get("targetDefaults").Map() {
		m.addTarget(name, value)
	}
	for _, plugin := range settings.Get("plugins").Array() {
		for option, name := range plugin.Get("options").Map() {
			if strings.HasSuffix(strings.ToLower(option), "targetname") {
				m.define(name.Str)
			}
		}
	}
	for _, file := range f.list("project.json", "package.json") {
		project := gjson.Parse(f.read(file))
		for name, value := range project.Get("targets").Map() {
			m.addTarget(name, value)
		}
		for name := range project.Get("scripts").Map() {
			if path.Dir(file) != "." && f.markers[f.sub(path.Dir(file)).dir] != nil {
				m.define(name)
			}
		}
	}
}

// onlyDependencies marks, in a recipe, a task that runs only in the members on which others depend.
const onlyDependencies = "--only-dependencies"

// isDependency says whether some package of the project depends on this one.
func (f folder) isDependency() bool {
	name := gjson.Get(f.read("package.json"), "name")
	return !name.Exists() || strings.Contains(f.packageManifests(), name.Raw+":")
}

func (m *taskFile) addTarget(name string, value gjson.Result) {
	// Names such as "^build" and "web#test" also say whose task is meant.
	bare := func(name string) string { return name[strings.LastIndexAny(name, "^#")+1:] }
	t := m.define(bare(name))
	t.needsArguments = t.needsArguments || value.Get("persistent").Bool()
	for _, dependency := range value.Get("dependsOn").Array() {
		t.recipe += m.program + " run " + bare(dependency.Str+dependency.Get("target").Str)
		if strings.HasPrefix(dependency.Str, "^") {
			t.recipe += " " + onlyDependencies
		}
		t.recipe += "\n"
	}
	for _, key := range []string{"command", "options.command", "options.commands", "options.commands.#.command"} {
		t.recipe += lines(value.Get(key))
	}
}

// engineSteps lists a command for each task that a call of turbo or Nx names. A call that selects members has none.
func (n node) engineSteps(c call) []string {
	var steps []string
	for _, r := range taskRunners() {
		args, isCall := r.argumentsIn(c.words)
		if !isCall || !c.words.is("turbo", "nx run-many") || c.words.has(selectorFlags...) {
			continue
		}
		file := n.taskFile(r)
		for _, name := range args.taskWords() {
			if file.tasks[name] != nil {
				steps = append(steps, file.command(name))
			}
		}
	}
	return steps
}
