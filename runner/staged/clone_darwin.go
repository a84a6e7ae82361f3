package staged

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// cloneFile makes a new file that shares the blocks of another on APFS, and is a plain copy elsewhere.
func cloneFile(from, to string, perm fs.FileMode) error {
	if unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil {
		return nil
	}
	return copyBytes(from, to, perm)
}
