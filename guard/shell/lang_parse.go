package shell

import (
	"cmp"
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script runs a text in this shell.
func (sh shell) script(text string) []outcome {
	if len(text) > maxCommand {
		panic(tooLong)
	}
	sh.enter()
	defer sh.leave()
	sh.spend(len(text)/64, len(text))
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\uFEFF"), unknownName)
	sh.usesLastArg = sh.usesLastArg || strings.Contains(text, "$_") || strings.Contains(text, "${_")
	file, err := parse(text, syntax.LangBash)
	if err == nil && strings.Contains(text, ">! ") {
		// To bash this writes a file named "!", but whoever typed it meant zsh's forced redirection.
		if asZsh, zshErr := parse(text, syntax.LangZsh); zshErr == nil {
			file = asZsh
		}
	}
	if delimiter, ok := unclosedHeredoc(err); ok {
		// A shell only warns, and ends the heredoc with the text.
		file, err = parse(text+"\n"+delimiter+"\n", syntax.LangBash)
	}
	if err != nil {
		if asZsh, zshErr := parse(text, syntax.LangZsh); zshErr == nil {
			file, err = asZsh, nil
		}
	}
	if err != nil {
		sh.unreadable("it parses as neither bash nor zsh (" + err.Error() + ")")
	}
	// A shell runs the commands that come before a syntax error.
	return sh.list(file)
}

// parse returns the statements that come before the first syntax error, and that error.
func parse(text string, language syntax.LangVariant) (stmts []*syntax.Stmt, failure error) {
	// The loop runs to its end, since the parser may yield a second error even after being told to stop.
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(&meteredReader{rest: text}) {
		failure = cmp.Or(failure, err)
		if failure == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, failure
}

// unclosedHeredoc says whether a parse failed for want of a heredoc's last line, and returns that line.
func unclosedHeredoc(err error) (delimiter string, ok bool) {
	if err == nil {
		return "", false
	}
	failure, _ := errors.AsType[syntax.ParseError](err)
	delimiter, ok = strings.CutPrefix(failure.Text, "unclosed here-document ")
	return strings.Trim(delimiter, "`'\""), ok
}

// A meteredReader feeds the parser, which has no limits of its own, and checks on it as it goes.
// Counting brackets in the text would not do: in a heredoc they are ordinary and cost nothing.
type meteredReader struct {
	rest      string // not yet handed to the parser
	given     int    // bytes handed to it so far
	allocated uint64 // by the process, when first looked at
}

// Read hands out the text in small chunks. Every so often it stops a parser that is too deep or has used too much
// memory.
func (r *meteredReader) Read(buffer []byte) (int, error) {
	const chunk, depthEvery, meterEvery = 1 << 10, 4 << 10, 64 << 10
	n, err := strings.NewReader(r.rest).Read(buffer[:min(len(buffer), chunk)])
	// Callers finds a frame only if the stack is deeper than the number that it is told to skip.
	var frame [1]uintptr
	if r.given/depthEvery != (r.given+n)/depthEvery && runtime.Callers(maxParseFrames, frame[:]) > 0 {
		panic(tooDeep)
	}
	if r.given/meterEvery != (r.given+n)/meterEvery {
		r.checkMemory()
	}
	r.rest, r.given = r.rest[n:], r.given+n
	return n, err
}

// checkMemory checks the parser's memory. It is kept out of Read, whose frame would otherwise grow the stack for
// every command.
//
//go:noinline
func (r *meteredReader) checkMemory() {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if r.allocated == 0 {
		r.allocated = memory.TotalAlloc
	}
	if memory.TotalAlloc-r.allocated > maxParseMemory {
		panic(tooComplex)
	}
}
