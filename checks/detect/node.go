package detect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/ecosystem"
)

// A node is a folder with a package.json.
type node struct {
	folder
	manifest gjson.Result
	scripts  map[string]gjson.Result
	manager  string
	root     folder // where the lock file and the installed packages are
}

func newNode(f folder) node {
	manifest := gjson.Parse(f.read("package.json"))
	n := node{folder: f, manifest: manifest, scripts: manifest.Get("scripts").Map()}
	n.manager, n.root = n.findManager()
	return n
}

func detectNode(f folder) {
	text := f.read("package.json")
	if !gjson.Valid(text) {
		f.note("%s is not valid JSON, so it was passed over", f.path("package.json"))
		return
	}
	n := newNode(f)
	member := n.root.dir != f.dir
	inputs := f.outside(n.linkedPackages())
	var checks []Check
	for _, kind := range []struct {
		role role
		find func() Check
	}{
		{role: roleTest, find: n.test},
		{role: roleTypes, find: n.types},
		{role: roleLint, find: n.lint},
		{role: roleFormat, find: n.format},
	} {
		// A workspace's own script speaks for its members.
		if member && f.checkedAbove(ecosystem.Node, kind.role) {
			continue
		}
		c := kind.find()
		if c.Run == "" || slices.ContainsFunc(checks, func(other Check) bool { return other.Run == c.Run }) {
			continue
		}
		c.role, c.readOnly = kind.role, kind.role != roleTest
		if c.role != roleFormat {
			c.inputs = inputs
		}
		checks = append(checks, c)
	}
	needsPackages := len(n.manifest.Get("dependencies").Map())+len(n.manifest.Get("devDependencies").Map()) > 0
	isInstalled := f.firstPresent("node_modules", ".pnp.cjs") != ""
	lacksPackages := needsPackages && !isInstalled && !member
	if len(checks) > 0 && lacksPackages {
		f.note(`the packages of %s are not installed; run "%s install" there first`, f.path("package.json"), n.manager)
	}
	f.propose(ecosystem.Node, "Node with "+n.manager, "package.json", checks...)
}

// findManager returns the package manager, and the folder in which it installs: this one, or its workspace's.
func (n node) findManager() (string, folder) {
	for _, outer := range n.selfAndAbove() {
		manifest := gjson.Parse(outer.read("package.json"))
		isWorkspace := manifest.Get("workspaces").Exists() || outer.has("pnpm-workspace.yaml")
		if outer.dir != n.dir && !isWorkspace {
			continue
		}
		declared, _, _ := strings.Cut(manifest.Get("packageManager").Str, "@")
		switch {
		case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, declared):
			return declared, outer
		case outer.firstPresent("pnpm-lock.yaml", "pnpm-workspace.yaml") != "":
			return "pnpm", outer
		case outer.firstPresent("bun.lock", "bun.lockb") != "":
			return "bun", outer
		case outer.has("yarn.lock"):
			return "yarn", outer
		case outer.firstPresent("package-lock.json", "npm-shrinkwrap.json") != "" || outer.dir != n.dir:
			return "npm", outer
		}
	}
	return "npm", n.folder
}

// linkedPackages lists the dependencies that are folders on disk.
func (n node) linkedPackages() []string {
	var paths []string
	for _, table := range []string{"dependencies", "devDependencies"} {
		for _, version := range n.manifest.Get(table).Map() {
			protocol, dir, _ := strings.Cut(version.Str, ":")
			if protocol == "file" || protocol == "link" || protocol == "portal" {
				paths = append(paths, dir)
			} else if strings.HasPrefix(version.Str, "../") {
				paths = append(paths, version.Str)
			}
		}
	}
	return paths
}

// depends says whether the package, or its workspace, depends on another.
func (n node) depends(name string) bool {
	key := gjson.Escape(name)
	manifests := []gjson.Result{n.manifest, gjson.Parse(n.root.read("package.json"))}
	return slices.ContainsFunc(manifests, func(manifest gjson.Result) bool {
		return manifest.Get("devDependencies."+key).Exists() || manifest.Get("dependencies."+key).Exists()
	})
}

// tool is the command that runs an installed program. It never downloads one.
func (n node) tool(command string) string {
	switch {
	case n.root.dir == n.dir && !n.has(".pnp.cjs"):
		return command // the runner puts node_modules/.bin first on PATH
	case n.manager == "npm":
		return "npm exec --no -- " + command
	case n.manager == "pnpm":
		return "pnpm exec " + command
	default:
		return n.manager + " run " + command
	}
}

// run is the command that runs a package script.
func (n node) run(script string) string {
	if script == "test" && n.manager != "bun" { // "bun test" is bun's own test runner
		return n.manager + " test"
	}
	return n.manager + " run " + script
}

// commands lists what a package script runs. It is empty if there is no such script.
func (n node) commands(script string) commands {
	isTheCall := func(c command) bool { return slices.Equal(c, command{"npm", "run", script}) }
	return slices.DeleteFunc(n.follow("npm run "+script), isTheCall)
}

// script proposes the first of the named scripts that is safe to run.
func (n node) script(accept func(commands) bool, names ...string) Check {
	doesWork := func(c command) bool { return c[0] != "exit" && c[0] != "true" }
	for _, name := range names {
		commands := n.commands(name)
		n.noteIfDiscarding(name)
		isPlaceholder := strings.Contains(n.scripts[name].Str, "no test specified")
		if isPlaceholder || !slices.ContainsFunc(commands, doesWork) {
			continue
		}
		if commands.hazard() == harmless && accept(commands) {
			return Check{Run: n.run(name), doneBy: []string{n.manager + " " + name, n.manager + " run " + name}}
		}
	}
	return Check{}
}

func anyScript(commands) bool { return true }

// leftOut tells the user of a script that looks like a check and is none.
func (n node) leftOut(name string) Check {
	if h := n.commands(name).hazard(); h != harmless {
		n.note("the %s script of %s was left out: it %s", name, n.path("package.json"), h)
	}
	return Check{}
}

// noteIfDiscarding tells of such a script even if another check takes its place.
func (n node) noteIfDiscarding(name string) {
	if n.commands(name).hazard() == discards {
		n.leftOut(name)
	}
}

func (n node) test() Check {
	c := n.script(anyScript, "test", "test:ci", "test:run", "test:unit")
	hasTests := len(n.list("*.test.*", "*.spec.*")) > 0 || n.firstPresent("__tests__", "src/__tests__") != ""
	switch {
	case c.Run != "":
		c.Run += n.singleRunFlag(c.Run[strings.LastIndexByte(c.Run, ' ')+1:])
	case hasTests && n.depends("vitest"):
		c = Check{Run: n.tool("vitest run"), doneBy: []string{"vitest"}}
	case hasTests && n.depends("jest"):
		c = Check{Run: n.tool("jest"), doneBy: []string{"jest"}}
	case hasTests && n.manager == "bun":
		c = Check{Run: "bun test", doneBy: []string{"bun test"}}
	default:
		return n.leftOut("test")
	}
	// Under CI, test runners neither watch nor write the snapshots that are missing.
	c.env = []variable{{name: "CI", value: "true"}}
	return c
}

// singleRunFlag is what to add for a runner that watches unless told otherwise.
// Arguments go to a script's last command.
func (n node) singleRunFlag(script string) string {
	own := splitCommands(n.scripts[script].Str)
	if len(own) == 0 {
		return ""
	}
	separator := " "
	if n.manager == "npm" {
		separator = " -- "
	}
	switch last := own[len(own)-1]; {
	case last.runs("vitest") && !last.has("run", "--run"):
		return separator + "--run"
	case last.runs("ng test") && !containsAny(strings.Join(last, " "), "watch"):
		return separator + "--watch=false"
	case last.runs("karma start") && !last.has("--single-run"):
		return separator + "--single-run"
	}
	return ""
}

func (n node) lint() Check {
	if c := n.script(n.emitsNothing, "lint", "lint:check", "lint:ci"); c.Run != "" {
		c.Fix = n.fixScript("lint:fix", "lint-fix", "fix:lint", "lint")
		return c
	}
	if c := n.script(func(cs commands) bool { return cs.run("biome", "eslint") }, "check"); c.Run != "" {
		return c
	}
	configuresEslint := n.holds("eslint.config.*", ".eslintrc*") || n.manifest.Get("eslintConfig").Exists()
	switch c := n.withoutRewrite("lint"); {
	case c.Run != "":
		return c
	case n.depends("eslint") && configuresEslint:
		return Check{Run: n.tool("eslint ."), Fix: n.tool("eslint --fix ."), doneBy: []string{"eslint"}}
	case n.depends("@biomejs/biome") && n.holds("biome.json*"):
		return Check{Run: n.tool("biome check ."), Fix: n.tool("biome check --write ."), doneBy: []string{"biome"}}
	}
	return n.leftOut("lint")
}

func (n node) format() Check {
	named := n.script(canFail, "format:check", "format-check", "check:format", "check-format", "fmt:check",
		"prettier:check", "lint:format")
	// A script with a bare name is taken to rewrite, unless it shows otherwise.
	bare := n.script(onlyChecksFormat, "format", "fmt", "prettier")
	for _, c := range []Check{named, bare} {
		if c.Run != "" {
			c.Fix = n.fixScript("format:fix", "format:write", "format", "fmt", "prettier:write", "prettier")
			return c
		}
	}
	for _, name := range []string{"format", "fmt", "prettier"} {
		if c := n.withoutRewrite(name); c.Run != "" {
			return c
		}
	}
	configuresPrettier := n.holds(".prettierrc*", "prettier.config.*") || n.manifest.Get("prettier").Exists()
	if n.depends("prettier") && configuresPrettier && !n.commands("lint").run("prettier") {
		return Check{
			Run: n.tool("prettier --check {files}"), Fix: n.tool("prettier --write {files}"),
			glob: []string{n.glob("*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,css}")}, doneBy: []string{"prettier"},
		}
	}
	return n.leftOut("format")
}

// canFail is false for a prettier that only prints the files, and always succeeds.
func canFail(cs commands) bool {
	return !slices.ContainsFunc(cs, func(c command) bool {
		return c.runs("prettier") && !c.has("--check", "-c", "--list-different", "-l")
	})
}

func onlyChecksFormat(cs commands) bool {
	return canFail(cs) && slices.ContainsFunc(cs, func(c command) bool {
		return c.has("--check", "--list-different") || c.runs("biome", "dprint check")
	})
}

// fixScript is the command for the first of the named scripts that rewrites files, or "".
func (n node) fixScript(names ...string) string {
	for _, name := range names {
		n.noteIfDiscarding(name)
		if n.commands(name).hazard() == rewrites {
			return n.run(name)
		}
	}
	return ""
}

// withoutRewrite turns a script that is one fixing command into the check that goes with it, on the same files.
func (n node) withoutRewrite(script string) Check {
	all := n.commands(script)
	fixers := []string{"prettier", "eslint", "biome", "oxlint", "standard", "xo", "stylelint"}
	if len(all) != 1 || all.hazard() != rewrites || !slices.Contains(fixers, all[0][0]) {
		return Check{}
	}
	dropped := slices.Concat(rewriteFlags, []string{"-w", "--unsafe", "--cache", "--check", "--list-different", "-l"})
	words := strings.Split(strings.TrimSpace(n.scripts[script].Str), " ")
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(dropped, word) })
	if all[0][0] == "prettier" {
		words = slices.Insert(words, min(1, len(words)), "--check")
	}
	text := strings.Join(words, " ")
	rest := splitCommands(text)
	if len(rest) != 1 || strings.Contains(text, "{files}") || rest.hazard() != harmless {
		return Check{}
	}
	return Check{Run: n.tool(text), Fix: n.run(script), doneBy: all[0][:1]}
}
