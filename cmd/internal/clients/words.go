package clients

import "strings"

// FirstWord splits the program off a shell command, and removes its quotes.
func FirstWord(command string) (word, rest string) {
	command = strings.TrimPrefix(strings.TrimSpace(command), "exec ")
	var text strings.Builder
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			text.WriteByte(c)
		case c == '\'' || c == '"':
			quote = c
		case c == '\\' && i+1 < len(command) && strings.IndexByte(` '"`, command[i+1]) >= 0:
			i++
			text.WriteByte(command[i])
		case c == ' ' || c == '\t':
			return text.String(), command[i:]
		default:
			text.WriteByte(c)
		}
	}
	return text.String(), ""
}
