package excerpt

import "strings"

// skimAfter is how many lines of data are read in full before the others are skimmed.
const skimAfter = 200

// A skimmer lets floods of data bypass the pipeline: binary, or lines without a word, such as numbers.
// Neither can describe a failure, and the pipeline's cost for each line would dominate.
type skimmer struct {
	wordless int    // lines in a row
	binary   int    // lines in all
	skimmed  int    // lines since the last one that was read
	digest   uint64 // of those
	last     string // of those
}

// skims reports whether it took the line.
func (s *skimmer) skims(text string) bool {
	switch {
	case isWordless(text):
		s.wordless++
		if s.wordless <= skimAfter {
			return false
		}
	case isBinary(text):
		s.binary++
		if s.binary <= skimAfter {
			return false
		}
	default:
		s.wordless = 0
		return false
	}
	if text != "" {
		s.skimmed++
		s.digest, s.last = hashText(s.digest, text), text
	}
	return true
}

// isWordless reports whether text is ASCII without two letters in a row.
func isWordless(text string) bool {
	afterLetter := false
	for i := range len(text) {
		atLetter := isLetter(text[i])
		if atLetter && afterLetter || text[i] > '~' {
			return false
		}
		afterLetter = atLetter
	}
	return true
}

// isBinary looks at the start of a line for control characters that no terminal program uses.
// NUL is not one of them, since it is half of UTF-16 text.
func isBinary(text string) bool {
	text = text[:min(len(text), 64)]
	for i := 0; i+8 <= len(text); i += 8 {
		if isPrintable8(load8(text[i:])) {
			continue
		}
		for _, c := range []byte(text[i : i+8]) {
			if c < ' ' && strings.IndexByte("\x00\a\b\t\f\x1b", c) < 0 {
				return true
			}
		}
	}
	return false
}
