package weakening

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// tools lists the checking tools whose config files bear their names, like .eslintrc.json or jest.config.js.
const tools = "eslint oxlint biome prettier stylelint markdownlint yamllint jest vitest mocha ava tap nyc c8 karma " +
	"playwright cypress ts js pytest tox mypy pyright ruff flake8 pylint isort bandit coverage golangci staticcheck " +
	"revive clippy rustfmt nextest deny rubocop rspec standard phpunit phpstan psalm phpcs credo formatter " +
	"swiftlint swiftformat detekt checkstyle shellcheck hadolint editor clang-tidy clang-format analysis_options " +
	"typos codespell cspell pre-commit"

// isConfig says whether a file is named for a tool, or is given to one as its config.
func (r reach) isConfig(file string) bool {
	if slices.Contains(r.configs, file) {
		return true
	}
	name, hidden := strings.CutPrefix(path.Base(file), ".")
	tool, extension, _ := strings.Cut(name, ".")
	marked := hidden || matchesAny("config.* conf.*", extension)
	for _, suffix := range []string{"rc", "ignore", "-config", "config", "_todo", "-baseline"} {
		tool = strings.TrimSuffix(tool, suffix)
	}
	isData := matchesAny("*json *jsonc *toml *yaml *yml *ini *cfg *conf xml* neon*", extension)
	namesTool := listed(tools, tool) || r.runsProgram(tool)
	return namesTool && (marked || isData || strings.HasSuffix(name, "rc"))
}

// isManifest says that a file holds tools' settings beside the project's dependencies.
func isManifest(file string) bool {
	return listed("package.json composer.json pyproject.toml setup.cfg Cargo.toml", path.Base(file))
}

// settingsOf hashes the tools' part of a manifest. A change to the rest, like a new dependency, is a real fix.
func settingsOf(file, content string) hash {
	if !isManifest(file) {
		return 0
	}
	var settings strings.Builder
	if path.Ext(file) == ".json" {
		for key, value := range gjson.Parse(content).ForEach {
			if listed(tools+" eslintConfig eslintIgnore xo", key.Str) {
				settings.WriteString(key.Str + value.Raw)
			}
		}
	}
	inside := false
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "[") {
			inside = slices.ContainsFunc(slices.Collect(wordsIn(line)), func(word string) bool {
				return listed(tools+" black ty lints", word)
			})
		}
		if inside {
			settings.WriteString(line)
		}
	}
	if settings.Len() == 0 {
		return 0
	}
	return gistOf(settings.String())
}
