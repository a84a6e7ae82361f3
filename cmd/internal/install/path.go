package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/hookio"
	"turngate/runner/git"
	"turngate/runner/state"
)

// savePath writes the record by which a checkout counts as installed.
func savePath(root checkout.Checkout) error {
	// A relative entry would mean another folder to each check.
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	path := strings.Join(dirs, string(filepath.ListSeparator))
	if saved, ok := state.Load[string](root.InstallRecord()); ok && saved == path {
		return nil
	}
	return state.Save(root.InstallRecord(), path)
}

// leavesHooks says whether any of the project's hooks is left after an uninstall: git's, or a client's in any worktree.
func (r Request) leavesHooks(ctx context.Context) bool {
	root := r.Root
	if !r.Git && root.InGit() {
		if hook, _ := FindGitHook(ctx, root); hook.Own || hook.Calls {
			return true
		}
	}
	for _, worktree := range root.Worktrees() {
		for _, client := range Clients() {
			for _, settings := range Loaded(worktree, client) {
				// What is committed in another worktree is that branch's own.
				counts := settings.Scope != User && (worktree == root || !settings.Portable())
				if counts && len(settings.Hooks) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// ProgramKey is the git setting by which shared entries find the binary when it is not on the client's PATH.
const ProgramKey = "turngate.program"

// RecordedProgram is the value of ProgramKey in this clone, or "".
func RecordedProgram(ctx context.Context, root checkout.Checkout) string {
	out, _ := git.Run(ctx, root.Top, "config", "--local", ProgramKey) // fails if there is none
	return strings.TrimRight(string(out), "\r\n")
}

// recordProgram keeps ProgramKey for as long as the project has shared entries. program is empty under uninstall.
func recordProgram(ctx context.Context, root checkout.Checkout, program string) (err error) {
	if !root.InGit() {
		return nil
	}
	needed := slices.ContainsFunc(Clients(), func(client hookio.Client) bool {
		return slices.ContainsFunc(Loaded(root, client), Settings.Portable)
	})
	switch recorded := RecordedProgram(ctx, root); {
	case !needed && recorded != "":
		_, err = git.Run(ctx, root.Top, "config", "--local", "--unset-all", ProgramKey)
	case needed && canRecord(program) && recorded != filepath.ToSlash(program):
		_, err = git.Run(ctx, root.Top, "config", "--local", "--replace-all", ProgramKey, filepath.ToSlash(program))
	}
	return err
}

// canRecord turns down a path that env would take for a variable.
func canRecord(program string) bool { return program != "" && !strings.Contains(program, "=") }

// Self is the full path by which hooks should start this binary.
func Self() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where this binary is: %w", err)
	}
	// A package manager's link outlives the versioned file that it points to.
	if called, err := exec.LookPath(os.Args[0]); err == nil && SameFile(called, binary) {
		if absolute, err := filepath.Abs(called); err == nil {
			binary = absolute
		}
	}
	dir := filepath.Dir(binary)
	if filepath.Base(dir) == "exe" && strings.Contains(dir, "go-build") || strings.HasSuffix(dir, "-d") && filepath.Base(filepath.Dir(filepath.Dir(dir))) == "go-build" {
		return "", errors.New(`"go run" leaves no binary for hooks to start; use "go install" and run that one`)
	}
	return binary, nil
}

// SameFile says whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
