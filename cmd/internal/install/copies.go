package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
	"turngate/runner/state"
)

// StartingFolders lists the places besides the top of the main checkout where a client is likely to be started:
// the other worktrees, the current folder, and those that got personal entries before.
func StartingFolders(root checkout.Checkout) []string {
	folders := copiedFolders(root)
	for _, worktree := range root.Worktrees() {
		folders = append(folders, worktree.Top)
	}
	if current, err := os.Getwd(); err == nil {
		current, _ = filepath.EvalSymlinks(current) // on failure it is "", which is in no checkout
		if _, inside := checkout.Within(root.Top, current); inside {
			folders = append(folders, current)
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool {
		return folder == root.Main().Top || !fspath.Lexists(folder)
	})
}

// copiesRecord lists the folders with a copy of the personal entries, from the top of the main checkout.
func copiesRecord(root checkout.Checkout) string {
	return filepath.Join(root.SharedStateDir(), state.InstallPrefix+"copies")
}

func copiedFolders(root checkout.Checkout) []string {
	folders, _ := state.Load[[]string](copiesRecord(root))
	for i, folder := range folders {
		folders[i] = fspath.From(root.Main().Top, folder)
	}
	return folders
}

func recordCopy(root checkout.Checkout, folder string) error {
	if rel, inside := checkout.Within(root.Main().Top, folder); inside {
		folder = rel
	}
	folders, _ := state.Load[[]string](copiesRecord(root))
	if slices.Contains(folders, folder) {
		return nil
	}
	return state.Save(copiesRecord(root), append(folders, folder))
}

// updateCopies repeats the personal entries wherever the client would not load the main checkout's, and keeps
// earlier copies the same as those. A client that loads both runs a command once.
func (r Request) updateCopies(
	ctx context.Context, plan *Plan, client *clients.Profile, want clients.Registration,
) error {
	if client.PersonalInMainSince == (clients.Version{}) || r.Scope == clients.User {
		return nil
	}
	if want.Launcher.Portable() {
		return r.clearCopies(ctx, plan, client)
	}
	why := client.WhyMainIsNotLoaded(r.Root, func() (clients.Version, error) { return client.InstalledVersion(ctx) })
	folders := StartingFolders(r.Root)
	if why == "" {
		copied := copiedFolders(r.Root)
		folders = slices.DeleteFunc(folders, func(folder string) bool { return !slices.Contains(copied, folder) })
	}
	for _, folder := range folders {
		if err := r.addCopy(ctx, plan, client, want, folder); err != nil {
			return err
		}
	}
	if why != "" {
		const text = "next: %s, %s loads personal hooks only from the folder in which it starts; " +
			"run this again in each new worktree, and in each subfolder where you start it"
		plan.add(client.Name(), nil, text, why, client.Title)
	}
	return nil
}

func (r Request) addCopy(
	ctx context.Context, plan *Plan, client *clients.Profile, want clients.Registration, folder string,
) error {
	to := target{file: client.PersonalFileIn(folder), launcher: want.Launcher}
	to.place, to.rel = locate(ctx, r.Root, to.file)
	if to.place == tracked || client.HasHooksIn(folder, clients.Shared) { // that branch would commit or repeat them
		return nil
	}
	edit, err := r.prepare(client, to.file, want)
	if err != nil || !edit.changes() {
		return err
	}
	apply := func() error {
		if err := recordCopy(r.Root, folder); err != nil {
			return err
		}
		if err := r.updateExclusion(to); err != nil {
			return err
		}
		return edit.apply()
	}
	plan.add(client.Name(), apply, "hooks registered in %s too", r.show(to.file))
	return nil
}

func (r Request) clearCopies(ctx context.Context, plan *Plan, client *clients.Profile) error {
	if client.PersonalInMainSince == (clients.Version{}) {
		return nil
	}
	for _, folder := range copiedFolders(r.Root) {
		if err := r.clear(ctx, plan, client, client.PersonalFileIn(folder)); err != nil {
			return err
		}
	}
	return nil
}

// forgetCopies removes the record once no folder in it has entries.
func forgetCopies(root checkout.Checkout) {
	for _, folder := range copiedFolders(root) {
		for _, client := range clients.Installable() {
			if client.HasHooksIn(folder, clients.Personal) {
				return
			}
		}
	}
	_ = os.Remove(copiesRecord(root)) // there may be none
}
