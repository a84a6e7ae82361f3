//go:build linux || darwin

package tree

import (
	"cmp"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// A cursor keeps open the folders above the latest path, which spares the kernel from walking down to
// each file again. It serves one goroutine.
type cursor struct {
	top    string
	open   []openFolder
	buffer []byte
}

type openFolder struct {
	path string
	fd   int
}

func (c *cursor) close() { c.leave(0) }

func (c *cursor) leave(depth int) {
	for _, dir := range c.open[depth:] {
		_ = unix.Close(dir.fd)
	}
	c.open = c.open[:depth]
}

// reach returns the nearest open folder and the rest of the way from there.
func (c *cursor) reach(path string) (fd int, rest string) {
	path = strings.TrimSuffix(path, "/")
	if len(c.open) == 0 && !c.enter(unix.AT_FDCWD, c.top, "") {
		return unix.AT_FDCWD, absolute(c.top, path)
	}
	depth := len(c.open)
	for !strings.HasPrefix(path, c.open[depth-1].path) {
		depth--
	}
	c.leave(depth)
	near := c.open[depth-1]
	return near.fd, cmp.Or(path[len(near.path):], ".")
}

// approach opens the folder of the first of the coming paths, if enough of them lie in it to repay that.
func (c *cursor) approach(coming []string) {
	const enough = 12
	const maxOpen = 8 // for each worker, out of a limit that may be as low as 256
	if len(coming) <= enough {
		return
	}
	dir := coming[0][:strings.LastIndexByte(coming[0], '/')+1]
	isOpen := len(c.open) > 0 && c.open[len(c.open)-1].path == dir
	// Without its slash, the root of the file system would be taken for the top.
	if dir == "" || dir == "/" || isOpen || !strings.HasPrefix(coming[enough], dir) {
		return
	}
	if fd, rest := c.reach(dir); len(c.open) > 0 && len(c.open) < maxOpen {
		c.enter(fd, rest, dir)
	}
}

func (c *cursor) enter(from int, way, path string) bool {
	fd, err := unix.Openat(from, way, openToSearch|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		c.open = append(c.open, openFolder{path, fd})
	}
	return err == nil
}

func (c *cursor) stat(path string, follow bool) (Stamp, kind, error) {
	fd, rest := c.reach(path)
	return statAt(fd, rest, follow)
}

func statPath(path string, follow bool) (Stamp, kind, error) {
	return statAt(unix.AT_FDCWD, path, follow)
}

func statAt(fd int, path string, follow bool) (Stamp, kind, error) {
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follow {
		flags = 0
	}
	var info unix.Stat_t
	if err := fstatat(fd, path, &info, flags); err != nil && errors.Is(err, unix.EINTR) {
		return statAt(fd, path, follow)
	} else if err != nil {
		return Stamp{}, absent, err
	}
	stamp := Stamp{Size: info.Size, Mtime: info.Mtim.Nano(), Ctime: info.Ctim.Nano(), Inode: info.Ino}
	switch info.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		if info.Mode&unix.S_IXUSR != 0 {
			return stamp, program, nil
		}
		return stamp, file, nil
	case unix.S_IFDIR:
		return stamp, folder, nil
	case unix.S_IFLNK:
		return stamp, otherLink, nil
	default:
		return stamp, special, nil
	}
}
