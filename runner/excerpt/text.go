package excerpt

import (
	"math/bits"
	"strings"
)

func isDigit(c byte) bool        { return c-'0' < 10 }
func isLower(c byte) bool        { return c-'a' < 26 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isNotUpper(c byte) bool     { return !isUpper(c) }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool          { return isDigit(c) || (c|0x20)-'a' < 6 }
func isSpace(c byte) bool        { return c == ' ' || c == '\t' }

// span returns how many leading bytes of s satisfy is.
func span(s string, is func(byte) bool) int {
	i := 0
	for i < len(s) && is(s[i]) {
		i++
	}
	return i
}

func isNumber(s string) bool   { return s != "" && span(s, isDigit) == len(s) }
func trimLeft(s string) string { return s[span(s, isSpace):] }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

func hasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(s) >= len(suffix) && s[len(s)-1] == suffix[len(suffix)-1] && strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// cutByte is strings.Cut for one byte. Unlike that it is inlined, which shows when it is called for every line.
func cutByte(s string, separator byte) (before, after string, found bool) {
	if i := strings.IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:], true
	}
	return s, "", false
}

// fits reports whether s starts with layout, in which 0 stands for any digit.
func fits(s, layout string) bool {
	if len(s) < len(layout) {
		return false
	}
	for i := range len(layout) {
		if s[i] != layout[i] && (layout[i] != '0' || !isDigit(s[i])) {
			return false
		}
	}
	return true
}

// Signatures are saved between runs, so the hashes take no random seed.
const hashPrime = 0x9e3779b97f4a7c15

func mix(h, value uint64) uint64 {
	// h is spread first: two hashes that differ in the same word would otherwise cancel out.
	h = (bits.RotateLeft64(h*hashPrime, 31) ^ value) * hashPrime
	return h ^ h>>29 + 1
}

// hashBytes gives the same result however its input is divided among calls.
func hashBytes(h uint64, s string) uint64 {
	for i := range len(s) {
		h = (h + uint64(s[i]) + 1) * hashPrime
	}
	return h
}

func hashText(h uint64, s string) uint64 {
	for ; len(s) >= 8; s = s[8:] {
		h = mix(h, load8(s))
	}
	var last uint64
	for i := range len(s) {
		last = last<<8 | uint64(s[i])
	}
	return mix(h, last)
}

// hashLetters ignores letter case and everything but letters.
func hashLetters(s string) uint64 {
	var h uint64
	for i := range len(s) {
		if isLetter(s[i]) {
			h = addLetter(h, s[i])
		}
	}
	return h
}

func addLetter(h uint64, c byte) uint64 { return h*33 + uint64(c|0x20) }

// isAmong reports whether word is one of the words of list.
func isAmong(word, list string) bool {
	for member := range strings.FieldsSeq(list) {
		if member == word {
			return true
		}
	}
	return false
}
