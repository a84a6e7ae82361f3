package guard

import (
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/shell"
)

// isCheck says whether a command is one that a configured check runs, in the same folder, or is a
// "turngate run" that fixes nothing. Plan mode lets those pass.
func (j *judge) isCheck(e shell.Effect, at location) bool {
	if e.By == "turngate run" && e.Args != nil {
		isFix := func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "fix") }
		return !slices.ContainsFunc(e.Args, isFix)
	}
	if !at.inRoot() || len(e.Args) == 0 {
		return false
	}
	return slices.ContainsFunc(j.checkRuns.get(j.analyseChecks), func(run shell.Effect) bool {
		dir, _ := j.style.Rel(j.top, run.Path)
		return run.Op == shell.Run && j.style.Same(dir, at.rel) && matchesCheck(run.Args, e.Args)
	})
}

// checksPushes says whether a check is on at a push. If none is, the pre-push hook is no part of the gate.
func (j *judge) checksPushes() bool {
	return j.Checks != nil && len(checks.Config{Checks: j.Checks()}.On(checks.OnPush)) > 0
}

func (j *judge) analyseChecks() []shell.Effect {
	if j.Checks == nil {
		return nil
	}
	var effects []shell.Effect
	for _, check := range j.Checks() {
		effects = append(effects, shell.Analyse(string(check.Run), j.env(check.Dir, nil)).Effects...)
	}
	return effects
}

// matchesCheck says whether a command is a check's, with any names but no option in place of {files}.
func matchesCheck(check, args []string) bool {
	at := slices.Index(check, "{files}")
	if at < 0 {
		return slices.Equal(check, args)
	}
	before, after := check[:at], check[at+1:]
	end := len(args) - len(after)
	if end < at {
		return false
	}
	sameAround := slices.Equal(before, args[:at]) && slices.Equal(after, args[end:])
	return sameAround && !slices.ContainsFunc(args[at:end], isOption)
}
