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
	"turngate/cmd/internal/clients"
	"turngate/runner/git"
)

// RecordedProgram is the value of clients.ProgramKey in this clone, or "".
func RecordedProgram(ctx context.Context, root checkout.Checkout) string {
	out, _ := git.Run(ctx, root.Top, "config", "--local", clients.ProgramKey) // fails if there is none
	return strings.TrimRight(string(out), "\r\n")
}

// recordProgram keeps clients.ProgramKey for as long as the project has shared entries.
// The program is empty under uninstall.
func recordProgram(ctx context.Context, root checkout.Checkout, program string) (err error) {
	if !root.InGit() {
		return nil
	}
	needed := slices.ContainsFunc(clients.Installable(), func(client *clients.Profile) bool {
		return slices.ContainsFunc(client.Loaded(root), clients.Settings.Portable)
	})
	recorded, wanted := RecordedProgram(ctx, root), filepath.ToSlash(program)
	switch {
	case !needed && recorded != "":
		_, err = git.Run(ctx, root.Top, "config", "--local", "--unset-all", clients.ProgramKey)
	case needed && canRecord(program) && recorded != wanted:
		_, err = git.Run(ctx, root.Top, "config", "--local", "--replace-all", clients.ProgramKey, wanted)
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
	if isFromGoRun(binary) {
		return "", errors.New(`"go run" leaves no binary for hooks to start; use "go install" and run that one`)
	}
	return binary, nil
}

// isFromGoRun says whether a binary lies where "go run" keeps one, from where it will be removed.
func isFromGoRun(binary string) bool {
	dir := filepath.Dir(binary)
	inWorkFolder := filepath.Base(dir) == "exe" && strings.Contains(dir, "go-build")
	inBuildCache := strings.HasSuffix(dir, "-d") && filepath.Base(filepath.Dir(filepath.Dir(dir))) == "go-build"
	return inWorkFolder || inBuildCache
}
