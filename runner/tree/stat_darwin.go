package tree

import "golang.org/x/sys/unix"

const openToSearch = unix.O_RDONLY

// identity changes when a name is given to another file, and not when the file is written.
func (c *cursor) identity(path string) Stamp {
	fd, rest := c.reach(path)
	var info unix.Stat_t
	if unix.Fstatat(fd, rest, &info, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return Stamp{}
	}
	return Stamp{Inode: info.Ino, Ctime: info.Btim.Nano()}
}

// stampsFolders says whether the file system is known to move a folder's stamp whenever a name in it changes.
func stampsFolders(path string) bool {
	var info unix.Statfs_t
	return unix.Statfs(path, &info) == nil && unix.ByteSliceToString(info.Fstypename[:]) == "apfs"
}
