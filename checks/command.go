package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const placeholder = "{files}"

// A Command is a shell command as the user wrote it, with {files} still in it.
type Command string

// TakesFiles says whether the command is given a list of files.
func (c Command) TakesFiles() bool {
	script, err := replaceFiles(string(c))
	return err != nil || script != string(c)
}

// Script returns what the shell is to run: the command with "$@" for {files}, ending at its first failing line.
// Every line keeps its number, so the shell's messages are right.
func (c Command) Script() (string, error) {
	script, err := replaceFiles(string(c))
	if err != nil {
		return "", err
	}
	return stopAtFailingLine(script), nil
}

// replaceFiles puts "$@" for {files}, so that names reach the command as arguments of the shell and are never
// parsed. It refuses a {files} for which "$@" would be anything but those names.
func replaceFiles(text string) (string, error) {
	if !strings.Contains(text, placeholder) {
		return text, nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", fmt.Errorf("the command is not valid shell: %w", err)
	}
	uses := findPlaceholders(text, file)
	if uses.embedded {
		return "", errors.New("{files} must stand alone as an argument, outside other quotes and words; " +
			`for a nested shell write sh -c 'tool "$@"' sh {files}`)
	}
	// From the last to the first, so that the offsets stay right.
	slices.SortFunc(uses.words, func(a, b *syntax.Word) int { return offset(b.Pos()) - offset(a.Pos()) })
	for _, word := range uses.words {
		if uses.changesArguments || uses.inFunction(word) {
			return "", errors.New("{files} cannot stand in a function, or beside shift or set --; " +
				"move the command into a script, and give that {files}")
		}
		text = text[:offset(word.Pos())] + `"$@"` + text[offset(word.End()):]
	}
	return text, nil
}

// placeholderUses is where a command has {files}, and what may change the meaning of "$@" there.
type placeholderUses struct {
	words            []*syntax.Word // those that are {files} and nothing more
	functions        []*syntax.FuncDecl
	embedded         bool // it is also part of a longer word
	changesArguments bool
}

func findPlaceholders(text string, file *syntax.File) placeholderUses {
	var uses placeholderUses
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			uses.functions = append(uses.functions, node)
		case *syntax.CallExpr:
			uses.words = append(uses.words, placeholders(text, node.Args)...)
			setsArguments := argument(node, 0) == "set" && argument(node, 1) == "--"
			uses.changesArguments = uses.changesArguments || setsArguments || argument(node, 0) == "shift"
		case *syntax.WordIter:
			uses.words = append(uses.words, placeholders(text, node.Items)...)
		case *syntax.Word:
			return !slices.Contains(uses.words, node)
		case *syntax.Lit:
			uses.embedded = uses.embedded || strings.Contains(node.Value, placeholder)
		case *syntax.SglQuoted:
			uses.embedded = uses.embedded || strings.Contains(node.Value, placeholder)
		}
		return true
	})
	return uses
}

func (u placeholderUses) inFunction(word *syntax.Word) bool {
	return slices.ContainsFunc(u.functions, func(function *syntax.FuncDecl) bool {
		return word.Pos().After(function.Pos()) && function.End().After(word.Pos())
	})
}

// placeholders picks the words that are {files}, bare or in quotes of its own.
func placeholders(text string, words []*syntax.Word) []*syntax.Word {
	return slices.DeleteFunc(slices.Clone(words), func(word *syntax.Word) bool {
		source := text[min(offset(word.Pos()), len(text)):min(offset(word.End()), len(text))]
		return source != placeholder && source != `"`+placeholder+`"` && source != `'`+placeholder+`'`
	})
}

// argument is a call's word, the program being the first. It is empty if there is none, or it is not plain text.
func argument(call *syntax.CallExpr, index int) string {
	if index >= len(call.Args) {
		return ""
	}
	return call.Args[index].Lit()
}

func offset(position syntax.Pos) int { return int(position.Offset()) }

// ShellWord quotes text for sh, if it needs quotes. Installed hooks are written with it, and clients
// approve those by their text, so its output must not change.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@:"
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
