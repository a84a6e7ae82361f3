package staged

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
)

const listSeparator = string(filepath.ListSeparator)

// environment lists the variables that must differ in the copy.
func (c *Copy) environment(ctx context.Context, inherited []string) []string {
	var changed []string
	values := map[string]string{}
	for _, variable := range inherited {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
		if moved := c.moveVariable(name, value); moved != value {
			values[name] = moved
			changed = append(changed, name)
		}
	}
	set := func(name, value string) {
		values[name] = value
		changed = append(changed, name)
	}
	// Syncing would need the network, and would point an environment outside the checkout at the copy.
	if len(c.ignored.virtualEnvs) > 0 || values["UV_PROJECT_ENVIRONMENT"] != "" || values["VIRTUAL_ENV"] != "" {
		set("UV_NO_SYNC", "1")
	}
	if c.tracks("pnpm-lock.yaml") || c.tracks("pnpm-workspace.yaml") {
		set("pnpm_config_verify_deps_before_run", "false")
	}
	// Cargo tells fresh from stale by time alone, so in a shared folder it takes the other tree's build for this one's.
	if c.sharesCargoTarget(values) {
		set("CARGO_TARGET_DIR", filepath.Join(c.home, "cargo-target"))
	}
	virtualEnv, sources := c.outsidePython(ctx, values)
	if virtualEnv != "" {
		set("VIRTUAL_ENV", virtualEnv)
	}
	if len(sources) > 0 {
		set("PYTHONPATH", strings.Join(slices.Concat(filepath.SplitList(values["PYTHONPATH"]), sources), listSeparator))
	}

	slices.Sort(changed)
	changed = slices.Compact(changed)
	for i, name := range changed {
		changed[i] = name + "=" + values[name]
	}
	return changed
}

// moveVariable turns the paths in a variable from the checkout to the copy, as in the PATH of
// an activated virtual environment or of an npm script.
func (c *Copy) moveVariable(name, value string) string {
	switch name {
	case "HOME", "PWD", "OLDPWD", "_", "TMPDIR":
		return value
	}
	top := c.index.user.Top
	if strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "TURNGATE_") || strings.HasPrefix(name, "XDG_") ||
		!strings.Contains(value, filepath.Base(top)) {
		return value
	}
	var parts []string
	for part := range strings.SplitSeq(value, listSeparator) {
		rel, inside := c.index.relative(part)
		switch {
		case !inside:
			parts = append(parts, part)
		case !c.lacks(rel) || name == "GOBIN":
			parts = append(parts, under(c.Checkout.Top, rel))
		case strings.EqualFold(name, "PATH"):
			parts = append(parts, under(c.Checkout.Top, rel), part) // a program built in the copy comes first
		default:
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, listSeparator)
}

// relative gives the path from the top to an absolute path that is in the checkout.
func (x *Index) relative(absolute string) (string, bool) {
	if filepath.IsAbs(absolute) {
		for _, spelling := range spellings(absolute) {
			if rel, inside := checkout.Within(x.user.Top, spelling); inside {
				return rel, true
			}
		}
	}
	return "", false
}

// lacks says whether the copy has no counterpart of a path, which is then better left pointing at the user's.
func (c *Copy) lacks(name string) bool {
	return c.ignored.absent.covers(name)
}

// tracks says whether the commit has a file of that name in any folder.
func (c *Copy) tracks(base string) bool {
	nested := "/" + base
	return slices.ContainsFunc(c.index.entries, func(e entry) bool { return e.path == base || strings.HasSuffix(e.path, nested) })
}

func (c *Copy) sharesCargoTarget(env map[string]string) bool {
	if !c.tracks("Cargo.toml") {
		return false
	}
	if env["CARGO_TARGET_DIR"] != "" || env["CARGO_BUILD_TARGET_DIR"] != "" {
		return true
	}
	configs := []string{filepath.Join(env["HOME"], ".cargo"), env["CARGO_HOME"]}
	for dir := c.index.user.Top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		configs = append(configs, filepath.Join(dir, ".cargo"))
	}
	return slices.ContainsFunc(configs, func(dir string) bool {
		text, _ := os.ReadFile(filepath.Join(dir, "config.toml"))
		return strings.Contains(string(text), "target-dir")
	})
}
