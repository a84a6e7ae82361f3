package inline

import (
	"slices"
	"strings"
)

type kind uint8

const (
	name kind = iota // a keyword too
	operator
	number
	literal
	template // a string with expressions in it; inner holds literals and groups
	group    // text is its opening bracket
	newline  // one that may end a statement; text is the next line's indentation
)

type token struct {
	kind  kind
	text  string
	inner []token
}

// is says whether a token is one of the words or operators in a list.
func (t token) is(list string) bool { return t.kind <= operator && inList(list, t.text) }

func (t token) opens(bracket string) bool { return t.kind == group && t.text == bracket }

// at returns the token at an index, or one that matches nothing.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{kind: newline}
	}
	return tokens[i]
}

// cut is strings.Cut at the first token that is in a list.
func cut(tokens []token, list string) (before, after []token, found bool) {
	i := slices.IndexFunc(tokens, func(t token) bool { return t.is(list) })
	if i < 0 {
		return tokens, nil, false
	}
	return tokens[:i], tokens[i+1:], true
}

// split cuts tokens at a separator, except among a lambda's parameters. Nothing after the last is no part.
func split(tokens []token, separator string) (parts [][]token) {
	start, inLambda := 0, false
	for i, t := range tokens {
		inLambda = t.is("lambda") || inLambda && !t.is(":")
		if t.is(separator) && !inLambda {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	if start < len(tokens) {
		parts = append(parts, tokens[start:])
	}
	return parts
}

type lexer struct {
	python       bool
	rest         string
	count, depth int
	failed       bool
}

// lex returns a script's tokens. It fails on what neither language has, such as a bracket that stays open.
func lex(language Language, text string) (tokens []token, ok bool) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	l := lexer{python: language == Python, rest: strings.TrimPrefix(text, "\uFEFF")}
	tokens = l.tokens("")
	return tokens, !l.failed
}

// take consumes and returns n bytes, or all that are left.
func (l *lexer) take(n int) string {
	if n < 0 || n > len(l.rest) {
		n = len(l.rest)
	}
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

func (l *lexer) skip(prefix string) (found bool) {
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

// tokens reads up to one of the closers, which it leaves. With none, it reads to the end.
func (l *lexer) tokens(closers string) (tokens []token) {
	l.depth++
	defer func() { l.depth-- }()
	for l.rest != "" && !l.failed {
		if strings.Contains(closers, l.rest[:1]) && !strings.HasPrefix(l.rest, "!=") {
			return tokens
		}
		t, found := l.token(tokens)
		endsStatements := closers == "" || !l.python && closers == "}"
		if found && (t.kind != newline || endsStatements) {
			tokens = append(tokens, t)
			l.count++
		}
		l.failed = l.failed || l.count > maxTokens || l.depth > maxDepth
	}
	l.failed = l.failed || closers != ""
	return tokens
}

// token reads the token that follows those before it, or else skips a blank or a comment.
func (l *lexer) token(before []token) (t token, found bool) {
	switch c := l.rest[0]; {
	case l.skip(" "), l.skip("\t"), l.skip("\\\n"):
	case l.skip("\n"):
		return token{kind: newline, text: l.take(len(l.rest) - len(strings.TrimLeft(l.rest, " \t")))}, true
	case l.python && c == '#', !l.python && l.skip("//"):
		comment := l.take(strings.IndexAny(l.rest, "\n\u2028\u2029"))
		// Such a comment can change what every later byte means.
		setsEncoding := strings.Contains(comment, "coding:") || strings.Contains(comment, "coding=")
		l.failed = setsEncoding && l.count < 2 && !strings.Contains(strings.ToLower(comment), "utf-8")
	case !l.python && l.skip("/*"):
		_, l.rest, _ = strings.Cut(l.rest, "*/")
	case c == '"', c == '\'', c == '`' && !l.python:
		return l.quoted(""), true
	case c == '/' && !l.python && !endsValue(before):
		return l.pattern(), true
	case c == '(', c == '[', c == '{':
		t = token{kind: group, text: l.take(1)}
		closer := strings.IndexByte("([{", c)
		t.inner = l.tokens(")]}"[closer : closer+1])
		l.take(1)
		return t, true
	case isWordPart(rune(c)):
		return l.word(), true
	default:
		return l.operator(), true
	}
	return token{}, false
}

func isWordPart(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	return isLetter || '0' <= r && r <= '9' || strings.ContainsRune("_$"+Unknown, r)
}

// word reads a name, a number, or a Python string with a prefix.
func (l *lexer) word() token {
	text := l.take(strings.IndexFunc(l.rest, func(r rune) bool { return !isWordPart(r) }))
	startsString := strings.HasPrefix(l.rest, `"`) || strings.HasPrefix(l.rest, "'")
	switch {
	case text[0] <= '9' && text[0] != '$':
		return token{kind: number, text: text}
	case l.python && startsString && inList("r b u f t rb br rf fr rt tr", strings.ToLower(text)):
		return l.quoted(strings.ToLower(text))
	}
	return token{kind: name, text: text}
}

func (l *lexer) operator() token {
	for _, text := range [...]string{"===", "!==", "...", "==", "!=", "<=", ">=", "=>", "++", "--", "->", "**", "//"} {
		if l.skip(text) {
			return token{kind: operator, text: text}
		}
	}
	if !l.python && l.skip("?.") {
		return token{kind: operator, text: "."}
	}
	if l.python && l.skip(":=") {
		return token{kind: operator, text: "="}
	}
	text := l.take(1)
	l.failed = !strings.ContainsAny(text, "+-*/%&|^~!<>=?:;,.@")
	return token{kind: operator, text: text}
}

// endsValue says whether JavaScript's tokens end in a value, after which a slash divides and a line may end.
func endsValue(tokens []token) bool {
	last := len(tokens) - 1
	for last >= 0 && tokens[last].kind == newline {
		last--
	}
	switch t := at(tokens, last); t.kind {
	case operator:
		return t.is("++ --")
	case name:
		const keywords = "return typeof case in of else do await new void delete throw yield const let var"
		return !t.is(keywords) || at(tokens, last-1).is(".")
	case group:
		return !at(tokens, last-1).is("if while for") || at(tokens, last-2).is(".")
	}
	return last >= 0
}

// pattern reads one of JavaScript's regular expressions.
func (l *lexer) pattern() token {
	l.take(1)
	for inClass := false; inClass || !l.skip("/"); {
		switch l.take(1) {
		case `\`:
			l.take(1)
		case "[":
			inClass = true
		case "]":
			inClass = false
		case "\n", "":
			l.failed = true
			return token{kind: literal}
		}
	}
	l.rest = strings.TrimLeft(l.rest, "dgimsuvy")
	return token{kind: literal, text: Unknown}
}

// quoted reads a string, whose Python prefix is in lower case.
func (l *lexer) quoted(prefix string) token {
	quote := l.take(1)
	if l.python && l.skip(quote+quote) {
		quote = strings.Repeat(quote, 3)
	}
	formats, spansLines := strings.ContainsAny(prefix, "ft"), len(quote) == 3 || quote == "`"
	var parts []token
	var text []byte
	for !l.failed && !l.skip(quote) {
		switch {
		case l.rest == "", l.rest[0] == '\n' && !spansLines:
			l.failed = true
		case l.skip(`\`):
			text = append(text, l.escape(strings.Contains(prefix, "r"))...)
		case formats && l.skip("{{"):
			text = append(text, Unknown...)
		case formats && l.skip("{"), quote == "`" && l.skip("${"):
			parts = append(parts, token{kind: literal, text: string(text)}, l.field())
			text = nil
		default:
			text = append(text, l.take(1)...)
		}
	}
	last := token{kind: literal, text: string(text)}
	if parts == nil {
		return last
	}
	return token{kind: template, inner: append(parts, last)}
}

// escape reads what follows a backslash. Paths have no use for the escapes that it leaves unknown.
func (l *lexer) escape(isRaw bool) string {
	if l.python && strings.HasPrefix(l.rest, "{") { // which still opens a field
		return `\`
	}
	switch c := l.take(1); {
	case isRaw:
		return `\` + c
	case strings.ContainsAny(c, `\'"/`):
		return c
	}
	return Unknown
}

// field reads an expression in a string. Python's format after it is left as text, and makes the value unknown.
func (l *lexer) field() token {
	closers := "}"
	if l.python {
		closers = "}:!"
	}
	l.count++
	t := token{kind: group, text: "(", inner: l.tokens(closers)}
	if !l.skip("}") {
		t.text = "["
	}
	return t
}
