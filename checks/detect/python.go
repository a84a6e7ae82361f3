package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

var pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt", "Pipfile", "pytest.ini", "tox.ini", "mypy.ini", "ruff.toml"}

type python struct {
	folder
	manifests string // the text of the files that list its dependencies and configure its tools
	manager   string
	setup     string // what makes the environment
	prefix    string // what runs a tool in the project's environment
	isolated  bool   // there is such an environment
}

func detectPython(f folder) {
	if len(f.list("*.py")) == 0 {
		return
	}
	py := newPython(f)
	inputs := f.outside(append(pathValues(f.read("pyproject.toml")), editablePaths(py.manifests)...))
	// The tools of a folder above see this one's files too, unless it has an environment of its own.
	own := f.first("uv.lock", "poetry.lock", ".venv", "venv") != ""
	var checks []Check
	for _, c := range slices.Concat(py.tests(), py.types(), py.style()) {
		if c.role == roleTest || c.role == roleTypes {
			c.inputs = inputs
		}
		if own || !f.checkedAbove("python", c.role) {
			checks = append(checks, c)
		}
	}
	// Left to the checks, each would start to make the environment at the same moment.
	if len(checks) > 0 && py.setup != "" && f.first(".venv", "venv") == "" && !f.checkedAbove("python", checks[0].role) {
		f.note("run %q for %s first, unless you have", py.setup, f.path(f.first(pythonManifests...)))
	}
	f.propose("python", "Python"+py.manager, f.first(pythonManifests...), checks...)
}

func newPython(f folder) python {
	py := python{folder: f, isolated: true}
	names := slices.Concat(pythonManifests, []string{"dev-requirements.txt", "test-requirements.txt", "requirements_dev.txt", "requirements-test.txt", "requirements/dev.txt", "requirements/test.txt"})
	for line := range strings.Lines(f.read(names...)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			py.manifests += line
		}
	}
	venv := path.Dir(f.first(".venv/pyvenv.cfg", "venv/pyvenv.cfg", "env/pyvenv.cfg"))
	switch {
	case slices.ContainsFunc(f.andAbove(), func(outer folder) bool { return outer.has("uv.lock") }):
		// --frozen leaves the lock file alone.
		py.manager, py.setup, py.prefix = " with uv", "uv sync", "uv run --frozen "
	case venv == ".venv": // the runner puts its programs first on PATH
	case f.has("poetry.lock") || strings.Contains(py.manifests, "[tool.poetry"):
		py.manager, py.setup, py.prefix = " with Poetry", "poetry install", "poetry run "
	case venv != ".":
		py.prefix = venv + "/" + path.Base(f.first(venv+"/Scripts", venv+"/bin", venv)) + "/"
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
	return py.first(files...) != "" || slices.ContainsFunc(strings.Split(py.manifests, "\n"), func(line string) bool {
		line = strings.ToLower(strings.TrimSpace(line))
		for _, section := range []string{"[tool." + tool, "[tool:" + tool, "[" + tool} {
			if rest, ok := strings.CutPrefix(line, section); ok && strings.IndexAny(rest, "].") == 0 {
				return true
			}
		}
		if key, _, _ := strings.Cut(line, "="); containsAny(key, "description", "keywords", "name") {
			return false
		}
		return requires(line, tool) || slices.ContainsFunc(quoted(line), func(text string) bool { return requires(text, tool) })
	})
}

func requires(requirement, tool string) bool {
	rest, ok := strings.CutPrefix(requirement, tool)
	rest = strings.TrimSpace(rest)
	return ok && (rest == "" || strings.IndexAny(rest, "=<>~![;(#") == 0)
}

// quoted leaves out the value of a key, as in profile = "black": only lists hold dependencies.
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

func (py python) command(tool, args string) string {
	prefix := py.prefix
	if strings.HasPrefix(prefix, "uv ") {
		prefix += py.uvSelector(tool)
	}
	return strings.TrimSpace(prefix + tool + " " + args)
}

// uvSelector names the extra or group that holds a tool, as uv installs only the dev group unasked.
func (py python) uvSelector(tool string) string {
	var manifest struct {
		Project struct {
			Extras map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
	}
	_, _ = toml.Decode(py.read("pyproject.toml"), &manifest) // uv will say what is wrong with it
	holds := func(list []any) bool {
		return slices.ContainsFunc(list, func(entry any) bool { text, _ := entry.(string); return requires(text, tool) })
	}
	if holds(manifest.Groups["dev"]) {
		return ""
	}
	for i, lists := range []map[string][]any{manifest.Groups, manifest.Project.Extras} {
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			if holds(lists[name]) {
				return [...]string{"--group ", "--extra "}[i] + shellWord(name) + " "
			}
		}
	}
	return ""
}

func (py python) tests() []Check {
	files := py.list("test_*.py", "*_test.py", "tests.py")
	if len(files) == 0 {
		return nil // pytest fails when it finds no test
	}
	interpreter := "python3"
	if py.isolated {
		interpreter = "python"
	}
	test := Check{role: roleTest, signs: []string{"pytest", "unittest", "manage.py test"}}
	sample := py.read(files[:min(len(files), 20)]...)
	pytest := py.uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py") || containsAny(py.manifests, "pytest-") || strings.Contains(sample, "import pytest")
	switch dir := path.Dir(files[0]); {
	case !pytest && py.has("manage.py"):
		test.Run = py.command(interpreter, "manage.py test")
	case !pytest && strings.Contains(sample, "TestCase") && (dir == "." || py.has(strings.Split(dir, "/")[0]+"/__init__.py")):
		test.Run = py.command(interpreter, "-m unittest")
	case !pytest && strings.Contains(sample, "TestCase"):
		test.Run = py.command(interpreter, "-m unittest discover -s "+shellWord(dir))
	default:
		test.Run = py.command("pytest", "")
	}
	// Where nothing installs the project, its tests find it only through the search path.
	switch {
	case strings.Contains(py.manifests, "pythonpath"):
	case py.has("src") && !py.isolated:
		test.env = append(test.env, [2]string{"PYTHONPATH", "src"})
	case !py.has("src") && strings.HasSuffix(test.Run, "pytest") && py.first("conftest.py", "tests/__init__.py") == "":
		test.env = append(test.env, [2]string{"PYTHONPATH", "."})
	}
	if !py.ignores("__pycache__", "*.py[", "*.pyc") {
		test.env = append(test.env, [2]string{"PYTHONDONTWRITEBYTECODE", "1"})
	}
	return []Check{test}
}

func (py python) static(r role, tool, args string) Check {
	return Check{role: r, tool: tool, Run: py.command(tool, args), static: true, signs: []string{tool}}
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
		checks = append(checks, py.static(roleTypes, "mypy", target))
	}
	if py.uses("basedpyright") {
		checks = append(checks, py.static(roleTypes, "basedpyright", ""))
	} else if py.uses("pyright", "pyrightconfig.json") {
		checks = append(checks, py.static(roleTypes, "pyright", ""))
	}
	return checks
}

func (py python) mypyNamesFiles() bool {
	inside := false
	for line := range strings.Lines(py.manifests + py.read(".mypy.ini")) {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.TrimSpace(key); strings.HasPrefix(key, "[") {
			inside = key == "[mypy]" || key == "[tool.mypy]"
		} else if inside && (key == "files" || key == "packages" || key == "modules") {
			return true
		}
	}
	return false
}

func (py python) style() []Check {
	var checks []Check
	ruff := py.uses("ruff", "ruff.toml", ".ruff.toml")
	if ruff {
		// A project may have "fix = true" among its settings.
		lint := py.static(roleLint, "ruff", "check --no-fix")
		lint.Fix, lint.signs = py.command("ruff", "check --fix"), []string{"ruff check"}
		checks = append(checks, lint)
	} else if py.uses("flake8", ".flake8") {
		// Left to itself it would read the virtual environment too.
		checks = append(checks, py.static(roleLint, "flake8", "--extend-exclude=.venv,venv,env,build"))
	}
	if py.uses("black") {
		format := py.static(roleFormat, "black", "--check .")
		format.Fix = py.command("black", ".")
		checks = append(checks, format)
	} else if ruff && !py.uses("yapf", ".style.yapf") && !py.uses("autopep8") {
		format := py.static(roleFormat, "ruff", "format --check")
		format.Fix, format.signs = py.command("ruff", "format"), []string{"ruff format"}
		checks = append(checks, format)
	}
	return checks
}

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
