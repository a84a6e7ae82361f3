package detect

import (
	"slices"
	"strings"
)

func detectGo(f folder) {
	sources := f.list("*.go")
	nested := f.list("go.mod")
	// With no package of its own, as in a module that only pins tools, "./..." is an error.
	if !slices.ContainsFunc(sources, func(file string) bool { return f.isPackageFile(file, nested) }) {
		return
	}
	manifest := f.read("go.mod")
	inputs := f.outside(localModules(manifest))
	for _, outer := range f.andAbove() {
		inputs = append(inputs, outer.outside(localModules(outer.read("go.work")))...)
	}
	// No glob: these also read assembly, C and embedded files.
	static := func(r role, run, sign string) Check {
		return Check{role: r, Run: run, inputs: inputs, static: true, signs: []string{sign}}
	}
	// A module may pin a linter with a tool directive.
	tool := func(name string) string {
		if strings.Contains(manifest, "/cmd/"+name) {
			return "go tool " + name
		}
		return name
	}
	// go vet compiles every package. go build would leave a binary behind where there is only one.
	checks := []Check{
		{role: roleTest, Run: "go test ./...", inputs: inputs, signs: []string{"go test", "gotestsum"}},
		static(roleVet, "go vet ./...", "go vet"),
	}
	if config := f.golangciConfig(); config != "" {
		run := tool("golangci-lint") + " run --allow-parallel-runners"
		if containsAny(config, "fix: true", "fix = true") {
			run += " --fix=false"
		}
		checks = append(checks, static(roleLint, run, "golangci-lint run"))
	} else if f.has("staticcheck.conf") || strings.Contains(manifest, "/cmd/staticcheck") {
		checks = append(checks, static(roleLint, tool("staticcheck")+" ./...", "staticcheck"))
	}
	if !f.checkedAbove("go", roleFormat) {
		format := Check{role: roleFormat, Run: "gofmt -l {files}", Fix: "gofmt -w {files}", glob: []string{f.glob("*.go")}, failOnOutput: true, static: true}
		for _, name := range []string{"vendor/", "testdata/"} {
			if slices.ContainsFunc(sources, func(file string) bool { return strings.Contains("/"+file, "/"+name) }) {
				format.exclude = append(format.exclude, name)
			}
		}
		checks = append(checks, format)
	}
	f.propose("go", "Go", "go.mod", checks...)
}

func (f folder) isPackageFile(file string, manifests []string) bool {
	for _, manifest := range manifests {
		if dir := strings.TrimSuffix(manifest, "go.mod"); dir != "" && strings.HasPrefix(file, dir) {
			return false
		}
	}
	return !containsAny("/"+file, "/vendor/", "/testdata/", "/_", "/.") && !containsAny(f.read(file), "//go:build tools", "//go:build ignore")
}

func (f folder) golangciConfig() string {
	for _, outer := range f.andAbove() {
		if config := outer.read(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"); config != "" {
			return config
		}
	}
	return ""
}

// localModules lists the folders that a go.mod or go.work names in its replace and use directives.
func localModules(manifest string) []string {
	var dirs []string
	for line := range strings.Lines(manifest) {
		line, _, _ = strings.Cut(line, "//")
		if _, target, ok := strings.Cut(line, "=>"); ok {
			line = target
		}
		dir := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "use"), " \t\"`()")
		if strings.HasPrefix(dir, ".") || strings.HasPrefix(dir, "/") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
