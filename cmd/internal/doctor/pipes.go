package doctor

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"turngate/checks"
	"turngate/checks/ecosystem"
)

// filters are the programs that pass text on, and succeed whatever it says.
var filters = []string{
	"tee", "tail", "head", "cat", "sed", "sort", "uniq", "cut", "tr", "wc", "nl", "fold", "column", "less", "more",
	"ts", "xcpretty", "true",
}

func (e *exam) examinePipes(check checks.Check) {
	// Then the text is the verdict.
	if check.FailOnOutput {
		return
	}
	for _, filter := range hidingFilters(string(check.Run)) {
		e.report(Warning, `remove it, as turngate keeps the whole output; or use bash -o pipefail -c '...'`,
			`check %q: "| %s" hides the exit code of the command before it, so a failure would pass`,
			check.Name, filter)
	}
}

// hidingFilters names the filters that end a script's pipes, and so give them their own exit code.
func hidingFilters(script string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil || strings.Contains(script, "PIPESTATUS") {
		return nil
	}
	var found []string
	pipefail := false
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst: // these are run for their text
			return false
		case *syntax.CallExpr:
			words := plainWords(node)
			if i := slices.Index(words, "pipefail"); i > 0 && words[0] == "set" {
				pipefail = strings.HasPrefix(words[i-1], "-")
			}
			found = append(found, hidingFilters(nestedScript(words))...)
		case *syntax.BinaryCmd:
			if !isPipe(node) {
				return true
			}
			if filter := hidingFilter(node); filter != "" && !pipefail {
				found = append(found, filter)
			}
			return false // the pipes within this one do not end it
		}
		return true
	})
	return found
}

func isPipe(command *syntax.BinaryCmd) bool {
	return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
}

// hidingFilter names the filter that ends a pipe, unless there is no verdict before it to hide.
func hidingFilter(pipe *syntax.BinaryCmd) string {
	last := wordsOf(pipe.Y)
	if !onlyPassesText(last) || !hasVerdict(pipe.X) {
		return ""
	}
	return path.Base(last[0])
}

func hasVerdict(stmt *syntax.Stmt) bool {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe) {
		return hasVerdict(pipe.X) || hasVerdict(pipe.Y)
	}
	words := wordsOf(stmt)
	prints := len(words) > 0 && (words[0] == "echo" || words[0] == "printf")
	return !prints && !onlyPassesText(words)
}

func onlyPassesText(words []string) bool {
	if len(words) == 0 {
		return false
	}
	checksOrder := words[0] == "sort" && slices.ContainsFunc(words, func(word string) bool {
		return word == "-c" || word == "-C" || word == "--check"
	})
	return slices.Contains(filters, path.Base(words[0])) && !checksOrder
}

// nestedScript returns what a call such as sh -c '...' runs, unless that shell has pipefail set.
func nestedScript(words []string) string {
	isShell := len(words) > 2 && ecosystem.IsShell(words[0])
	if !isShell || slices.Contains(words, "pipefail") {
		return ""
	}
	for i, word := range words[:len(words)-1] {
		if strings.HasPrefix(word, "-") && strings.HasSuffix(word, "c") {
			return words[i+1]
		}
	}
	return ""
}

// wordsOf is empty for a statement that is no simple command.
func wordsOf(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return plainWords(call)
	}
	return nil
}

// plainWords lists a call's words roughly, without their quotes.
func plainWords(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		for node := range syntax.Preorder(arg) {
			switch node := node.(type) {
			case *syntax.Lit:
				words[i] += node.Value
			case *syntax.SglQuoted:
				words[i] += node.Value
			}
		}
	}
	return words
}
