package checkout

import (
	"io/fs"
	"slices"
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
	for data := make([]byte, 0, 2048); ; data = slices.Grow(data, 1) {
		n, err := syscall.Read(file, data[len(data):cap(data)])
		if err != nil {
			return "", &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if data = data[:len(data)+n]; n == 0 || len(data) > limit {
			return string(data), nil
		}
	}
}
