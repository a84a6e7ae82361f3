package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

const maxFileSize = 4 << 20

// readText returns nil for a missing file.
func readText(path string) (*string, error) {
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

// writeText replaces the file that path leads to, keeping its mode, or removes it if text is nil.
func writeText(path string, text *string, newMode fs.FileMode) error {
	path = followLinks(path)
	if text == nil {
		return os.Remove(path)
	}
	if info, err := os.Stat(path); err == nil {
		newMode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return state.WriteFile(path, []byte(*text), newMode)
}

// followLinks also follows a link whose target does not exist yet.
func followLinks(path string) string {
	for range 40 {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func fileContains(path, part string) bool {
	text, _ := readText(path)
	return text != nil && strings.Contains(*text, part)
}

func sameText(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// Display shortens a path for a message: relative to the top, or to the home folder.
func Display(top, path string) string {
	if rel, ok := checkout.Within(top, path); ok {
		return rel
	}
	if home, err := os.UserHomeDir(); err == nil {
		if rel, ok := checkout.Within(home, path); ok {
			return "~/" + rel
		}
	}
	return path
}
