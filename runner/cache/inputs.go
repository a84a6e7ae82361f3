package cache

import (
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
)

// pins are manifests, lock files and local settings.
var pins = [...]string{
	".env", ".env.*", "*.env", ".envrc", "*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json",
	"go.mod", "go.sum", "go.work", "go.work.sum", "package.json", ".npmrc", ".pnp.*js", "local.properties",
	".dev.vars", "master.key", "next-env.d.ts", "_version.py",
	".tool-versions", ".*-version", ".nvmrc", "rust-toolchain*", "mise*.toml", ".mise*.toml",
}

// configs are tools' settings. The patterns are wide enough to match leftovers too.
var configs = [...]string{
	".*rc", ".*rc.*", ".*ignore", ".*.toml", ".*.yml", ".*.yaml", ".*.json", ".*.jsonc", ".*.js", ".*.cjs", ".*.php", ".*.exs",
	"*.toml", "*.ini", "*.cfg", "*.conf", "*.config.*", "*config*.json", "*.properties", "*.gradle", "*.gradle.kts",
	"*.neon", "*.dist", "*.gemspec", "*.mk", "*.cabal", "*.csproj", "*.sln", "*.props", "*-workspace.yaml",
	".editorconfig", ".flake8", ".rspec", ".clang-*", ".swift-format", ".yamllint", "pylintrc", "conftest.py", "setup.py",
	"requirements*.txt", "constraints*.txt", "Pipfile", "Gemfile", "Rakefile", "composer.json", "phpunit.xml", "pom.xml",
	"checkstyle.xml", "biome.json*", "deno.json*", "turbo.json", "nx.json", "pubspec.yaml", "analysis_options.yaml",
	"mix.exs", "Package.swift", "[Mm]akefile", "GNUmakefile", "[Jj]ustfile", "Taskfile.y*ml", "CMakeLists.txt", "meson.build",
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, name)
		return matched
	})
}

// checks.toml counts through each check's own definition, so that editing one check spares the others.
func isManifest(name string) bool {
	return name != checkout.ConfigName && name != ".gitignore" && (matchesAny(pins[:], name) || matchesAny(configs[:], name))
}

// leftovers are what tools and editors write, and git ignores, under names that look like settings.
var leftovers = [...]string{"*cache*", "*result*", "*report*", "*coverage*", "*timestamp*", "*.sw?", "*.bak", "*.log", "*.map", "*~"}

// IsSetting says whether a file of this name, at the top or in a check's folder, counts although git ignores it.
func IsSetting(name string) bool {
	return matchesAny(pins[:], name) || isManifest(name) && !matchesAny(leftovers[:], name)
}

// folders lists the check's folder and those above it, up to the top, which is ".".
func folders(check checks.Check) []string {
	var list []string
	for dir := path.Clean(check.Dir); ; dir = path.Dir(dir) {
		if list = append(list, dir); dir == "." {
			return list
		}
	}
}

// TouchesInputs says whether one of the changed files could alter the check's verdict on the other files.
func TouchesInputs(check checks.Check, changed []string) bool {
	dirs := folders(check)
	var named []string
	for _, word := range Words(check, nil) {
		named = append(named, word.projectPath(check))
	}
	return slices.ContainsFunc(changed, func(file string) bool {
		return check.Inputs.Match(file) || slices.Contains(named, file) ||
			slices.Contains(dirs, path.Dir(file)) && isManifest(path.Base(file))
	})
}

// projectPath returns the file of the project that a word could stand for, such as the check's script, or "".
func (w Word) projectPath(check checks.Check) string {
	if file := path.Join(check.Dir, w.Dir, w.Text); !path.IsAbs(w.Text) && !strings.HasPrefix(file, "..") {
		return file
	}
	return ""
}
