package detect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A walker is a tool that searches the tree for its files. Started at the top, it would enter nested worktrees.
type walker struct {
	phrase string
	// needsOperand says that it searches only where it is told to.
	needsOperand bool
	// applies, if set, says whether the row is for this project and these arguments.
	applies func(folder, command) bool

	// These are for a tool that judges each file by itself, and so can be given {files}.
	role       role
	glob       string   // the kinds of file that it finds by itself; "*" if it can be given any
	flags      []string // these make it treat a named file as one that it found
	checkFlags []string // the fix goes without these
	fixFlag    string
	// adapt, if set, carries over the settings that the tool disregards for named files. It returns more flags.
	adapt func(folder, command, *Check) []string

	// These are for a tool that has to see the whole project.
	skipsHidden bool                      // it passes over folders whose names start with a dot
	exclude     func(place string) string // the flag that keeps it out of a folder; nil if it has none
}

func (w walker) takesFiles() bool { return w.glob != "" }

// finds says whether a file is of a kind that the tool looks for.
func (w walker) finds(file string) bool {
	found, _ := doublestar.Match(w.glob, path.Base(file)) // the patterns are constants
	return found
}

// fileWalkers lists the tools that are given {files}.
func fileWalkers() []walker {
	biomeFlags := []string{"--no-errors-on-unmatched", "--files-ignore-unknown=true"}
	check := []string{"--check", "--check-only", "--diff", "-c", "--list-different", "-l"}
	return []walker{
		{phrase: "eslint", applies: usesFlatConfig, role: roleLint, glob: "*", fixFlag: "--fix",
			flags: []string{"--no-warn-ignored"}, adapt: adaptTypedLint},
		{phrase: "eslint", applies: allowsWarnings, role: roleLint, glob: "*.js", fixFlag: "--fix",
			adapt: adaptEslintrc},
		{phrase: "oxlint", role: roleLint, glob: "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}", fixFlag: "--fix",
			adapt: adaptOxlint},
		{phrase: "stylelint", needsOperand: true, role: roleLint, glob: "*.css", fixFlag: "--fix",
			flags: []string{"--allow-empty-input"}},
		{phrase: "prettier", needsOperand: true, role: roleFormat, glob: "*", checkFlags: check, fixFlag: "--write",
			flags: []string{"--ignore-unknown"}},
		{phrase: "biome check", role: roleLint, glob: "*", flags: biomeFlags, fixFlag: "--write"},
		{phrase: "biome lint", role: roleLint, glob: "*", flags: biomeFlags, fixFlag: "--write"},
		{phrase: "biome format", role: roleFormat, glob: "*", flags: biomeFlags, fixFlag: "--write"},
		{phrase: "biome ci", role: roleLint, glob: "*", flags: biomeFlags},
		{phrase: "ruff check", role: roleLint, glob: "*.{py,pyi,ipynb}", flags: []string{"--force-exclude"},
			checkFlags: []string{"--no-fix", "--diff"}, fixFlag: "--fix", adapt: adaptRuff},
		{phrase: "ruff format", role: roleFormat, glob: "*.{py,pyi,ipynb}", flags: []string{"--force-exclude"},
			checkFlags: check, adapt: adaptRuff},
		{phrase: "black", needsOperand: true, role: roleFormat, glob: "*.{py,pyi,ipynb}", adapt: adaptBlack,
			checkFlags: []string{"--check", "--diff"}},
		{phrase: "isort", needsOperand: true, role: roleFormat, glob: "*.{py,pyi}", flags: []string{"--filter-files"},
			checkFlags: []string{"--check", "--check-only", "--diff", "-c"}},
		{phrase: "flake8", role: roleLint, glob: "*.py", adapt: adaptFlake8},
		{phrase: "oxfmt", role: roleFormat, glob: "*", checkFlags: []string{"--check", "--list-different"},
			flags: []string{"--no-error-on-unmatched-pattern"}},
		{phrase: "deno lint", applies: denoSetsNo("include"), role: roleLint, glob: "*.{js,jsx,mjs,ts,tsx,mts}",
			fixFlag: "--fix", flags: []string{"--permit-no-files"}},
		{phrase: "deno fmt", applies: denoSetsNo("include"), role: roleFormat, checkFlags: []string{"--check"},
			glob: "*.{js,jsx,mjs,ts,tsx,mts,json,jsonc,md,css,html,yml,yaml}", flags: []string{"--permit-no-files"}},
		{phrase: "gofmt", needsOperand: true, role: roleFormat, glob: "*.go"},
		{phrase: "goimports", needsOperand: true, role: roleFormat, glob: "*.go"},
	}
}

// projectWalkers lists the tools that are told which folders to stay out of.
func projectWalkers() []walker {
	return []walker{
		{phrase: "vitest", applies: vitestSearchesTop, exclude: func(place string) string {
			return "--exclude=" + literal(place) + "/**"
		}},
		{phrase: "jest", applies: jestSetsNo("modulePathIgnorePatterns"), exclude: func(place string) string {
			return "--modulePathIgnorePatterns=<rootDir>/" + regexp.QuoteMeta(place) + "/"
		}},
		{phrase: "jest", applies: jestSetsNo("testPathIgnorePatterns"), exclude: func(place string) string {
			return "--testPathIgnorePatterns=<rootDir>/" + regexp.QuoteMeta(place) + "/"
		}},
		{phrase: "jest", applies: jestSetsNo("")},
		{phrase: "pytest", applies: pytestSearchesHidden, exclude: ignoreFlag},
		{phrase: "pytest", applies: pytestSearchesTop, skipsHidden: true, exclude: ignoreFlag},
		{phrase: "mypy", needsOperand: true, skipsHidden: true, exclude: func(place string) string {
			return "--exclude=^" + regexp.QuoteMeta(place) + "/"
		}},
		{phrase: "eslint", skipsHidden: true, exclude: func(place string) string {
			return "--ignore-pattern=/" + literal(place) + "/"
		}},
		{phrase: "tsc", applies: typescriptSearchesTop, skipsHidden: true},
		{phrase: "vue-tsc", applies: typescriptSearchesTop, skipsHidden: true},
		{phrase: "pyright", skipsHidden: true},
		{phrase: "basedpyright", skipsHidden: true},
		{phrase: "standard", skipsHidden: true},
		{phrase: "xo", skipsHidden: true},
		{phrase: "dprint fmt", skipsHidden: true},
		{phrase: "rubocop", skipsHidden: true},
		{phrase: "standardrb", skipsHidden: true},
		{phrase: "deno test", applies: denoSetsNo("exclude"), exclude: ignoreFlag},
		{phrase: "deno test"},
		{phrase: "deno fmt"},
		{phrase: "deno lint"},
		{phrase: "swiftlint"},
		{phrase: "bazel test //..."},
		{phrase: "swiftformat", skipsHidden: true},
	}
}

func ignoreFlag(place string) string { return "--ignore=" + place }

// walkerOf finds the tool with which a command searches the whole folder.
func (f folder) walkerOf(c command) (walker, bool) {
	if c.onlyNamesTools() || c.has("--version", "--help") {
		return walker{}, false
	}
	for _, w := range slices.Concat(fileWalkers(), projectWalkers()) {
		args, found := c.arguments(w.phrase)
		if found && f.searchesFolder(w, args) && (w.applies == nil || w.applies(f, args)) {
			return w, true
		}
	}
	return walker{}, false
}

func (f folder) searchesFolder(w walker, args command) bool {
	// Their operands only filter what they have found.
	if w.phrase == "vitest" || w.phrase == "jest" || len(args.wideOperands()) > 0 {
		return true
	}
	return !w.needsOperand && !slices.ContainsFunc(args.operands(), func(i int) bool {
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=")
		isNumber := strings.Trim(args[i], "0123456789") == ""
		return !mayBeValue && !isNumber || f.has(args[i]) || strings.ContainsAny(args[i], "*${/")
	})
}

// operands lists the places of the words that are neither flags nor their values.
func (c command) operands() []int {
	var places []int
	for i, word := range c {
		isValue := i > 0 && slices.Contains(valueFlags, c[i-1])
		// To most tools this flag takes a config file; to the formatters it means --check.
		isConfig := i > 0 && c[i-1] == "-c" && strings.Contains(word, "config")
		if word != "" && word[0] != '-' && !isValue && !isConfig {
			places = append(places, i)
		}
	}
	return places
}

// wideOperands lists the places of the operands that reach into every folder.
func (c command) wideOperands() []int {
	return slices.DeleteFunc(c.operands(), func(i int) bool {
		operand := path.Clean(c[i])
		return operand != "." && operand != "**" && !strings.HasPrefix(operand, "**/")
	})
}
