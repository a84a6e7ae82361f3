package detect

import (
	"slices"
	"strings"
)

func goDefaults(f folder) []Check {
	sources := f.list("*.go")
	nested := f.list("go.mod")
	// With no package of its own, as in a module that only pins tools, "./..." is an error.
	if !slices.ContainsFunc(sources, func(file string) bool { return f.isPackageFile(file, nested) }) {
		return nil
	}
	// go vet compiles every package. go build would leave a binary behind where there is only one.
	// Neither it nor a linter gets a glob: they also read assembly, C and embedded files.
	checks := []Check{{role: roleTest, Run: "go test ./..."}, {role: roleVet, Run: "go vet ./...", readOnly: true}}
	if lint := f.goLinter(); lint != "" {
		checks = append(checks, Check{role: roleLint, Run: lint, readOnly: true})
	}
	return append(checks, f.gofmt(sources))
}

func goModules(f folder) []string {
	inputs := f.outside(localModules(f.read("go.mod")))
	for _, outer := range f.selfAndAbove() {
		inputs = append(inputs, outer.outside(localModules(outer.read("go.work")))...)
	}
	return inputs
}

// goLinter is the command for the linter that the module configures, or "".
func (f folder) goLinter() string {
	manifest := f.read("go.mod")
	if f.golangciConfig() != "" {
		return goTool(manifest, "golangci-lint") + " run " + strings.Join(f.golangciFlags(nil), " ")
	}
	if f.has("staticcheck.conf") || strings.Contains(manifest, "/cmd/staticcheck") {
		return goTool(manifest, "staticcheck") + " ./..."
	}
	return ""
}

// golangciFlags lists what a command lacks to run beside others, and to rewrite nothing.
func (f folder) golangciFlags(given command) []string {
	var flags []string
	if !given.has("--allow-parallel-runners") {
		flags = append(flags, "--allow-parallel-runners")
	}
	if containsAny(f.golangciConfig(), "fix: true", "fix = true") {
		flags = append(flags, "--fix=false")
	}
	return flags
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
