package excerpt

import (
	"path/filepath"
	"slices"
	"strings"
)

// namesIn returns what a tool's complaint is about: the quoted text, or else the words that look like files.
// subject is the text that stood in the last gap of the complaint's pattern, and may be empty.
func namesIn(body, subject string) []string {
	if names := quotedIn(body); names != nil {
		return names
	}
	var names []string
	if subject = strings.TrimRight(subject, ". "); isName(subject) {
		names = append(names, subject)
	}
	for i, word := range strings.Fields(body) {
		isSpeaker := i == 0 && strings.HasSuffix(word, ":")
		word = strings.TrimRight(strings.TrimLeft(word, "(["), ".,:;)]")
		isBuildFile := len(word) > len("file") && strings.HasSuffix(word, "file") // Makefile, justfile
		isFile := strings.Contains(word, "/") || isFileName(&field{text: word}) || isBuildFile
		if isFile && !isSpeaker && isName(word) {
			names = append(names, word)
		}
	}
	return names
}

// quotedIn returns the names that stand between quotes in text.
func quotedIn(text string) []string {
	var names []string
	for word := range strings.FieldsSeq(text) {
		opens, closes := quoteEnds(word)
		name := strings.Trim(strings.TrimRight(word, ".,:;)?"), "'\"`‘’")
		if opens && closes && isName(name) {
			names = append(names, name)
		}
	}
	return names
}

func isName(text string) bool {
	return hashLetters(text) != 0 && !strings.ContainsAny(text, " \t") && !strings.Contains(text, "://")
}

// missingNames gathers the names of all symptoms, each once. A path inside top is made relative to it.
func missingNames(symptoms []symptom, top string) []string {
	var names []string
	for _, found := range symptoms {
		for _, name := range found.names {
			if filepath.IsAbs(name) && isInside(top, name) {
				relative, _ := filepath.Rel(top, name)
				name = filepath.ToSlash(relative)
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
