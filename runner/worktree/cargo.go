package worktree

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

// CargoTarget names the folder that a place builds in instead of a shared one.
const CargoTarget = "cargo-target"

// cargoRoutes spares not even the main checkout, as cargo may have been run by hand in one of its worktrees.
func (c command) cargoRoutes() []string {
	if c.loads&rust == 0 {
		return nil
	}
	var env []string
	for _, dir := range c.projectFolders() {
		if fspath.Exists(filepath.Join(dir, "Cargo.toml")) {
			env = appendNew(env, c.OwnCargoFolders(dir, c.env, c.here.StateDir())...)
		}
	}
	return env
}

// OwnCargoFolders lists the variables that move Cargo's output for a project into private, if it would leave
// this place. Cargo tells fresh from stale by time alone, so in a shared folder it takes another checkout's
// build for this one's.
func (p Place) OwnCargoFolders(dir string, env []string, private string) []string {
	target, build := cargoFolders(dir, env)
	var changed []string
	if p.isShared(cmp.Or(target, filepath.Join(dir, "target"))) {
		changed = append(changed, "CARGO_TARGET_DIR="+filepath.Join(private, CargoTarget))
	}
	if build != "" && !strings.Contains(build, "{workspace-") && p.isShared(build) {
		changed = append(changed, "CARGO_BUILD_BUILD_DIR="+filepath.Join(private, CargoTarget))
	}
	return changed
}

func (p Place) isShared(folder string) bool {
	_, inside := checkout.Within(p.here.Top, fspath.Resolve(folder))
	givenToCopy := p.isCopy() && filepath.Base(folder) == CargoTarget
	return !inside && !givenToCopy
}

// cargoFolders gives the folders for final and for intermediate output, or "" for one that is not configured.
func cargoFolders(dir string, env []string) (target, build string) {
	settle := func(folder *string, base, value string) {
		switch {
		case *folder != "" || value == "":
		case value[0] == '{': // a template
			*folder = value
		default:
			*folder = fspath.From(base, value)
		}
	}
	settle(&target, dir, cmp.Or(cache.Getenv(env, "CARGO_TARGET_DIR"), cache.Getenv(env, "CARGO_BUILD_TARGET_DIR")))
	settle(&build, dir, cache.Getenv(env, "CARGO_BUILD_BUILD_DIR"))
	var homes []string
	for _, above := range fspath.Upwards(dir) {
		homes = append(homes, filepath.Join(above, ".cargo"))
	}
	homes = append(homes, cmp.Or(cache.Getenv(env, "CARGO_HOME"), filepath.Join(cache.Getenv(env, "HOME"), ".cargo")))
	for _, home := range homes {
		var config struct {
			Build struct {
				Target string `toml:"target-dir"`
				Build  string `toml:"build-dir"`
			}
		}
		text := cmp.Or(readText(fspath.Under(home, "config")), readText(fspath.Under(home, "config.toml")))
		_, _ = toml.Decode(text, &config) // Cargo itself refuses a file that cannot be parsed
		settle(&target, filepath.Dir(home), config.Build.Target)
		settle(&build, filepath.Dir(home), config.Build.Build)
	}
	return target, build
}
