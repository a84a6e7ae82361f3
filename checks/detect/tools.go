package detect

import (
	"path"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A tool is a program, with its subcommand, that checks something.
type tool struct {
	toolchain ecosystem.Toolchain
	role      role
	phrase    string
}

// knownTools lists them by toolchain and role. The first that fits a command counts. Words may have wildcards.
var knownTools = []struct {
	toolchain ecosystem.Toolchain
	role      role
	phrases   []string
}{
	{toolchain: ecosystem.Go, role: roleTest, phrases: []string{"go test", "gotestsum", "richgo test", "ginkgo"}},
	{toolchain: ecosystem.Go, role: roleVet, phrases: []string{"go vet"}},
	{toolchain: ecosystem.Go, role: roleLint, phrases: []string{"golangci-lint run", "staticcheck", "revive", "golint"}},
	{toolchain: ecosystem.Go, role: roleFormat, phrases: []string{"gofmt", "gofumpt", "goimports", "go fmt"}},
	{toolchain: ecosystem.Node, role: roleTest, phrases: []string{
		"vitest", "jest", "mocha", "ava", "tap", "tape", "uvu", "borp", "jasmine", "react-scripts test", "bun test",
		"node --test", "tsx --test",
	}},
	{toolchain: ecosystem.Node, role: roleTypes, phrases: []string{
		"tsc", "vue-tsc", "tsgo", "tsd", "tstyche", "dtslint", "svelte-check", "astro check", "flow check",
	}},
	{toolchain: ecosystem.Node, role: roleFormat, phrases: []string{"prettier", "oxfmt", "biome format", "dprint"}},
	{toolchain: ecosystem.Node, role: roleLint, phrases: []string{
		"eslint", "oxlint", "biome check", "biome ci", "biome lint", "stylelint", "standard", "xo", "next lint", "knip",
	}},
	{toolchain: ecosystem.Python, role: roleTest, phrases: []string{
		"pytest", "py.test", "unittest", "manage.py test", "django test", "hatch test",
	}},
	{toolchain: ecosystem.Python, role: roleTypes, phrases: []string{
		"mypy", "pyright", "basedpyright", "ty check", "pyrefly check",
	}},
	{toolchain: ecosystem.Python, role: roleFormat, phrases: []string{"ruff format", "black", "isort"}},
	{toolchain: ecosystem.Python, role: roleLint, phrases: []string{"ruff check", "flake8", "pylint", "hatch fmt"}},
	{toolchain: ecosystem.Rust, role: roleTest, phrases: []string{"cargo test", "cargo nextest run"}},
	{toolchain: ecosystem.Rust, role: roleLint, phrases: []string{"cargo clippy"}},
	{toolchain: ecosystem.Rust, role: roleFormat, phrases: []string{"cargo fmt"}},
	{toolchain: ecosystem.Maven, role: roleTest, phrases: []string{
		"mvn* test", "mvn* verify", "mvn* package", "mvn* install",
	}},
	{toolchain: ecosystem.Maven, role: roleFormat, phrases: []string{"mvn* spotless:check"}},
	{toolchain: ecosystem.Gradle, role: roleTest, phrases: []string{"gradle* check", "gradle* test", "gradle* build"}},
	{toolchain: ecosystem.Gradle, role: roleLint, phrases: []string{"gradle* detekt*", "gradle* ktlintCheck"}},
	{toolchain: ecosystem.Gradle, role: roleFormat, phrases: []string{"gradle* spotlessCheck"}},
	{toolchain: ecosystem.Ruby, role: roleTest, phrases: []string{
		"rspec", "minitest", "rails test", "rake test", "rake spec", "sus",
	}},
	{toolchain: ecosystem.Ruby, role: roleTypes, phrases: []string{"srb tc", "steep check"}},
	{toolchain: ecosystem.Ruby, role: roleLint, phrases: []string{"rubocop", "standardrb"}},
	{toolchain: ecosystem.PHP, role: roleTest, phrases: []string{"phpunit", "simple-phpunit", "pest", "artisan test"}},
	{toolchain: ecosystem.PHP, role: roleTypes, phrases: []string{"phpstan", "psalm"}},
	{toolchain: ecosystem.PHP, role: roleLint, phrases: []string{"phpcs", "parallel-lint"}},
	{toolchain: ecosystem.PHP, role: roleFormat, phrases: []string{"php-cs-fixer", "pint"}},
	{toolchain: ecosystem.DotNet, role: roleTest, phrases: []string{"dotnet test"}},
	{toolchain: ecosystem.DotNet, role: roleFormat, phrases: []string{"dotnet format", "dotnet csharpier"}},
	{toolchain: ecosystem.Elixir, role: roleTest, phrases: []string{"mix test", "mix coveralls*"}},
	{toolchain: ecosystem.Elixir, role: roleTypes, phrases: []string{"mix dialyzer"}},
	{toolchain: ecosystem.Elixir, role: roleVet, phrases: []string{"mix compile --warnings-as-errors"}},
	{toolchain: ecosystem.Elixir, role: roleLint, phrases: []string{"mix credo"}},
	{toolchain: ecosystem.Elixir, role: roleFormat, phrases: []string{"mix format"}},
	{toolchain: ecosystem.Swift, role: roleTest, phrases: []string{"swift test"}},
	{toolchain: ecosystem.Swift, role: roleLint, phrases: []string{"swiftlint"}},
	{toolchain: ecosystem.Swift, role: roleFormat, phrases: []string{"swift format", "swift-format", "swiftformat"}},
	{toolchain: ecosystem.Deno, role: roleTest, phrases: []string{"deno test"}},
	{toolchain: ecosystem.Deno, role: roleTypes, phrases: []string{"deno check"}},
	{toolchain: ecosystem.Deno, role: roleLint, phrases: []string{"deno lint"}},
	{toolchain: ecosystem.Deno, role: roleFormat, phrases: []string{"deno fmt"}},
	{toolchain: ecosystem.CMake, role: roleTest, phrases: []string{"ctest", "cmake --target test"}},
	{toolchain: ecosystem.Bazel, role: roleTest, phrases: []string{"bazel* test"}},
	{toolchain: anyToolchain, role: roleTest, phrases: []string{"cucumber", "behat", "bats"}},
	{toolchain: anyToolchain, role: roleLint, phrases: []string{
		"shellcheck", "actionlint", "yamllint", "markdownlint*", "cpplint",
	}},
	{toolchain: anyToolchain, role: roleFormat, phrases: []string{"shfmt -d", "clang-format* --Werror"}},
}

// tool finds the known tool that a command runs.
func (c command) tool() (tool, bool) {
	if c.has("--version", "--help") {
		return tool{}, false
	}
	own := c.unwrapped()
	for _, row := range knownTools {
		for _, phrase := range row.phrases {
			program, _, _ := strings.Cut(phrase, " ")
			// "bun test" starts with a word that mostly launches another program.
			if own.startsWith(phrase) || slices.Contains(launchers, program) && c.runs(phrase) {
				if phrase == "go fmt" {
					phrase = "gofmt" // which it runs
				}
				return tool{toolchain: row.toolchain, role: row.role, phrase: phrase}, true
			}
		}
	}
	return tool{}, false
}

// unwrapped is the command from its program on. It looks behind "go run", and behind a script that is given a command.
func (c command) unwrapped() command {
	own := c[c.programIndex():]
	switch {
	case len(own) > 2 && own.is("go run", "go tool"):
		return own[2:]
	case len(own) > 1 && matches(".*js", path.Ext(own[0])) && !strings.Contains(own[0], "node_modules"):
		return own[1:].unwrapped()
	}
	return own
}

// startsWith says whether a command has a phrase's program and subcommand, whatever flags stand between them.
// A program with a wildcard, such as Maven, takes its goals in any order.
func (c command) startsWith(phrase string) bool {
	want := strings.Fields(phrase)
	if len(c) == 0 || !matches(want[0], programName(c[0])) || !c.hasInOrder(phrase) {
		return false
	}
	if len(want) == 1 || want[1][0] == '-' || strings.HasSuffix(want[0], "*") {
		return true
	}
	operands := slices.DeleteFunc(c[1:].taskWords(), func(word string) bool { return word[0] == '+' })
	return want[1] == "run" || len(operands) > 0 && matches(want[1], operands[0])
}

// name is the tool as part of a check's name.
func (t tool) name() string {
	program, _, _ := strings.Cut(t.phrase, " ")
	return slug(program)
}

// A duty is a tool at work in a folder. Without a phrase, it stands for whichever tool has the role there.
type duty struct {
	tool
	dir    string
	config string // TypeScript's project, of which a folder may have several
}

// includes says whether doing one duty makes another needless. One way to run a toolchain's tests is enough.
func (d duty) includes(other duty) bool {
	runsEveryCheck := d.toolchain == ecosystem.Gradle && d.role == roleTest && d.phrase != "gradle* test"
	if d.dir != other.dir || d.role != other.role {
		return d.dir == other.dir && runsEveryCheck && other.toolchain == ecosystem.Gradle
	}
	if d.role == roleTest || other.phrase == "" {
		isUnseen := d.toolchain == anyToolchain && d.phrase == ""
		return d.toolchain == other.toolchain || isUnseen
	}
	return d.phrase == other.phrase && d.config == other.config
}
