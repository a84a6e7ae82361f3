package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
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
	for _, outer := range f.selfAndAbove() {
		inputs = append(inputs, outer.outside(localModules(outer.read("go.work")))...)
	}
	// go vet compiles every package. go build would leave a binary behind where there is only one.
	// Neither it nor a linter gets a glob: they also read assembly, C and embedded files.
	checks := []Check{
		{role: roleTest, Run: "go test ./...", inputs: inputs, doneBy: []string{"go test", "gotestsum"}},
		{role: roleVet, Run: "go vet ./...", inputs: inputs, readOnly: true, doneBy: []string{"go vet"}},
	}
	if lint := f.goLinter(manifest); lint.Run != "" {
		lint.role, lint.inputs, lint.readOnly = roleLint, inputs, true
		checks = append(checks, lint)
	}
	if !f.checkedAbove(ecosystem.Go, roleFormat) {
		checks = append(checks, f.gofmt(sources))
	}
	f.propose(ecosystem.Go, "Go", "go.mod", checks...)
}

// goLinter is the linter that the module configures. Its command is empty if there is none.
func (f folder) goLinter(manifest string) Check {
	if config := f.golangciConfig(); config != "" {
		run := goTool(manifest, "golangci-lint") + " run --allow-parallel-runners"
		if containsAny(config, "fix: true", "fix = true") {
			run += " --fix=false"
		}
		return Check{Run: run, doneBy: []string{"golangci-lint run"}}
	}
	if f.has("staticcheck.conf") || strings.Contains(manifest, "/cmd/staticcheck") {
		return Check{Run: goTool(manifest, "staticcheck") + " ./...", doneBy: []string{"staticcheck"}}
	}
	return Check{}
}

// goTool is the command for a program, which a module may pin with a tool directive.
func goTool(manifest, name string) string {
	if strings.Contains(manifest, "/cmd/"+name) {
		return "go tool " + name
	}
	return name
}

func (f folder) gofmt(sources []string) Check {
	format := Check{
		role: roleFormat, Run: "gofmt -l {files}", Fix: "gofmt -w {files}",
		glob: []string{f.glob("*.go")}, failOnOutput: true, readOnly: true,
	}
	for _, name := range []string{"vendor/", "testdata/"} {
		if slices.ContainsFunc(sources, func(file string) bool { return strings.Contains("/"+file, "/"+name) }) {
			format.exclude = append(format.exclude, name)
		}
	}
	return format
}

// isPackageFile says whether "./..." takes in a file. manifests lists the go.mod files under the folder.
func (f folder) isPackageFile(file string, manifests []string) bool {
	for _, manifest := range manifests {
		if dir := strings.TrimSuffix(manifest, "go.mod"); dir != "" && strings.HasPrefix(file, dir) {
			return false
		}
	}
	if containsAny("/"+file, "/vendor/", "/testdata/", "/_", "/.") {
		return false
	}
	return !containsAny(f.read(file), "//go:build tools", "//go:build ignore")
}

// golangciConfig is the text of the nearest config, or "".
func (f folder) golangciConfig() string {
	for _, outer := range f.selfAndAbove() {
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
