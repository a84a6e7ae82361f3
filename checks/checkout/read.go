package checkout

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// ReadSmall reads a file, or as much as shows that it is longer than limit. It is for the files that
// every tool call reads: an os.File would start the runtime's poller, which costs more than the read.
func ReadSmall(path string, limit int) (string, error) {
	// Without O_NONBLOCK, a named pipe in the file's place would hang every tool call.
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(file)
	data := make([]byte, 0, 2048)
	for {
		n, err := syscall.Read(file, data[len(data):cap(data)])
		if err != nil {
			return "", &fs.PathError{Op: "read", Path: path, Err: err}
		}
		data = data[:len(data)+n]
		if n == 0 || len(data) > limit {
			return string(data), nil
		}
		data = slices.Grow(data, 1)
	}
}

// readPath reads a one-line file that names another place, after a prefix and relative to the resolved
// folder base. It returns "" if there is none.
func readPath(file, prefix, base string) string {
	text, err := ReadSmall(file, 1<<16)
	path, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if err != nil || !ok || path == "" {
		return ""
	}
	if path == "../.." { // the usual commondir, which needs no system call
		return filepath.Dir(filepath.Dir(base))
	}
	return resolveFrom(base, path)
}
