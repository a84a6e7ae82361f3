package weakening

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A command is one call in a shell script.
type command struct {
	words   []string // one that the shell would expand is as it was written
	ignored bool     // it never runs, or its failure does not fail the script
}

// commandsOf lists a script's calls. A script that is not valid shell is one call.
func commandsOf(text string) []command {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return []command{{words: strings.Fields(text)}}
	}
	// The statements whose commands are ignored. They are met before those commands.
	ignored := ignoredStatements(file.Stmts, text)
	var commands []command
	for node := range syntax.Preorder(file) {
		var words []string
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt && succeeds(node.Y, text) {
				ignored = append(ignored, node.X)
			}
		case *syntax.CallExpr:
			words = wordsOf(node, text)
		case *syntax.TestClause:
			words = []string{"[["}
		}
		if len(words) > 0 {
			commands = append(commands, command{words: words, ignored: isInside(node, ignored)})
		}
	}
	return commands
}

// ignoredStatements gives those after an "exit 0", and one whose status only a closing "true" replaces.
func ignoredStatements(statements []*syntax.Stmt, text string) []*syntax.Stmt {
	stopsAtFailure := strings.HasPrefix(text, "#!") && strings.Contains(text[:lineEnd(text, 0)], " -e")
	for i, statement := range statements {
		words := strings.Join(callOf(statement, text), " ")
		stopsAtFailure = stopsAtFailure || matchesAny("set?-*e*", words)
		if words == "exit 0" && i < len(statements)-1 {
			return slices.Clone(statements[i+1:])
		}
		closes := i > 0 && i == len(statements)-1 && (words == "exit 0" || words == "true")
		if closes && !stopsAtFailure && !exits(statements[i-1]) {
			return []*syntax.Stmt{statements[i-1]}
		}
	}
	return nil
}

// exits says that a statement may end the script itself, as in "pytest || exit 1".
func exits(statement *syntax.Stmt) bool {
	for node := range syntax.Preorder(statement) {
		word, ok := node.(*syntax.Word)
		if ok && word.Lit() == "exit" {
			return true
		}
	}
	return false
}

func isInside(node syntax.Node, statements []*syntax.Stmt) bool {
	return slices.ContainsFunc(statements, func(s *syntax.Stmt) bool {
		return !s.Pos().After(node.Pos()) && s.End().After(node.Pos())
	})
}

// succeeds says that a statement is one that ends well whatever came before it.
func succeeds(statement *syntax.Stmt, text string) bool {
	words := callOf(statement, text)
	return len(words) > 0 && (listed("true : echo printf", words[0]) || strings.Join(words, " ") == "exit 0")
}

// callOf is empty unless a statement is a plain call.
func callOf(statement *syntax.Stmt, text string) []string {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	return wordsOf(call, text)
}

func wordsOf(call *syntax.CallExpr, text string) []string {
	var words []string
	for _, arg := range call.Args {
		end := min(int(arg.End().Offset()), len(text))
		words = append(words, strings.Trim(text[min(int(arg.Pos().Offset()), end):end], `"'`))
	}
	return words
}

// checksNothing is true for a command that only prints, prepares or succeeds.
func (c command) checksNothing() bool {
	const idle = "true : echo printf cd set shift umask trap sleep rm mkdir touch pwd dirname"
	whole := strings.Join(c.words, " ")
	return whole == "" || whole == "exit" || whole == "exit 0" || listed(idle, path.Base(c.words[0]))
}

// mentions says whether one of the words fits one of the patterns.
func (c command) mentions(patterns string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return matchesAny(patterns, path.Base(word)) })
}
