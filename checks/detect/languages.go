package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

// A language is what init knows of a toolchain's projects. All but the first two fields may be empty.
type language struct {
	toolchain ecosystem.Toolchain
	title     string

	defaults []usualCommand
	// findDefaults is for the commands that depend on more than a file or a word.
	findDefaults func(folder) []Check
	// manager adds the package manager to the title.
	manager func(folder) string

	// workspace is in a project file whose commands take in the projects below it; "*" if they always do.
	workspace string
	// isMember says whether a check of a role in a folder above would take in this folder.
	isMember func(folder, role) bool

	outputs []string // the folders that a build fills
	// localPackages lists the dependencies that are folders outside the project.
	localPackages func(folder) []string
	// advise notes what the user has to do before the checks can pass.
	advise func(folder)
}

// A usualCommand is how a tool is run if the project does not say. Of a role's rows, the first that applies counts.
type usualCommand struct {
	role     role
	run, fix string
	builds   bool // though it runs no test, it writes to the folder in which they are built
	// It applies if the folder holds one of the files, or the project file has the word, or neither is set.
	files []string
	word  string
}

// languages lists them in the order of their checks. An engine comes first, as it speaks for the others.
func languages() []language {
	return []language{
		{toolchain: ecosystem.Bazel, title: "Bazel", workspace: "*", outputs: []string{"bazel-*"},
			defaults: []usualCommand{{role: roleTest, run: "bazel test //... --test_output=errors"}}},
		{toolchain: ecosystem.Go, title: "Go", findDefaults: goDefaults, localPackages: goModules,
			isMember: func(_ folder, r role) bool { return r == roleFormat }},
		{toolchain: ecosystem.Node, title: "Node", findDefaults: nodeDefaults, localPackages: linkedPackages,
			manager:  func(f folder) string { return " with " + newNode(f).manager },
			isMember: func(f folder, _ role) bool { return newNode(f).root != f }, advise: adviseNode},
		{toolchain: ecosystem.Python, title: "Python", findDefaults: pythonDefaults, localPackages: pythonPackages,
			manager:  func(f folder) string { return newPython(f).manager },
			isMember: sharesEnvironment, advise: advisePython},
		{toolchain: ecosystem.Rust, title: "Rust", findDefaults: rustDefaults, localPackages: localCrates,
			outputs: []string{"target"}, advise: adviseRust},
		{toolchain: ecosystem.Maven, title: "Maven", workspace: "<modules>", outputs: []string{"target"},
			defaults: []usualCommand{
				{role: roleTest, run: "mvn -B -q test"},
				{role: roleFormat, run: "mvn -B -q spotless:check", fix: "mvn -B -q spotless:apply",
					builds: true, word: "spotless-maven-plugin"},
			}},
		// The check task runs the tests and every linter that the build applies.
		{toolchain: ecosystem.Gradle, title: "Gradle", workspace: "*", outputs: []string{"build", ".gradle"},
			defaults: []usualCommand{{role: roleTest, run: "gradle check --console=plain"}}},
		{toolchain: ecosystem.Ruby, title: "Ruby", defaults: []usualCommand{
			{role: roleTest, run: "bundle exec rspec", files: []string{".rspec", "spec/*_spec.rb"}, word: "rspec"},
			{role: roleTest, run: "bin/rails test", files: []string{"bin/rails"}},
			{role: roleTypes, run: "bundle exec srb tc", files: []string{"sorbet/config"}},
			{role: roleLint, run: "bundle exec standardrb", files: []string{".standard.yml"}},
			{role: roleLint, run: "bundle exec rubocop", files: []string{".rubocop.yml"}},
		}},
		{toolchain: ecosystem.PHP, title: "PHP", outputs: []string{"vendor"}, defaults: []usualCommand{
			{role: roleTest, run: "vendor/bin/pest", word: `"pestphp/pest"`},
			{role: roleTest, run: "vendor/bin/phpunit", files: []string{"phpunit*.xml*"}},
			{role: roleTypes, run: "vendor/bin/phpstan analyse --no-progress", files: []string{"phpstan*.neon*"}},
			{role: roleTypes, run: "vendor/bin/psalm --no-progress", files: []string{"psalm.xml*"}},
			{role: roleLint, run: "vendor/bin/phpcs", files: []string{"phpcs.xml*", ".phpcs.xml*"}},
			{role: roleFormat, run: "vendor/bin/pint --test", fix: "vendor/bin/pint", word: `"laravel/pint"`},
			{role: roleFormat, run: "vendor/bin/php-cs-fixer fix --dry-run --diff",
				fix: "vendor/bin/php-cs-fixer fix", files: []string{".php-cs-fixer*.php"}},
		}},
		{toolchain: ecosystem.DotNet, title: ".NET", workspace: "*", outputs: []string{"obj"},
			defaults: []usualCommand{{role: roleTest, run: "dotnet test {project}"}}},
		{toolchain: ecosystem.Elixir, title: "Elixir", workspace: "apps_path", outputs: []string{"_build"},
			defaults: []usualCommand{
				{role: roleTest, run: "mix test"},
				{role: roleLint, run: "mix credo", builds: true, word: ":credo"},
				{role: roleFormat, run: "mix format --check-formatted", fix: "mix format",
					files: []string{".formatter.exs"}},
			}},
		{toolchain: ecosystem.Swift, title: "Swift", outputs: []string{".build"}, defaults: []usualCommand{
			{role: roleTest, run: "swift test", word: ".testTarget"},
			{role: roleTest, run: "swift build"},
			{role: roleLint, run: "swiftlint lint --quiet", files: []string{".swiftlint.yml"}},
			{role: roleFormat, run: "swift format lint --strict --recursive .", files: []string{".swift-format"}},
			{role: roleFormat, run: "swiftformat --lint .", files: []string{".swiftformat"}},
		}},
		{toolchain: ecosystem.Deno, title: "Deno", workspace: `"workspace"`, defaults: []usualCommand{
			{role: roleTest, run: "deno test --permit-no-files"},
			{role: roleLint, run: "deno lint"},
			{role: roleFormat, run: "deno fmt --check"},
		}},
		{toolchain: ecosystem.CMake, title: "CMake", workspace: "*", outputs: []string{"build"},
			findDefaults: cmakeDefaults},
	}
}

func languageOf(toolchain ecosystem.Toolchain) (language, bool) {
	for _, l := range languages() {
		if l.toolchain == toolchain {
			return l, true
		}
	}
	return language{}, false
}

// marker is the folder's project file for a language, or "".
func (f folder) marker(l language) string {
	for _, pattern := range ecosystem.ProjectMarkers(l.toolchain) {
		for _, name := range f.markers[f.dir] {
			if matches(pattern, name) {
				return name
			}
		}
	}
	return ""
}

func (f folder) describe(l language) string {
	title := l.title
	if l.manager != nil {
		title += l.manager(f)
	}
	return title + " (" + f.path(f.marker(l)) + ")"
}

// isProjectOf says whether the folder has a project file, and is no part of another project.
func (f folder) isProjectOf(l language) bool {
	// Below the top, a build.gradle alone is a part that some other build takes in.
	isPart := l.toolchain == ecosystem.Gradle && f.dir != "" && !f.holds("settings.gradle*", "gradlew")
	return f.marker(l) != "" && !isPart && !f.isInWorkspace(l)
}

func (f folder) isInWorkspace(l language) bool {
	return l.workspace != "" && slices.ContainsFunc(f.above(), func(outer folder) bool {
		marker := outer.marker(l)
		return marker != "" && (l.workspace == "*" || strings.Contains(outer.read(marker), l.workspace))
	})
}

// checks lists the language's usual commands for a folder.
func (l language) checks(f folder) []Check {
	if l.findDefaults != nil {
		return l.findDefaults(f)
	}
	var all []Check
	manifest := withoutCommentLines(f.read(f.marker(l)))
	for _, row := range l.defaults {
		isAlways := row.files == nil && row.word == ""
		applies := isAlways || f.holds(row.files...) || row.word != "" && strings.Contains(manifest, row.word)
		if applies && !slices.ContainsFunc(all, func(c Check) bool { return c.role == row.role }) {
			run := strings.ReplaceAll(row.run, "{project}", shellWord(asOperand(f.marker(l))))
			all = append(all, Check{
				role: row.role, Run: f.throughWrapper(run), Fix: f.throughWrapper(row.fix),
				readOnly: row.role != roleTest && !row.builds,
			})
		}
	}
	return all
}

// throughWrapper has a command use the project's own script for its build tool, if there is one.
func (f folder) throughWrapper(run string) string {
	program, args, _ := strings.Cut(run, " ")
	if (program == "mvn" || program == "gradle") && f.has(program+"w") {
		return f.launch(program+"w") + " " + args
	}
	return run
}

// bundled is the command for one of Ruby's tools.
func (f folder) bundled(program string) string {
	if f.has("Gemfile") {
		return "bundle exec " + program
	}
	return program
}

// cmakeDefaults builds in a folder of its own, which leaves the settings of the user's build as they are.
func cmakeDefaults(f folder) []Check {
	const dir = "build/turngate"
	configure := "cmake -S . -B " + dir
	lists := strings.ReplaceAll(f.read("CMakeLists.txt"), "OPTION", "option")
	for _, option := range strings.Split(lists, "option(")[1:] {
		if words := strings.Fields(option); len(words) > 0 && turnsTestsOn(words[0]) {
			configure += " " + shellWord("-D"+words[0]) + "=ON"
		}
	}
	run := configure + " && cmake --build " + dir + " --parallel 4"
	if containsAny(f.readOwn("CMakeLists.txt", "*.cmake"), "enable_testing", "include(ctest", "add_test") {
		run += " && ctest --test-dir " + dir + " --output-on-failure"
	}
	return []Check{{role: roleTest, Run: run}}
}

// turnsTestsOn is true of options like FMT_TEST and X_BUILD_TESTS, and false of X_CUDA_TEST, which is for one kind.
func turnsTestsOn(option string) bool {
	words := wordsOf(option)
	last := len(words) - 1
	if last < 1 || !slices.Contains([]string{"test", "tests", "testing"}, words[last]) {
		return false
	}
	return last == 1 || words[last-1] == "build" || words[last-1] == "enable"
}

// finishChecks adds what follows from the languages that each check turns out to use.
func (p *project) finishChecks() {
	for i, c := range p.Checks {
		for _, d := range c.duties {
			l, known := languageOf(d.toolchain)
			f := folder{project: p, dir: d.dir}
			if !known || f.marker(l) == "" {
				continue
			}
			// A formatter, like Python's linters, reads each file by itself.
			readsImports := d.role != roleFormat && (d.role != roleLint || d.toolchain != ecosystem.Python)
			if l.localPackages != nil && readsImports {
				p.Checks[i].inputs = append(p.Checks[i].inputs, l.localPackages(f)...)
			}
			compilesFirst := d.role != roleFormat && len(l.outputs) > 0 || d.phrase == "golangci-lint run"
			p.Checks[i].slow = p.Checks[i].slow || compilesFirst
			for _, output := range l.outputs {
				f.needsIgnoring(output)
			}
			if l.advise != nil {
				l.advise(f)
			}
		}
	}
}
