//go:build unix

package staged

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"

	"turngate/runner/tree"
)

// A folder is an open directory. Asking it about a name spares the kernel the walk from the root,
// which is half the cost of comparing two trees.
type folder struct {
	path string
	fd   int
}

func openFolder(path string) (folder, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err == nil {
			return folder{path: path, fd: fd}, nil
		}
		if !errors.Is(err, unix.EINTR) {
			return folder{}, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

func (f folder) close() { _ = unix.Close(f.fd) }

// names lists the folder, once.
func (f folder) names() ([]string, error) {
	var names []string
	var buffer [8 << 10]byte
	for {
		size, err := unix.ReadDirent(f.fd, buffer[:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "list", Path: f.path, Err: err}
		case size == 0:
			return names, nil
		default:
			_, _, names = unix.ParseDirent(buffer[:size], -1, names)
		}
	}
}

// stat follows no link. It is false if there is nothing of that name.
func (f folder) stat(name string) (item, bool) {
	var info unix.Stat_t
	err := unix.Fstatat(f.fd, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	if errors.Is(err, unix.EINTR) {
		return f.stat(name)
	}
	mode := fs.FileMode(info.Mode).Perm()
	switch info.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	stamp := tree.Stamp{Size: info.Size, Mtime: info.Mtim.Nano(), Ctime: info.Ctim.Nano(), Inode: info.Ino}
	return item{name: name, mode: mode, stamp: stamp}, err == nil
}
