package guard

import (
	"path"
	"slices"
	"strings"

	"turngate/guard/shell"
)

// watch returns what compares each command with deny_commands, or nil if there are none.
func (j *judge) watch() func([]string) {
	if len(j.Rules.DenyCommands) == 0 {
		return nil
	}
	return func(command []string) { j.applyDenyCommands(j, command) }
}

// applyDenyCommands refuses the call if a command is in the deny_commands of owner: j itself, or a neighbour's judge.
func (j *judge) applyDenyCommands(owner *judge, command []string) {
	for _, denied := range owner.Rules.DenyCommands {
		if fitsCommand(strings.Fields(denied), command) {
			j.rule(Ruling{Decision: Deny, Rule: RuleDenyCommands}, func() string { return owner.deniedCommand(denied) })
		}
	}
}

// fitsCommand says whether a command has a pattern's program, all of its options, and its other words
// as the first operands. An operand after an option may be that option's value, and so may be passed over.
func fitsCommand(pattern, command []string) bool {
	if len(pattern) == 0 || !fitsWord(path.Base(pattern[0]), command[0]) {
		return false
	}
	args := command[1:]
	next := 0
	for i, word := range pattern[1:] {
		switch {
		case word == "*" && i == len(pattern)-2:
		case strings.HasPrefix(word, "-"):
			if !hasOption(args, word) {
				return false
			}
		default:
			for ; next < len(args) && !fitsWord(word, args[next]); next++ {
				if !strings.HasPrefix(args[next], "-") && (next == 0 || !strings.HasPrefix(args[next-1], "-")) {
					return false
				}
			}
			if next++; next > len(args) {
				return false
			}
		}
	}
	return true
}

// hasOption finds --name also as --name=value, and each letter of -rf in any cluster.
func hasOption(args []string, option string) bool {
	var letters string
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if arg == "--" {
			break
		}
		if fitsWord(option, arg) || fitsWord(option, name) {
			return true
		}
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && len(letters) < 256 {
			letters += name
		}
	}
	return len(option) > 1 && option[1] != '-' && strings.Trim(option, letters) == ""
}

// fitsWord lets * match slashes too.
func fitsWord(pattern, word string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
	return matched || pattern == word
}

// isCheck says whether a command is one that a configured check runs, in the same folder.
func (j *judge) isCheck(e shell.Effect, at location) bool {
	if e.By == "turngate run" && e.Args != nil {
		return !slices.ContainsFunc(e.Args, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "fix") })
	}
	runs := j.checkRuns.get(func() (runs []shell.Effect) {
		if j.Checks == nil {
			return nil
		}
		for _, check := range j.Checks() {
			runs = append(runs, shell.Analyse(string(check.Run), j.env(check.Dir, nil)).Effects...)
		}
		return runs
	})
	return at.inRoot() && len(e.Args) > 0 && slices.ContainsFunc(runs, func(run shell.Effect) bool {
		dir, _ := j.style.Rel(j.top, run.Path)
		return run.Op == shell.Run && j.style.Same(dir, at.rel) && fitsCheck(run.Args, e.Args)
	})
}

// fitsCheck lets any names stand for {files}.
func fitsCheck(check, args []string) bool {
	at := slices.Index(check, "{files}")
	if at < 0 {
		return slices.Equal(check, args)
	}
	end := len(args) - (len(check) - at - 1)
	return end >= at && slices.Equal(check[:at], args[:at]) && slices.Equal(check[at+1:], args[end:]) &&
		!slices.ContainsFunc(args[at:end], func(arg string) bool { return strings.HasPrefix(arg, "-") })
}
