//go:build e2e && linux

// Package e2e drives the real Claude Code, Codex CLI, Gemini CLI, Copilot CLI and OpenCode against a scripted model,
// with no hooks but those that turngate install wrote.
//
// The tests run in a network namespace that has only loopback. Each client gets a bare environment, a dummy key and
// a home of its own. The file system is not isolated: a scripted call really runs, so it must aim inside its project.
package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	// The product's users are not root, so neither is anything that a story runs.
	ordinaryUser = 1000

	// Set for the copy of this program that runs inside the namespace.
	runDirVariable = "TURNGATE_E2E_RUN"
)

// runDir holds the built binary, in bin, a link to each client, and every project of this run.
func runDir() string { return os.Getenv(runDirVariable) }

func TestMain(m *testing.M) {
	start := prepareAndIsolate
	if runDir() != "" {
		start = func() (int, error) {
			if err := raiseLoopback(); err != nil {
				return 1, err
			}
			return m.Run(), nil
		}
	}
	code, err := start()
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
	}
	os.Exit(code)
}

// prepareAndIsolate does all that needs the network, then runs the tests again without one.
func prepareAndIsolate() (int, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return 1, err
	}
	// Projects go here too: in a temp folder, the guard would let every write pass.
	cache = filepath.Join(cache, "turngate-e2e")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return 1, err
	}
	if cache, err = filepath.EvalSymlinks(cache); err != nil {
		return 1, err
	}
	dir, err := os.MkdirTemp(cache, "run")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	if err := installClients(cache, dir); err != nil {
		return 1, err
	}
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "bin", "turngate"), "turngate/cmd/turngate")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return 1, fmt.Errorf("cannot build turngate: %w\n%s", err, output)
	}

	tests := exec.Command("/proc/self/exe", os.Args[1:]...)
	tests.Env = []string{"PATH=" + os.Getenv("PATH"), runDirVariable + "=" + dir}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = asUser(0)
	tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWNET
	if err := tests.Start(); err != nil {
		return 1, fmt.Errorf("cannot leave the network behind, which takes user namespaces: %w", err)
	}
	if tests.Wait() != nil {
		return 1, nil // the tests have said why
	}
	return 0, nil
}

// asUser starts a process in a user namespace in which the caller has the given id.
func asUser(id int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getegid(), Size: 1}},
	}
}

func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so this is no new network namespace; unset %s", each.Name, runDirVariable)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
