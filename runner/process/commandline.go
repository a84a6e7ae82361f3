package process

import "strings"

// ShellCommandLine joins a program and its arguments for the sh of Git for Windows, or any other program of MSYS2.
//
// Windows hands a program one line. Go quotes only the arguments that hold blanks, but MSYS2 expands wildcards,
// braces, single quotes and @file in all that is not quoted, and has its own rule for backslashes.
func ShellCommandLine(argv []string) string {
	words := []string{`"` + argv[0] + `"`}
	for _, argument := range argv[1:] {
		words = append(words, quoteForShell(argument))
	}
	return strings.Join(words, " ")
}

func quoteForShell(argument string) string {
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(argument) + `"`
	// MSYS2 keeps the escapes in a word that starts like C: or \\server. An empty string in front hides that start.
	if strings.Index(argument, ":") == 1 || strings.HasPrefix(argument, `\`) {
		return "''" + quoted
	}
	return quoted
}
