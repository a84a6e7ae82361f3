//go:build wine

// Wine runs the Windows tests on Linux, for "make wine". Its arguments go to the tests.
//
// The build and MSYS2's sh are real. Git is a stand-in: this same package, built for Windows, hands each call to
// the git of the host.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "wine:", err)
		os.Exit(1)
	}
}

func run(testFlags []string) error {
	p, err := openPrefix()
	if err != nil {
		return err
	}
	defer p.stop()
	bin := filepath.Join(p.drive(), "bin")
	builds := [][]string{
		{"build", "-o", filepath.Join(bin, "turngate.exe"), "turngate/cmd/turngate"},
		{"build", "-tags", "wine", "-o", filepath.Join(bin, "git.exe"), "turngate/cmd/internal/wine"},
		{"test", "-c", "-o", filepath.Join(bin, "stories.exe"), "turngate/cmd/internal/wine"},
	}
	for _, args := range builds {
		if err := execute([]string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}, "go", args...); err != nil {
			return err
		}
	}
	if err := p.serveGit(); err != nil {
		return err
	}
	args := slices.Concat([]string{`C:\bin\stories.exe`, "-turngate", `C:\bin\turngate.exe`, "-test.v"}, testFlags)
	return execute(p.environment(), "wine", args...)
}

// execute runs a program with more variables, no input, and this one's output.
func execute(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
	}
	return nil
}
