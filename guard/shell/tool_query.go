package shell

import (
	"slices"
	"strings"
)

// readsIf goes on as a program that only reads, or else as one that cannot be read.
func (sh shell) readsIf(onlyReads bool) status {
	if onlyReads {
		return sh.perform(program{does: reads}, nil)
	}
	return sh.perform(program{does: runs}, nil)
}

// send notes a change on a server. Which checkout it is sent from makes no difference to that checkout.
func (sh *shell) send() {
	e := sh.asRun("it sends a change to a server")
	e.Remote = true
	sh.record(e)
	sh.print(unknown + "\n")
}

// hasReadingVerb says whether the first verb after a command's nouns only reads, as in "gcloud sql instances list".
func hasReadingVerb(l commandLine, args []string) bool {
	const changingVerbs = "create delete remove rm destroy add set unset put update upgrade edit patch apply deploy " +
		"run exec ssh console start stop restart kill reset push pull cp mv sync import export install uninstall " +
		"init new up down enable disable send publish invoke call execute submit scale rollback login logout link " +
		"spawn launch shell use select rename cancel"
	for _, word := range l.operands[:min(len(l.operands), 5)] {
		if inList(readingVerbs, word) {
			return true
		}
		// After an option, a word may be its value.
		follows := strings.HasPrefix(args[min(slices.Index(args, word)+1, len(args)-1)], "-")
		if inList(changingVerbs, word) || strings.ContainsAny(word, "./:") || !known(word) || follows {
			return false
		}
	}
	return false
}

// awsOnlyReads says whether an operation of the AWS client only reads, and names no file for its answer.
func awsOnlyReads(l commandLine, args []string) bool {
	operation := l.operand(1)
	verb, _, _ := strings.Cut(strings.TrimPrefix(operation, "batch-"), "-")
	if !inList("ls list describe get head lookup search filter query scan tail help", verb) {
		return false
	}
	// Such a file is the one argument that follows no option.
	rest := args[slices.Index(args, operation):]
	for i := 1; i < len(rest) && verb == "get" && l.operand(0) != "configure"; i++ {
		if !strings.HasPrefix(rest[i], "-") && !strings.HasPrefix(rest[i-1], "-") {
			return false
		}
	}
	return true
}

// tmuxOnlyReads says whether a subcommand that reads has no other after it, and no shell command in a format.
func tmuxOnlyReads(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasSuffix(arg, ";") || strings.Contains(arg, "#(") || strings.Contains(arg, unknown)
	})
}
