package excerpt

import (
	"slices"
	"strings"
)

// generalComplaint returns the fix if a line says, in any tool's words, that a part of the environment is
// absent, of the wrong version or out of bounds. subject is the tool that it names, if that is known.
func generalComplaint(l *line) (fix, subject string) {
	isHarmlessLog := l.kind == logging && !l.is(saysError)
	if l.inProject() || l.is(compares) || isHarmlessLog {
		return "", ""
	}
	text := strings.ToLower(l.body)
	if tool, ok := toolOfGuardClause(text); ok && l.indent == 0 {
		return fixTool, tool
	}
	return fixForWords(text), ""
}

// fixForWords returns the fix for a sentence in lower case, or nothing if it is not about the environment.
func fixForWords(text string) string {
	namesVersion := containsAny(text, "running version", "installed version", "you are running")
	namesCache := containsAny(text, "/.cache", ".ruff_cache", "/.npm", "/.cargo", "/.rustup", "/.m2", "/.gradle",
		"/pkg/mod")
	switch {
	case namesVersion && strings.Contains(text, "requir"):
		return fixToolchain
	case namesCache && containsAny(text, "permission denied", "read-only file system"):
		return fixCache
	}
	beforeThing := []string{
		"cannot find ", "can't find ", "could not find ", "couldn't find ", "unable to find ", "could not locate ",
		"unable to locate ", "cannot open ", "could not open ", "cannot read ", "could not read ", "does not exist: ",
	}
	for _, phrase := range beforeThing {
		if _, after, found := strings.Cut(text, phrase); found {
			return fixForAbsent(significantWords(after), 0, 1)
		}
	}
	words := significantWords(strings.TrimPrefix(text, "error:"))
	if len(words) > 2 && words[0] == "no" && words[2] == "found" {
		return fixForAbsent(words[1:2], 0, 1)
	}
	afterThing := []string{
		" not found", " not be found", " cannot be found", " does not exist", " not installed", ": no such file",
	}
	for _, phrase := range afterThing {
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
	const (
		toolchains   = "toolchain interpreter compiler linker jdk goroot java_home"
		projectFiles = `package.json tsconfig.json go.mod cargo.toml pyproject.toml pom.xml build.xml gemfile rakefile
			justfile composer.json`
	)
	switch {
	case isAmong(sort, "in from of for"):
		return "" // only the place where something else was sought
	case isAmong(thing, toolchains), isAmong(sort, toolchains):
		return fixToolchain
	case containsAny(thing, "venv/bin/", "node_modules/.bin/", "vendor/bin/", "vendor/autoload.php"):
		return fixDependencies
	case strings.HasPrefix(thing, "eslint.config."), isAmong(thing, projectFiles):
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
	const filler = `error fatal please install installed first missing required requires need needed tool command
		executable but it s not be found in on your path $path version or newer later higher`
	names := slices.DeleteFunc(significantWords(text), func(word string) bool {
		isVersion := strings.Trim(word, "0123456789.v+>=") == ""
		return isVersion || isAmong(word, filler)
	})
	switch {
	case len(names) != 1:
		return "", false
	case hasAnySuffix(text, "not installed", " in path", " on path", " in $path"):
		return names[0], strings.Contains(text, "not ")
	case isAmong(names[0], "bundle coverage diff just mix next parallel task typos"): // words as well as tools
		return "", false
	}
	saysAbsent := containsAny(text, "not found", "not be found", "missing", "require", "please install")
	return names[0], saysAbsent && isKnownTool(names[0])
}

// isKnownTool tells a program from what may as well be a misspelt function of a shell script.
func isKnownTool(name string) bool {
	return isAmong(name, `
		actionlint ansible ant ava aws bandit bash bats bazel bc biome black buf bun bundle busted cargo cc
		checkmake clang clang-format clang-tidy cmake codespell composer coverage cppcheck cspell ctest curl cypress
		dart deno diff docker dotnet errcheck eslint flake8 flutter gawk gcc gcov gcovr gh ginkgo git gitleaks go
		gofmt gofumpt goimports golangci-lint golint gosec gotestsum govulncheck gradle hadolint hatch helm hugo
		isort jasmine java javac jest jq just knip ktlint kubectl lcov lua luacheck make markdownlint meson mix
		mkdocs mocha mockery mockgen mvn mypy mysql next ninja node nox npm npx nx nyc oxlint pandoc parallel pdm
		perl perlcritic php phpcs phpstan phpunit pip pipenv playwright pnpm poetry pre-commit prettier protoc prove
		psalm psql pycodestyle pydocstyle pyflakes pylint pyright pytest python python3 rake revive rg rspec rsync
		rubocop ruby ruff rustc rustfmt rustup sbt semgrep shellcheck shfmt sqlc sqlfluff staticcheck stylelint
		swift swiftlint taplo task terraform tflint tox trivy tsc tsx turbo typos uv uvx vale valgrind vite vitest
		vulture webpack wget xmllint yamllint yapf yarn yq zig zsh`)
}
