//go:build wine

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	shellPackage = "m2-bash=5.2.037.2"
	linker       = "x86_64-w64-mingw32-ld"
	assembler    = "x86_64-w64-mingw32-as"
)

// A prefix is the folder in which Wine keeps a Windows installation.
type prefix string

func (p prefix) drive() string { return filepath.Join(string(p), "drive_c") }

func (p prefix) environment() []string {
	return []string{
		"WINEPREFIX=" + string(p),
		`WINEPATH=C:\bin;C:\msys\usr\bin`,
		"WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=", // no downloads, and no entries in the user's menu
		"LC_ALL=C.UTF-8",                                         // by which Wine reads file names
	}
}

// openPrefix starts Wine, after installing into the user's cache whatever is not there yet.
func openPrefix() (prefix, error) {
	if err := findTools(); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	p := prefix(filepath.Join(cache, "turngate-wine"))
	if err := os.MkdirAll(string(p), 0o700); err != nil {
		return "", err
	}
	for _, step := range []func() error{p.start, p.addRandomLibrary, p.addShell} {
		if err := step(); err != nil {
			p.stop()
			return "", err
		}
	}
	return p, nil
}

// findTools names all that is missing and that only the user can install.
func findTools() error {
	tools := []struct{ program, source string }{
		{program: "wine", source: "Debian's wine and wine64"},
		{program: "wineserver", source: "Debian's wine"},
		{program: linker, source: "Debian's binutils-mingw-w64-x86-64"},
		{program: "micromamba", source: "conda-forge; it fetches MSYS2's sh"},
		{program: "git", source: "Debian's git"},
	}
	var missing []string
	for _, tool := range tools {
		if _, err := exec.LookPath(tool.program); err != nil {
			missing = append(missing, fmt.Sprintf("  %s (from %s)", tool.program, tool.source))
		}
	}
	if len(missing) > 0 {
		return errors.New("not on PATH:\n" + strings.Join(missing, "\n"))
	}
	return nil
}

// start brings Wine's services up with no output, as they would hold a pipe open for as long as they run.
func (p prefix) start() error {
	p.stop() // what an interrupted run has left
	for _, argv := range [][]string{{"wineserver", "--persistent=60"}, {"wine", "wineboot"}} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), p.environment()...)
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s in %s: %w", strings.Join(argv, " "), p, err)
		}
	}
	return nil
}

// stop ends every process of this prefix, and of no other.
func (p prefix) stop() {
	_ = execute(p.environment(), "wineserver", "--kill") // it fails if none is running
	_ = execute(p.environment(), "wineserver", "--wait")
}

// addRandomLibrary links the library from which Go takes random numbers, and which Wine 8 lacks.
func (p prefix) addRandomLibrary() error {
	library := filepath.Join(p.drive(), "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(library); err == nil {
		return nil
	}
	object, exports := filepath.Join(string(p), "empty.o"), filepath.Join(string(p), "exports.def")
	if err := os.WriteFile(exports, []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o600); err != nil {
		return err
	}
	if err := execute(nil, assembler, "-o", object, os.DevNull); err != nil {
		return err
	}
	return execute(nil, linker, "--shared", "-e", "0", "-o", library, object, exports)
}

// addShell installs MSYS2's sh as C:\msys\usr\bin\sh.exe.
func (p prefix) addShell() error {
	msys, download := filepath.Join(p.drive(), "msys"), filepath.Join(string(p), "download")
	if _, err := os.Stat(msys); err == nil {
		return nil
	}
	if err := os.RemoveAll(download); err != nil {
		return err
	}
	err := execute([]string{"CONDA_OVERRIDE_WIN=10"}, "micromamba", "create", "--yes", "--quiet", "--prefix", download,
		"--platform", "win-64", "--channel", "conda-forge", shellPackage)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(download, "Library", "tmp"), 0o700); err != nil {
		return err
	}
	return os.Rename(filepath.Join(download, "Library"), msys)
}
