//go:build (e2e || bench) && linux

// Package pinned installs exact versions of the npm packages that tests and benchmarks run.
package pinned

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Arch is this machine's processor as npm spells it.
func Arch() string { return strings.Replace(runtime.GOARCH, "amd64", "x64", 1) }

// Install returns a node_modules folder under cache that holds the packages, each given as NAME@VERSION.
// natives are paths in it that must exist: npm carries on when an optional package fails to download,
// and native programs come in such packages.
func Install(cache string, packages, natives []string) (string, error) {
	name := "npm"
	for _, spec := range packages {
		name += "-" + spec[strings.LastIndex(spec, "@")+1:]
	}
	// A folder by this name is always complete.
	modules := filepath.Join(cache, name, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		return modules, nil
	}
	partial, err := os.MkdirTemp(cache, "partial")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	npm := exec.Command("npm", append([]string{
		"install", "--prefix", partial, "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund",
	}, packages...)...)
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	for _, native := range natives {
		if _, err := os.Stat(filepath.Join(partial, "node_modules", native)); err != nil {
			return "", err
		}
	}
	if err := os.Rename(partial, filepath.Dir(modules)); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return modules, nil
}
