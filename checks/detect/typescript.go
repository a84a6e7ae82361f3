package detect

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

func (n node) types() Check {
	compiler := "tsc"
	if n.depends("vue-tsc") {
		compiler = "vue-tsc"
	}
	if !n.has("tsconfig.json") || !n.depends("typescript") {
		return Check{}
	}
	var runs []string
	for _, project := range n.typescriptProjects() {
		run := compiler + " --noEmit"
		if project != "tsconfig.json" {
			run += " -p " + shellWord(project)
		}
		// Such a project leaves a .tsbuildinfo file behind, even with --noEmit.
		if n.compilerOption(project, "incremental").Bool() || n.compilerOption(project, "composite").Bool() {
			run += " --composite false --incremental false --tsBuildInfoFile null"
		}
		runs = append(runs, n.tool(run))
	}
	if len(runs) == 0 && !n.root.isWorkspace() {
		n.note(`%s only refers to other projects, and "tsc -b" writes files, so types are not checked`,
			n.path("tsconfig.json"))
	}
	// No glob: tsc reads whatever is imported, and its plugins more.
	return Check{role: roleTypes, Run: strings.Join(runs, " && "), readOnly: true}
}

// typescriptProjects lists the config files to give to tsc.
func (n node) typescriptProjects() []string {
	var projects []string
	config := n.document("tsconfig.json")
	files := config.Get("files")
	// On a file that only refers to others, tsc checks nothing and succeeds.
	onlyRefers := files.IsArray() && len(files.Array()) == 0 && !config.Get("include").Exists()
	if !onlyRefers {
		projects = append(projects, "tsconfig.json")
	}
	for _, reference := range config.Get("references.#.path").Array() {
		if name := path.Clean(reference.Str); strings.HasSuffix(name, ".json") {
			projects = append(projects, name)
		}
	}
	return projects
}

// emits says whether a command is a tsc that writes files.
func (f folder) emits(c command) bool {
	if !c.is("tsc", "vue-tsc", "tsgo") || c.has("--noEmit") {
		return false
	}
	project := "tsconfig.json"
	for _, name := range c.values("-p", "--project") {
		project = f.firstPresent(path.Join(name, "tsconfig.json"), name)
	}
	return !f.compilerOption(project, "noEmit").Bool()
}

// compilerOption looks one up. It follows "extends" to other files of the project.
func (f folder) compilerOption(name, option string) gjson.Result {
	for range 10 {
		config := f.document(name)
		base := config.Get("extends").Str
		if value := config.Get("compilerOptions." + option); value.Exists() || !strings.HasPrefix(base, ".") {
			return value
		}
		name = path.Join(path.Dir(name), strings.TrimSuffix(base, ".json")+".json")
	}
	return gjson.Result{}
}
