// Package fspath adds to path/filepath and os what many packages need of a path in the system's own spelling.
// What cannot be read counts as absent.
package fspath

import (
	"os"
	"path/filepath"
)

// Exists says whether a path leads to anything. A symlink that leads nowhere does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Lexists is to Exists as os.Lstat is to os.Stat: a symlink counts, wherever it leads.
func Lexists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir says whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsRegular says whether a path leads to a plain file, which unlike a pipe cannot hang its reader.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsLink says whether a path is itself a symlink, or a junction on Windows.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// Resolve follows symlinks, and leaves a path that leads nowhere as it is.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// From cleans a path that is absolute, and joins any other to dir.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Under gives the path that a slash path names below a folder.
func Under(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

// Upwards lists a folder and all above it, the nearest first.
func Upwards(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
