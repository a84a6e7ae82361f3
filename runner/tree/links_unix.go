//go:build unix

package tree

import "golang.org/x/sys/unix"

// isHardLinked says whether a file has more than one name.
func isHardLinked(path string) bool {
	var info unix.Stat_t
	return unix.Stat(path, &info) == nil && info.Nlink > 1
}
