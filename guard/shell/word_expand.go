package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/guard/paths"
)

// The library's own expander is not used: it cannot carry unknown values, has no budget, and costs
// every start of the binary its package-level regexps.

// A mode says what a word is expanded for.
type mode uint8

const (
	asText    mode = iota // one string, as in an assignment
	asPattern             // one string, with quoted wildcards escaped
	asFields              // split into arguments, each escaped like a pattern
)

// An expansion collects what one word turns into.
type expansion struct {
	mode    mode
	fields  []string // that are complete
	current []byte   // the field being built
	started bool     // an empty current is still a field, as for ""
}

// quoted adds text whose wildcards stand for themselves.
func (e *expansion) quoted(text string) {
	e.started = true
	if e.mode != asText {
		text = escape(text)
	}
	e.current = append(e.current, text...)
}

// unquoted adds text whose wildcards are live.
func (e *expansion) unquoted(text string) {
	e.started = e.started || text != ""
	e.current = append(e.current, text...)
}

// split ends the current field, if one was started.
func (e *expansion) split() {
	if e.started {
		e.fields = append(e.fields, string(e.current))
	}
	e.current, e.started = e.current[:0], false
}

// fields expands words into arguments. Without glob, wildcards stay as they are.
func (sh *shell) fields(words []*syntax.Word, glob bool) []string {
	args := make([]string, 0, len(words))
	for _, word := range words {
		// Most words are plain text.
		if text := word.Lit(); text != "" && !strings.ContainsAny(text, `\*?[{~(`) {
			sh.spend(1, len(text))
			args = append(args, text)
			continue
		}
		for _, parts := range sh.braces(word) {
			e := expansion{mode: asFields}
			sh.expand(&e, parts, false)
			e.split()
			for _, field := range e.fields {
				sh.spend(1, 0)
				if glob && hasWildcard(field) {
					args = append(args, sh.glob(field)...)
				} else {
					args = append(args, unescape(field))
				}
			}
		}
	}
	return args
}

// text expands a word to one string, without splitting it or matching files.
func (sh *shell) text(word *syntax.Word) string { return sh.expandToString(word, asText) }

// pattern expands a word to one pattern, as after "case" or "==".
func (sh *shell) pattern(word *syntax.Word) string { return sh.expandToString(word, asPattern) }

// expandToString expands a word in a mode that does not split it. A nil word is empty.
func (sh *shell) expandToString(word *syntax.Word, m mode) string {
	if word == nil {
		return ""
	}
	e := expansion{mode: m}
	sh.expand(&e, word.Parts, false)
	return string(e.current)
}

// expand adds the parts of a word to an expansion, and runs the commands that are substituted in them.
func (sh *shell) expand(e *expansion, parts []syntax.WordPart, inQuotes bool) {
	sh.enter()
	defer sh.leave()
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			sh.literal(e, p.Value, inQuotes, i == 0)
		case *syntax.SglQuoted:
			sh.spend(0, len(p.Value))
			if p.Dollar {
				e.quoted(decodeEscapes(p.Value))
			} else {
				e.quoted(p.Value)
			}
		case *syntax.DblQuoted:
			e.started = e.started || len(p.Parts) == 0
			sh.expand(e, p.Parts, true)
		case *syntax.ParamExp:
			sh.parameter(e, p, inQuotes)
		case *syntax.CmdSubst:
			output := sh.peek(sh.substitute(p.Stmts))
			sh.insert(e, strings.TrimRight(output, "\n"), inQuotes)
		case *syntax.ProcSubst:
			e.quoted(sh.substituteFile(p))
		case *syntax.ExtGlob:
			e.unquoted(groupOpen + p.Op.String()[:1] + p.Pattern.Value + groupClose)
		default: // arithmetic
			sh.runSubstitutions(part)
			e.quoted(unknownName)
		}
	}
}

// literal adds text as it was typed. Only in the first part of a word is a tilde expanded.
func (sh *shell) literal(e *expansion, text string, inQuotes, first bool) {
	sh.spend(0, len(text))
	if inQuotes {
		e.quoted(unescapeOnly(text, "$`\"\\"))
		return
	}
	// A tilde also counts after the = of a word that looks like an assignment, as in dd of=~/file.
	if name, _, ok := strings.Cut(text, "=~"); first && ok && syntax.ValidName(name) {
		e.unquoted(name + "=")
		text = text[len(name)+1:]
	}
	if first && strings.HasPrefix(text, "~") {
		user, _, _ := strings.Cut(text[1:], "/")
		e.quoted(sh.home(user))
		text = text[1+len(user):]
	}
	if e.mode == asText {
		text = unescape(text)
	}
	e.unquoted(text)
}

// home returns the folder that ~user stands for. Another user's is not known.
func (sh *shell) home(user string) string {
	switch user {
	case "", sh.Getenv("USER"):
		return sh.value("HOME")
	case "+":
		return sh.dir
	case "-":
		return sh.value("OLDPWD")
	}
	return unknown
}

// insert adds the value of a variable or a substitution.
func (sh *shell) insert(e *expansion, value string, inQuotes bool) {
	sh.spend(0, len(value))
	switch {
	case inQuotes || e.mode == asText:
		e.quoted(value)
	case e.mode == asPattern:
		e.unquoted(value)
	default:
		separators := sh.separators()
		for {
			end := strings.IndexAny(value, separators)
			if end < 0 {
				e.unquoted(strings.ReplaceAll(value, `\`, `\\`))
				return
			}
			sh.spend(1, 0)
			e.unquoted(strings.ReplaceAll(value[:end], `\`, `\\`))
			e.split()
			value = value[end+1:]
		}
	}
}

// separators returns the characters at which an unquoted value is split.
func (sh *shell) separators() string {
	if values := sh.values("IFS"); len(values) > 0 {
		return values[0]
	}
	return " \t\n"
}

// substitute runs commands in a subshell and returns their output.
func (sh shell) substitute(stmts []*syntax.Stmt) *stream {
	sh.out = &stream{}
	sh.finish(sh.list(stmts))
	return sh.out
}

// substituteFile runs <(commands) or >(commands), and returns a name under which the output can be read.
func (sh *shell) substituteFile(p *syntax.ProcSubst) string {
	inner := *sh
	if p.Op == syntax.CmdOut {
		inner.in = nil
	}
	out := inner.substitute(p.Stmts)
	sh.temporaries++
	// It is not under /dev/fd, which is a symlink into the guard's own process.
	name := pipePrefix + strconv.Itoa(sh.temporaries)
	sh.Disk.Put(name, &paths.Node{Kind: paths.File, Text: func() string { return inner.peek(out) }})
	return name
}

// pipePrefix starts the made-up name of each process substitution.
const pipePrefix = "/dev/pipe-"
