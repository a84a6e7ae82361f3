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
	// After is the word or the option that stands before it. Options themselves are no Words.
	After string
}

// A Role is what a Word is to its command.
type Role int

// An Argument may still be a program, as in "timeout 5 make" and "uv run pytest".
const (
	Argument Role = iota
	Program
	Script    // the first operand of an interpreter
	Mentioned // a program that is named not in the command, but in a script that it starts
)

// Words reads a check's command without running it. Variables take their values from env.
func Words(check checks.Check, env []string) []Word {
	file, err := syntax.NewParser().Parse(strings.NewReader(string(check.Run)), "")
	if err != nil {
		return splitWords(nil, string(check.Run), "")
	}
	reader := wordReader{env: env, functions: map[string]bool{}}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				reader.functions[node.Name.Value] = true
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				reader.add(literal(node.Word.Parts, env), Argument)
			}
		case *syntax.CallExpr:
			reader.readCall(node)
		}
	}
	return reader.words
}

// A wordReader goes through a command in the order in which it is written.
type wordReader struct {
	env       []string
	functions map[string]bool
	dir       string
	previous  string
	words     []Word
}

func (r *wordReader) add(text string, role Role) {
	r.words = append(r.words, Word{Text: text, Dir: r.dir, Role: role, After: r.previous})
}

func (r *wordReader) readCall(call *syntax.CallExpr) {
	for _, assignment := range call.Assigns {
		if assignment.Value != nil {
			r.add(literal(assignment.Value.Parts, r.env), Argument)
		}
	}
	role, program, text := Program, "", ""
	for _, arg := range call.Args {
		r.previous, text = text, literal(arg.Parts, r.env)
		// A function, or a name that comes from a variable, is no program that must be on PATH.
		isIndirect := r.functions[text] || arg.Lit() == ""
		switch {
		case role == Program && isIndirect:
			r.add(text, Script)
		case strings.HasPrefix(text, "-"):
			r.words = splitWords(r.words, text, r.dir)
			continue
		case program == "cd":
			r.dir = path.Join(r.dir, text)
		default:
			r.add(text, role)
			if strings.ContainsAny(text, " =") {
				r.words = splitWords(r.words, text, r.dir)
			}
		}
		if role == Program {
			program = text
		}
		role = Argument
		if isInterpreter(text) {
			role = Script
		}
	}
}

// literal expands quotes, ~ and variables. The library's own expansion imports os/user, which would
// link the C library into a plain "go install" and add a third to every start.
func literal(parts []syntax.WordPart, env []string) string {
	var text string
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(part.Value, `\ `, " ")
			if i == 0 && strings.HasPrefix(text, "~/") {
				text = Getenv(env, "HOME") + text[1:]
			}
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += literal(part.Parts, env)
		case *syntax.ParamExp:
			value := Getenv(env, part.Param.Value)
			if value == "" && part.Exp != nil && part.Exp.Word != nil {
				value = literal(part.Exp.Word.Parts, env) // a default, as in ${CC:-cc}
			}
			text += value
		}
	}
	return text
}

// splitWords looks inside text that some other program will parse: sh -c '...', --config=FILE.
func splitWords(words []Word, text, dir string) []Word {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n=;&|()<>'\"`", r) }
	previous := ""
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		if field[0] != '-' {
			words = append(words, Word{Text: field, Dir: dir, After: previous})
		}
		previous = field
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
