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
	script, _ := c.Script()
	return script != string(c)
}

// Script returns the command with "$@" for {files}, so that names reach it as arguments of the shell
// and are never parsed. It refuses a {files} for which "$@" would be anything but those names.
func (c Command) Script() (string, error) {
	text := string(c)
	if !strings.Contains(text, placeholder) {
		return text, nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", fmt.Errorf("the command is not valid shell: %w", err)
	}
	var places []*syntax.Word
	var functions []*syntax.FuncDecl
	embedded, shifts := false, false
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			functions = append(functions, node)
		case *syntax.CallExpr:
			places = append(places, placeholders(text, node.Args)...)
			shifts = shifts || len(node.Args) > 0 && node.Args[0].Lit() == "shift" ||
				len(node.Args) > 1 && node.Args[0].Lit() == "set" && node.Args[1].Lit() == "--"
		case *syntax.WordIter:
			places = append(places, placeholders(text, node.Items)...)
		case *syntax.Word:
			return !slices.Contains(places, node)
		case *syntax.Lit:
			embedded = embedded || strings.Contains(node.Value, placeholder)
		case *syntax.SglQuoted:
			embedded = embedded || strings.Contains(node.Value, placeholder)
		}
		return true
	})
	if embedded {
		return "", errors.New(`{files} must stand alone as an argument, outside other quotes and words; for a nested shell write sh -c 'tool "$@"' sh {files}`)
	}
	slices.SortFunc(places, func(a, b *syntax.Word) int { return int(b.Pos().Offset()) - int(a.Pos().Offset()) })
	for _, place := range places {
		if shifts || slices.ContainsFunc(functions, func(f *syntax.FuncDecl) bool { return place.Pos().After(f.Pos()) && f.End().After(place.Pos()) }) {
			return "", errors.New("{files} cannot stand in a function, or beside shift or set --; move the command into a script, and give that {files}")
		}
		text = text[:place.Pos().Offset()] + `"$@"` + text[place.End().Offset():]
	}
	return text, nil
}

// placeholders picks the words that are {files}, bare or in quotes of its own.
func placeholders(text string, words []*syntax.Word) []*syntax.Word {
	return slices.DeleteFunc(slices.Clone(words), func(word *syntax.Word) bool {
		source := text[min(int(word.Pos().Offset()), len(text)):min(int(word.End().Offset()), len(text))]
		return source != placeholder && source != `"`+placeholder+`"` && source != `'`+placeholder+`'`
	})
}
