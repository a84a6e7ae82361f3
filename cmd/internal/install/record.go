package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/runner/state"
)

// savePath writes the record by which a checkout counts as installed.
func savePath(root checkout.Checkout) error {
	// A relative entry would mean another folder to each check. What npx adds would lend one worktree another's tools.
	isLocal := func(dir string) bool {
		return !filepath.IsAbs(dir) || strings.HasSuffix(dir, filepath.Join("node_modules", ".bin"))
	}
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isLocal)
	path := strings.Join(dirs, string(filepath.ListSeparator))
	if saved, ok := state.Load[string](root.InstallRecord()); ok && saved == path {
		return nil
	}
	return state.Save(root.InstallRecord(), path)
}

// leavesHooks says whether any of the project's hooks is left after an uninstall: git's, or a client's in any worktree.
func (r Request) leavesHooks(ctx context.Context) bool {
	root := r.Root
	if slices.ContainsFunc(clients.Installable(), r.pluginRunsChecks) {
		return true
	}
	if !r.Git && root.InGit() && hasGitHook(ctx, root) {
		return true
	}
	for _, worktree := range root.Worktrees() {
		for _, client := range clients.Installable() {
			for _, settings := range client.Loaded(worktree) {
				// What is committed in another worktree is that branch's own.
				if settings.HasProjectHooks() && (worktree == root || !settings.Portable()) {
					return true
				}
			}
		}
	}
	return false
}
