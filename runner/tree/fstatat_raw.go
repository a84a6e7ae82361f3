//go:build linux && (amd64 || arm64)

package tree

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// fstatat is unix.Fstatat without its copy of the path on the heap and its visit to the scheduler,
// which together are a tenth of a scan.
func fstatat(fd int, path string, info *unix.Stat_t, flags int) error {
	var name [128]byte
	if copy(name[:], path) == len(name) {
		return unix.Fstatat(fd, path, info, flags)
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_NEWFSTATAT,
		uintptr(fd), uintptr(unsafe.Pointer(&name)), uintptr(unsafe.Pointer(info)), uintptr(flags), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
