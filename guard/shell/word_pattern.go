package shell

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// In a pattern, these enclose an extended glob: the operator of !(a|b), then its alternatives.
const groupOpen, groupClose = "\x03", "\x04"

// escape returns the pattern that matches only the given text.
func escape(text string) string {
	if !strings.ContainsAny(text, `\*?[`) {
		return text
	}
	escaped := make([]byte, 0, len(text)+8)
	for i := range len(text) {
		if c := text[i]; c == '\\' || c == '*' || c == '?' || c == '[' {
			escaped = append(escaped, '\\')
		}
		escaped = append(escaped, text[i])
	}
	return string(escaped)
}

// unescape undoes escape.
func unescape(pattern string) string { return unescapeOnly(pattern, "") }

// unescapeOnly drops the backslash before the given characters, or before any if none are given.
func unescapeOnly(text, special string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		isEscape := text[i] == '\\' && i+1 < len(text)
		if isEscape && (special == "" || strings.IndexByte(special, text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// decodeEscapes reads \n, \x41 and the like, as $'...' and printf do. \0 becomes a newline: lists are
// kept one name to a line, whatever they are really separated by.
func decodeEscapes(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found || after == "" {
			return plain.String()
		}
		r, multibyte, rest, err := strconv.UnquoteChar(text[len(before):], '\'')
		switch {
		case err == nil && multibyte:
			plain.WriteRune(r)
		case err == nil && r != 0:
			plain.WriteByte(byte(r))
		case err == nil: // \000 or \x00
			plain.WriteByte('\n')
		case after[0] == '0':
			plain.WriteByte('\n')
			rest = after[1:]
		default: // not an escape, so the backslash stays
			plain.WriteByte('\\')
			rest = after
		}
		text = rest
	}
}

// hasWildcard says whether a pattern can match anything but its own text.
func hasWildcard(pattern string) bool {
	bracket := false
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?', groupOpen[0]:
			return true
		case '[':
			bracket = true
		case ']':
			if bracket {
				return true
			}
		}
	}
	return false
}

// Patterns are not matched with mvdan.cc/sh/v3/pattern. It turns each into a regular expression, whose work cannot
// be counted against the limits, and whose classes such as [[:alpha:]] know only ASCII.

// match is fnmatch without flags: a wildcard also matches a slash or a leading dot.
func (a *analysis) match(pattern, name string) bool {
	if before, rest, ok := strings.Cut(pattern, groupOpen); ok && rest != "" {
		group, after, _ := strings.Cut(rest[1:], groupClose)
		return a.matchGroup(before, rest[0], group, after, name)
	}
	// p and n are the places reached in the pattern and in the name. On a mismatch the latest star takes one more
	// character, and both start again from where it then ends: starP and starN.
	p, n := 0, 0
	starP, starN := -1, 0
	for n < len(name) {
		r, size := utf8.DecodeRuneInString(name[n:])
		if p < len(pattern) && pattern[p] == '*' {
			p++
			starP, starN = p, n
		} else if width, ok := matchOne(pattern[p:], r); ok {
			p, n = p+width, n+size
		} else if starP >= 0 {
			a.spend(0, (p-starP+width)/4+1)
			_, size = utf8.DecodeRuneInString(name[starN:])
			starN += size
			p, n = starP, starN
		} else {
			a.spend(0, (p+width)/4)
			return false
		}
	}
	a.spend(0, (len(pattern)+len(name))/4)
	return strings.TrimLeft(pattern[p:], "*") == ""
}

// matchOne matches the first item of a pattern against a character, and returns the item's length.
func matchOne(pattern string, r rune) (width int, ok bool) {
	first, size := utf8.DecodeRuneInString(pattern)
	switch {
	case size == 0:
		return 0, false
	case first == '?':
		return 1, true
	case first == '\\' && len(pattern) > 1:
		first, size = utf8.DecodeRuneInString(pattern[1:])
		size++
	case first == '[':
		if width, ok := matchClass(pattern, r); width > 0 {
			return width, ok
		}
	}
	return size, first == r
}

// matchClass matches a class such as [a-z] against a character, and returns its length. That is 0 for a bracket
// that is not closed nearby, and so is a plain character.
func matchClass(pattern string, r rune) (width int, ok bool) {
	pattern = pattern[:min(len(pattern), 128)]
	rest := strings.TrimLeft(pattern[1:], "!^")
	negated := len(rest) < len(pattern)-1
	for first := true; rest != ""; first = false {
		if rest[0] == ']' && !first {
			return len(pattern) - len(rest) + 1, ok != negated
		}
		if name, after, closed := strings.Cut(rest, ":]"); closed && strings.HasPrefix(name, "[:") {
			ok = ok || inClass(name[2:], r)
			rest = after
			continue
		}
		low, size := utf8.DecodeRuneInString(rest)
		high := low
		rest = rest[size:]
		isRange := len(rest) > 1 && rest[0] == '-' && rest[1] != ']'
		if isRange {
			high, size = utf8.DecodeRuneInString(rest[1:])
			rest = rest[1+size:]
		}
		ok = ok || low <= r && r <= high
	}
	return 0, false
}

// inClass says whether a character is in a class such as [:digit:]. A class that is not known matches anything, so
// that no file is missed.
func inClass(name string, r rune) bool {
	switch name {
	case "digit":
		return unicode.IsDigit(r)
	case "alpha":
		return unicode.IsLetter(r)
	case "alnum":
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	case "upper":
		return unicode.IsUpper(r)
	case "lower":
		return unicode.IsLower(r)
	case "space", "blank":
		return unicode.IsSpace(r)
	}
	return true
}

// matchGroup tries every way to lay an extended glob over the name. It lets *(a) and +(a) match anything.
func (a *analysis) matchGroup(before string, op byte, group, after, name string) bool {
	a.enter()
	defer a.leave()
	for start := range len(name) + 1 {
		if !a.match(before, name[:start]) {
			continue
		}
		for end := start; end <= len(name); end++ {
			matches := op == '*' || op == '+' || op == '?' && end == start
			for alternative := range strings.SplitSeq(group, "|") {
				a.spend(0, 8)
				matches = matches || a.match(alternative, name[start:end])
			}
			if matches != (op == '!') && a.match(after, name[end:]) {
				return true
			}
		}
	}
	return false
}
