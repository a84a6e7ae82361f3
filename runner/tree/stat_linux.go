package tree

import "golang.org/x/sys/unix"

const openToSearch = unix.O_PATH

// identity changes when a name is given to another file, and not when the file is written. The inode
// alone would not do, as a freed one is the first to be used again.
func (c *cursor) identity(path string) Stamp {
	fd, rest := c.reach(path)
	var info unix.Statx_t
	if unix.Statx(fd, rest, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME, &info) != nil {
		return Stamp{}
	}
	return Stamp{Inode: info.Ino, Ctime: info.Btime.Sec*1e9 + int64(info.Btime.Nsec)}
}

// stampsFolders says whether the file system is known to move a folder's stamp whenever a name in it
// changes. FAT does not, and shared or remote folders may not.
func stampsFolders(path string) bool {
	const zfs = 0x2fc12fc1
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
		unix.OVERLAYFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}
