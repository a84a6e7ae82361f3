// Package checkout finds a git checkout, its git directory and its worktrees without starting git,
// which would cost as much as all the rest of a hook call.
package checkout

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ConfigName is the name of the file that holds a project's checks.
const ConfigName = "checks.toml"

// A Checkout is a working tree. Its paths are absolute, with symlinks resolved.
type Checkout struct {
	Top       string
	GitDir    string // empty outside git
	CommonDir string // shared by a repository's worktrees; GitDir itself in the main checkout
}

// Find returns the innermost checkout that holds dir, which need not exist. Outside git, Top is dir.
func Find(dir string) Checkout {
	start := resolve(dir)
	for dir := start; ; dir = filepath.Dir(dir) {
		if found, ok := At(dir); ok {
			return found
		}
		if dir == filepath.Dir(dir) {
			return Checkout{Top: start}
		}
	}
}

// At returns the checkout whose top is exactly the given folder, which must have its symlinks resolved.
func At(top string) (Checkout, bool) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Lstat(dotGit)
	if err != nil {
		return Checkout{}, false
	}
	gitDir := dotGit
	if !info.IsDir() {
		if gitDir = readPath(dotGit, "gitdir: ", top); gitDir == "" {
			gitDir = resolve(dotGit)
		}
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Checkout{}, false
	}
	found := Checkout{Top: top, GitDir: gitDir, CommonDir: gitDir}
	if !info.IsDir() {
		if common := readPath(filepath.Join(gitDir, "commondir"), "", gitDir); common != "" {
			found.CommonDir = common
		}
	}
	return found, true
}

// InGit is false for a plain folder.
func (c Checkout) InGit() bool { return c.GitDir != "" }

// Linked says whether this is a worktree made by git worktree add.
func (c Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// Main returns the repository's main checkout, or c itself if there is none, as in a bare repository.
func (c Checkout) Main() Checkout {
	if c.Linked() && filepath.Base(c.CommonDir) == ".git" {
		return Checkout{Top: filepath.Dir(c.CommonDir), GitDir: c.CommonDir, CommonDir: c.CommonDir}
	}
	return c
}

// Worktrees lists every checkout of the repository that git knows of, the main one and c included.
func (c Checkout) Worktrees() []Checkout {
	if !c.InGit() {
		return []Checkout{c}
	}
	var all []Checkout
	if main := c.Main(); !main.Linked() {
		all = append(all, main)
	}
	entries, _ := os.ReadDir(filepath.Join(c.CommonDir, "worktrees")) // absent until there is one
	for _, entry := range entries {
		gitDir := filepath.Join(c.CommonDir, "worktrees", entry.Name())
		if gitDir == c.GitDir {
			all = append(all, c)
		} else if dotGit := readPath(filepath.Join(gitDir, "gitdir"), "", gitDir); dotGit != "" {
			all = append(all, Checkout{Top: filepath.Dir(dotGit), GitDir: gitDir, CommonDir: c.CommonDir})
		}
	}
	return all
}

// ConfigPath is the checkout's own checks.toml, unless only the main checkout has one. It may not exist.
func (c Checkout) ConfigPath() string {
	own := filepath.Join(c.Top, ConfigName)
	if !c.Linked() {
		return own
	}
	if _, err := os.Lstat(own); err == nil {
		return own
	}
	inherited := filepath.Join(c.Main().Top, ConfigName)
	if _, err := os.Lstat(inherited); err == nil {
		return inherited
	}
	return own
}

// StateDir is where this checkout's logs, passes and stamps are kept. It may not exist.
func (c Checkout) StateDir() string { return c.stateIn(c.GitDir) }

// SharedStateDir is the main checkout's StateDir, which every worktree can find.
func (c Checkout) SharedStateDir() string { return c.stateIn(c.CommonDir) }

func (c Checkout) stateIn(gitDir string) string {
	if gitDir != "" {
		return filepath.Join(gitDir, "turngate")
	}
	return filepath.Join(CacheDir(), "folders", c.ID())
}

// ID is a short file name that stands for the checkout's path.
func (c Checkout) ID() string {
	hash := fnv.New64a()
	hash.Write([]byte(c.Top))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// CacheDir is turngate's folder in the user's cache. It may not exist.
func CacheDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join(os.TempDir(), "turngate-"+strconv.Itoa(os.Getuid()))
	}
	return filepath.Join(cache, "turngate")
}

// readPath reads one of git's one-line files that name another place. It returns "" if there is none.
func readPath(file, prefix, base string) string {
	text, err := ReadSmall(file, 1<<16)
	path, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if err != nil || !ok || path == "" {
		return ""
	}
	if path == "../.." { // the usual commondir, and base is resolved already
		return filepath.Dir(filepath.Dir(base))
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return resolve(path)
}

// resolve follows symlinks in the part of the path that exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
