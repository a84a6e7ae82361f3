package worktree

import (
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

// Ask gives what a program prints in a folder, or "" if it fails.
func Ask(ctx context.Context, dir, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// miseConfigs are the patterns of mise's files in a folder.
func miseConfigs() []string {
	return []string{
		"mise*.toml", ".mise*.toml", ".tool-versions", "mise/config*.toml", ".mise/config*.toml", ".config/mise*.toml",
		".config/mise/config*.toml", ".config/mise/conf.d/*.toml",
	}
}

// IsTrustedByPath knows, by its slash path, a file that mise or direnv reads only where the user has trusted it.
// dir is the folder that it configures.
func IsTrustedByPath(name string) (dir string, is bool) {
	if !strings.Contains(name, "mise") && !strings.HasSuffix(name, ".envrc") {
		return "", false
	}
	for dir = path.Dir(name); ; dir = path.Dir(dir) {
		rel := strings.TrimPrefix(name, dir+"/")
		fits := func(pattern string) bool {
			matched, _ := path.Match(pattern, rel)
			return matched
		}
		if fits(".envrc") || slices.ContainsFunc(miseConfigs(), fits) && path.Base(dir) != ".config" {
			return dir, true
		}
		if dir == "." || dir == "/" {
			return "", false
		}
	}
}

// MiseTrust lists the variable that makes mise trust the copy's files where it trusts the checkout's.
// dirs are the slash paths of the folders that may have such files.
func (p Place) MiseTrust(ctx context.Context, env, dirs []string) []string {
	const variable = "MISE_TRUSTED_CONFIG_PATHS"
	var configured []string
	for _, dir := range dirs {
		for _, above := range fspath.Upwards(fspath.Under(p.user.Top, dir)) {
			if !slices.Contains(configured, above) && len(miseFiles(p.mirror(above))) > 0 {
				configured = append(configured, above)
			}
		}
	}
	if len(configured) == 0 {
		return nil
	}
	mise := findMise(env)
	if mise == "" {
		return nil
	}
	// The deepest first, as an answer covers the folders above too.
	slices.SortFunc(configured, func(a, b string) int { return len(b) - len(a) })
	trusted := map[string]bool{}
	for _, dir := range configured {
		if _, answered := trusted[dir]; !answered {
			readMiseAnswer(Ask(ctx, dir, mise, "trust", "--show"), cache.Getenv(env, "HOME"), trusted)
		}
	}
	var paths []string
	for _, dir := range configured {
		if trusted[dir] && !p.isEditedUnderParanoia(ctx, mise, dir) {
			paths = append(paths, p.misePaths(dir, configured, trusted)...)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	paths = slices.Concat(filepath.SplitList(cache.Getenv(env, variable)), paths)
	return []string{variable + "=" + strings.Join(paths, listSeparator)}
}

// misePaths names a trusted folder in the copy, or only its files if that would cover one that is not trusted.
func (p Place) misePaths(dir string, configured []string, trusted map[string]bool) []string {
	_, isOwn := checkout.Within(p.user.Top, dir)
	coversOthers := slices.ContainsFunc(configured, func(other string) bool {
		_, below := checkout.Within(dir, other)
		return below && !trusted[other]
	})
	if isOwn && !coversOthers {
		return []string{p.mirror(dir)}
	}
	return miseFiles(p.mirror(dir))
}

// isEditedUnderParanoia says that mise trusts by content, and that the copy's is not what it trusts.
func (p Place) isEditedUnderParanoia(ctx context.Context, mise, dir string) bool {
	edited := slices.ContainsFunc(miseFiles(p.mirror(dir)), func(file string) bool {
		return readText(file) != readText(dir+strings.TrimPrefix(file, p.mirror(dir)))
	})
	return edited && Ask(ctx, dir, mise, "settings", "get", "paranoid") == "true"
}

func miseFiles(dir string) []string {
	var files []string
	for _, pattern := range miseConfigs() {
		files = append(files, matches(dir, pattern)...)
	}
	return files
}

// findMise also follows a shim, as mise itself need not be on PATH.
func findMise(env []string) string {
	if found := cache.LookPath("mise", "", env); found != "" {
		return found
	}
	for _, dir := range filepath.SplitList(cache.Getenv(env, "PATH")) {
		if filepath.Base(dir) != "shims" {
			continue
		}
		for _, shim := range readFolder(dir) {
			if program := fspath.Resolve(filepath.Join(dir, shim.Name())); filepath.Base(program) == "mise" {
				return program
			}
		}
	}
	return ""
}

// readMiseAnswer reads lines such as "~/shop: trusted". A paranoid mise names files, and all of a folder's must be
// trusted.
func readMiseAnswer(answer, home string, trusted map[string]bool) {
	for line := range strings.Lines(answer) {
		end := strings.LastIndex(line, ": ")
		if end < 0 {
			continue
		}
		name := line[:end]
		if rest, inHome := strings.CutPrefix(name, "~"); inHome {
			name = fspath.Resolve(home) + rest
		}
		if dir, isFile := IsTrustedByPath(filepath.ToSlash(name)); isFile {
			name = filepath.FromSlash(dir)
		}
		earlier, answered := trusted[name]
		trusted[name] = strings.TrimSpace(line[end+1:]) == "trusted" && (earlier || !answered)
	}
}

// mirror gives the copy's counterpart of a folder in or above the user's checkout.
func (p Place) mirror(dir string) string {
	rel, _ := filepath.Rel(p.user.Top, dir)
	return filepath.Join(p.here.Top, rel)
}
