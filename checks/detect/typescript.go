package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

func (n node) types() Check {
	if c := n.script(n.emitsNothing, "typecheck", "type-check", "check-types", "check:types", "lint:types", "test:types", "types", "tsc"); c.Run != "" {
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
	// On a file that only refers to others, tsc checks nothing and succeeds.
	projects := []string{"tsconfig.json"}
	config := n.tsconfig(projects[0])
	if files := config.Get("files"); files.IsArray() && len(files.Array()) == 0 && !config.Get("include").Exists() {
		projects = nil
	}
	for _, reference := range config.Get("references.#.path").Array() {
		if name := path.Clean(reference.Str); strings.HasSuffix(name, ".json") {
			projects = append(projects, name)
		}
	}
	var runs []string
	for _, project := range projects {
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
	if len(runs) == 0 && n.home.first("pnpm-workspace.yaml") == "" && !n.manifest.Get("workspaces").Exists() {
		n.note(`%s only refers to other projects, and "tsc -b" writes files, so types are not checked`, n.path("tsconfig.json"))
	}
	return Check{Run: strings.Join(runs, " && "), signs: []string{compiler}}
}

func (n node) emitsNothing(cs commands) bool {
	return !slices.ContainsFunc(cs, func(c command) bool {
		if !c.runs("tsc", "vue-tsc") || c.has("--noEmit") {
			return false
		}
		project := "tsconfig.json"
		if i := slices.IndexFunc(c, func(word string) bool { return word == "-p" || word == "--project" }); i >= 0 && i+1 < len(c) {
			project = c[i+1]
		}
		return !n.compilerOption(project, "noEmit").Bool()
	})
}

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

// compilerOption follows "extends" to other files of the project.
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
