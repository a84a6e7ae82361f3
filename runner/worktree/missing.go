package worktree

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

const pipInstall = "python3 -m venv .venv && .venv/bin/pip install"

// installers pairs the files that pin dependencies with the commands that install them, the most telling first.
var installers = [...]struct {
	language language
	file     string
	command  string
	folder   string // where it installs, for languages that have no rule of their own
}{
	{language: node, file: "pnpm-lock.yaml", command: "pnpm install --frozen-lockfile"},
	{language: node, file: "bun.lock", command: "bun install --frozen-lockfile"},
	{language: node, file: "bun.lockb", command: "bun install --frozen-lockfile"},
	{language: node, file: "yarn.lock", command: "yarn install"},
	{language: node, file: "package-lock.json", command: "npm ci"},
	{language: node, file: "npm-shrinkwrap.json", command: "npm ci"},
	{language: node, file: "pnpm-workspace.yaml", command: "pnpm install"},
	{language: python, file: "uv.lock", command: "uv sync --frozen"},
	{language: python, file: "poetry.lock", command: "poetry install"},
	{language: python, file: "pdm.lock", command: "pdm sync"},
	{language: python, file: "Pipfile.lock", command: "pipenv sync --dev"},
	{language: python, file: "requirements.txt", command: pipInstall + " -r requirements.txt"},
	{language: golang, file: "go.mod", command: "go mod vendor", folder: "vendor"},
	{language: otherLanguage, file: "composer.json", command: "composer install", folder: "vendor"},
	{language: otherLanguage, file: "Gemfile", command: "bundle install", folder: "vendor/bundle"},
	{language: otherLanguage, file: "mix.exs", command: "mix deps.get", folder: "deps"},
	{language: otherLanguage, file: "Podfile", command: "pod install", folder: "Pods"},
	{language: otherLanguage, file: "pubspec.yaml", command: "dart pub get", folder: ".dart_tool"},
}

func installerIn(dir string, wanted language) string {
	for _, installer := range installers {
		if installer.language == wanted && fspath.Exists(filepath.Join(dir, installer.file)) {
			return installer.command
		}
	}
	return ""
}

// Missing says what to install if a linked worktree lacks dependencies that the check may need: those that its
// manifests declare, or that the main checkout has. It is a hint for a check that has not passed, and otherwise "".
func Missing(c checkout.Checkout, check checks.Check) string {
	if !c.Linked() {
		return ""
	}
	return PlaceOf(c, c).read(check, slices.Concat(os.Environ(), check.Env)).missing()
}

func (c command) missing() string {
	return cmp.Or(c.missingPackages(), c.missingEnvironment(), c.missingFolder(), c.missingSubmodule())
}

// inMain gives the main checkout's counterpart of a path here.
func (p Place) inMain(name string) string {
	rel, _ := checkout.Within(p.here.Top, name)
	return fspath.Under(p.user.Main().Top, rel)
}

// needs also counts a formatter that is itself one of a language's packages.
func (c command) needs(wanted language, toolFolder string) bool {
	return c.loads&wanted != 0 || slices.ContainsFunc(c.calls, func(each call) bool {
		if !isFormatter(filepath.Base(each.program)) {
			return false
		}
		manifest := readPackage(each.dir)
		declared := wanted == node && manifest.DevDependencies[each.program] != ""
		tool := filepath.Join(each.dir, toolFolder, filepath.Base(each.program))
		return (declared || fspath.Exists(c.inMain(tool))) && !fspath.Exists(tool)
	})
}

func (c command) missingPackages() string {
	if !c.needs(node, "node_modules/.bin") {
		return ""
	}
	dirs := c.workFolders()
	for _, dir := range slices.Clone(dirs) {
		dirs = appendNew(dirs, workspaceMembers(dir)...)
	}
	if !slices.ContainsFunc(dirs, func(dir string) bool { return fspath.Exists(filepath.Join(dir, packageManifest)) }) {
		dirs = c.projectFolders()
	}
	for _, dir := range dirs {
		if lacking := c.lackingPackage(dir); lacking != "" {
			return fmt.Sprintf("this worktree lacks %s; %s", lacking, c.installNode(dir))
		}
	}
	return ""
}

func (c command) lackingPackage(dir string) string {
	plugAndPlay := nearest(dir, ".pnp.cjs")
	if _, isOwn := checkout.Within(c.here.Top, plugAndPlay); isOwn {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(readPackage(dir).declared())) {
		if nearest(dir, filepath.Join(nodeModules, name)) == "" {
			return "the package " + name
		}
	}
	installed := slices.ContainsFunc(append(c.workFolders(), dir), func(folder string) bool {
		return hasPackages(filepath.Join(folder, nodeModules))
	})
	// A worktree inside the main checkout finds its packages, but not their programs.
	borrowed := slices.Contains(fspath.Upwards(dir), c.inMain(dir)) && !c.lacksProgram(dir, "node_modules/.bin")
	if hasPackages(c.inMain(filepath.Join(dir, nodeModules))) && !installed && !borrowed {
		return nodeModules
	}
	return ""
}

// lacksProgram says that the check starts a program which it will not find, and which the main checkout has installed.
func (c command) lacksProgram(dir, toolFolder string) bool {
	return slices.ContainsFunc(c.calls, func(each call) bool {
		tool := filepath.Join(dir, toolFolder, filepath.Base(each.program))
		onlyInMain := each.program != "" && fspath.Exists(c.inMain(tool)) && !fspath.Exists(tool)
		return onlyInMain && !each.indirect && cache.LookPath(each.program, each.dir, c.env) == ""
	})
}

func (c command) missingEnvironment() string {
	usesActive := c.getenv("VIRTUAL_ENV") != "" && !strings.Contains(string(c.check.Run), "venv/")
	uvMakesOne := slices.ContainsFunc(c.calls, func(each call) bool { return each.program == "uv" })
	if !c.needs(python, ".venv/bin") || usesActive || uvMakesOne {
		return ""
	}
	lacks := false
	for _, dir := range c.workFolders() {
		for _, name := range virtualEnvNames() {
			environment := filepath.Join(dir, name)
			if ecosystem.IsVirtualEnv(environment) {
				return ""
			}
			lacks = lacks || ecosystem.IsVirtualEnv(c.inMain(environment)) || c.lacksProgram(dir, name+"/bin")
		}
		declares := installerIn(dir, python) != "" || fspath.Exists(filepath.Join(dir, "pyproject.toml"))
		lacks = lacks || declares && c.lacksPythonProgram() || c.lacksPoetryEnvironment(dir)
	}
	if !lacks {
		return ""
	}
	return "this worktree lacks a Python environment; " + c.installPython()
}

func (c command) lacksPythonProgram() bool {
	return slices.ContainsFunc(c.calls, func(each call) bool {
		loads, _ := loadedBy(each.program)
		return loads == python && cache.LookPath(each.program, each.dir, c.env) == ""
	})
}

// lacksPoetryEnvironment looks in Poetry's cache, where an environment is named by a hash of its project's path.
func (c command) lacksPoetryEnvironment(dir string) bool {
	userCache, _ := os.UserCacheDir()
	poetryCache := cmp.Or(c.getenv("POETRY_CACHE_DIR"), filepath.Join(userCache, "pypoetry"))
	environments := cmp.Or(c.getenv("POETRY_VIRTUALENVS_PATH"), filepath.Join(poetryCache, "virtualenvs"))
	installed := func(project string) bool {
		sum := sha256.Sum256([]byte(project))
		hash := base64.URLEncoding.EncodeToString(sum[:])[:8]
		// "poetry run" makes one that has nothing but pip.
		return len(matches(environments, "*-"+hash+"-py*/lib/py*/site-packages/*.dist-info")) > 1
	}
	return fspath.Exists(filepath.Join(dir, "poetry.lock")) && installed(c.inMain(dir)) && !installed(dir)
}

func (c command) missingFolder() string {
	for _, dir := range c.workFolders() {
		for _, installer := range installers {
			if installer.folder == "" || c.loads&installer.language == 0 {
				continue
			}
			folder := fspath.Under(dir, installer.folder)
			if fspath.Exists(filepath.Join(dir, installer.file)) && fspath.Exists(c.inMain(folder)) && !fspath.Exists(folder) {
				return fmt.Sprintf("this worktree lacks %s; install it with `%s` %s",
					installer.folder, installer.command, c.inFolder(dir))
			}
		}
	}
	return ""
}

// missingSubmodule finds one that "git worktree add" has left empty.
func (c command) missingSubmodule() string {
	for line := range strings.Lines(readText(c.own(".gitmodules"))) {
		key, value, _ := strings.Cut(line, "=")
		name := strings.TrimSpace(value)
		if strings.TrimSpace(key) != "path" {
			continue
		}
		marker := c.own(name + "/.git")
		if fspath.Exists(c.inMain(marker)) && !fspath.Exists(marker) {
			return fmt.Sprintf("this worktree lacks the submodule %s; install it with `%s` %s",
				name, "git submodule update --init --recursive", c.inFolder(c.here.Top))
		}
	}
	return ""
}
