package cache

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/checks"
)

// A Word is a piece of a check's command that may name a program or a file.
type Word struct {
	Text string
	Dir  string // where an earlier cd led, relative to the check's folder
	Role Role
}

// A Role is what a Word is to its command.
type Role int

// An Argument may still be a program, as in "timeout 5 make" and "uv run pytest".
const (
	Argument Role = iota
	Program
	Script // the first operand of an interpreter
)

// Words reads a check's command without running it. Variables take their values from env.
func Words(check checks.Check, env []string) []Word {
	file, err := syntax.NewParser().Parse(strings.NewReader(string(check.Run)), "")
	if err != nil {
		return splitWords(nil, string(check.Run), "")
	}
	var words []Word
	dir, functions := "", map[string]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				functions[node.Name.Value] = true
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				words = append(words, Word{Text: node.Word.Lit(), Dir: dir})
			}
		case *syntax.CallExpr:
			role, program := Program, ""
			for _, arg := range node.Args {
				text := literal(arg.Parts, env)
				switch {
				case role == Program && (functions[text] || arg.Lit() == ""):
					words = append(words, Word{text, dir, Script})
				case strings.HasPrefix(text, "-"):
					words = splitWords(words, text, dir)
					continue
				case program == "cd":
					dir = path.Join(dir, text)
				default:
					words = append(words, Word{text, dir, role})
					if strings.ContainsAny(text, " =") {
						words = splitWords(words, text, dir)
					}
				}
				if role == Program {
					program = text
				}
				if role = Argument; isInterpreter(text) {
					role = Script
				}
			}
		}
	}
	return words
}

// literal expands quotes, ~ and variables. The library's own expansion imports os/user, which would
// link the C library into a plain "go install" and add a third to every start.
func literal(parts []syntax.WordPart, env []string) string {
	var text string
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if text += strings.ReplaceAll(part.Value, `\ `, " "); i == 0 && strings.HasPrefix(text, "~/") {
				text = Getenv(env, "HOME") + text[1:]
			}
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += literal(part.Parts, env)
		case *syntax.ParamExp:
			if value := Getenv(env, part.Param.Value); value == "" && part.Exp != nil && part.Exp.Word != nil {
				text += literal(part.Exp.Word.Parts, env) // a default, as in ${CC:-cc}
			} else {
				text += value
			}
		}
	}
	return text
}

// splitWords looks inside text that some other program will parse: sh -c '...', --config=FILE.
func splitWords(words []Word, text, dir string) []Word {
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n=;&|()<>'\"`", r) }) {
		if field[0] != '-' {
			words = append(words, Word{Text: field, Dir: dir})
		}
	}
	return words
}

func isInterpreter(program string) bool {
	switch strings.TrimRight(path.Base("/"+program), "0123456789.") {
	case "sh", "bash", "dash", "zsh", "source", "python", "node", "ruby", "perl", "php":
		return true
	}
	return program == "."
}
