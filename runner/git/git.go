// Package git runs git on a named checkout, whichever repository the environment points at.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
)

// IsRepositoryVariable says whether a NAME=value entry ties git to one repository. Git sets these for
// its hooks, and a test that runs git init with them in place corrupts the user's repository.
func IsRepositoryVariable(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE",
		"GIT_INTERNAL_SUPER_PREFIX", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS":
		return true
	}
	return false
}

// Command prepares git to run in dir without optional locks. Append to its Env to add variables.
// Git finds the repository from dir, unless that is the top of a checkout which only the environment names.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), IsRepositoryVariable), "GIT_OPTIONAL_LOCKS=0")
	if named, ok := checkout.FromEnvironment(); ok && named.Top == dir {
		cmd.Env = append(cmd.Env, "GIT_DIR="+named.GitDir, "GIT_WORK_TREE="+named.Top)
	}
	cmd.WaitDelay = time.Second // a daemon that git starts may keep its output open
	return cmd
}

// Output runs a Command. Its error holds what git said.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		args := cmd.Args[1:]
		for len(args) > 2 && args[0] == "-c" {
			args = args[2:]
		}
		subcommand := strings.Join(args[:min(2, len(args))], " ")
		return out, fmt.Errorf("git %s: %w: %s", subcommand, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Search is Output for a command such as grep, whose exit code 1 only says that it found nothing.
func Search(cmd *exec.Cmd) (out []byte, found bool, err error) {
	out, err = Output(cmd)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 {
		return nil, false, nil
	}
	return out, err == nil, err
}

// Run is Output of Command.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return Output(Command(ctx, dir, args...))
}

// Fields splits what git prints under -z.
func Fields(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
