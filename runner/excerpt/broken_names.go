package excerpt

import (
	"path/filepath"
	"slices"
	"strings"
)

// namesIn returns what a tool's complaint is about: the first quoted name, or else the subject, or else the words
// that look like files. subject is the text that stood in the last gap of the complaint's pattern, and may be empty.
func namesIn(body, subject string) []string {
	words := strings.Fields(body)
	for i, word := range words {
		opens, closes := quoteEnds(word)
		name := strings.Trim(strings.TrimRight(word, ".,:;)?"), "'\"`‘’")
		isCaller := i > 0 && strings.HasSuffix(words[i-1], ":in") // a.rb:3:in `load':
		if opens && closes && !isCaller && isName(name) {
			return []string{name}
		}
	}
	var files []string
	for i, word := range words {
		isSpeaker := i == 0 && hasAnySuffix(word, ":", ":in")
		word = strings.TrimRight(strings.TrimLeft(word, "(["), ".,:;)]")
		if isSpeaker || !isName(word) {
			continue
		}
		if strings.EqualFold(word, strings.TrimRight(subject, ". ")) && !strings.EqualFold(word, "error") {
			return []string{word}
		}
		isBuildFile := len(word) > len("file") && strings.HasSuffix(word, "file") // Makefile, justfile
		if isBuildFile || strings.Contains(word, "/") || isFileName(word) {
			files = append(files, word)
		}
	}
	return files
}

func isName(text string) bool {
	return hashLetters(text) != 0 && !strings.ContainsAny(text, " \t") && !strings.Contains(text, "://")
}

// missingNames gathers the names of the symptoms, each once. A path inside top is made relative to it.
func missingNames(symptoms []symptom, top string) []string {
	var names []string
	for i, found := range symptoms {
		if i > 0 && found.isWordy { // advice that follows from the first
			continue
		}
		for _, name := range found.names {
			if filepath.IsAbs(name) && isInside(top, name) {
				relative, _ := filepath.Rel(top, name)
				name = filepath.ToSlash(relative)
			}
			if name != "." && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
