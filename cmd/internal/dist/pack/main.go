// Pack is the part of "make dist" that makes packages of the built binaries.
//
// Usage: pack VERSION DIR OS/ARCH...
//
// It reads each binary from DIR/turngate_VERSION_OS_ARCH, and writes to DIR.
package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"turngate/cmd/internal/dist"
	"turngate/cmd/internal/packaged"
)

func main() {
	if err := pack(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(args []string) error {
	if len(args) < 3 {
		return errors.New("usage: pack VERSION DIR OS/ARCH [OS/ARCH ...]")
	}
	release, dir := dist.Release{Version: args[0]}, args[1]
	for _, name := range args[2:] {
		system, arch, _ := strings.Cut(name, "/")
		platform := packaged.Platform{OS: system, Arch: arch}
		folder := strings.Join([]string{"turngate", release.Version, system, arch}, "_")
		binary, err := os.ReadFile(filepath.Join(dir, folder, path.Base(platform.Binary())))
		if err != nil {
			return err
		}
		release.Builds = append(release.Builds, dist.Build{Platform: platform, Binary: binary})
	}
	return release.Write(dir)
}
