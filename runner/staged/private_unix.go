//go:build unix

package staged

import "golang.org/x/sys/unix"

func isPrivateFolder(dir string) bool {
	var info unix.Stat_t
	return unix.Lstat(dir, &info) == nil && info.Mode&(unix.S_IFMT|0o077) == unix.S_IFDIR && int(info.Uid) == unix.Getuid()
}
