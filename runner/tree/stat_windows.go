package tree

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A cursor serves one goroutine. Windows has no cheaper way to a file than its whole path.
type cursor struct {
	top    string
	buffer []byte
}

func (c *cursor) close() {}

func (c *cursor) approach([]string) {}

func (c *cursor) stat(path string, follow bool) (Stamp, kind, error) {
	return statPath(absolute(c.top, strings.TrimSuffix(path, "/")), follow)
}

// identity changes when a name is given to another file: NTFS counts the uses of a file's number in it.
func (c *cursor) identity(path string) Stamp {
	stamp, _, _ := c.stat(path, false)
	return Stamp{Inode: stamp.Inode}
}

// stampsFolders is false, as Windows may put off updating a folder's times.
func stampsFolders(string) bool { return false }

// statPath opens the file, since os.Stat gives neither its change time nor its number.
func statPath(path string, follow bool) (Stamp, kind, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return Stamp{}, absent, err
	}
	flags := uint32(windows.FILE_FLAG_BACKUP_SEMANTICS)
	if !follow {
		flags |= windows.FILE_FLAG_OPEN_REPARSE_POINT
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return Stamp{}, absent, err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var info windows.ByHandleFileInformation
	var basic struct {
		created, accessed, written, changed windows.Filetime
		_                                   uint64
	}
	var tag struct{ _, reparse uint32 }
	err = windows.GetFileInformationByHandle(handle, &info)
	if err == nil {
		err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo,
			(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	}
	if err == nil && info.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 {
		err = windows.GetFileInformationByHandleEx(handle, windows.FileAttributeTagInfo,
			(*byte)(unsafe.Pointer(&tag)), uint32(unsafe.Sizeof(tag)))
	}
	if err != nil {
		return Stamp{}, absent, err
	}
	stamp := Stamp{
		Size:  int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Mtime: basic.written.Nanoseconds(),
		Ctime: basic.changed.Nanoseconds(),
		Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
	switch {
	case tag.reparse == windows.IO_REPARSE_TAG_SYMLINK || tag.reparse == windows.IO_REPARSE_TAG_MOUNT_POINT:
		return stamp, otherLink, nil
	case info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		return stamp, folder, nil
	default:
		return stamp, file, nil
	}
}
