package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/cache"
	"turngate/runner/git"
	"turngate/runner/state"
)

// A Setup is the [worktree] setup command of one checkout. It knows when that is due; the runner runs it.
type Setup struct {
	checkout checkout.Checkout
	config   checks.Config
}

// SetupOf makes no system call.
func SetupOf(c checkout.Checkout, config checks.Config) Setup {
	return Setup{checkout: c, config: config}
}

// A setupRecord describes the worktree as the last setup that succeeded left it.
type setupRecord struct {
	Command   checks.Command
	Locks     []string // the lock files that git knew of, from the top
	Digest    string   // of the lock files
	Installed []string // the folders of dependencies, from the top
	Links     []string // those of them that the setup itself linked to another checkout
}

func (s Setup) file(name string) string { return filepath.Join(s.checkout.StateDir(), name) }

// Check is the setup in the form in which commands are run and reported.
func (s Setup) Check() checks.Check {
	return checks.Check{Name: "worktree setup", Run: s.config.Worktree.Setup, Timeout: s.config.Worktree.Timeout}
}

// Due says that a linked worktree has not been set up with this command and these lock files,
// or has lost what was installed.
func (s Setup) Due() bool {
	if !s.checkout.Linked() || s.config.Worktree.Setup == "" {
		return false
	}
	last, found := state.Load[setupRecord](s.file("setup"))
	if !found || last.Command != s.config.Worktree.Setup {
		return true
	}
	isLost := func(rel string) bool { return !fspath.Exists(fspath.Under(s.checkout.Top, rel)) }
	return slices.ContainsFunc(last.Installed, isLost) || last.Digest != s.digest(last.Locks)
}

// Lock lets one process at a time set the worktree up.
func (s Setup) Lock(ctx context.Context) (unlock func(), err error) {
	return state.Lock(ctx, s.file("setup.lock"), nil)
}

// Begin forgets the last success, so that a run that fails or is killed is tried again.
func (s Setup) Begin() { _ = os.Remove(s.file("setup")) }

// Succeed records the lock files as the command has left them, since it may write them itself.
func (s Setup) Succeed(ctx context.Context) {
	p := PlaceOf(s.checkout, s.checkout)
	record := setupRecord{Command: s.config.Worktree.Setup}
	listed, _ := git.Run(ctx, s.checkout.Top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	record.Locks = slices.DeleteFunc(git.Fields(listed), func(name string) bool { return !isLockFile(path.Base(name)) })
	record.Digest = s.digest(record.Locks)
	for _, dir := range s.folders() {
		for _, name := range dependencyFolders() {
			rel := path.Join(dir, name)
			if fspath.Exists(p.own(rel)) {
				record.Installed = append(record.Installed, rel)
			}
			if p.linkedFolder([]string{p.own(dir)}, name) != "" {
				record.Links = append(record.Links, p.own(rel))
			}
		}
	}
	_ = state.Save(s.file("setup"), record) // without a record it runs again
}

func dependencyFolders() []string { return []string{nodeModules, ".venv", "venv", "vendor"} }

func isLockFile(name string) bool {
	for _, pattern := range []string{
		"*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.json", "npm-shrinkwrap.json", "go.sum",
		"requirements*.txt", "pylock*.toml", "Package.resolved", ".terraform.lock.hcl",
	} {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// folders lists where a new lock file is noticed without asking git: the top, its folders, and those of the checks.
func (s Setup) folders() []string {
	dirs := []string{"."}
	for _, dir := range subfolders(s.checkout.Top) {
		dirs = append(dirs, filepath.Base(dir))
	}
	for _, check := range s.config.Checks {
		dirs = appendNew(dirs, path.Clean(check.Dir))
	}
	return dirs
}

func (s Setup) digest(known []string) string {
	locks := slices.Clone(known)
	for _, dir := range s.folders() {
		for _, entry := range readFolder(fspath.Under(s.checkout.Top, dir)) {
			// Programs also name the files that they lock "*.lock", so of those that git does not list only known
			// names count.
			if isLockFile(entry.Name()) && pinsPackages(entry.Name()) {
				locks = append(locks, path.Join(dir, entry.Name()))
			}
		}
	}
	slices.Sort(locks)
	hash := sha256.New()
	for _, name := range slices.Compact(locks) {
		full := fspath.Under(s.checkout.Top, name)
		if !fspath.IsRegular(full) {
			continue
		}
		if file, err := os.Open(full); err == nil {
			size, _ := io.Copy(hash, file)
			fmt.Fprintf(hash, "\x00%d %s\x00", size, name)
			file.Close()
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func pinsPackages(lockFile string) bool {
	tools := strings.Fields("yarn bun deno uv poetry pdm Pipfile pixi Cargo Gemfile composer mix")
	tool, isPlain := strings.CutSuffix(lockFile, ".lock")
	return !isPlain || slices.Contains(tools, tool)
}

// Refusal says why the command must not run: it would install into another checkout through a link.
func (s Setup) Refusal() string {
	c := PlaceOf(s.checkout, s.checkout).read(s.Check(), os.Environ())
	last, _ := state.Load[setupRecord](s.file("setup"))
	dirs := c.projectFolders()
	for _, check := range s.config.Checks {
		dirs = appendNew(dirs, c.own(check.Dir))
	}
	for _, name := range dependencyFolders() {
		if !c.mayInstallIn(name) {
			continue
		}
		for _, dir := range dirs {
			link := c.linkedFolder([]string{dir}, name)
			madeBySetup := last.Command == s.config.Worktree.Setup && slices.Contains(last.Links, link)
			if link != "" && !madeBySetup {
				return fmt.Sprintf("%s is a link to %s, so the worktree's setup would install into another checkout; "+
					"remove the link, and the setup will install this worktree's own", link, fspath.Resolve(link))
			}
		}
	}
	return ""
}

func (c command) mayInstallIn(folder string) bool {
	installers := python
	switch folder {
	case nodeModules:
		installers = node
	case "vendor":
		installers = golang | rust | otherLanguage
	}
	namesIt := slices.ContainsFunc(c.calls, func(each call) bool {
		return slices.ContainsFunc(each.args, func(arg string) bool { return strings.Contains(arg, folder) })
	})
	return c.loads&installers != 0 || namesIt || strings.Contains(string(c.check.Run), folder)
}

// Env lists the variables to add to an environment so that the command installs into no other checkout's.
// Others stay as they are, as a setup may well copy files from the main checkout.
func (s Setup) Env(env []string) []string {
	p := PlaceOf(s.checkout, s.checkout)
	var changed []string
	if found, away := p.foreign(cache.Getenv(env, "UV_PROJECT_ENVIRONMENT")); away {
		changed = append(changed, "UV_PROJECT_ENVIRONMENT="+p.own(found.Rel))
	}
	if _, away := p.foreign(cache.Getenv(env, "VIRTUAL_ENV")); away {
		// With that environment gone from PATH, a bare pip must not fall back on the system's.
		changed = append(changed, "VIRTUAL_ENV=", "PIP_REQUIRE_VIRTUALENV=1")
	}
	dirs := filepath.SplitList(cache.Getenv(env, "PATH"))
	for i, dir := range dirs {
		if found, away := p.foreign(dir); away && ecosystem.IsVirtualEnv(filepath.Dir(dir)) {
			dirs[i] = p.own(found.Rel)
		}
	}
	return append(changed, "PATH="+strings.Join(dirs, listSeparator))
}
