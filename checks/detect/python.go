package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"turngate/checks/ecosystem"
)

// A python is a folder with a Python project.
type python struct {
	folder
	manifests string // the text of the files that list its dependencies and configure its tools
	manager   string
	setup     string // what makes the environment
	prefix    string // what runs a tool in the project's environment
	isolated  bool   // there is such an environment
}

func pythonDefaults(f folder) []Check {
	if len(f.list("*.py")) == 0 {
		return nil
	}
	py := newPython(f)
	return slices.Concat(py.tests(), py.types(), py.style())
}

func pythonPackages(f folder) []string {
	return f.outside(append(pathValues(f.read("pyproject.toml")), editablePaths(newPython(f).manifests)...))
}

// sharesEnvironment says whether the tools of a folder above see this one's files too.
func sharesEnvironment(f folder, _ role) bool {
	return f.firstPresent("uv.lock", "poetry.lock", ".venv", "venv") == ""
}

// advisePython asks for the environment. Left to the checks, each would start to make it at the same moment.
func advisePython(f folder) {
	isMember := f.dir != "" && sharesEnvironment(f, roleTest) && f.checkedAbove(ecosystem.Python, roleTest)
	if setup := newPython(f).setup; setup != "" && f.firstPresent(".venv", "venv") == "" && !isMember {
		f.note("run %q for %s first, unless you have", setup,
			f.path(f.firstPresent(ecosystem.ProjectMarkers(ecosystem.Python)...)))
	}
}

func newPython(f folder) python {
	py := python{folder: f, isolated: true, manifests: withoutCommentLines(f.read(ecosystem.PythonToolFiles()...))}
	venv := path.Dir(f.firstPresent(".venv/pyvenv.cfg", "venv/pyvenv.cfg", "env/pyvenv.cfg"))
	switch {
	case slices.ContainsFunc(f.selfAndAbove(), func(outer folder) bool { return outer.has("uv.lock") }):
		// --frozen leaves the lock file alone.
		py.manager, py.setup, py.prefix = " with uv", "uv sync", "uv run --frozen "
	case venv == ".venv": // the runner puts its programs first on PATH
	case f.has("poetry.lock") || strings.Contains(py.manifests, "[tool.poetry"):
		py.manager, py.setup, py.prefix = " with Poetry", "poetry install", "poetry run "
	case venv != ".":
		py.prefix = venv + "/" + path.Base(f.firstPresent(venv+"/Scripts", venv+"/bin", venv)) + "/"
	case f.has("pdm.lock"):
		py.manager, py.prefix = " with PDM", "pdm run "
	case f.has("Pipfile"):
		py.manager, py.prefix = " with Pipenv", "pipenv run "
	default:
		py.isolated = false
	}
	return py
}

// uses says whether the project depends on a tool, has a section for it, or has one of its files.
func (py python) uses(tool string, files ...string) bool {
	if py.firstPresent(files...) != "" {
		return true
	}
	return slices.ContainsFunc(strings.Split(py.manifests, "\n"), func(line string) bool {
		return namesTool(strings.ToLower(strings.TrimSpace(line)), tool)
	})
}

// namesTool says whether a manifest's line starts a tool's section, or depends on the tool.
func namesTool(line, tool string) bool {
	for _, section := range []string{"[tool." + tool, "[tool:" + tool, "[" + tool} {
		if rest, ok := strings.CutPrefix(line, section); ok && strings.IndexAny(rest, "].") == 0 {
			return true
		}
	}
	if key, _, _ := strings.Cut(line, "="); containsAny(key, "description", "keywords", "name") {
		return false
	}
	return slices.ContainsFunc(append(quoted(line), line), func(text string) bool { return requires(text, tool) })
}

// requires says whether a requirement such as "ruff>=0.5" is for the tool.
func requires(requirement, tool string) bool {
	rest, ok := strings.CutPrefix(requirement, tool)
	rest = strings.TrimSpace(rest)
	return ok && (rest == "" || strings.IndexAny(rest, "=<>~![;(#") == 0)
}

// quoted lists a line's strings. It leaves out the value of a key, as in profile = "black":
// only lists hold dependencies.
func quoted(line string) []string {
	parts := strings.Split(strings.ReplaceAll(line, "'", `"`), `"`)
	var texts []string
	for i := 1; i < len(parts); i += 2 {
		if !strings.HasSuffix(strings.TrimSpace(parts[i-1]), "=") {
			texts = append(texts, parts[i])
		}
	}
	return texts
}

// command runs a tool in the project's environment.
func (py python) command(tool, args string) string {
	if tool == "python" && !py.isolated {
		tool = "python3"
	}
	prefix := py.prefix
	if tool == "hatch" { // it makes environments of its own
		prefix = ""
	}
	if strings.HasPrefix(prefix, "uv ") {
		prefix += py.uvSelector(tool)
	}
	return strings.TrimSpace(prefix + tool + " " + args)
}

// uvSelector names the extra or group that holds a tool, as uv installs only the dev group unasked.
// A tool that only pre-commit installs is added for the one run.
func (py python) uvSelector(tool string) string {
	var manifest struct {
		Project struct {
			Extras map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
	}
	_, _ = toml.Decode(py.read("pyproject.toml"), &manifest) // uv will say what is wrong with it
	holds := func(list []any) bool {
		return slices.ContainsFunc(list, func(entry any) bool {
			text, _ := entry.(string) // a group may also hold a table that includes another
			return requires(text, tool)
		})
	}
	if holds(manifest.Groups["dev"]) {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Groups)) {
		if holds(manifest.Groups[name]) {
			return "--group " + shellWord(name) + " "
		}
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Project.Extras)) {
		if holds(manifest.Project.Extras[name]) {
			return "--extra " + shellWord(name) + " "
		}
	}
	if version, isHook := py.hookVersion(tool); isHook && py.lacks(tool) {
		return "--with " + shellWord(tool+version) + " "
	}
	return ""
}

func (py python) tests() []Check {
	files := py.list("test_*.py", "*_test.py", "tests.py")
	if len(files) == 0 {
		return nil // pytest fails when it finds no test
	}
	test := Check{role: roleTest, Run: py.testCommand(files)}
	if dir := py.searchPath(test.Run); dir != "" {
		test.env = append(test.env, variable{name: "PYTHONPATH", value: dir})
	}
	if !py.ignores("__pycache__", "*.py[", "*.pyc") {
		test.env = append(test.env, variable{name: "PYTHONDONTWRITEBYTECODE", value: "1"})
	}
	return []Check{test}
}

// testCommand picks the runner for the test files.
func (py python) testCommand(files []string) string {
	sample := py.read(files[:min(len(files), 20)]...)
	usesPytest := py.uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py") ||
		strings.Contains(py.manifests, "pytest-") || strings.Contains(sample, "import pytest")
	usesUnittest := !usesPytest && strings.Contains(sample, "TestCase")
	dir := path.Dir(files[0])
	foundFromTop := dir == "." || py.has(strings.Split(dir, "/")[0]+"/__init__.py")
	switch {
	case !usesPytest && py.has("manage.py"):
		return py.command("python", "manage.py test")
	case usesUnittest && foundFromTop:
		return py.command("python", "-m unittest")
	case usesUnittest:
		return py.command("python", "-m unittest discover -s "+shellWord(dir))
	default:
		return py.command("pytest", "")
	}
}

// searchPath is the folder in which the tests must look for the project, where nothing installs it. It may be "".
func (py python) searchPath(run string) string {
	pytestAddsTop := py.firstPresent("conftest.py", "tests/__init__.py") != ""
	switch {
	case strings.Contains(py.manifests, "pythonpath"):
	case py.has("src") && !py.isolated:
		return "src"
	case !py.has("src") && strings.HasSuffix(run, "pytest") && !pytestAddsTop:
		return "."
	}
	return ""
}

func (py python) readOnlyCheck(r role, tool, args string) Check {
	return Check{role: r, tool: tool, Run: py.command(tool, args), readOnly: true}
}

func (py python) types() []Check {
	var checks []Check
	if py.uses("mypy", "mypy.ini", ".mypy.ini") {
		target := "."
		if py.has("src") {
			target = "src"
		}
		if py.mypyNamesFiles() {
			target = ""
		}
		checks = append(checks, py.readOnlyCheck(roleTypes, "mypy", target))
	}
	if py.uses("basedpyright") {
		checks = append(checks, py.readOnlyCheck(roleTypes, "basedpyright", ""))
	} else if py.uses("pyright", "pyrightconfig.json") {
		checks = append(checks, py.readOnlyCheck(roleTypes, "pyright", ""))
	}
	return checks
}

// mypyNamesFiles says whether its settings say what to check.
func (py python) mypyNamesFiles() bool {
	inside := false
	for line := range strings.Lines(py.manifests + py.read(".mypy.ini")) {
		key, _, _ := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if strings.HasPrefix(key, "[") {
			inside = key == "[mypy]" || key == "[tool.mypy]"
		} else if inside && (key == "files" || key == "packages" || key == "modules") {
			return true
		}
	}
	return false
}

// style proposes a linter and a formatter.
func (py python) style() []Check {
	var checks []Check
	ruff := py.uses("ruff", "ruff.toml", ".ruff.toml")
	if ruff {
		// A project may have "fix = true" among its settings.
		lint := py.readOnlyCheck(roleLint, "ruff", "check --no-fix")
		lint.Fix = py.command("ruff", "check --fix")
		checks = append(checks, lint)
	} else if py.uses("flake8", ".flake8") {
		// Left to itself it would read the virtual environment too.
		checks = append(checks, py.readOnlyCheck(roleLint, "flake8", "--extend-exclude=.venv,venv,env,build"))
	}
	if py.uses("black") {
		format := py.readOnlyCheck(roleFormat, "black", "--check .")
		format.Fix = py.command("black", ".")
		checks = append(checks, format)
	} else if ruff && !py.uses("yapf", ".style.yapf") && !py.uses("autopep8") {
		format := py.readOnlyCheck(roleFormat, "ruff", "format --check")
		format.Fix = py.command("ruff", "format")
		checks = append(checks, format)
	}
	return checks
}

// editablePaths lists the requirements that are folders beside this one.
func editablePaths(requirements string) []string {
	var paths []string
	for line := range strings.Lines(requirements) {
		if dir := strings.TrimSpace(strings.TrimPrefix(line, "-e ")); strings.HasPrefix(dir, "../") {
			dir, _, _ = strings.Cut(dir, "[")
			paths = append(paths, dir)
		}
	}
	return paths
}

// activateEnvironments has the checks find the tools that a task calls by their bare names, where a manager keeps
// them off PATH. The project's people run such a task in a shell that has the environment.
func (p *project) activateEnvironments() {
	for i, c := range p.Checks {
		py := newPython(folder{project: p, dir: c.dir})
		p.Checks[i].Run, p.Checks[i].Fix = py.activated(c.Run), py.activated(c.Fix)
		p.Checks[i].rest = py.activated(c.rest)
	}
}

func (py python) activated(script string) string {
	// uv makes a .venv, whose programs the runner puts first on PATH.
	if !strings.HasSuffix(py.prefix, " run ") {
		return script
	}
	isBare := func(leaf placedCommand) bool {
		known, _ := leaf.words.tool()
		return known.toolchain == ecosystem.Python && !leaf.words.has("run", "hatch")
	}
	for _, c := range slices.Backward(callsIn(script)) {
		text := strings.Join(c.spellings, " ")
		if !c.words.has("run") && slices.ContainsFunc(py.trace(text).leaves, isBare) {
			script = c.replace(script, []string{py.prefix + text})
		}
	}
	return script
}

// lacks says whether the project's lock file shows that its environment is without a tool.
func (py python) lacks(program string) bool {
	locked := py.read("uv.lock", "poetry.lock", "pdm.lock")
	return strings.Contains(locked, "[[package]]") && !strings.Contains(locked, `name = "`+program+`"`)
}
