package checks

import (
	"errors"
	"strings"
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
// and are never parsed. It refuses a {files} that would not expand to one word a file.
func (c Command) Script() (string, error) {
	text := string(c)
	if !strings.Contains(text, placeholder) {
		return text, nil
	}
	var script strings.Builder
	var within []byte // the open quotes and parentheses, innermost last
	for i := 0; i < len(text); {
		var inner byte
		if len(within) > 0 {
			inner = within[len(within)-1]
		}
		quoted, rest, n := inner == '"' || inner == '\'', text[i:], 1
		if length := placeholderAt(rest); length > 0 {
			if quoted || !separates(text, i-1) || !separates(text, i+length) {
				return "", errors.New("{files} must stand alone, outside other quotes and words; " +
					`for a nested shell write sh -c 'tool "$@"' sh {files}`)
			}
			script.WriteString(`"$@"`)
			i += length
			continue
		}
		switch char := rest[0]; {
		case char == inner:
			within = within[:len(within)-1]
		case inner == '\'':
		case char == '\\', strings.HasPrefix(rest, "${"):
			n = min(2, len(rest))
		case strings.HasPrefix(rest, "$("):
			within, n = append(within, ')'), 2
		case char == '`', !quoted && (char == '"' || char == '\''):
			within = append(within, char)
		case !quoted && char == '(':
			within = append(within, ')')
		case !quoted && char == '#' && separates(text, i-1):
			n = strings.IndexByte(rest+"\n", '\n')
		}
		script.WriteString(rest[:n])
		i += n
	}
	return script.String(), nil
}

// placeholderAt returns the length of the {files}, bare or in quotes of its own, that text starts with.
func placeholderAt(text string) int {
	for _, form := range [...]string{placeholder, `"` + placeholder + `"`, `'` + placeholder + `'`} {
		if strings.HasPrefix(text, form) {
			return len(form)
		}
	}
	return 0
}

func separates(text string, i int) bool {
	return i < 0 || i >= len(text) || strings.IndexByte(" \t\n;&|()<>`", text[i]) >= 0
}
