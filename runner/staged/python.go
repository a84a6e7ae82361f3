package staged

import (
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/worktree"
)

// outsidePython lists the variables for an editable install of the working tree in an environment that is not
// carried, such as Poetry's, conda's or the user's own.
func (c *Copy) outsidePython(ctx context.Context, place worktree.Place, env []string) (changed []string) {
	if !c.tracks("pyproject.toml") && !c.tracks("setup.py") {
		return nil
	}
	if runtime.GOOS == "windows" && len(c.ignored.virtualEnvs) > 0 {
		c.warn("programs in %q start the working tree's Python, which may import unstaged code; "+
			"run them with python -m", c.ignored.virtualEnvs[0])
	}
	var sites []string
	for _, name := range []string{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX"} {
		prefix := cache.Getenv(env, name)
		if _, carried := checkout.Within(c.Checkout.Top, prefix); filepath.IsAbs(prefix) && !carried {
			sites = append(sites, worktree.SitePackages(prefix)...)
		}
	}
	if len(c.ignored.virtualEnvs) == 0 && cache.Getenv(env, "VIRTUAL_ENV") == "" {
		// Poetry goes by the project's path, so it must be told which environment is the copy's.
		if prefix := c.poetryEnvironment(ctx); prefix != "" {
			changed = append(changed, "VIRTUAL_ENV="+prefix)
			sites = append(sites, worktree.SitePackages(prefix)...)
		} else {
			sites = append(sites, c.defaultSites(ctx)...)
		}
	}
	installs := slices.DeleteFunc(place.Installs(sites), func(install worktree.Install) bool {
		return install.Root.Top != c.index.user.Top || c.lacks(install.Root.Rel)
	})
	for _, install := range installs {
		c.doubtInstall(install)
	}
	return append(changed, place.ImportPath(env, installs)...)
}

func (c *Copy) poetryEnvironment(ctx context.Context) string {
	if !c.tracks("poetry.lock") {
		return ""
	}
	return worktree.Ask(ctx, c.index.user.Top, "poetry", "env", "info", "--path")
}

// defaultSites lists the package folders of the Python on PATH.
func (c *Copy) defaultSites(ctx context.Context) []string {
	const printSites = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')"
	answer := worktree.Ask(ctx, c.index.user.Top, "python3", "-I", "-c", printSites)
	if answer == "" {
		answer = worktree.Ask(ctx, c.index.user.Top, "python", "-I", "-c", printSites)
	}
	return strings.FieldsFunc(answer, func(r rune) bool { return r == '\n' || r == '\r' })
}

// doubtInstall notes that an install still finds what the copy lacks, and that some finders go before PYTHONPATH.
func (c *Copy) doubtInstall(install worktree.Install) {
	root := install.Root.Rel
	findsUnstaged := install.Package != "" && c.index.differsAt(fspath.Under(c.index.user.Top, root))
	if findsUnstaged || c.index.hasUncommittedModule(root) {
		c.warn("%q installs the working tree, so Python may have imported unstaged code; "+
			"keep the environment in .venv", install.Hook)
	}
}

// hasUncommittedModule says whether the working tree has something importable directly in a folder that the commit
// lacks.
func (x *Index) hasUncommittedModule(dir string) bool {
	return slices.ContainsFunc(x.Untracked(), func(listed string) bool {
		name, isDir := strings.CutSuffix(listed, "/")
		return path.Dir(name) == dir && (isDir || strings.HasSuffix(name, ".py"))
	})
}
