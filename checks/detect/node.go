package detect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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

// nodeDefaults lists a check for each fixing script, and the usual command for each tool that the package has.
func nodeDefaults(f folder) []Check {
	if !gjson.Valid(f.read("package.json")) {
		f.unreadable = append(f.unreadable, f.path("package.json"))
		return nil
	}
	n := newNode(f)
	lint, format := n.withoutRewrite(roleLint, "lint"), n.withoutRewrite(roleFormat, "format", "fmt", "prettier")
	if format.Run == "" {
		format = n.format()
	}
	checks := []Check{lint, format}
	// An engine runs these tools for each member, with that member's settings.
	if !n.hasEngine() {
		if lint.Run == "" {
			lint = n.lint()
		}
		checks = []Check{n.test(), n.types(), lint, format}
	}
	return slices.DeleteFunc(checks, func(c Check) bool { return c.Run == "" })
}

func adviseNode(f folder) {
	n := newNode(newNode(f).root)
	needsPackages := len(n.manifest.Get("dependencies").Map())+len(n.manifest.Get("devDependencies").Map()) > 0
	if needsPackages && n.firstPresent("node_modules", ".pnp.cjs") == "" {
		n.note(`the packages of %s are not installed; run "%s install" there first`, n.path("package.json"), n.manager)
	}
}

func (f folder) isWorkspace() bool {
	return gjson.Get(f.read("package.json"), "workspaces").Exists() || f.has("pnpm-workspace.yaml")
}

// findManager returns the package manager, and the folder in which it installs: this one, or its workspace's.
func (n node) findManager() (string, folder) {
	for _, outer := range n.selfAndAbove() {
		manifest := gjson.Parse(outer.read("package.json"))
		if outer.dir != n.dir && !outer.isWorkspace() {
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
func linkedPackages(f folder) []string {
	n := newNode(f)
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
	return f.outside(paths)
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

func (n node) test() Check {
	hasTests := len(n.list("*.test.*", "*.spec.*")) > 0 || n.firstPresent("__tests__", "src/__tests__") != ""
	switch {
	case hasTests && n.depends("vitest"):
		return Check{role: roleTest, Run: n.tool("vitest run")}
	case hasTests && n.depends("jest"):
		return Check{role: roleTest, Run: n.tool("jest")}
	case hasTests && n.manager == "bun" && !strings.Contains(n.packageManifests(), "@playwright/test"):
		return Check{role: roleTest, Run: "bun test"}
	}
	return Check{}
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
	c := Check{role: roleLint, readOnly: true}
	configuresEslint := n.holds("eslint.config.*", ".eslintrc*") || n.manifest.Get("eslintConfig").Exists()
	switch {
	case n.depends("eslint") && configuresEslint:
		c.Run, c.Fix = n.tool("eslint ."), n.tool("eslint --fix .")
	case n.depends("@biomejs/biome") && n.holds("biome.json*"):
		c.Run, c.Fix = n.tool("biome check ."), n.tool("biome check --write .")
	}
	return c
}

func (n node) format() Check {
	configuresPrettier := n.holds(".prettierrc*", "prettier.config.*") || n.manifest.Get("prettier").Exists()
	if !n.depends("prettier") || !configuresPrettier {
		return Check{}
	}
	return Check{
		role: roleFormat, Run: n.tool("prettier --check {files}"), Fix: n.tool("prettier --write {files}"),
		glob: []string{n.glob("*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,css}")}, readOnly: true,
	}
}

// withoutRewrite turns the first script that is one fixing command into the check that goes with it, on the same files.
func (n node) withoutRewrite(r role, scripts ...string) Check {
	fixers := []string{"prettier", "oxfmt", "eslint", "biome", "oxlint", "standard", "xo", "stylelint"}
	dropped := slices.Concat(rewriteFlags, []string{"-w", "--unsafe", "--cache", "--check", "--list-different", "-l"})
	for _, script := range scripts {
		all := n.trace("npm run " + script).all[1:]
		if len(all) != 1 || all.hazard() != rewrites || !slices.Contains(fixers, all[0][0]) {
			continue
		}
		words := strings.Split(strings.TrimSpace(n.scripts[script].Str), " ")
		words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(dropped, word) })
		if all[0].is("prettier", "oxfmt") {
			words = slices.Insert(words, min(1, len(words)), "--check")
		}
		text := strings.Join(words, " ")
		rest := splitCommands(text)
		if len(rest) == 1 && !strings.Contains(text, "{files}") && rest.hazard() == harmless {
			return Check{
				role: r, Run: n.tool(text), Fix: n.run(script), readOnly: true, isOwn: true,
				source: "the " + script + " script of " + n.path("package.json") + ", made to rewrite nothing",
			}
		}
	}
	return Check{}
}
