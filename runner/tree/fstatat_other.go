//go:build darwin || (linux && !amd64 && !arm64)

package tree

import "golang.org/x/sys/unix"

func fstatat(fd int, path string, info *unix.Stat_t, flags int) error {
	return unix.Fstatat(fd, path, info, flags)
}
