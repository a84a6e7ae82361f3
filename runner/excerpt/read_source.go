package excerpt

import (
	"os"
	"path/filepath"
	"strings"
)

const maxSourceBytes = 1 << 20

// A sourceReader reads the files that output names. It reads nothing outside the project.
type sourceReader struct {
	top   string
	dir   string              // where the check ran; may be empty
	files map[string][]string // the lines of each path that was asked for; nil if it cannot be read
}

// lines returns the lines of the file that the output calls path, or nil if it is not found.
func (r *sourceReader) lines(path, goPackage string) []string {
	if filepath.IsAbs(path) {
		return r.read(path)
	}
	// Some end of an import path is the package's folder.
	for folder := goPackage; ; _, folder, _ = strings.Cut(folder, "/") {
		for _, base := range []string{r.dir, r.top} {
			if lines := r.read(filepath.Join(base, folder, path)); lines != nil {
				return lines
			}
		}
		if folder == "" {
			return nil
		}
	}
}

func (r *sourceReader) read(path string) []string {
	if lines, ok := r.files[path]; ok {
		return lines
	}
	if r.files == nil {
		r.files = map[string][]string{}
	}
	r.files[path] = nil
	if !isInside(r.top, path) && !isInside(r.dir, path) {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	r.files[path] = strings.Split(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	return r.files[path]
}

// isInside reports whether path is folder or lies in it. Nothing lies in the empty folder.
func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return folder != "" && err == nil && filepath.IsLocal(relative)
}
