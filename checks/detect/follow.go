package detect

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// follow lists what a script runs, through the folder's package scripts, make targets and shell scripts.
func (f folder) follow(script string) commands {
	scripts, m := gjson.Get(f.read("package.json"), "scripts").Map(), f.makefile()
	names := slices.Sorted(maps.Keys(scripts))
	all, seen := splitCommands(script), map[string]bool{}
	visit := func(name string, text func() string) {
		if !seen[name] {
			seen[name] = true
			all = append(all, splitCommands(text())...)
		}
	}
	for next := 0; next < len(all); {
		c := all[next] // the list grows as scripts are found
		next++
		runsScripts := c.runs("npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently")
		runsMake := c.runs("make") && !c.has("-C")
		delegates := c.runs("turbo", "nx", "lerna") || runsScripts && c.has("-r", "--recursive", "--filter", "--workspaces", "-ws", "workspaces")
		for _, word := range c {
			if delegates {
				visit("members "+word, func() string { return f.memberScripts(word) })
			}
			switch {
			case runsScripts:
				for _, name := range names {
					if matches(strings.TrimPrefix(word, "npm:"), name) {
						visit("npm "+name, func() string {
							return scripts["pre"+name].Str + "\n" + scripts[name].Str + "\n" + scripts["post"+name].Str
						})
					}
				}
			case runsMake:
				visit("make "+word, func() string { return m.script(m.reach(word)) })
			case strings.HasSuffix(word, ".sh") && !c.runs("shellcheck"):
				visit(word, func() string { return f.read(word) })
			}
		}
	}
	return all
}

// memberScripts joins the scripts of one name in the packages under the folder.
func (f folder) memberScripts(name string) string {
	var all strings.Builder
	for _, manifest := range f.list("package.json") {
		if manifest != "package.json" {
			all.WriteString(gjson.Get(f.read(manifest), "scripts."+gjson.Escape(name)).Str + "\n")
		}
	}
	return all.String()
}
