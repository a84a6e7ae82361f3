package ecosystem

import (
	"slices"
	"strings"
)

// A Toolchain is a language with the tools that build it.
type Toolchain string

// The toolchains whose projects can be told by their files.
const (
	Go     Toolchain = "go"
	Node   Toolchain = "node"
	Python Toolchain = "python"
	Rust   Toolchain = "rust"
	Maven  Toolchain = "maven"
	Gradle Toolchain = "gradle"
	Ruby   Toolchain = "ruby"
	PHP    Toolchain = "php"
	DotNet Toolchain = "dotnet"
	Elixir Toolchain = "elixir"
	Swift  Toolchain = "swift"
	Deno   Toolchain = "deno"
	CMake  Toolchain = "cmake"
	Bazel  Toolchain = "bazel"
)

// ProjectMarkers gives patterns for the files that make a folder a project of a toolchain, the most telling first.
func ProjectMarkers(toolchain Toolchain) []string {
	switch toolchain {
	case Go:
		return []string{"go.mod"}
	case Node:
		return []string{"package.json"}
	case Python:
		return []string{
			"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt", "Pipfile",
			"pytest.ini", "tox.ini", "mypy.ini", "ruff.toml",
		}
	case Rust:
		return []string{"Cargo.toml"}
	case Maven:
		return []string{"pom.xml"}
	case Gradle:
		return []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
	case Ruby:
		return []string{"Gemfile"}
	case PHP:
		return []string{"composer.json"}
	case DotNet:
		return []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj"}
	case Elixir:
		return []string{"mix.exs"}
	case Swift:
		return []string{"Package.swift"}
	case Deno:
		return []string{"deno.json", "deno.jsonc"}
	case CMake:
		return []string{"CMakeLists.txt"}
	case Bazel:
		return []string{"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"}
	}
	return nil
}

// PythonToolFiles lists the files in a project's folder that may show which Python tools it uses.
func PythonToolFiles() []string {
	return append(ProjectMarkers(Python), "dev-requirements.txt", "test-requirements.txt", "requirements_dev.txt",
		"requirements-test.txt", "requirements/dev.txt", "requirements/test.txt")
}

// DependencyLists gives patterns for the names of the files that say which libraries a toolchain's code uses.
// For anything but a known toolchain, it gives those of every language.
func DependencyLists(toolchain Toolchain) []string {
	switch toolchain {
	case Go, Node, Rust, Maven, Ruby, PHP, DotNet, Elixir, Swift, Deno:
		return ProjectMarkers(toolchain)
	case Python:
		return []string{
			"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "*requirements*.txt", "base.txt", "dev.txt",
		}
	case Gradle:
		return []string{"build.gradle*", "libs.versions.toml"}
	}
	var all []string
	for _, known := range []Toolchain{Go, Node, Python, Rust, Maven, Gradle, Ruby, PHP, DotNet, Elixir} {
		all = append(all, DependencyLists(known)...)
	}
	return all
}

// HoldsNoOwnProject says whether the manifests in a folder of this name are other people's code, samples or test data.
func HoldsNoOwnProject(name string) bool {
	switch strings.ToLower(name) {
	case "vendor", "third_party", "third-party", "external", "testdata", "fixtures", "test", "tests", "e2e", "fuzz",
		"example", "examples", "samples", "template", "templates", "docs", "doc", "vendor-bin", "gemfiles",
		"bench", "benches", "benchmark", "benchmarks", "demo", "playground":
		return true
	}
	isTemplate := strings.Contains(name, "{{")
	return IsFilledByTools(name) || strings.HasPrefix(name, "_") || isTemplate
}

// IsFilledByTools says whether a folder of this name holds nothing that tells what a project is made of.
func IsFilledByTools(name string) bool {
	outputs := []string{"node_modules", "venv", "site-packages", "target", "dist", "build", "__pycache__"}
	return strings.HasPrefix(name, ".") || slices.Contains(outputs, name)
}
