package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"turngate/checks"
	"turngate/runner/cache"
	"turngate/runner/git"
)

// Corrections keep one check on the code of its Place. The zero value changes nothing.
type Corrections struct {
	// Env holds the NAME=value entries to add to the check's environment.
	Env []string
	// Blocked, unless empty, names a route that cannot be corrected and says what to install.
	// The check must not pass then, since it would read another checkout's code.
	Blocked string
}

// Routes examines a check that is about to run, given its whole environment. The commit's copy must have its
// dependencies by then. In a repository with no other checkout, it makes no system call.
func (p Place) Routes(ctx context.Context, check checks.Check, env []string) Corrections {
	if len(p.others) == 0 {
		return Corrections{}
	}
	moved := p.moveFromOtherCheckouts(env)
	c := p.read(check, slices.Concat(env, moved))
	python := c.pythonRoutes(ctx)
	workspace := c.goRoutes()
	return Corrections{
		Env:     slices.Concat(moved, python.Env, workspace.Env, c.cargoRoutes()),
		Blocked: cmp.Or(c.foreignManifest(), c.nodeRoute(ctx), python.Blocked, workspace.Blocked),
	}
}

// foreignManifest finds a tool that lacks a manifest here, and so would work on the checkout above.
func (c command) foreignManifest() string {
	for _, call := range c.calls {
		manifest := manifestOf(path.Base(call.program))
		if manifest == "" || len(call.args) > 0 && !slices.Contains(projectVerbs(), call.args[0]) {
			continue
		}
		found, away := c.leadsAway(nearest(call.dir, manifest))
		if away && !call.namesFolder() {
			return fmt.Sprintf("%s would use %s, which is in another checkout; restore %s here",
				call.program, found.path(), manifest)
		}
	}
	return ""
}

func manifestOf(program string) string {
	switch program {
	case "cargo":
		return "Cargo.toml"
	case "npm", "pnpm", "yarn":
		return packageManifest
	}
	return ""
}

func projectVerbs() []string {
	return []string{"test", "run", "check", "build", "clippy", "nextest", "fmt"}
}

// grep lists the files here, tracked or new, that match git grep's arguments. If git fails, failed is set.
func (p Place) grep(ctx context.Context, args ...string) (files []string, failed bool) {
	const noMatch = 1
	cmd := git.Command(ctx, p.here.Top, slices.Concat([]string{"grep", "--untracked", "-I", "-l", "-z", "-E"}, args)...)
	out, err := git.Output(cmd)
	return git.Fields(out), err != nil && cmd.ProcessState.ExitCode() != noMatch
}

// inFolder words where a command is to be run.
func (p Place) inFolder(dir string) string {
	rel, _ := filepath.Rel(p.here.Top, dir)
	return "in " + filepath.Join(p.user.Top, rel)
}

func (c command) getenv(name string) string { return cache.Getenv(c.env, name) }
