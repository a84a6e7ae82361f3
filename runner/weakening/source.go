package weakening

import "strings"

// A source is a file in three forms of one length, so that an offset means the same in each.
type source struct {
	lang *language
	raw  string
	text string // comments are blank
	bare string // so are the insides of strings, line breaks included
}

// read blanks comments and strings. It parses nothing, so code with mistakes in it reads as well as any.
func (lang *language) read(raw string) source {
	text, bare := []byte(raw), []byte(raw)
	quotes := append([]quote{}, lang.strings...)
	quotes = append(quotes, quote{open: `"`, close: `"`}, quote{open: "'", close: "'"})
	for at := 0; at < len(raw); {
		comment := lang.commentLength(raw, at)
		if comment > 0 {
			blank(text[at : at+comment])
			blank(bare[at : at+comment])
			at += comment
			continue
		}
		length := lang.literalLength(raw, at, quotes)
		if length > 2 {
			blank(bare[at+1 : at+length-1])
		}
		at += max(length, 1)
	}
	return source{lang: lang, raw: raw, text: string(text), bare: string(bare)}
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

// commentLength is 0 unless a comment starts at an offset.
func (lang *language) commentLength(raw string, at int) int {
	rest := raw[at:]
	if rest[0] != lang.comment[0] {
		return 0
	}
	// As in the shell's $# and ${#list}.
	isOperator := rest[0] == '#' && at > 0 && strings.ContainsRune("${", rune(raw[at-1]))
	if strings.HasPrefix(rest, lang.comment) && !isOperator {
		return lineEnd(rest, 0)
	}
	if lang.blocks && strings.HasPrefix(rest, "/*") {
		inside, _, closed := strings.Cut(rest[2:], "*/")
		if closed {
			return len(inside) + len("/**/")
		}
	}
	return 0
}

// literalLength is 0 unless a string starts at an offset, and ends where it should.
func (lang *language) literalLength(raw string, at int, quotes []quote) int {
	rest := raw[at:]
	if lang.patterns && rest[0] == '/' {
		// After an operand it is a division.
		before := strings.TrimRight(raw[:at], " \t\n")
		if before != "" && strings.ContainsRune("(,=:[!&|?", rune(before[len(before)-1])) {
			return quote{open: "/", close: "/"}.length(rest)
		}
	}
	for _, q := range quotes {
		if rest[0] == q.open[0] && strings.HasPrefix(rest, q.open) && !isLifetime(lang, rest) {
			return q.length(rest)
		}
	}
	return 0
}

// isLifetime tells Rust's 'a from its 'a'.
func isLifetime(lang *language, rest string) bool {
	if !lang.lifetimes || len(rest) < 3 || rest[0] != '\'' {
		return false
	}
	return rest[1] != '\\' && rest[2] != '\''
}

func (q quote) length(text string) int {
	for at := len(q.open); at < len(text); at++ {
		switch {
		case text[at] == '\\' && !q.raw:
			at++
		case text[at] == '\n' && !q.long:
			return 0
		case text[at] == q.close[0] && strings.HasPrefix(text[at:], q.close):
			return at + len(q.close)
		}
	}
	return 0
}

// lineEnd is the offset of the next line break, or of the end of the text.
func lineEnd(text string, from int) int {
	line, _, _ := strings.Cut(text[from:], "\n")
	return from + len(line)
}
