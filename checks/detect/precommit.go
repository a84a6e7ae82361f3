package detect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turngate/checks/ecosystem"
)

const hooksFile = ".pre-commit-config.yaml"

// hookCommands gives the checking form of well-known hooks. pre-commit itself is no check: its hooks rewrite files.
var hookCommands = []struct{ id, run string }{
	{id: "ruff", run: "ruff check"},
	{id: "ruff-check", run: "ruff check"},
	{id: "ruff-format", run: "ruff format --check"},
	{id: "black", run: "black --check"},
	{id: "black-jupyter", run: "black --check"},
	{id: "isort", run: "isort --check"},
	{id: "flake8", run: "flake8"},
	{id: "mypy", run: "mypy"},
	{id: "pyright", run: "pyright"},
	{id: "prettier", run: "prettier --check"},
	{id: "eslint", run: "eslint"},
	{id: "biome-check", run: "biome check"},
	{id: "golangci-lint", run: "golangci-lint run"},
	{id: "golangci-lint-full", run: "golangci-lint run"},
}

// proposeHooks adds the tools of the folder's pre-commit config, with their arguments, on the same files.
func (f folder) proposeHooks() {
	config := f.document(hooksFile)
	var unknown []string
	for _, hook := range config.Get("repos.#.hooks|@flatten").Array() {
		stages := hook.Get("stages")
		if stages.Exists() && !containsAny(stages.Raw, `commit"`, `push"`) {
			continue
		}
		c, understood := f.hookCheck(config, hook)
		switch {
		case f.repeatsTools(c):
		case understood:
			f.add(c)
		default:
			unknown = append(unknown, hook.Get("id").Str)
		}
	}
	f.noteList("these hooks of "+f.path(hooksFile)+" got no check", unknown)
}

// hookCheck makes a check of a hook. It fails if the check would not do what the hook does, or is not safe.
func (f folder) hookCheck(config, hook gjson.Result) (Check, bool) {
	id, words := hook.Get("id").Str, hookWords(hook)
	w, walks := f.walkerOf(append(slices.Clone(words), "."))
	takesFiles := hook.Get("pass_filenames").Type != gjson.False && !words.is("golangci-lint")
	if walks && takesFiles {
		words = append(words, ".")
	}
	c := f.examine(Check{
		role: roleAll, Run: f.inEnvironment(words),
		source: "the " + id + " hook of " + f.path(hooksFile), found: "pre-commit (" + f.path(hooksFile) + ")",
	})
	if len(c.duties) == 0 || takesFiles && (!walks || c.runsTests()) {
		return c, false
	}
	c.tool, c.readOnly = cmp.Or(c.tool, c.duties[0].name()), !c.runsTests()
	isPackaged := !hook.Get("entry").Exists()
	hasOwnPackages := hook.Get("additional_dependencies").Exists()
	selects := func(table gjson.Result) bool { return table.Get("files").Exists() || table.Get("exclude").Exists() }
	isMissing := f.lacksTool(c.duties[0].toolchain, words[0])
	needsPreCommit := hasOwnPackages || isMissing || selects(hook) || selects(config)
	hasPlugins := words.is("flake8") && hasOwnPackages
	switch {
	case isPackaged && (c.role == roleTypes && needsPreCommit || hasPlugins):
		// These write nothing, so pre-commit can run them with the packages and files that the hook names.
		c.Run = newPython(f).command("pre-commit", "run "+shellWord(id)+" --all-files")
		return c, true
	case isPackaged && isMissing && c.duties[0].toolchain == ecosystem.Node, !c.canRepeat(), !f.isSafe(c, true):
		return c, false
	case w.glob == "*" && containsAny(hook.Raw, `"types"`, `"types_or"`): // it is held to a few kinds of file
		return c, false
	case w.takesFiles() && takesFiles:
		exclude, selectable := f.skippedBy(w, config, hook)
		c.exclude = exclude
		return c, selectable
	}
	return c, true
}

// hookVersion is the release, as in "==1.2", to which pre-commit pins a tool. It is "" for a pin to a commit.
func (f folder) hookVersion(tool string) (version string, isHook bool) {
	for _, repo := range f.document(hooksFile).Get("repos").Array() {
		if !strings.Contains(repo.Get("hooks.#.id").Raw, `"`+tool) {
			continue
		}
		if rev := repo.Get("rev").Str; strings.Contains(rev, ".") {
			version = "==" + strings.TrimPrefix(rev, "v")
		}
		return version, true
	}
	return "", false
}

// lacksTool says whether the project is seen not to install a tool, which then only pre-commit has.
func (f folder) lacksTool(toolchain ecosystem.Toolchain, program string) bool {
	if toolchain == ecosystem.Node {
		return !strings.Contains(f.read("package.json"), program+`"`)
	}
	return toolchain == ecosystem.Python && newPython(f).lacks(program)
}

// hookWords is a hook's command, without the flags that make it fix.
func hookWords(hook gjson.Result) command {
	words := command(strings.Fields(hook.Get("entry").Str))
	for _, row := range hookCommands {
		if len(words) == 0 && row.id == hook.Get("id").Str {
			words = strings.Fields(row.run)
		}
	}
	for _, argument := range texts(hook.Get("args")) {
		if strings.HasPrefix(argument, "-") && !strings.ContainsAny(strings.Split(argument, "=")[0], " ;&|$") {
			words = append(words, flagWord(argument))
		} else {
			words = append(words, shellWord(argument))
		}
	}
	fixing := slices.Concat(rewriteFlags, []string{"--exit-non-zero-on-fix", "--show-fixes", "--unsafe-fixes"})
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fixing, word) })
	if words.is("ruff format", "black", "isort", "prettier") && !words.has("--check", "--check-only") {
		words = append(words, "--check")
	}
	return words
}

// skippedBy lists the tool's files, or whole folders of them, that the tables' "files" and "exclude" leave out.
// It fails on an expression that only Python reads, and on a list too long for a config.
func (f folder) skippedBy(w walker, tables ...gjson.Result) ([]string, bool) {
	const maxPatterns = 20
	all := slices.DeleteFunc(f.list("*"), func(file string) bool { return !w.finds(file) })
	kept := slices.Clone(all)
	for _, table := range tables {
		for _, key := range []string{"files", "exclude"} {
			text := strings.Replace(onOneLine(table.Get(key).Str), "(?x)", "", 1)
			pattern, err := regexp.Compile(text)
			if err != nil {
				return nil, false
			}
			kept = slices.DeleteFunc(kept, func(file string) bool {
				return text != "" && pattern.MatchString(file) == (key == "exclude")
			})
		}
	}
	inUse := map[string]bool{}
	for _, name := range kept {
		for ; name != "."; name = path.Dir(name) {
			inUse[name] = true
		}
	}
	var skipped []string
	for _, name := range all {
		if inUse[name] {
			continue
		}
		for path.Dir(name) != "." && !inUse[path.Dir(name)] {
			name = path.Dir(name)
		}
		skipped = append(skipped, f.anchored(literal(name)))
	}
	skipped = slices.Compact(skipped)
	return skipped, len(skipped) <= maxPatterns
}
