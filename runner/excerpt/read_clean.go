package excerpt

import (
	"strings"
	"unicode/utf8"
)

const (
	escape       = 0x1b
	cutMark      = "…"
	innerCutMark = "[" + cutMark + "]" // inside a line
)

// Clean makes text safe to print: valid UTF-8 without escape sequences, direction overrides
// or control characters other than tab and line feed.
func Clean(text string) string {
	start := plainPrefix(text)
	if start == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(text[:start])
	replaced := false // a run of invalid bytes becomes one replacement character
	for i := start; i < len(text); {
		if n := plainPrefix(text[i:]); n > 0 {
			out.WriteString(text[i : i+n])
			i += n
			replaced = false
			continue
		}
		if text[i] == escape {
			i += sequenceLength(text[i:])
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && !replaced {
			out.WriteRune(r)
			replaced = true
		}
		i += size
	}
	return out.String()
}

// plainPrefix returns how many leading bytes need no cleaning.
func plainPrefix(text string) int {
	i := 0
	for i < len(text) {
		if len(text)-i >= 8 && isPrintable8(load8(text[i:])) {
			i += 8
			continue
		}
		c := text[i]
		if c < utf8.RuneSelf {
			isControl := c < ' ' || c == 0x7f
			if isControl && c != '\t' && c != '\n' {
				break
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || isInvisibleControl(r) {
			break
		}
		i += size
	}
	return i
}

// isPrintable8 reports whether all eight bytes of w lie between space and tilde.
func isPrintable8(w uint64) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	return (w|(w+ones)|(w-' '*ones))&highBits == 0
}

// load8 returns the first eight bytes of s as one word.
func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// isInvisibleControl recognises the characters beyond ASCII that steer a terminal or reorder text.
func isInvisibleControl(r rune) bool {
	isSeparatorOrOverride := r >= 0x2028 && r <= 0x202e
	isIsolate := r >= 0x2066 && r <= 0x2069
	return r <= 0x9f || isSeparatorOrOverride || isIsolate || r == '\ufeff'
}

// sequenceLength measures the escape sequence that starts text. One that is never ended takes no text with it.
func sequenceLength(text string) int {
	if len(text) < 2 {
		return 1
	}
	i, lastMiddle := 1, byte('/')
	switch text[1] {
	case '[':
		i, lastMiddle = 2, '?'
	case ']', 'P', 'X', '^', '_':
		end := 2 + strings.IndexAny(text[2:], "\a\x1b\n")
		if end < 2 || text[end] == '\n' {
			return 2
		}
		return end // the terminator is removed in its own right
	}
	for i < len(text) && text[i] >= ' ' && text[i] <= lastMiddle {
		i++
	}
	if i < len(text) && text[i] > lastMiddle && text[i] <= '~' {
		i++
	}
	return i
}

// clip shortens text to width characters. It keeps both ends, as a long message often ends with the wanted value.
func clip(text string, width int) string {
	if len(text) <= width || utf8.RuneCountInString(text) <= width {
		return text
	}
	runes := []rune(text)
	room := width - utf8.RuneCountInString(innerCutMark)
	if room < 0 {
		return string(runes[:max(width, 0)])
	}
	tail := room / 3
	return string(runes[:room-tail]) + innerCutMark + string(runes[len(runes)-tail:])
}
