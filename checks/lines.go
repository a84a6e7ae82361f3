package checks

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// stopAtFailingLine adds a test of the exit code to the end of each line of a script.
//
// "set -e" would not do: it passes over a failing "! grep" or "a && b", and it stops within "a; b".
// Nor would "|| exit", which turns off the script's own "set -e" in whatever stands before it.
func stopAtFailingLine(script string) string {
	if !strings.Contains(script, "\n") {
		return script
	}
	file, err := parseLines(script)
	if err != nil {
		return "set -e; " + script // the shell may accept what this parser does not
	}
	finder := lineFinder{script: script, enabled: true}
	finder.visitList(file.Stmts, "exit")
	slices.SortFunc(finder.ends, func(a, b lineEnd) int { return a.offset - b.offset })

	var out strings.Builder
	done := 0
	for _, end := range finder.ends {
		out.WriteString(script[done:end.offset])
		out.WriteString("; case $? in 0) ;; *) " + string(end.leave) + " $? ;; esac")
		done = end.offset
	}
	return out.String() + script[done:]
}

// parseLines parses a script as the shell does. Left alone, the parser takes a backslash at the end of a comment
// to join the next line to the command.
func parseLines(script string) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.KeepComments(true))
	file, err := parser.Parse(strings.NewReader(script), "")
	if err != nil || !strings.Contains(script, "\\\n") {
		return file, err
	}
	blanked := []byte(script)
	for node := range syntax.Preorder(file) {
		if comment, ok := node.(*syntax.Comment); ok {
			for i := offset(comment.Hash) + 1; i < len(blanked) && blanked[i] != '\n'; i++ {
				if blanked[i] == '\\' {
					blanked[i] = ' '
				}
			}
		}
	}
	return parser.Parse(bytes.NewReader(blanked), "")
}

// A leaveCommand is what a failing line runs: "return" in a function, and "exit" elsewhere.
type leaveCommand string

// A lineEnd is a place in a script after which a failure must not go on.
type lineEnd struct {
	offset int
	leave  leaveCommand
}

// A lineFinder collects the ends of the lines whose failure the script does not handle by itself.
type lineFinder struct {
	script  string
	enabled bool // false from "set +e" to "set -e"
	ends    []lineEnd
}

func (f *lineFinder) visitList(list []*syntax.Stmt, leave leaveCommand) {
	for i, stmt := range list {
		handled := i+1 < len(list) && readsExitCode(list[i+1])
		_, isSubshell := stmt.Cmd.(*syntax.Subshell)
		// Leaving from within would skip the line that handles the failure.
		if isSubshell || !handled {
			f.visitInside(stmt, leave)
		}
		mustPass := f.enabled && !handled && !stmt.Background && !f.isCondition(stmt)
		if mustPass && f.endsLine(stmt) {
			f.ends = append(f.ends, lineEnd{offset: commandEnd(stmt), leave: leave})
		}
	}
}

// visitInside looks at the lines within a statement. Those whose result is tested, by "if", "!" or "||", are left.
func (f *lineFinder) visitInside(stmt *syntax.Stmt, leave leaveCommand) {
	if stmt.Negated {
		return
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		f.followSet(command)
	case *syntax.BinaryCmd:
		if command.Op != syntax.OrStmt && !f.isCondition(stmt) {
			f.visitInside(command.X, leave)
		}
		f.visitInside(command.Y, leave)
	case *syntax.Subshell:
		outside := f.enabled
		f.visitList(command.Stmts, "exit")
		f.enabled = outside
	case *syntax.FuncDecl:
		outside := f.enabled
		f.visitInside(command.Body, "return")
		f.enabled = outside
	default:
		for _, body := range bodies(command) {
			f.visitList(body, leave)
		}
	}
}

// followSet notes "set +e" and "set -e", in any spelling.
func (f *lineFinder) followSet(call *syntax.CallExpr) {
	if argument(call, 0) != "set" {
		return
	}
	for i := 1; i < len(call.Args); i++ {
		flags := argument(call, i)
		if flags == "--" {
			return
		}
		isOption := strings.HasPrefix(flags, "-") || strings.HasPrefix(flags, "+")
		byName := strings.HasSuffix(flags, "o") && argument(call, i+1) == "errexit"
		if isOption && (byName || strings.Contains(flags, "e")) {
			f.enabled = flags[0] == '-'
		}
	}
}

// bodies lists the statements that a block, a loop, an "if" or a "case" runs in the same shell.
func bodies(command syntax.Command) [][]*syntax.Stmt {
	var all [][]*syntax.Stmt
	switch command := command.(type) {
	case *syntax.Block:
		all = append(all, command.Stmts)
	case *syntax.ForClause:
		all = append(all, command.Do)
	case *syntax.WhileClause:
		all = append(all, command.Do)
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			all = append(all, branch.Then)
		}
	case *syntax.CaseClause:
		for _, item := range command.Items {
			all = append(all, item.Stmts)
		}
	}
	return all
}

// isCondition says whether a statement is, or ends in, one like "grep -q BUG a && exit 1".
// That is a short "if": its exit code only says that the jump was not taken.
func (f *lineFinder) isCondition(stmt *syntax.Stmt) bool {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return list.Op == syntax.AndStmt && jumps(list.Y)
	}
	found := false
	for _, body := range bodies(stmt.Cmd) {
		switch last := len(body) - 1; {
		case last < 0:
		case f.isCondition(body[last]):
			found = true
		case !f.endsLine(body[last]):
			return false // nothing within would notice this branch fail
		}
	}
	return found
}

// jumps says whether a statement always ends by going somewhere else.
func jumps(stmt *syntax.Stmt) bool {
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return slices.Contains([]string{"exit", "return", "break", "continue"}, argument(command, 0))
	case *syntax.Block:
		return len(command.Stmts) > 0 && jumps(command.Stmts[len(command.Stmts)-1])
	}
	return false
}

// readsExitCode says whether a statement starts by using the exit code of the one before. Printing it is no use.
func readsExitCode(stmt *syntax.Stmt) bool {
	var first []*syntax.Stmt
	switch command := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return readsExitCode(command.X)
	case *syntax.CaseClause:
		return mentionsExitCode(command.Word)
	case *syntax.CallExpr:
		prints := argument(command, 0) == "echo" || argument(command, 0) == "printf"
		saves := slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut })
		return mentionsExitCode(command) && (saves || !prints)
	case *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd:
		return mentionsExitCode(command)
	case *syntax.IfClause:
		first = command.Cond
	case *syntax.WhileClause:
		first = command.Cond
	case *syntax.Block:
		first = command.Stmts
	case *syntax.Subshell:
		first = command.Stmts
	}
	return len(first) > 0 && readsExitCode(first[0])
}

func mentionsExitCode(node syntax.Node) bool {
	found := false
	syntax.Walk(node, func(node syntax.Node) bool {
		if expansion, ok := node.(*syntax.ParamExp); ok && expansion.Param != nil {
			found = found || expansion.Param.Value == "?" || expansion.Param.Value == "PIPESTATUS"
		}
		_, runsOthers := node.(*syntax.CmdSubst)
		return !runsOthers
	})
	return found
}

// commandEnd is the offset after a statement's last word. The statement's own end takes in its ";" and heredocs.
func commandEnd(stmt *syntax.Stmt) int {
	end := 0
	switch command := stmt.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		end = commandEnd(command.Y)
	case *syntax.FuncDecl:
		end = commandEnd(command.Body)
	case *syntax.TimeClause:
		end = offset(command.End())
		if command.Stmt != nil {
			end = commandEnd(command.Stmt)
		}
	default:
		end = offset(command.End())
	}
	for _, redirect := range stmt.Redirs {
		end = max(end, offset(redirect.Word.End()))
	}
	return end
}

// endsLine says whether a statement is the last on its line, and that line is not the script's last.
func (f *lineFinder) endsLine(stmt *syntax.Stmt) bool {
	rest := f.script[min(commandEnd(stmt), len(f.script)):]
	for {
		rest = strings.TrimLeft(rest, " \t;")
		next, continued := strings.CutPrefix(rest, "\\\n")
		if !continued {
			return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#")
		}
		rest = next
	}
}
