package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"turngate/checks/fspath"
	"turngate/cmd/internal/clients"
)

// A target is the settings file that gets a client's entries.
type target struct {
	file     string
	place    placement
	rel      string // the file's path in its checkout; empty outside git
	launcher clients.Launcher
}

func (r Request) installClient(ctx context.Context, plan *Plan, client *clients.Profile) error {
	if r.leaveToPlugin(plan, client) {
		return nil
	}
	to, err := r.targetOf(ctx, client)
	if err != nil {
		return err
	}
	want := clients.Registration{Launcher: to.launcher, Events: client.Events(r.StopTimeout)}
	if r.Scope == clients.User {
		want.Events = []clients.Event{client.GuardEvent()}
	}
	want.Sandbox = r.sandboxFor(client)
	edit, err := r.prepare(client, to.file, want)
	if err != nil {
		return err
	}
	apply := func() error {
		if err := r.updateExclusion(to); err != nil {
			return err
		}
		return edit.apply()
	}
	if edit.changes() {
		plan.add(client.Name(), apply, "hooks registered in %s%s", r.show(to.file), r.remarkOn(to))
	} else {
		plan.add(client.Name(), apply, "%s is up to date", r.show(to.file))
	}
	r.noteObstacles(plan, client, to)
	r.noteSandbox(plan, client, want.Sandbox)
	// Left in place, the personal entries would fire beside the shared ones.
	personal := client.SettingsPath(r.Root, clients.Personal)
	if client.PersonalFile != "" && r.Scope != clients.User && personal != to.file {
		if err := r.clear(ctx, plan, client, personal); err != nil {
			return err
		}
	}
	if err := errors.Join(r.updateCopies(ctx, plan, client, want), r.updateRelay(plan, client, want)); err != nil {
		return err
	}
	r.addWorktreeFolder(plan, client)
	if next := r.nextStep(client); next != "" && edit.changes() {
		plan.add(client.Name(), nil, "next: %s", next)
	}
	return nil
}

// targetOf chooses the file, and how its entries start turngate. A file that gets committed names no path.
func (r Request) targetOf(ctx context.Context, client *clients.Profile) (target, error) {
	file, shared := r.destination(client)
	if !filepath.IsAbs(file) {
		return target{}, fmt.Errorf("cannot tell where %s keeps your settings; set HOME", client.Name())
	}
	to := target{file: file, launcher: clients.Launcher{PinnedByNpm: clients.PinsWithNpm(r.manifest())}}
	if r.Scope != clients.User {
		if r.isUserFile(client, file) {
			return target{}, fmt.Errorf(
				"%s applies to all your projects; run this in a project, or use --user for the guard alone", file)
		}
		to.place, to.rel = locate(ctx, r.Root, file)
	}
	if !shared && to.place != tracked {
		to.launcher = personalLauncher(r.Program)
	}
	return to, nil
}

func personalLauncher(program string) clients.Launcher {
	return clients.Launcher{Program: filepath.ToSlash(program), Windows: runtime.GOOS == "windows"}
}

// destination is the scope's file, unless the project has shared entries: a second set would fire as well.
func (r Request) destination(client *clients.Profile) (file string, shared bool) {
	if r.Scope == clients.Personal {
		for _, s := range client.Loaded(r.Root) {
			hasPortableEntries := s.Scope != clients.User && s.Portable()
			isUsedSharedFile := s.Scope == clients.Shared && s.HasHooks()
			if hasPortableEntries || isUsedSharedFile {
				return s.Path, true
			}
		}
	}
	return client.SettingsPath(r.Root, r.Scope), r.Scope == clients.Shared
}

// isUserFile says whether a project's file is the user's own too, as it is when the project is the home folder.
func (r Request) isUserFile(client *clients.Profile, file string) bool {
	user := client.SettingsPath(r.Root, clients.User)
	samePlace := filepath.Base(file) == filepath.Base(user) && SameFile(filepath.Dir(file), filepath.Dir(user))
	return samePlace || followLinks(file) == followLinks(user)
}

// updateExclusion keeps a file that names a path out of git, and lets a portable one in.
func (r Request) updateExclusion(to target) error {
	switch {
	case to.place == outsideGit:
		return nil
	case to.launcher.Portable():
		return setExcluded(r.Root, to.rel, false)
	case to.place == untracked:
		return setExcluded(r.Root, to.rel, true)
	default:
		return nil
	}
}

func (r Request) remarkOn(to target) string {
	switch {
	case to.launcher.PinnedByNpm:
		return " (commit it; the hooks start the version that package.json pins)"
	case to.launcher.Portable():
		return " (commit it; the hooks look for turngate on PATH)"
	case r.Scope == clients.User:
		return " (the guard alone)"
	case to.place == untracked:
		return " (kept out of git)"
	default:
		return ""
	}
}

// noteObstacles tells the user what would keep the entries from working, and is not install's to change.
func (r Request) noteObstacles(plan *Plan, client *clients.Profile, to target) {
	name, file := client.Name(), r.show(to.file)
	if s, _ := client.ReadSettings(r.Scope, to.file); s.Rejection != "" {
		plan.add(name, nil, "next: %s will not load %s, as %s", name, file, s.Rejection)
	}
	if !to.launcher.Portable() {
		return
	}
	recorded := r.Root.InGit() && canRecord(r.Program)
	if _, err := exec.LookPath(clients.Marker); err != nil && !recorded {
		plan.add(name, nil, "next: put %s on your PATH, or these hooks will not find it", filepath.Dir(r.Program))
	}
	if to.place == ignored && !isExcluded(r.Root, to.rel) {
		plan.add(name, nil, `next: git ignores %s; add it with "git add -f"`, file)
	}
}

// addWorktreeFolder makes the folder that some clients need in a worktree before they load the main checkout's file.
func (r Request) addWorktreeFolder(plan *Plan, client *clients.Profile) {
	folder := filepath.Join(r.Root.Top, client.Folder)
	needed := client.WorktreeNeedsFolder && r.Scope == clients.Personal && r.Root.Linked()
	if needed && !fspath.Lexists(folder) {
		create := func() error { return os.Mkdir(folder, 0o755) }
		plan.add(client.Name(), create, "made %s here, without which a worktree loads no hooks", client.Folder)
	}
}

func (r Request) nextStep(client *clients.Profile) string {
	if r.Scope == clients.User {
		return client.NextStepForUser
	}
	return client.NextStep
}

func (r Request) uninstallClient(ctx context.Context, plan *Plan, client *clients.Profile) error {
	files := []string{client.SettingsPath(r.Root, r.Scope)}
	if r.Scope == clients.Personal {
		files = append(files, client.SettingsPath(r.Root, clients.Shared))
		// What is committed in another worktree is that branch's own.
		for _, other := range r.Root.Worktrees() {
			file := client.SettingsPath(other, clients.Personal)
			if s, _ := client.ReadSettings(clients.Personal, file); s.HasHooks() && !s.Portable() {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if r.Scope != clients.User && r.isUserFile(client, file) {
			continue
		}
		if err := r.clear(ctx, plan, client, file); err != nil {
			return err
		}
	}
	if r.Scope != clients.Personal {
		return nil
	}
	return errors.Join(r.clearCopies(ctx, plan, client), r.updateRelay(plan, client, clients.Registration{}))
}

// clear plans the removal of turngate's entries from one file.
func (r Request) clear(ctx context.Context, plan *Plan, client *clients.Profile, file string) error {
	s, _ := client.ReadSettings(r.Scope, file)
	if s.Err != nil && !strings.Contains(clients.TextOf(file), clients.Marker) {
		return nil
	}
	edit, err := r.prepare(client, file, clients.Registration{})
	if err != nil || !edit.changes() {
		return err
	}
	place, rel := locate(ctx, r.Root, file)
	apply := func() error {
		if err := edit.apply(); err != nil || rel == "" {
			return err
		}
		return setExcluded(r.Root, rel, false)
	}
	remark := ""
	if place == tracked {
		remark = " (git tracks this file)"
	}
	plan.add(client.Name(), apply, "hooks removed from %s%s", r.show(file), remark)
	return nil
}
