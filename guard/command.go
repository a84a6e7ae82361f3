package guard

import (
	"path"
	"strings"
)

// matchesCommand says whether a command has a pattern's program, all of its options, and its other words
// as the first operands.
func matchesCommand(pattern, command []string) bool {
	if len(pattern) == 0 || !matchesWord(path.Base(pattern[0]), command[0]) {
		return false
	}
	words, args := pattern[1:], command[1:]
	if last := len(words) - 1; last >= 0 && words[last] == "*" { // which also matches no operand at all
		words = words[:last]
	}
	next := 0
	for _, word := range words {
		if isOption(word) {
			if !hasOption(args, word) {
				return false
			}
			continue
		}
		at, found := findOperand(args, next, word)
		if !found {
			return false
		}
		next = at + 1
	}
	return true
}

// findOperand finds a word as the first operand at or after args[start]. It passes over options, and over
// an argument that follows one, since that may be the option's value.
func findOperand(args []string, start int, word string) (at int, found bool) {
	for i := start; i < len(args); i++ {
		if matchesWord(word, args[i]) {
			return i, true
		}
		followsOption := i > 0 && isOption(args[i-1])
		if !isOption(args[i]) && !followsOption {
			break
		}
	}
	return 0, false
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

func isShortOption(arg string) bool { return isOption(arg) && !strings.HasPrefix(arg, "--") }

// hasOption says whether the arguments hold an option: --name also as --name=value, and the letters of -rf
// in any order and any clusters.
func hasOption(args []string, option string) bool {
	const maxLetters = 256
	var letters string
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if matchesWord(option, arg) || matchesWord(option, name) {
			return true
		}
		if isShortOption(arg) && len(letters) < maxLetters {
			letters += name
		}
	}
	hasEveryLetter := strings.Trim(option, letters) == ""
	return option != "-" && isShortOption(option) && hasEveryLetter
}

// matchesWord is path.Match, except that * matches slashes too.
func matchesWord(pattern, word string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
	return matched || pattern == word
}
