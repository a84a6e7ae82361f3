package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

func (n node) types() Check {
	names := []string{
		"typecheck", "type-check", "check-types", "check:types", "lint:types", "test:types", "types", "tsc",
	}
	if c := n.script(n.emitsNothing, names...); c.Run != "" {
		return c
	}
	checksTypes := func(cs commands) bool { return cs.run("svelte-check", "astro check") && n.emitsNothing(cs) }
	if c := n.script(checksTypes, "check"); c.Run != "" {
		return c
	}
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
	isWorkspace := n.root.has("pnpm-workspace.yaml") || n.manifest.Get("workspaces").Exists()
	if len(runs) == 0 && !isWorkspace {
		n.note(`%s only refers to other projects, and "tsc -b" writes files, so types are not checked`,
			n.path("tsconfig.json"))
	}
	// No glob: tsc reads whatever is imported, and its plugins more.
	return Check{Run: strings.Join(runs, " && "), doneBy: []string{compiler}}
}

// typescriptProjects lists the config files to give to tsc.
func (n node) typescriptProjects() []string {
	var projects []string
	config := n.tsconfig("tsconfig.json")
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

// emitsNothing is false if one of the commands is a tsc that writes files.
func (n node) emitsNothing(cs commands) bool {
	return !slices.ContainsFunc(cs, func(c command) bool {
		if !c.runs("tsc", "vue-tsc") || c.has("--noEmit") {
			return false
		}
		project := "tsconfig.json"
		i := slices.IndexFunc(c, func(word string) bool { return word == "-p" || word == "--project" })
		if i >= 0 && i+1 < len(c) {
			project = c[i+1]
		}
		return !n.compilerOption(project, "noEmit").Bool()
	})
}

// tsconfig reads a config, which may have comments. It is empty if it cannot be read.
func (n node) tsconfig(name string) gjson.Result {
	text := n.read(name)
	if strings.Count(text, "[")+strings.Count(text, "{") > 10_000 { // the parser recurses
		return gjson.Result{}
	}
	plain, err := hujson.Standardize([]byte(text))
	if err != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(plain)
}

// compilerOption looks one up. It follows "extends" to other files of the project.
func (n node) compilerOption(name, option string) gjson.Result {
	for range 10 {
		config := n.tsconfig(name)
		base := config.Get("extends").Str
		if value := config.Get("compilerOptions." + option); value.Exists() || !strings.HasPrefix(base, ".") {
			return value
		}
		name = path.Join(path.Dir(name), strings.TrimSuffix(base, ".json")+".json")
	}
	return gjson.Result{}
}
