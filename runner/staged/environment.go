package staged

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/worktree"
)

// environment lists the variables that must differ in the copy from those in the user's checkout.
// Routes to any other checkout are corrected as each check starts, as they are wherever it runs.
func (c *Copy) environment(ctx context.Context, inherited []string) []string {
	place := worktree.PlaceOf(c.index.user, c.Checkout)
	changed := place.MoveIntoCopy(inherited, c.lacks)
	moved := slices.Concat(inherited, changed)

	// Syncing would need the network, and would point an environment outside the checkout at the copy.
	namesEnvironment := cache.Getenv(moved, "UV_PROJECT_ENVIRONMENT") != "" || cache.Getenv(moved, "VIRTUAL_ENV") != ""
	if len(c.ignored.virtualEnvs) > 0 || namesEnvironment {
		changed = append(changed, "UV_NO_SYNC=1")
	}
	if c.tracks("pnpm-lock.yaml") || c.tracks("pnpm-workspace.yaml") {
		changed = append(changed, "pnpm_config_verify_deps_before_run=false")
	}
	if c.tracks("Cargo.toml") {
		changed = append(changed, place.OwnCargoFolders(c.Checkout.Top, moved, c.home)...)
	}
	configured := c.configuredFolders()
	return slices.Concat(changed, c.outsidePython(ctx, place, moved),
		place.MiseTrust(ctx, inherited, configured), place.DirenvTrust(inherited, configured, c.home))
}

// configuredFolders lists where mise or direnv may find a file that it has to trust.
func (c *Copy) configuredFolders() []string {
	dirs := []string{"."}
	for _, check := range c.checks {
		dirs = append(dirs, path.Clean(check.Dir))
	}
	add := func(name string) {
		if dir, is := worktree.IsTrustedByPath(name); is {
			dirs = append(dirs, dir)
		}
	}
	for _, e := range c.index.entries {
		add(e.path)
	}
	for _, name := range c.ignored.inputs {
		add(name)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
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
	return slices.ContainsFunc(c.index.entries, func(e entry) bool {
		return e.path == base || strings.HasSuffix(e.path, nested)
	})
}
