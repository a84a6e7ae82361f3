package excerpt

import (
	"slices"
	"strings"
)

// generalComplaint returns the fix if a line says, in any tool's words, that a part of the environment is
// absent, of the wrong version or out of bounds.
func generalComplaint(l *line) (fix, subject string) {
	if l.inProject() || l.is(compares) || l.kind == logging && !l.is(saysError) {
		return "", ""
	}
	text := strings.ToLower(l.body)
	if tool, ok := toolOfGuardClause(text); ok && l.indent == 0 {
		return fixTool, tool
	}
	return fixForWords(text), ""
}

func fixForWords(text string) string {
	switch {
	case strings.Contains(text, "requir") && containsAny(text, "running version", "installed version", "you are running"):
		return fixToolchain
	case containsAny(text, "permission denied", "read-only file system") &&
		containsAny(text, "/.cache", ".ruff_cache", "/.npm", "/.cargo", "/.rustup", "/.m2", "/.gradle", "/pkg/mod"):
		return fixCache
	}
	for _, phrase := range []string{
		"cannot find ", "can't find ", "could not find ", "couldn't find ", "unable to find ", "could not locate ", "unable to locate ",
		"cannot open ", "could not open ", "cannot read ", "could not read ", "does not exist: ",
	} {
		if _, after, found := strings.Cut(text, phrase); found {
			return fixForAbsent(significantWords(after), 0, 1)
		}
	}
	if words := significantWords(strings.TrimPrefix(text, "error:")); len(words) > 2 && words[0] == "no" && words[2] == "found" {
		return fixForAbsent(words[1:2], 0, 1)
	}
	for _, phrase := range []string{" not found", " not be found", " cannot be found", " does not exist", " not installed", ": no such file"} {
		if before, _, found := strings.Cut(text, phrase); found {
			words := significantWords(before)
			return fixForAbsent(words, len(words)-1, len(words)-2)
		}
	}
	return ""
}

// significantWords drops punctuation, and the words that may stand between an absent thing and its verb.
func significantWords(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t:,;'\"`‘’", r) })
	return slices.DeleteFunc(words, func(word string) bool { return isAmong(word, "a an the any is was could file") })
}

// fixForAbsent judges what is absent by the word nearest to the verb and the next one, as in "linker `cc` not found".
// Words that a project may use for its own things, such as "command" and "plugin", prove nothing.
func fixForAbsent(words []string, nearest, next int) string {
	if len(words) == 0 {
		return ""
	}
	thing, sort := strings.TrimRight(words[nearest], ".!"), ""
	if next >= 0 && next < len(words) {
		sort = words[next]
	}
	const toolchains = "toolchain interpreter compiler linker jdk goroot java_home"
	switch {
	case isAmong(sort, "in from of for"):
		return "" // only the place where something else was sought
	case isAmong(thing, toolchains), isAmong(sort, toolchains):
		return fixToolchain
	case containsAny(thing, "venv/bin/", "node_modules/.bin/", "vendor/bin/", "vendor/autoload.php"):
		return fixDependencies
	case strings.HasPrefix(thing, "eslint.config."),
		isAmong(thing, "package.json tsconfig.json go.mod cargo.toml pyproject.toml pom.xml build.xml gemfile rakefile justfile composer.json"):
		return fixFolder
	}
	return ""
}

// toolOfGuardClause recognises a sentence that names one tool and says no more than that it is needed,
// as in "error: shfmt is not installed" and "node 22 or newer is required".
func toolOfGuardClause(text string) (tool string, ok bool) {
	for _, end := range []string{". ", "; ", ", ", " (", " - "} {
		text, _, _ = strings.Cut(text, end)
	}
	text = strings.TrimRight(text, ".!")
	names := slices.DeleteFunc(significantWords(text), func(word string) bool {
		return strings.Trim(word, "0123456789.v+>=") == "" || isAmong(word, `error fatal please install installed first missing required
			requires need needed tool command executable but it s not be found in on your path $path version or newer later higher`)
	})
	switch {
	case len(names) != 1:
		return "", false
	case hasAnySuffix(text, "not installed", " in path", " on path", " in $path"):
		return names[0], strings.Contains(text, "not ")
	case isAmong(names[0], "bundle coverage diff just mix next parallel task typos"): // words as well as tools
		return "", false
	}
	return names[0], isKnownTool(names[0]) && containsAny(text, "not found", "not be found", "missing", "require", "please install")
}

// isKnownTool tells a program from what may as well be a misspelt function of a shell script.
func isKnownTool(name string) bool {
	return isAmong(name, `actionlint ansible ant ava aws bandit bash bats bazel bc biome black buf bun bundle busted cargo cc checkmake
		clang cmake codespell composer coverage cppcheck cspell ctest curl cypress dart deno diff docker dotnet errcheck eslint flutter
		gawk gcc gcov gcovr gh ginkgo git gitleaks go gofmt gofumpt goimports golint golangci-lint clang-format clang-tidy pre-commit flake8 python3 gosec gotestsum govulncheck gradle hadolint hatch
		helm hugo isort jasmine java javac jest jq just knip ktlint kubectl lcov lua luacheck make markdownlint meson mix mkdocs mocha
		mockery mockgen mvn mypy mysql next ninja node nox npm npx nx nyc oxlint pandoc parallel pdm perl perlcritic php phpcs phpstan
		phpunit pip pipenv playwright pnpm poetry prettier protoc prove psalm psql pycodestyle pydocstyle pyflakes pylint pyright
		pytest python rake revive rg rspec rsync rubocop ruby ruff rustc rustfmt rustup sbt semgrep shellcheck shfmt sqlc sqlfluff
		staticcheck stylelint swift swiftlint taplo task terraform tflint tox trivy tsc tsx turbo typos uv uvx vale valgrind vite
		vitest vulture webpack wget xmllint yamllint yapf yarn yq zig zsh`)
}

func isAmong(word, list string) bool {
	for member := range strings.FieldsSeq(list) {
		if member == word {
			return true
		}
	}
	return false
}
