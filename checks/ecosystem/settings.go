package ecosystem

// pins are manifests, lock files and local settings.
var pins = [...]string{
	".env", ".env.*", "*.env", ".envrc", "*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml",
	"npm-shrinkwrap.json", "go.mod", "go.sum", "go.work", "go.work.sum", "package.json", ".npmrc", ".pnp.*js",
	"local.properties", ".dev.vars", "master.key", "next-env.d.ts", "_version.py",
	".tool-versions", ".*-version", ".nvmrc", "rust-toolchain*", "mise*.toml", ".mise*.toml",
}

// toolConfigs are tools' settings. The patterns are wide enough to match leftovers too.
var toolConfigs = [...]string{
	".*rc", ".*rc.*", ".*ignore", ".*.toml", ".*.yml", ".*.yaml", ".*.json", ".*.jsonc", ".*.js", ".*.cjs", ".*.php",
	".*.exs", "*.toml", "*.ini", "*.cfg", "*.conf", "*.config.*", "*config*.json", "*.properties", "*.gradle",
	"*.gradle.kts", "*.neon", "*.dist", "*.gemspec", "*.mk", "*.cabal", "*.csproj", "*.sln", "*.props",
	"*-workspace.yaml", ".editorconfig", ".flake8", ".rspec", ".clang-*", ".swift-format", ".yamllint", "pylintrc",
	"conftest.py", "setup.py", "requirements*.txt", "constraints*.txt", "Pipfile", "Gemfile", "Rakefile",
	"composer.json", "phpunit.xml", "pom.xml", "checkstyle.xml", "biome.json*", "deno.json*", "turbo.json", "nx.json",
	"pubspec.yaml", "analysis_options.yaml", "mix.exs", "Package.swift", "[Mm]akefile", "GNUmakefile", "[Jj]ustfile",
	"Taskfile.y*ml", "CMakeLists.txt", "meson.build",
}

// leftovers are what tools and editors write, and git ignores, under names that look like settings.
var leftovers = [...]string{
	"*cache*", "*result*", "*report*", "*coverage*", "*timestamp*", "*.sw?", "*.bak", "*.log", "*.map", "*~",
}

// IsToolConfig says whether a tracked file of this name can change what a tool says of the files beside and
// below it. checks.toml is none: it counts through each check's definition, so that editing one spares the others.
func IsToolConfig(name string) bool {
	if name == "checks.toml" || name == ".gitignore" {
		return false
	}
	return matchesAny(pins[:], name) || matchesAny(toolConfigs[:], name)
}

// IsSetting is IsToolConfig for a file that git ignores.
func IsSetting(name string) bool {
	return matchesAny(pins[:], name) || IsToolConfig(name) && !matchesAny(leftovers[:], name)
}

// IsProse says whether a file of this name is written for people, and so cannot keep a program from starting.
func IsProse(name string) bool {
	return matchesAny([]string{"*.md", "*.rst", "*.adoc", "README*", "LICENSE*", "CHANGELOG*"}, name)
}
