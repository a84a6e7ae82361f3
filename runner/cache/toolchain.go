package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/tree"
)

// toolchainRoots lists where the programs, settings and packages are that any command in dir may use.
func toolchainRoots(top, dir string, env []string) []tree.Root {
	var roots []tree.Root
	add := func(depth tree.Depth, paths ...string) {
		for _, path := range paths {
			roots = append(roots, tree.Root{Path: path, Depth: depth})
		}
	}
	for _, folder := range slices.DeleteFunc(filepath.SplitList(Getenv(env, "PATH")), IsClientFolder) {
		folder = fspath.From(dir, folder)
		switch name, inside := checkout.Within(top, folder); {
		case inside && (name == "." || ecosystem.InDependencies(name)):
		case ecosystem.IsPackagedFolder(folder):
			add(tree.Itself, ecosystem.PackagedStamps()...)
		case isWindowsFolder(folder, env):
			add(tree.Itself, folder)
		default:
			add(tree.Entries, folder)
			add(tree.Itself, besideFolder(folder)...)
		}
	}
	for _, setting := range ecosystem.UserSettings() {
		if file := locate(setting, env); file != "" {
			add(tree.Itself, file)
		}
	}
	for _, place := range ecosystem.UserInstalls() {
		if pattern := locate(place, env); pattern != "" {
			add(tree.Entries, matching(pattern)...)
		}
	}
	for _, name := range [...]string{"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"} {
		prefix := Getenv(env, name)
		if _, inside := checkout.Within(top, prefix); filepath.IsAbs(prefix) && !inside {
			add(tree.Everything, ecosystem.SitePackages(prefix)...)
		}
	}
	for above := top; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		for _, name := range ecosystem.InheritedFromAbove() {
			if fspath.Lexists(filepath.Join(above, name)) {
				add(tree.Everything, filepath.Join(above, name))
			}
		}
	}
	return roots
}

// isWindowsFolder knows Windows's own folders, which hold thousands of entries, and any on a drive seen from
// WSL, where every stamp is slow. The folder's own stamp moves when a program is added or replaced.
func isWindowsFolder(folder string, env []string) bool {
	system := strings.ToLower(Getenv(env, "SystemRoot"))
	inSystem := system != "" && strings.HasPrefix(strings.ToLower(folder), system)
	return inSystem || Getenv(env, "WSL_DISTRO_NAME") != "" && strings.HasPrefix(folder, "/mnt/")
}

// besideFolder lists what decides, out of PATH's sight, what the programs in one of its folders do.
func besideFolder(folder string) []string {
	var files []string
	for _, pattern := range ecosystem.BehindPathFolder(folder) {
		files = append(files, matching(filepath.Join(folder, pattern))...)
	}
	return files
}

// matching lists what exists of a path in which "*" is a wildcard. It reads a folder only to expand one, where
// a glob also reads it for a plain name: most of a cached run's time, with a few versions of Python installed.
func matching(pattern string) []string {
	dir, name := filepath.Dir(pattern), filepath.Base(pattern)
	dirs := []string{dir}
	if strings.Contains(dir, "*") {
		dirs = matching(dir)
	}
	var paths []string
	for _, dir := range dirs {
		names, _ := fs.Glob(os.DirFS(dir), name)
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// locate gives the path of a user's setting, or "" if it has none.
func locate(setting ecosystem.UserSetting, env []string) string {
	if value := Getenv(env, setting.Variable); setting.Variable != "" && filepath.IsAbs(value) {
		return filepath.Join(value, setting.Under)
	}
	base, err := os.UserHomeDir()
	if setting.InConfig {
		base, err = os.UserConfigDir()
	}
	if err != nil {
		return ""
	}
	return filepath.Join(base, setting.Default, setting.Under)
}
