package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"turngate/hookio"
)

// CodexApproval is the step without which Codex runs none of the hooks.
const CodexApproval = `start codex here, trust the folder and approve the hooks (/hooks); until then "codex exec" skips them without a word`

func (r Request) installClient(ctx context.Context, plan *Plan, client hookio.Client) error {
	file, portable := r.destination(client)
	if !filepath.IsAbs(file) {
		return fmt.Errorf("cannot tell where %s keeps your settings; set HOME", client)
	}
	if r.Scope != User && r.isUserFile(client, file) {
		return fmt.Errorf("%s applies to all your projects; run this in a project, or use --user for the guard alone", file)
	}
	place, rel := outsideGit, ""
	if r.Scope != User {
		place, rel = locate(ctx, r.Root, file)
	}
	how := launcher{filepath.ToSlash(r.Program), runtime.GOOS == "windows"}
	remark := ""
	switch {
	case portable || place == tracked:
		how, remark = launcher{}, " (commit it; the hooks look for turngate on PATH)"
	case r.Scope == User:
		remark = " (the guard alone)"
	case place == untracked:
		remark = " (kept out of git)"
	}
	events := Events(client, r.StopTimeout)
	if r.Scope == User {
		events = []Event{eventOf(client, hookio.BeforeTool)}
	}
	edit, err := r.prepare(client, file, how.entries(client, events))
	if err != nil {
		return err
	}
	apply := func() error {
		if rel != "" && (how.program == "" || place == untracked) {
			if err := setExcluded(r.Root, rel, how.program != ""); err != nil {
				return err
			}
		}
		return edit.apply()
	}
	if edit.changes() {
		plan.add(string(client), apply, "hooks registered in %s%s", r.show(file), remark)
	} else {
		plan.add(string(client), apply, "%s is up to date", r.show(file))
	}
	if s, _ := ReadSettings(client, r.Scope, file); s.Rejection() != "" {
		plan.add(string(client), nil, "next: %s will not load %s, as %s", client, r.show(file), s.Rejection())
	}
	if _, err := exec.LookPath(marker); err != nil && how.program == "" && (!r.Root.InGit() || !canRecord(r.Program)) {
		plan.add(string(client), nil, "next: put %s on your PATH, or these hooks will not find it", filepath.Dir(r.Program))
	}
	if how.program == "" && place == ignored && !isExcluded(r.Root, rel) {
		plan.add(string(client), nil, `next: git ignores %s; add it with "git add -f"`, r.show(file))
	}
	// Left in place, the personal entries would fire beside the shared ones.
	if personal := settingsPath(r.Root, client, Personal); client == hookio.Claude && r.Scope != User && personal != file {
		if err := r.clear(ctx, plan, client, personal); err != nil {
			return err
		}
	}
	r.advise(plan, client, edit.changes())
	return nil
}

// destination keeps to a project's shared entries where it has them: a second set would fire as well.
func (r Request) destination(client hookio.Client) (file string, portable bool) {
	if r.Scope == Personal {
		for _, s := range Loaded(r.Root, client) {
			if s.Scope != User && s.Portable() || s.Scope == Shared && len(s.Hooks) > 0 {
				return s.Path, true
			}
		}
	}
	return settingsPath(r.Root, client, r.Scope), r.Scope == Shared
}

func (r Request) isUserFile(client hookio.Client, file string) bool {
	user := settingsPath(r.Root, client, User)
	return followLinks(file) == followLinks(user) || filepath.Base(file) == filepath.Base(user) && SameFile(filepath.Dir(file), filepath.Dir(user))
}

func (r Request) advise(plan *Plan, client hookio.Client, changed bool) {
	subject := string(client)
	if client == hookio.Codex && r.Scope != User && r.Root.Linked() {
		if folder := filepath.Join(r.Root.Top, folderName(client)); !exists(folder) && r.Scope == Personal {
			plan.add(subject, func() error { return os.Mkdir(folder, 0o755) }, "made .codex here, without which a worktree loads no hooks")
		}
	}
	switch {
	case !changed:
	case client == hookio.Codex:
		plan.add(subject, nil, "next: %s", CodexApproval)
	case client == hookio.Gemini && r.Scope != User:
		plan.add(subject, nil, "next: start gemini at the top of this checkout and trust the folder; in a subfolder it loads no project hooks")
	}
}

func (r Request) uninstallClient(ctx context.Context, plan *Plan, client hookio.Client) error {
	files := []string{settingsPath(r.Root, client, r.Scope)}
	if r.Scope == Personal {
		files = append(files, settingsPath(r.Root, client, Shared))
		// What is committed in another worktree is that branch's own.
		for _, other := range r.Root.Worktrees() {
			file := settingsPath(other, client, Personal)
			if s, _ := ReadSettings(client, Personal, file); len(s.Hooks) > 0 && !s.Portable() {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if r.Scope != User && r.isUserFile(client, file) {
			continue
		}
		if err := r.clear(ctx, plan, client, file); err != nil {
			return err
		}
	}
	return nil
}

// clear plans the removal of turngate's entries from one file.
func (r Request) clear(ctx context.Context, plan *Plan, client hookio.Client, file string) error {
	if s, _ := ReadSettings(client, r.Scope, file); s.Err != nil && !fileContains(file, marker) {
		return nil
	}
	edit, err := r.prepare(client, file, nil)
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
	plan.add(string(client), apply, "hooks removed from %s%s", r.show(file), remark)
	return nil
}
