package worktree

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/checks"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
)

// A language is a set of the kinds of project whose code a program may load.
type language uint8

const (
	node language = 1 << iota
	python
	rust
	golang
	otherLanguage

	anyLanguage = node | python | rust | golang | otherLanguage
)

// formatters read files and follow no import. Some are linters.
const formatters = "actionlint autopep8 biome black buf clang-format codespell cspell dprint flake8 gitleaks gofmt " +
	"gofumpt goimports hadolint isort markdownlint markdownlint-cli2 oxfmt prettier ruff rustfmt shellcheck shfmt " +
	"sqlfluff stylua taplo terraform typos yamllint yapf"

// programs says what well-known programs load. Any other program may load anything.
var programs = [...]struct {
	loads language
	names string
}{
	{loads: 0, names: ": [ awk basename cat cd cmp cp cut date diff dirname echo egrep exit export false fgrep find " +
		"git grep head jq ln ls mkdir mktemp mv printf pwd read return rg rm sed set shift sleep sort tail tee " +
		"test touch tr true uniq unset wait wc"},
	{loads: 0, names: formatters},
	{loads: node, names: "ava bun bunx deno eslint jest mocha next node npm npx nx playwright pnpm pnpx svelte-check " +
		"ts-node tsc tsx turbo vite vitest vue-tsc yarn"},
	{loads: python, names: "basedpyright coverage hatch mypy nox pdm pip pipenv poetry pylint pyright pytest python " +
		"tox ty uv uvx"},
	{loads: rust, names: "cargo rustc"},
	{loads: python | rust, names: "maturin"},
	{loads: golang, names: "go golangci-lint gotestsum govulncheck staticcheck"},
	{loads: otherLanguage, names: "bundle cc clang composer dotnet gcc gradle gradlew java javac mix mvn mvnw php " +
		"phpstan phpunit rspec rubocop ruby swift"},
}

func loadedBy(program string) (loads language, known bool) {
	name := strings.TrimRight(path.Base(program), "0123456789.")
	for _, group := range programs {
		if slices.Contains(strings.Fields(group.names), name) {
			return group.loads, true
		}
	}
	return anyLanguage, false
}

func isKnownToLoad(program string) bool {
	loads, known := loadedBy(program)
	return known && loads != 0
}

// A call is one simple command. A word that the shell would expand is "".
type call struct {
	program string
	args    []string
	dir     string // absolute
	// indirect says that a script or a package manager starts it, and may find it where PATH does not lead.
	indirect bool
}

// namesFolder says whether the call tells its tool where the project is.
func (c call) namesFolder() bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return ecosystem.IsFolderOption(option) || option == "--manifest-path"
	})
}

// A command is what can be told of a check without running it. A script is followed only where all that it runs
// is then known, since whatever is not followed may load anything. So make's targets are not.
type command struct {
	Place
	check checks.Check
	env   []string
	calls []call
	loads language
}

// deepest limits how far scripts that call scripts are followed.
const deepest = 4

func (p Place) read(check checks.Check, env []string) command {
	c := command{Place: p, check: check, env: env}
	c.readScript(string(check.Run), p.own(check.Dir), deepest)
	return c
}

func (c *command) readScript(text, dir string, depth int) {
	calls, readable := parseCalls(text, dir)
	if !readable || depth == 0 {
		c.loads |= c.languagesOfFiles()
		return
	}
	for _, each := range calls {
		each.indirect = depth < deepest
		c.readCall(each, depth)
	}
}

func (c *command) readCall(each call, depth int) {
	c.calls = append(c.calls, each)
	if actions := each.findActions(); len(actions) > 0 {
		for _, action := range actions {
			c.readCall(action, depth)
		}
		return
	}
	if inner, wraps := each.wrapped(); wraps {
		c.readCall(inner, depth)
		return
	}
	if script, dir := each.script(); script != "" {
		c.readScript(script, dir, depth-1)
		return
	}
	loads, known := loadedBy(each.program)
	if !known {
		loads = c.languagesOfFiles()
	}
	c.loads |= loads
}

// languagesOfFiles is what an unknown program may load: anything, unless the check's glob is about known languages.
func (c *command) languagesOfFiles() language {
	var loads language
	for _, pattern := range c.check.Glob.Lines() {
		switch path.Ext(pattern) {
		case ".go", ".mod", ".sum":
			loads |= golang
		case ".rs":
			loads |= rust
		case ".py", ".pyi":
			loads |= python | rust
		default:
			return anyLanguage
		}
	}
	if loads == 0 {
		return anyLanguage
	}
	return loads
}

// wrappers start the program that follows them. The ones that choose an environment count only before a
// program that loads nothing, as in "npx prettier".
var wrappers = [...]struct {
	words       string
	transparent bool
}{
	{words: "env", transparent: true}, {words: "exec", transparent: true}, {words: "nice", transparent: true},
	{words: "time", transparent: true}, {words: "timeout", transparent: true}, {words: "xargs", transparent: true},
	{words: "npx"}, {words: "bunx"}, {words: "npm exec"}, {words: "pnpm exec"}, {words: "yarn exec"},
	{words: "pnpm"}, {words: "yarn"}, {words: "uv run"}, {words: "uvx"}, {words: "poetry run"}, {words: "pdm run"},
	{words: "python"}, {words: "python3"},
}

// wrapped gives the call that this one merely starts.
func (c call) wrapped() (inner call, wraps bool) {
	words := slices.Concat([]string{path.Base(c.program)}, c.args)
	for _, wrapper := range wrappers {
		prefix := strings.Fields(wrapper.words)
		if len(words) <= len(prefix) || !slices.Equal(words[:len(prefix)], prefix) {
			continue
		}
		rest := words[len(prefix):]
		start := slices.IndexFunc(rest, isProgramName)
		if start < 0 {
			continue
		}
		inner = call{program: rest[start], args: rest[start+1:], dir: c.dir}
		inner.indirect = c.indirect || !wrapper.transparent
		if wrapper.transparent {
			return inner, true
		}
		// In "uv run --with ruff pytest", the formatter is only an option's value.
		mayBeValue := start > 0 && slices.ContainsFunc(inner.args, isKnownToLoad)
		if isFormatter(inner.program) && !mayBeValue && readPackage(c.dir).Scripts[inner.program] == "" {
			return inner, true
		}
	}
	return call{}, false
}

// findActions lists the commands that a call of find runs.
func (c call) findActions() (actions []call) {
	for i, arg := range c.args {
		if path.Base(c.program) == "find" && (arg == "-exec" || arg == "-execdir") {
			actions = append(actions, call{program: "exec", args: c.args[i+1:], dir: c.dir, indirect: c.indirect})
		}
	}
	return actions
}

// isProgramName tells a wrapper's operand from its options, variables and durations.
func isProgramName(word string) bool {
	return word == "" || !strings.Contains(word, "=") && !strings.ContainsAny(word[:1], "-0123456789")
}

func isFormatter(program string) bool { return slices.Contains(strings.Fields(formatters), program) }

// script gives the shell text that a call runs, if it is a shell script or a script of a package.json.
func (c call) script() (text, dir string) {
	name := path.Base(c.program)
	switch {
	case slices.Contains(ecosystem.TaskFiles(name), packageManifest):
		return c.packageScript()
	case ecosystem.IsShell(name) && len(c.args) > 1 && c.args[0] == "-c":
		return c.args[1], c.dir
	case ecosystem.IsShell(name) && len(c.args) > 0:
		return readText(fspath.From(c.dir, c.args[0])), c.dir
	case strings.Contains(c.program, "/"):
		text = readText(fspath.From(c.dir, c.program))
		first, _, _ := strings.Cut(text, "\n")
		_, known := loadedBy(name)
		runsShell := slices.ContainsFunc(strings.Fields(first), ecosystem.IsShell)
		if !known && strings.HasPrefix(first, "#!") && runsShell {
			return text, c.dir
		}
	}
	return "", ""
}

// packageScript reads "npm run NAME". Any option but silence may choose other packages, whose scripts are not read.
func (c call) packageScript() (text, dir string) {
	own := c.args
	if end := slices.Index(own, "--"); end >= 0 {
		own = own[:end]
	}
	own = slices.DeleteFunc(slices.Clone(own), func(arg string) bool { return arg == "-s" || arg == "--silent" })
	if len(own) != 2 || own[0] != "run" {
		return "", ""
	}
	scripts := readPackage(c.dir).Scripts
	if scripts[own[1]] == "" {
		return "", ""
	}
	return strings.Join([]string{scripts["pre"+own[1]], scripts[own[1]], scripts["post"+own[1]]}, "\n"), c.dir
}

// parseCalls lists the simple commands of a shell text that starts in dir.
func parseCalls(text, dir string) (calls []call, readable bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	for each := range syntax.Preorder(file) {
		expression, isCall := each.(*syntax.CallExpr)
		if !isCall || len(expression.Args) == 0 {
			continue
		}
		var words []string
		for _, word := range expression.Args {
			words = append(words, plainText(word))
		}
		calls = append(calls, call{program: words[0], args: words[1:], dir: dir})
		if words[0] == "cd" && len(words) > 1 {
			dir = fspath.From(dir, words[1])
		}
	}
	return calls, true
}

func plainText(word *syntax.Word) string {
	if len(word.Parts) != 1 {
		return word.Lit()
	}
	switch part := word.Parts[0].(type) {
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return (&syntax.Word{Parts: part.Parts}).Lit()
	}
	return word.Lit()
}
