package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

func usesFlatConfig(f folder, _ command) bool {
	for _, outer := range f.selfAndAbove() {
		if outer.holds("eslint.config.*") {
			return true
		}
	}
	return !slices.ContainsFunc(f.selfAndAbove(), func(outer folder) bool { return outer.eslintrc() != "" })
}

// allowsWarnings is for ESLint with an .eslintrc, which warns of each named file that it ignores.
func allowsWarnings(_ folder, args command) bool { return !args.has("--max-warnings") }

func (f folder) eslintrc() string {
	files := f.read(".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yml", ".eslintrc.yaml")
	return files + newNode(f).manifest.Get("eslintConfig").Raw
}

// adaptEslintrc adds the extensions that --ext names, or else those that the config's overrides take in.
func adaptEslintrc(f folder, args command, c *Check) []string {
	extensions := splitList(strings.Join(args.values("--ext"), ","))
	if len(extensions) == 0 {
		var config string
		for _, outer := range f.selfAndAbove() {
			config += outer.eslintrc()
		}
		extensions = []string{"js"}
		for _, extension := range []string{"jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"} {
			byPreset := strings.Contains(extension, "ts") && strings.Contains(config, "plugin:@typescript-eslint")
			if byPreset || containsAny(config, "*."+extension, "{"+extension, ","+extension) {
				extensions = append(extensions, extension)
			}
		}
	}
	for i, extension := range extensions {
		extensions[i] = strings.TrimPrefix(extension, ".")
	}
	c.glob = []string{f.glob(anyExtension(extensions))}
	return adaptTypedLint(f, args, c)
}

// adaptTypedLint has ESLint see all its files after a change to any TypeScript file, if its rules use types.
// A change to one file may then be a fault in another.
func adaptTypedLint(f folder, args command, c *Check) []string {
	var config string
	for _, outer := range f.selfAndAbove() {
		config += outer.eslintrc() + outer.read("eslint.config.js", "eslint.config.mjs", "eslint.config.cjs",
			"eslint.config.ts", "eslint.config.mts")
	}
	settings := []string{"TypeChecked", "type-check", "projectService", "project:", `"project"`, "tsconfigPath"}
	if !containsAny(config, settings...) && !args.has("--type-aware") {
		return nil
	}
	c.inputs = slices.Clone(c.inputs)
	for _, file := range f.list("*.ts", "*.tsx") {
		// By folder, which leaves out the worktrees and the packages at the top.
		if dir, _, nested := strings.Cut(file, "/"); nested {
			c.inputs = append(c.inputs, f.anchored(literal(dir)+"/**/*.{ts,tsx}"))
		}
	}
	c.comment = "Its rules use types, so a change to one of the inputs has it look at every file."
	return nil
}

// adaptOxlint lets it pass if it ignores every named file. Before 1.60 it does so unasked, and refuses the flag.
func adaptOxlint(f folder, args command, c *Check) []string {
	const flag = "--no-error-on-unmatched-pattern"
	adaptTypedLint(f, args, c)
	root := newNode(f).root
	version := cmp.Or(root.document("node_modules/oxlint/package.json").Get("version").Str,
		f.document("package.json").Get("devDependencies.oxlint").Str,
		root.document("package.json").Get("devDependencies.oxlint").Str)
	var major, minor int
	_, err := fmt.Sscanf(strings.TrimLeft(version, "^~"), "%d.%d", &major, &minor)
	isOld := err == nil && (major == 0 || major == 1 && minor < 60)
	if isOld || args.has(flag) {
		return nil
	}
	return []string{flag}
}

func anyExtension(extensions []string) string {
	if len(extensions) == 1 {
		return "*." + extensions[0]
	}
	return "*.{" + strings.Join(extensions, ",") + "}"
}

func splitList(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func vitestSearchesTop(f folder, args command) bool {
	version := strings.TrimLeft(newNode(f).manifest.Get("devDependencies.vitest").Str, "^~")
	hasExcludeFlag := !strings.HasPrefix(version, "0.")
	return hasExcludeFlag && !args.has("--dir", "--root")
}

// jestSetsNo picks a flag that would replace none of the project's own settings.
func jestSetsNo(setting string) func(folder, command) bool {
	return func(f folder, args command) bool {
		config := f.read(f.list("jest*.config.*", "jest.*.js*")...) + newNode(f).manifest.Get("jest").Raw
		if args.has("--rootDir", "--roots") || strings.Contains(config, "roots") {
			return false
		}
		return setting == "" || !strings.Contains(config+strings.Join(args, " "), setting)
	}
}

// denoSetsNo is for arguments that would replace one of the project's settings.
func denoSetsNo(setting string) func(folder, command) bool {
	return func(f folder, _ command) bool {
		return !strings.Contains(f.read("deno.json", "deno.jsonc"), `"`+setting+`"`)
	}
}

func (f folder) pytestConfig() string {
	return withoutComments(f.read("pyproject.toml", "pytest.ini", "pytest.toml", "setup.cfg", "tox.ini"))
}

func pytestSearchesTop(f folder, args command) bool {
	return len(args.wideOperands()) > 0 || !strings.Contains(f.pytestConfig(), "testpaths")
}

// pytestSearchesHidden is for a project that has replaced pytest's list of folders to skip.
func pytestSearchesHidden(f folder, args command) bool {
	return pytestSearchesTop(f, args) && strings.Contains(f.pytestConfig(), "norecursedirs")
}

func typescriptSearchesTop(f folder, args command) bool {
	project := "tsconfig.json"
	for _, name := range args.values("-p", "--project") {
		project = name
	}
	config := f.document(project)
	if !config.Exists() || path.Dir(project) != "." {
		return false
	}
	var included command
	for _, pattern := range config.Get("include").Array() {
		included = append(included, pattern.Str)
	}
	return len(included.wideOperands()) > 0 || len(included) == 0 && !config.Get("files").Exists()
}
