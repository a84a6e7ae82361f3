//go:build unix

package staged

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// openFlags spares Go four system calls a file, with which it would try to make the file non-blocking itself.
const openFlags = unix.O_NONBLOCK

// isPrivateFolder says whether a folder is the user's own, and closed to everybody else.
func isPrivateFolder(dir string) bool {
	var info unix.Stat_t
	if unix.Lstat(dir, &info) != nil {
		return false
	}
	return info.Mode&(unix.S_IFMT|0o077) == unix.S_IFDIR && int(info.Uid) == unix.Getuid()
}

// deleteCommand deletes a folder, read-only parts included, in a process that may outlive this one.
func deleteCommand(name string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", `rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }`, "sh", name)
	cmd.Env = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}
