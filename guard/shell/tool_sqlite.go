package shell

import (
	"slices"
	"strings"
	"unicode"
)

// sqlite runs sqlite3, going by the first word of each statement. It stops at one that it does not know.
func (sh *shell) sqlite(l commandLine, args []string) {
	sh.print(unknown + "\n")
	// SQL that starts with a comment looks like an option.
	isNoSQL := func(arg string) bool { return !strings.HasPrefix(arg, "--") || !strings.Contains(arg, "\n") }
	l.operands = append(l.operands, slices.DeleteFunc(slices.Clone(args), isNoSQL)...)
	sql := strings.Join(append(l.all("-cmd"), l.after(1)...), "\n;")
	if len(l.operands) < 2 {
		sql += "\n;" + sh.peek(sh.in)
	}
	const (
		outputVerbs = ".output .once .backup .save"
		queryVerbs  = "select explain values begin commit end rollback .tables .schema .fullschema .indexes " +
			".indices .dump .databases .dbinfo .mode .headers .header .width .separator .nullvalue .timer .timeout " +
			".print .show .quit .exit"
		writingVerbs = "insert update delete create drop alter replace vacuum .import"
	)
	isWritable := l.operand(0) != ":memory:" && !l.has("-readonly --readonly")
	writes := func(word string) bool { return inList(writingVerbs, word) }
	for _, statement := range sqlStatements(sql) {
		lower := strings.ToLower(statement)
		verb := lower[:strings.IndexAny(lower+" ", " \t\r\n(")]
		isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }
		switch words := strings.Fields(statement); {
		case inList(outputVerbs, verb) && len(words) == 2 && !strings.ContainsAny(words[1], "|-"):
			sh.write(strings.Trim(words[1], `'"`))
		case verb == "" || inList(queryVerbs, verb):
		case verb == "with" && known(lower) && !slices.ContainsFunc(strings.FieldsFunc(lower, isNoLetter), writes):
		case verb == "pragma" && !strings.Contains(statement, "="):
		case writes(verb) && isWritable:
			sh.write(l.operand(0))
		default:
			sh.unreadable("what the SQL does cannot be read from the command")
			return
		}
	}
}

// sqlStatements splits SQL at the semicolons outside quotes, and drops its comments. A dot command ends with its line.
func sqlStatements(sql string) (statements []string) {
	var statement []byte
	end := func() {
		statements, statement = append(statements, strings.TrimSpace(string(statement))), nil
	}
	for sql != "" {
		c, isDotCommand := sql[0], len(statement) > 0 && statement[0] == '.'
		switch {
		case c == ';', c == '\n' && (isDotCommand || strings.HasPrefix(sql, "\n.")):
			end()
			sql = sql[1:]
		case len(statement) == 0 && unicode.IsSpace(rune(c)):
			sql = sql[1:]
		case isDotCommand:
			statement, sql = append(statement, c), sql[1:]
		case strings.HasPrefix(sql, "--"):
			sql = sql[len(firstLine(sql)):]
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
			if len(statement) > 0 {
				statement = append(statement, ' ')
			}
		case c == '\'' || c == '"':
			length := strings.IndexByte(sql[1:], c) + 2 // just the quote, if it is never closed
			statement, sql = append(statement, sql[:length]...), sql[length:]
		default:
			statement, sql = append(statement, c), sql[1:]
		}
	}
	end()
	return statements
}
