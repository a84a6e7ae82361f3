package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// awk notes the files that an awk program writes and the commands that it runs.
func (sh shell) awk(l commandLine) {
	code, files := strings.Join(l.all("-e --source"), "\n"), l.operands
	if l.has("-f --file") {
		code += "\n" + sh.input(l.all("-f --file"))
	} else if !l.has("-e --source") {
		code, files = l.operand(0), l.after(1)
	}
	// An operand of the form name=value sets a variable, and is no file.
	assignments := slices.Concat(l.all("-v --assign"), files)
	files = slices.DeleteFunc(slices.Clone(files), func(operand string) bool {
		name, _, ok := strings.Cut(operand, "=")
		return ok && syntax.ValidName(name)
	})
	if strings.TrimSpace(code) == unknown {
		sh.unreadable("its script is not known")
	}
	tokens := sh.awkTokens(code)
	sh.awkEffects(tokens, assignments)
	if l.has("-i=inplace --include=inplace -i=inplace.awk") {
		sh.inPlace(files, "", false)
		return
	}
	sh.printLater(func() string { return sh.awkOutput(tokens, l.last("-F --field-separator", " "), files) })
}

// awkTokens splits a program into words, strings (with their opening quote) and single characters.
// A regular expression becomes one token that starts with a slash.
func (sh *shell) awkTokens(code string) (tokens []string) {
	isWord := func(r rune) bool {
		isDigit := '0' <= r && r <= '9'
		isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		return isDigit || isLetter || r == '_' || r == '$'
	}
	// After a value a slash divides. Anywhere else it starts a regular expression.
	afterValue := false
	for code != "" {
		sh.spend(1, 0)
		token, rest := code[:1], code[1:]
		switch c := code[0]; {
		case c == ' ' || c == '\t' || c == '\\':
			code = strings.TrimPrefix(rest, "\n")
			continue
		case c == '#':
			token = "\n"
			_, rest, _ = strings.Cut(rest, "\n")
		case c == '"' || c == '/' && !afterValue:
			token, rest = cutUnescaped(rest, c, c == '/')
			token = code[:1] + token
		case isWord(rune(c)):
			rest = strings.TrimLeftFunc(code, isWord)
			token = code[:len(code)-len(rest)]
		case strings.HasPrefix(code, "||") || strings.HasPrefix(code, ">>") || strings.HasPrefix(code, ">="):
			token, rest = code[:2], code[2:]
		}
		isName := isWord(rune(token[0])) && token != "print"
		afterValue = isName || token[0] == '"' || inList(") ]", token)
		tokens = append(tokens, token)
		code = rest
	}
	return tokens
}

// awkEffects finds redirections. A > compares, except after print and outside parentheses.
func (sh *shell) awkEffects(tokens, assignments []string) {
	printing, depth := false, 0
	for i, token := range tokens {
		switch token {
		case "print", "printf":
			printing, depth = true, 0
		case ";", "}", "\n":
			// A statement goes on past a newline that follows a comma.
			printing = printing && token == "\n" && tokens[i-1] == ","
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		case "system":
			sh.awkCommand(tokens[i+1:], assignments)
		case "|":
			switch {
			case printing:
				sh.awkCommand(tokens[i+1:], assignments)
			case i > 1 && inList("{ ; (", tokens[i-2]): // "command" | getline
				sh.awkCommand(tokens[i-1:i], assignments)
			default:
				sh.awkCommand(nil, nil)
			}
		case ">", ">>":
			if printing && depth == 0 {
				sh.write(sh.awkString(tokens[i+1:], assignments))
				printing = false
			}
		}
	}
}

// awkCommand runs the shell command that the tokens start with.
func (sh shell) awkCommand(tokens, assignments []string) {
	command := sh.awkString(tokens, assignments)
	if command == "" || !known(command) || strings.Contains(command, `\`) {
		sh.unreadable("its script runs commands")
	}
	sh.in, sh.out = nil, nil
	sh.interpret([]string{"-c", command})
}

// awkString works out the concatenation that the tokens start with.
func (sh *shell) awkString(tokens, assignments []string) (text string) {
	for _, token := range tokens[:min(len(tokens), sampleBranches)] {
		switch {
		case token == ";" || token == "}" || token == "\n":
			return text
		case token == "(" || token == ")":
		case token[0] == '"':
			text += token[1:]
		default:
			sh.spend(len(assignments), 0)
			setsToken := func(assignment string) bool { return strings.HasPrefix(assignment, token+"=") }
			if i := slices.IndexFunc(assignments, setsToken); i >= 0 {
				text += assignments[i][len(token)+1:]
			} else {
				text += unknown
			}
		}
	}
	return text
}

// awkOutput follows {print $N} and {print substr($0, N)}, alone or after NR==1 or /pattern/, and perhaps with an exit.
func (sh *shell) awkOutput(tokens []string, separator string, files []string) string {
	open := slices.Index(tokens, "{")
	if open < 0 || len(tokens) < open+4 || tokens[open+1] != "print" {
		return unknown + "\n"
	}
	body := strings.ReplaceAll(strings.Join(tokens[open+2:], ""), ";", "")
	body, exits := strings.CutSuffix(strings.TrimSuffix(body, "}"), "exit")
	from, isSubstr := strings.CutPrefix(body, "substr($0,")
	field := strings.TrimPrefix(strings.TrimSuffix(from, ")"), "$")
	n, err := strconv.Atoi(field)
	if err != nil && field != "NF" {
		return unknown + "\n"
	}
	lines := sh.lines(sh.input(files))
	switch selector := strings.Join(tokens[:open], ""); {
	case selector == "NR==1":
		lines = lines[:min(len(lines), 1)]
	case open == 1 && selector[0] == '/':
		lines = sh.matching(lines, sh.compile(selector[1:], true, false), false)
	case strings.HasPrefix(selector, `$1=="`) && open == 4:
		firstField := tokens[3][1:]
		lines = slices.DeleteFunc(lines, func(text string) bool {
			return known(text) && !strings.HasPrefix(text+" ", firstField+" ")
		})
	case open > 0:
		return unknown + "\n"
	}
	if exits {
		lines = lines[:min(len(lines), 1)]
	}
	for i, text := range lines {
		sh.spend(len(text)/16, 0)
		fields := strings.Fields(text)
		if separator != " " {
			fields = strings.Split(text, separator)
		}
		switch {
		case strings.Contains(text, unknown) || field == "0":
		case isSubstr:
			lines[i] = text[min(max(n-1, 0), len(text)):]
		case field == "NF":
			lines[i] = commandLine{operands: fields}.operand(len(fields) - 1)
		default:
			lines[i] = commandLine{operands: fields}.operand(n - 1)
		}
	}
	return joinLines(lines)
}
