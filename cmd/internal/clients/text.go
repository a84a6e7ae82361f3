package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const maxFileSize = 4 << 20

// ReadText reads a settings file or a script. It returns nil for a missing file.
// Its errors leave the path out, for the caller to shorten.
func ReadText(path string) (*string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	text := string(data)
	return &text, nil
}

// TextOf is ReadText for a file that is only looked into. One that is missing or cannot be read is empty.
func TextOf(path string) string {
	if text, _ := ReadText(path); text != nil {
		return *text
	}
	return ""
}
