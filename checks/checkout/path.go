package checkout

import (
	"hash/fnv"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"turngate/checks/fspath"
)

// Within gives the slash path from top to an absolute path, if that is top (".") or inside it.
func Within(top, absolute string) (string, bool) {
	rel, err := filepath.Rel(top, absolute)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// PathID is a short file name that stands for a path. Stored files are named by it, so it must never change.
func PathID(path string) string {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// resolve makes a path absolute, and follows symlinks in the part of it that exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// leadsToWorkingDirectory says whether dir is the working directory, or a folder above it, as the kernel
// spells it. Such a path is resolved already, which one system call shows in place of one for each name.
func leadsToWorkingDirectory(dir string) bool {
	if runtime.GOOS == "windows" || dir == "" { // Windows gives back whatever spelling it was given
		return false
	}
	working, err := syscall.Getwd()
	return err == nil && (working == dir || strings.HasPrefix(working, dir+"/"))
}

// resolveFrom is resolve for a path that may be relative to base.
func resolveFrom(base, path string) string { return resolve(fspath.From(base, path)) }
