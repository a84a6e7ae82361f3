package ecosystem

import (
	"path"
	"strings"
)

// IsInstalled says whether a slash path was written by a package manager: InDependencies, or one of Yarn's files.
func IsInstalled(name string) bool {
	switch baseName(name) {
	case ".pnp.cjs", ".pnp.loader.mjs", ".pnp.data.json":
		return true
	}
	return InDependencies(name)
}

// RecordsInstallPath says whether a package manager writes where it installed into a file of this name,
// in a folder of that name.
func RecordsInstallPath(folder, base string) bool {
	switch folder {
	case "bin", ".bin", "Scripts":
		return true
	case "site-packages":
		return matchesAny([]string{"*.pth", "*.egg-link", "_*.py"}, base)
	}
	return matchesAny([]string{"direct_url.json", "go.work", "package_config.json", ".pnpm-workspace-state*"}, base)
}

// IsToolCache says whether tools keep results under this name, beside the packages or the sources.
// Unlike IsLitter, it is asked about the inside of installed packages, whose other files may all be needed.
func IsToolCache(base string) bool {
	switch base {
	case "__pycache__", ".cache", ".vite", ".vite-temp", ".vitest", ".tmp",
		".pytest_cache", ".mypy_cache", ".ruff_cache", ".eslintcache", ".DS_Store":
		return true
	}
	return false
}

// buildCaches are where build tools keep what makes the next build quick.
var buildCaches = [...]string{
	"target", "build", "_build", ".build", "cmake-build-*", "obj", "dist-newstyle", ".stack-work", "zig-cache",
	".gradle", ".kotlin", ".next", ".angular", ".turbo", ".nx", ".swc", ".tox", ".nox", ".*_cache", ".*-cache",
	".stylelintcache", ".prettiercache", ".php*.cache", "*.tsbuildinfo", "*.o", "*.lo", "*.gch",
}

// IsBuildCache says whether an ignored file or folder of this name is one that a tool brings up to date itself.
func IsBuildCache(base string) bool { return IsToolCache(base) || matchesAny(buildCaches[:], base) }

// VouchesForOutput says whether a file of this name in a build cache makes its tool skip writing output, unseen.
func VouchesForOutput(base string) bool {
	return matchesAny([]string{"*tsbuildinfo*", "*.stamp", ".stamp*", "stamp"}, base)
}

// secrets are the names under which passwords, tokens and keys are kept.
var secrets = [...]string{
	".env", ".env.*", "*.env", ".envrc", ".dev.vars", ".secret*", "secret", "secrets", "secrets.*", "credentials*",
	".npmrc", "npmrc", ".yarnrc", ".yarnrc.yml", ".pypirc", ".netrc", ".git-credentials", "pip.conf", "pip.ini",
	"uv.toml", "auth.json", "local.properties", "*.tfstate", "*.tfstate.backup", "*.tfvars",
	"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "id_rsa", "id_ecdsa", "id_ed25519",
	// A virtual environment's scripts are a usual place for exports, and these records hold a package's URL.
	"activate", "postactivate", "direct_url.json", ".package-lock.json", ".modules.yaml", "FETCH_HEAD",
}

// MayHoldSecret says whether a file is of a kind that holds passwords, tokens or keys. name is a slash path.
func MayHoldSecret(name string) bool {
	base := baseName(name)
	if base == "config" {
		folder := path.Base(path.Dir(name))
		return folder == ".git" || folder == ".bundle"
	}
	return matchesAny(secrets[:], base)
}

// IsProjectNote says whether a slash path is a page about the project, which nothing is built from.
func IsProjectNote(name string) bool {
	base := baseName(name)
	switch extension := path.Ext(base); extension {
	case "", ".md", ".rst", ".txt":
		switch strings.ToUpper(strings.TrimSuffix(base, extension)) {
		case "README", "CHANGELOG", "CONTRIBUTING", "LICENSE", "TODO", "NOTES", "AGENTS", "CLAUDE", "GEMINI":
			return true
		}
	}
	return false
}

// code is what runs, or says how to build.
var code = [...]string{
	"*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.mts", "*.cts", "*.tsx", "*.vue", "*.svelte", "*.py", "*.rb", "*.php",
	"*.sh", "*.pl", "*.lua", "*.go", "*.rs", "*.java", "*.kt", "*.cs", "*.swift", "*.dart", "*.ex", "*.c", "*.cc",
	"*.cpp", "*.h", "*.proto", "*.css", "*.scss", "*.o", "*.class", "*.mk", "*.ninja", "[Mm]akefile", "CMakeCache.txt",
}

// IsCode says whether a file of this name may load others, and be loaded by its name without the extension.
func IsCode(base string) bool { return matchesAny(code[:], base) }

// MayBeBuiltFrom says whether a source can have gone into a generated file. Both are slash paths.
// It is true unless the generator is known to read only other files.
func MayBeBuiltFrom(generated, source string) bool {
	generated, base := "/"+generated, baseName(source)
	switch {
	case strings.Contains(generated, "/.prisma/"), strings.Contains(generated, "/generated/prisma/"):
		return strings.HasSuffix(base, ".prisma") || strings.HasPrefix(base, "prisma.config.")
	case strings.Contains(generated, "/.svelte-kit/types/"), strings.Contains(generated, "/.svelte-kit/generated/"),
		strings.HasSuffix(path.Dir(generated), "/.svelte-kit"):
		// These follow from the config and from which routes there are.
		isRoute := strings.HasPrefix(base, "+") && path.Base(generated) != "tsconfig.json"
		return isRoute || strings.HasPrefix(base, "svelte.config.")
	}
	return true
}

// PrismaClients are patterns for where Prisma writes its generated code inside a node_modules folder.
func PrismaClients() []string {
	return []string{".prisma", ".pnpm/@prisma+client*/node_modules/.prisma"}
}

// EntersContainer says whether a command with these words runs something in a container or a virtual machine,
// which may have the working tree mounted.
func EntersContainer(words []string) bool {
	hasEngine, hasVerb := false, false
	for _, word := range words {
		switch strings.TrimSuffix(baseName(word), ".exe") {
		case "ddev", "lando", "sail", "dip", "devcontainer", "distrobox":
			return true
		case "docker", "docker-compose", "podman", "podman-compose", "nerdctl", "finch", "kubectl", "vagrant":
			hasEngine = true
		case "run", "exec", "up", "start", "ssh":
			hasVerb = true
		}
	}
	return hasEngine && hasVerb
}

// pathManifests are where a project says which other folders it is built with.
var pathManifests = [...]string{
	"go.mod", "go.work", "Cargo.toml", "package.json", "pnpm-workspace.yaml", "pyproject.toml", "setup.cfg",
	"pytest.ini", "tox.ini", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift", "pom.xml",
	"settings.gradle", "settings.gradle.kts", "CMakeLists.txt", "Makefile", "GNUmakefile", "justfile", "build.zig.zon",
	"tsconfig*", "requirements*", "*.csproj",
}

// MayNameOtherFolders says whether a file of this name may point outside its project, as replace ../x does in go.mod.
func MayNameOtherFolders(base string) bool { return matchesAny(pathManifests[:], base) }

// WorkspaceManifests are the files that make the projects below them members of one workspace.
func WorkspaceManifests() []string { return []string{"go.work", "Cargo.toml", "pnpm-workspace.yaml"} }

// SoughtAboveProject lists what tools look for in the folders above a project.
func SoughtAboveProject() []string {
	return []string{
		"node_modules", ".cargo", ".editorconfig", ".tool-versions", "mise.toml", ".mise.toml",
		".nvmrc", ".node-version", ".python-version", ".ruby-version", "rust-toolchain.toml",
	}
}
