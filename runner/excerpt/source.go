package excerpt

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	maxCitations   = 512
	maxSourceBytes = 1 << 20
)

// A citation is a line of a failed test's report that names a place in the project.
//
// Two assertions of one test may fail with the same message, and then only their line numbers differ. So do those of
// one assertion after an edit above it. The statement that stands at the place tells the two cases apart.
type citation struct {
	failure   uint64 // the identity of the block
	text      string
	goPackage string // the import path, since `go test` names a file without its folder; empty until it is known
}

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

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return folder != "" && err == nil && filepath.IsLocal(relative)
}

// hashCitation hashes the statement that cited names. It reports false if the statement cannot be read.
func (r *sourceReader) hashCitation(c *classifier, cited citation) (uint64, bool) {
	c.scan(cited.text)
	place, ok := locate(c.fields)
	if !ok {
		return 0, false
	}
	position := c.fields[place.last].text
	if place.first == place.last {
		position = strings.TrimLeft(position[len(place.path):], ":([")
	}
	number, _ := strconv.Atoi(position[:span(position, isDigit)])
	path := strings.Trim(place.path[strings.LastIndexByte(place.path, '(')+1:], `"',`)
	lines := r.lines(strings.TrimPrefix(path, "file://"), cited.goPackage)
	if number < 1 || number > len(lines) {
		return 0, false
	}
	return mix(cited.failure, hashStatement(lines[:number])), true
}

// hashStatement identifies the last of lines within its function: by its text, by the conditions and loops around it,
// and by how many lines above it in the function have the same text.
func hashStatement(lines []string) uint64 {
	last := lines[len(lines)-1]
	statement, depth := strings.TrimSpace(last), span(last, isSpace)
	hash := hashText(0, statement)
	var twins uint64
	for _, above := range slices.Backward(lines[:len(lines)-1]) {
		text, indent := strings.TrimSpace(above), span(above, isSpace)
		if text == statement {
			twins++
		}
		if text == "" || indent >= depth || hasAnyPrefix(text, "//", "#") {
			continue
		}
		keyword := strings.TrimLeft(text, "} ")
		if !isAmong(keyword[:span(keyword, isLetter)], "if elif else for while with try switch select case default match") {
			break
		}
		hash, depth = hashText(hash, text), indent
	}
	return mix(hash, twins)
}
