package worktree

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/git"
)

// pythonRoutes puts this place's code before what editable installs would import from another checkout.
func (c command) pythonRoutes(ctx context.Context) Corrections {
	installs := c.installs()
	corrections := Corrections{Env: c.ImportPath(c.env, installs)}
	// A sync would point the other checkout's environment at this one.
	sharesEnvironment := len(installs) > 0 && filepath.IsAbs(c.getenv("UV_PROJECT_ENVIRONMENT"))
	if sharesEnvironment || c.linkedFolder(c.workFolders(), ".venv") != "" {
		corrections.Env = append(corrections.Env, "UV_NO_SYNC=1")
	}
	if c.loads&python == 0 {
		return corrections
	}
	for _, install := range installs {
		corrections.Blocked = c.leak(ctx, install)
		if corrections.Blocked != "" {
			break
		}
	}
	return corrections
}

// installs is also asked for a program of another language, which may start Python: correcting costs it nothing.
func (c command) installs() []Install {
	if c.loads&python == 0 && c.getenv("VIRTUAL_ENV") == "" {
		return nil
	}
	return c.Installs(c.sites())
}

// ImportPath lists the variable, if any has to change, with which Python finds the installs' code here first.
func (p Place) ImportPath(env []string, installs []Install) []string {
	old := filepath.SplitList(cache.Getenv(env, "PYTHONPATH"))
	dirs := slices.Clone(old)
	for _, install := range installs {
		dirs = appendNew(dirs, p.own(install.Root.Rel))
	}
	if len(dirs) == len(old) {
		return nil
	}
	return []string{"PYTHONPATH=" + strings.Join(dirs, listSeparator)}
}

// leak says what an install would still import from its checkout, with PYTHONPATH corrected.
func (c command) leak(ctx context.Context, install Install) string {
	// The copy reports such an install itself, and only where there is unstaged work.
	if install.Fixed && install.Root.Top != c.user.Top {
		return c.describeFixed(install)
	}
	modules, err := c.modulesOnlyThere(ctx, install)
	if err != nil {
		return fmt.Sprintf("%s leads to %s, which cannot be read; %s",
			install.Hook, install.Root.path(), c.installPython())
	}
	module := c.firstImported(ctx, install, modules)
	if module == "" {
		return ""
	}
	remedy := "restore it, or stop importing it"
	if install.Root.Top == c.user.Top {
		remedy = "git add it, or stop importing it"
	}
	return fmt.Sprintf("the module %s is imported but is not among the checked files, "+
		"so %s would supply it from %s; %s", module, install.Hook, install.Root.Top, remedy)
}

// firstImported finds one of an install's modules that a file here imports.
func (c command) firstImported(ctx context.Context, install Install, modules []string) string {
	if len(modules) == 0 {
		return ""
	}
	var search []string
	for _, module := range modules {
		_, name := splitModule(module)
		search = append(search, "-e", regexp.QuoteMeta(name))
	}
	files, failed := c.grep(ctx, append(search, "-w", "--", "*.py")...)
	if failed {
		return modules[0]
	}
	for _, file := range files {
		text := readText(c.own(file))
		for _, module := range modules {
			parent, name := splitModule(module)
			parentDir := path.Join(install.Root.Rel, strings.ReplaceAll(parent, ".", "/"))
			_, inParent := checkout.Within(c.own(parentDir), c.own(file))
			isNeighbour := parent == "" && fspath.Exists(c.own(path.Join(path.Dir(file), name+".py")))
			if strings.Contains(text, name) && !isNeighbour && importPattern(module, inParent).MatchString(text) {
				return module
			}
		}
	}
	return ""
}

func splitModule(module string) (parent, name string) {
	dot := strings.LastIndexByte(module, '.')
	return module[:max(dot, 0)], module[dot+1:]
}

func (c command) describeFixed(install Install) string {
	return fmt.Sprintf("the package %s would be imported from another checkout, %s, through %s; %s",
		install.Package, install.Root.Top, install.Hook, c.installPython())
}

// modulesOnlyThere lists the modules that an install offers and that nothing here hides.
func (c command) modulesOnlyThere(ctx context.Context, install Install) ([]string, error) {
	root := install.Root.path()
	if !fspath.Exists(root) {
		return nil, nil
	}
	out, err := git.Run(ctx, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.py")
	var modules []string
	for _, file := range git.Fields(out) {
		name := strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
		own := c.own(path.Join(install.Root.Rel, name))
		// A deleted package's folder often stays, for its __pycache__.
		if fspath.Exists(own+".py") || fspath.Exists(own+"/__init__.py") || !fspath.Exists(fspath.Under(root, file)) {
			continue
		}
		module := strings.ReplaceAll(name, "/", ".")
		if c.offers(install, module) {
			modules = append(modules, module)
		}
	}
	return modules, err
}

// offers says whether Python would get to an install for a module that is not here.
func (c command) offers(install Install, module string) bool {
	if install.Package != "" {
		return strings.HasPrefix(module+".", install.Package+".") // a finder answers for its package's modules too
	}
	// A regular package is searched only where it was first found.
	dir := c.own(install.Root.Rel)
	for part := range strings.SplitSeq(module, ".") {
		dir = filepath.Join(dir, part)
		if fspath.Exists(filepath.Join(dir, "__init__.py")) {
			return false
		}
	}
	return true
}

// importPattern matches the statements that import a module. relative is for a file in the module's own package.
func importPattern(module string, relative bool) *regexp.Regexp {
	parent, name := splitModule(strings.ToValidUTF8(module, "?"))
	whole := regexp.QuoteMeta(strings.TrimPrefix(parent+"."+name, "."))
	listed := ` +import\b(.*|\s*\([^)]*)\b` + regexp.QuoteMeta(name) + `\b`
	forms := []string{`^\s*from +` + whole + `\b`, `^\s*import +(.*, *)?` + whole + `\b`}
	if parent != "" {
		forms = append(forms, `^\s*from +`+regexp.QuoteMeta(parent)+listed, `["']`+whole+`["'.:]`)
	}
	if parent != "" && relative {
		forms = append(forms, `^\s*from +\.+`+listed, `^\s*from +\.+`+regexp.QuoteMeta(name)+`\b`)
	}
	return regexp.MustCompile("(?m)" + strings.Join(forms, "|"))
}

// installPython words how to give this place an environment of its own.
func (c command) installPython() string {
	dir, install := c.own(c.check.Dir), pipInstall+" -e ."
	for _, root := range c.workFolders() {
		if found := installerIn(root, python); found != "" {
			dir, install = root, found
			break
		}
	}
	advice := fmt.Sprintf("install an environment of its own with `%s` %s", install, c.inFolder(dir))
	if c.linkedFolder([]string{dir}, ".venv") != "" {
		return "remove the link .venv, then " + advice
	}
	return advice
}

// linkedFolder finds a name in one of some folders that is a link into another checkout.
func (p Place) linkedFolder(dirs []string, name string) string {
	for _, dir := range dirs {
		folder := filepath.Join(dir, name)
		if !fspath.Exists(folder) {
			continue
		}
		if _, away := p.leadsAway(folder); away {
			return folder
		}
	}
	return ""
}
