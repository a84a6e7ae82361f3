package staged

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
)

// outsidePython handles an editable install in an environment that is not carried, such as Poetry's,
// conda's or the user's own. sources are the copy's counterparts of the folders that it imports from:
// on PYTHONPATH they come first. virtualEnv is set if Poetry must be told which environment is the
// project's, since it goes by the project's path.
func (c *Copy) outsidePython(ctx context.Context, env map[string]string) (virtualEnv string, sources []string) {
	if !c.tracks("pyproject.toml") && !c.tracks("setup.py") {
		return "", nil
	}
	if runtime.GOOS == "windows" && len(c.ignored.virtualEnvs) > 0 {
		c.doubt("programs in %q start the working tree's Python, which may import unstaged code; run them with python -m", c.ignored.virtualEnvs[0])
	}
	var prefixes, sites []string
	for _, name := range []string{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"} {
		if _, carried := checkout.Within(c.Checkout.Top, env[name]); filepath.IsAbs(env[name]) && !carried {
			prefixes = append(prefixes, env[name])
		}
	}
	unknown := len(c.ignored.virtualEnvs) == 0 && env["VIRTUAL_ENV"] == ""
	if unknown && c.tracks("poetry.lock") {
		virtualEnv = c.ask(ctx, "poetry", "env", "info", "--path")
	}
	if virtualEnv != "" {
		prefixes = append(prefixes, virtualEnv)
	} else if unknown {
		const printSites = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')"
		answer := c.ask(ctx, "python3", "-I", "-c", printSites)
		if answer == "" {
			answer = c.ask(ctx, "python", "-I", "-c", printSites)
		}
		sites = strings.FieldsFunc(answer, func(r rune) bool { return r == '\n' || r == '\r' })
	}
	for _, prefix := range prefixes {
		sites = append(sites, filepath.Join(prefix, "Lib", "site-packages"))
		versions, _ := os.ReadDir(filepath.Join(prefix, "lib"))
		for _, version := range versions {
			if strings.HasPrefix(version.Name(), "py") {
				sites = append(sites, filepath.Join(prefix, "lib", version.Name(), "site-packages"))
			}
		}
	}
	for _, site := range sites {
		for _, source := range c.editableSources(site) {
			if !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	return virtualEnv, sources
}

// ask gives what a program prints in the user's checkout, or nothing if it fails.
func (c *Copy) ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = c.index.user.Top, time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

func (c *Copy) editableSources(site string) (sources []string) {
	items, _ := os.ReadDir(site)
	for _, item := range items {
		if item.IsDir() || !isImportHook(item.Name()) {
			continue
		}
		content, _ := os.ReadFile(filepath.Join(site, item.Name()))
		text := string(content)
		for start, end := range absolutePaths(text, c.index.user.Top) {
			rel, inside := c.index.relative(unescapePath(text[start:end]))
			if !inside || c.lacks(rel) {
				continue
			}
			if strings.HasSuffix(item.Name(), ".py") {
				rel = path.Dir(strings.TrimSuffix(rel, "/__init__.py")) // a finder names the package, not the folder that holds it
			}
			sources = append(sources, under(c.Checkout.Top, rel))
			// The install still finds what the copy lacks, and some finders go before PYTHONPATH.
			if strings.HasSuffix(item.Name(), ".py") && c.index.differsAt(under(c.index.user.Top, rel)) || c.index.hasUncommittedModule(rel) {
				c.doubt("%q installs the working tree, so Python may have imported unstaged code; keep the environment in .venv",
					filepath.Join(site, item.Name()))
			}
		}
	}
	return sources
}

// hasUncommittedModule says whether the working tree has something importable directly in a folder that the commit lacks.
func (x *Index) hasUncommittedModule(dir string) bool {
	return slices.ContainsFunc(x.Untracked(), func(listed string) bool {
		name, isDir := strings.CutSuffix(listed, "/")
		return path.Dir(name) == dir && (isDir || strings.HasSuffix(name, ".py"))
	})
}
