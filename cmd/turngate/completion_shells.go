package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"unicode"
)

const completionHelp = `Usage: turngate completion bash|zsh|fish

Prints a script with which the shell completes commands, flags and the names of the project's checks.

Examples:
  eval "$(turngate completion bash)"    in ~/.bashrc
  source <(turngate completion zsh)     in ~/.zshrc, after compinit
  turngate completion fish | source     in ~/.config/fish/config.fish
`

// The scripts ask the binary each time, so a saved one never goes out of date. None of them evaluates an answer.
const (
	// completeWords takes the words after the program's name; completeLine takes what bash has instead.
	completeWords = "__complete"
	completeLine  = "__complete-line"

	bashScript = `_turngate() {
	local kind line
	COMPREPLY=()
	{
		read -r kind
		while IFS= read -r line; do COMPREPLY+=("$line"); done
	} < <("${1/#\~\//$HOME/}" ` + completeLine + ` "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
	if [[ $kind == files ]]; then compopt -o default 2>/dev/null; fi
}
complete -F _turngate turngate
`

	zshScript = `#compdef turngate
_turngate() {
	local line
	local -a lines described
	lines=("${(@f)$("${${(Q)words[1]}/#\~\//$HOME/}" ` + completeWords + ` "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
	if [[ $lines[1] == files ]]; then
		compset -P '--*='
		_files
		return
	fi
	for line in "${(@)lines[2,-1]}"; do
		described+=("${${${line//\\/\\\\}//:/\\:}/$'\t'/:}")
	done
	_describe turngate described
}
if [[ $funcstack[1] == _turngate ]]; then _turngate "$@"; else compdef _turngate turngate; fi
`

	fishScript = `function __turngate_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l lines ($program ` + completeWords + ` $words[2..] "$typed" 2>/dev/null)
    if test "$lines[1]" = files
        __fish_complete_path "$typed"
    else
        string join \n -- $lines[2..]
    end
end
complete -c turngate -f -a '(__turngate_complete)'
`
)

func completionCommand(args []string) (exitCode, error) {
	shells, err := parseFlags(flag.NewFlagSet("completion", flag.ContinueOnError), completionHelp, args)
	if err != nil {
		return exitUnchecked, err
	}
	switch strings.Join(shells, " ") {
	case "bash":
		fmt.Print(bashScript)
	case "zsh":
		fmt.Print(zshScript)
	case "fish":
		fmt.Print(fishScript)
	default:
		return exitUnchecked, errors.New("name one shell: bash, zsh or fish")
	}
	return exitOK, nil
}

// completeCommand answers a script.
func completeCommand(request string, args []string) (exitCode, error) {
	switch {
	case request == completeWords && len(args) > 0:
		complete(args).print()
	case request == completeLine && len(args) == 2:
		completeForBash(args[0], args[1]).print()
	default:
		return exitUnchecked, errors.New(`this is for the scripts that "turngate completion" prints`)
	}
	return exitOK, nil
}

// completeForBash does what bash leaves to a script: it matches and quotes. The line ends at the cursor.
// Bash replaces only its tail, which starts after a colon, an equals sign or an opening quote if the word has one.
func completeForBash(line, tail string) completion {
	words, _ := splitTyped(line)
	if len(words) < 2 {
		return completion{}
	}
	headWords, quote := splitTyped(strings.TrimSuffix(line, tail))
	typed, kept := words[len(words)-1], headWords[len(headWords)-1]
	all := complete(words[1:])
	matching := completion{files: all.files}
	for _, c := range all.candidates {
		if rest, fits := strings.CutPrefix(c.word, kept); fits && strings.HasPrefix(c.word, typed) {
			matching.candidates = append(matching.candidates, candidate{word: quoteForBash(rest, quote)})
		}
	}
	return matching
}

// splitTyped splits an unfinished line into words, of which the last may be empty. It returns the quote that is
// open at the end, or 0.
func splitTyped(line string) (words []string, quote rune) {
	var word strings.Builder
	escaped := false
	for _, r := range line {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return append(words, word.String()), quote
}

// quoteForBash spells text so that it stays text after an opening quote, or after none if that is 0.
func quoteForBash(text string, quote rune) string {
	var quoted strings.Builder
	for _, r := range text {
		isPlain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.,/:=+@", r)
		staysInQuotes := quote == '\'' && r != '\'' || quote == '"' && !strings.ContainsRune("\"$`\\!", r)
		switch {
		case isPlain || staysInQuotes:
			quoted.WriteRune(r)
		case quote == 0:
			fmt.Fprintf(&quoted, `\%c`, r)
		default:
			fmt.Fprintf(&quoted, `%c\%c%[1]c`, quote, r)
		}
	}
	return quoted.String()
}
