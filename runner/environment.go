package runner

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/git"
	"turngate/runner/state"
)

// insideVariable lists the checkouts and repositories whose checks a process descends from.
const insideVariable = "TURNGATE_INSIDE"

// RefuseRecursion fails if this process was started by one of the checkout's own checks.
func RefuseRecursion(c checkout.Checkout) error {
	if slices.Contains(strings.Fields(os.Getenv(insideVariable)), c.ID()) {
		return errors.New(recursion(c))
	}
	return nil
}

// recursion names the checkout, so that tests of turngate that print the same words are not taken for it.
func recursion(c checkout.Checkout) string {
	return "a check of " + c.Top + " called turngate on the same checkout, which would never end; " +
		"in checks.toml, make it run the tool itself"
}

// SavedPath is the PATH that install saw, or "". A client that is started from the desktop has a bare one.
func SavedPath(c checkout.Checkout) string {
	path, _ := state.Load[string](c.InstallRecord())
	return path
}

// sharedEnvironment is what every check of the checkout at top inherits from env.
func sharedEnvironment(env []string, top, savedPath string) []string {
	underMake := cache.Getenv(env, "MAKELEVEL") != ""
	shared := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_MESSAGING_SOCKET", "SKIP", "TURNGATE_SKIP", insideVariable,
			"TURNGATE_PROCESS":
			return true
		case "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES":
			return underMake // or "make -i verify" would teach a check's own make to ignore failures
		default:
			// Some shells pass on a name like "a.b" and some drop it, which would tell a commit from a Stop.
			unportable := runtime.GOOS != "windows" && !syntax.ValidName(name)
			isGits := git.IsRepositoryVariable(entry) || git.IsTraceVariable(name)
			return unportable || isGits || strings.EqualFold(name, "PATH")
		}
	})
	// What git and npm put in front would keep their runs from sharing passes. ownEnvironment adds the packages'
	// programs in any case.
	leftOut := []string{filepath.Join(top, "node_modules", ".bin")}
	if gitPrograms := cache.Getenv(env, "GIT_EXEC_PATH"); gitPrograms != "" {
		leftOut = append(leftOut, gitPrograms)
	}
	path := searchPath(pathBeforeLaunchers(env), savedPath, leftOut)
	return append(shared, "PATH="+path)
}

// pathBeforeLaunchers is PATH without the relative folder that husky or pnpm has put in front. The user may have
// the same one further on, and a command that changes folder may rely on it.
func pathBeforeLaunchers(env []string) string {
	dirs := filepath.SplitList(cache.Getenv(env, "PATH"))
	if cache.Getenv(env, "GIT_EXEC_PATH") != "" {
		dirs = withoutFirst(dirs, "node_modules/.bin")
	}
	if strings.HasPrefix(cache.Getenv(env, "npm_config_user_agent"), "pnpm/") {
		dirs = withoutFirst(dirs, "./node_modules/.bin")
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

func withoutFirst(dirs []string, dir string) []string {
	if i := slices.Index(dirs, dir); i >= 0 {
		return slices.Delete(dirs, i, i+1)
	}
	return dirs
}

// searchPath falls back on the saved PATH. It comes first if the current one is the bare one of a desktop
// program, whose system python would otherwise hide the user's.
func searchPath(current, saved string, leftOut []string) string {
	isLeftOut := func(dir string) bool { return slices.Contains(leftOut, dir) }
	first := slices.DeleteFunc(filepath.SplitList(current), isLeftOut)
	second := slices.DeleteFunc(filepath.SplitList(saved), isLeftOut)
	isUsers := func(dir string) bool { return !isSystemFolder(dir) && !cache.IsClientFolder(dir) }
	if !slices.ContainsFunc(first, isUsers) {
		first, second = second, first
	}
	var dirs, clients []string
	for _, dir := range slices.Concat(first, second) {
		switch {
		case slices.Contains(dirs, dir) || slices.Contains(clients, dir):
		case cache.IsClientFolder(dir):
			clients = append(clients, dir)
		default:
			dirs = append(dirs, dir)
		}
	}
	dirs = append(dirs, clients...)
	if len(dirs) == 0 {
		return "/usr/local/bin:/usr/bin:/bin"
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// WithoutAddedFolders takes out of a PATH the system's folders that another lacks.
func WithoutAddedFolders(path, other string) string {
	others := filepath.SplitList(other)
	isAdded := func(dir string) bool { return isSystemFolder(dir) && !slices.Contains(others, dir) }
	return strings.Join(slices.DeleteFunc(filepath.SplitList(path), isAdded), string(filepath.ListSeparator))
}

func isSystemFolder(dir string) bool {
	switch dir {
	case "/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin",
		"/usr/games", "/usr/local/games", "/snap/bin":
		return true
	}
	return false
}

// ownEnvironment adds what is particular to a check. Of two entries with one name, the later counts.
func ownEnvironment(shared []string, top string, check checks.Check) []string {
	dir := filepath.Join(top, check.Dir)
	env := slices.Concat(shared, check.Env)
	var path []string
	// A workspace keeps its packages' programs at the top.
	tools := [...]string{
		dir + "/node_modules/.bin", dir + "/.venv/bin", dir + "/.venv/Scripts", top + "/node_modules/.bin",
	}
	for _, folder := range tools {
		folder = filepath.Clean(folder)
		if fspath.Exists(folder) && !slices.Contains(path, folder) {
			path = append(path, folder)
		}
	}
	// Values are literal, but nobody who writes PATH = "bin:$PATH" means a folder of that name.
	inherited := cache.Getenv(shared, "PATH")
	path = append(path, strings.NewReplacer("${PATH}", inherited, "$PATH", inherited).Replace(cache.Getenv(env, "PATH")))
	return append(env, "PWD="+dir, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}

// MissingPrograms lists the programs that a check's command starts and that it would not find.
func MissingPrograms(top string, check checks.Check, savedPath string) []string {
	env := ownEnvironment(sharedEnvironment(os.Environ(), top, savedPath), top, check)
	var missing []string
	for _, word := range cache.Words(check, env) {
		if word.Role != cache.Program || cache.IsBuiltin(word.Text) || slices.Contains(missing, word.Text) {
			continue
		}
		if cache.LookPath(word.Text, filepath.Join(top, check.Dir, word.Dir), env) == "" {
			missing = append(missing, word.Text)
		}
	}
	return missing
}
