//go:build unix

package clients

import (
	"os"
	"syscall"
)

// belongsToAnother says that a file exists, and that another user owns it.
func belongsToAnother(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) != os.Geteuid()
}
