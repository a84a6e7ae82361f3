package excerpt

import (
	"slices"
	"strconv"
	"strings"
)

const maxCitations = 512

// A citation is a line of a failed test's report that names a place in the project.
//
// Two assertions of one test may fail with the same message, and then only their line numbers differ. So do those of
// one assertion after an edit above it. The statement that stands at the place tells the two cases apart.
type citation struct {
	failure   uint64 // the identity of the block
	text      string
	goPackage string // the import path, since `go test` names a file without its folder; empty until it is known
}

// cite notes that the failure with this identity names the place on l.
func (s *signature) cite(failure uint64, l *line) {
	const longest = 256
	if l.inProject() && len(s.citations) < maxCitations {
		text := strings.Clone(l.body[:min(len(l.body), longest)])
		s.citations = append(s.citations, citation{failure: failure, text: text})
	}
}

// endGoPackage gives its import path to the citations of a Go package that has just failed.
func (s *signature) endGoPackage(importPath string) {
	importPath = strings.Clone(importPath)
	for i := len(s.citations) - 1; i >= 0 && s.citations[i].goPackage == ""; i-- {
		s.citations[i].goPackage = importPath
	}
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
		keyword = keyword[:span(keyword, isLetter)]
		if !isAmong(keyword, "if elif else for while with try switch select case default match") {
			break
		}
		hash, depth = hashText(hash, text), indent
	}
	return mix(hash, twins)
}
