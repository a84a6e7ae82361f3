package guard

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"turngate/checks/checkout"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// The advice that several reasons end with.
const (
	askMaintainer = "do not look for another way; if it is needed, ask the maintainer"
	stayInPlan    = "describe the change in the plan, and make it once the plan is approved"
)

// Quote makes a name safe to show: it stays on one line, and cannot pass for other text or fill the reply.
func Quote(name string) string {
	if strings.ContainsAny(name, ` "`) {
		return strconv.Quote(shorten(name))
	}
	return Words(name)
}

// Words is Quote for a phrase, which needs no quotes around it.
func Words(phrase string) string {
	phrase = shorten(phrase)
	unprintable := func(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError }
	if strings.ContainsFunc(phrase, unprintable) {
		return strconv.Quote(phrase)
	}
	return phrase
}

func shorten(text string) string {
	const longest = 400
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// show spells a path for a reason.
func (j *judge) show(name string) string { return Quote(j.native(name)) }

// configName names the file that the rules come from. Only a neighbour's needs its path.
func (j *judge) configName() string {
	if j.isNeighbour {
		return Quote(j.Root.ConfigPath())
	}
	return checkout.ConfigName
}

// reason words a ruling as an instruction to the agent: what was refused, and what to do instead.
// On an ask, the user reads it too.
func (j *judge) reason(e shell.Effect, at location, r Ruling) string {
	act := j.describe(e)
	switch r.Rule {
	case RuleBroken:
		cause := "the guard cannot load its rules: " + strings.TrimSpace(j.Broken.Error())
		if r.Decision == Ask {
			return act + ", and " + cause + "; approve this only if it mends that"
		}
		return act + ", but " + cause + "; mend that first, or ask the user to"
	case RuleProtect:
		return act + ", which " + j.configName() + " protects; " + askMaintainer
	case RulePlan:
		return act + ", but plan mode allows no changes; " + stayInPlan +
			" (the plan file and temp folders are writable)"
	case RuleGate:
		if e.Op != shell.Disarm {
			act += ", which is " + string(j.gateAt(e, at).kind)
		}
		return act + "; that needs the user's approval. If a check fails, fix its cause and leave the gate as it is"
	case RuleWorktree:
		return act + ", but " + j.worktreeAdvice(e, at)
	case RuleInstructions:
		return act + ", which holds the user's instructions or skills for every project; " +
			"that needs the user's approval"
	case RulePlanUnknown:
		if e.Op != shell.Run {
			act += ", a path that is not fully known"
		}
		return act + ", and plan mode allows no changes; use commands that only read, or " + stayInPlan
	}
	advice := "add it to allow under [guard] in checks.toml"
	if hint := j.clientPlaces().AddDirHint; hint != "" {
		advice = hint + ", or to " + advice
	}
	return act + ", outside this session's root " + j.show(j.top) +
		"; work inside the root or a temp folder. If that place is meant, ask the user to " + advice
}

// describe words an effect as a clause.
func (j *judge) describe(e shell.Effect) string {
	subject := "`" + Words(cmp.Or(e.By, "sh")) + "`"
	switch {
	case e.Op == shell.Disarm:
		return subject + " " + e.Note
	case e.Op == shell.Run && e.Path != "":
		return subject + " may change files in " + j.show(e.Path) + " (" + Words(e.Note) + ")"
	case e.Op == shell.Run:
		return subject + " may change files (" + Words(e.Note) + ")"
	case e.Origin != "" && e.Op != shell.AddWorktree && !j.style.Holds(e.Origin, e.Path):
		return subject + " would " + e.Op.String() + " " + j.show(e.Path) + " (through " + j.show(e.Origin) + ")"
	}
	return subject + " would " + e.Op.String() + " " + j.show(e.Path)
}

// worktreeAdvice says whose worktree an effect is in, and what the agent probably meant.
func (j *judge) worktreeAdvice(e shell.Effect, at location) string {
	text := j.show(at.top) + " is another worktree of this repository, " +
		"and this session works in " + j.show(j.top) + ". "
	meant := j.show(strings.TrimSuffix(paths.Join(j.top, at.rel), "/"))
	switch {
	case e.Op == shell.Remove && at.rel == "":
		return text + "It may hold someone's work; ask the user to remove it"
	case strings.HasPrefix(at.rel, ".git/"): // which has no counterpart in a linked worktree
		text += "Git's own files are not for editing by hand"
	case e.Op == shell.Write || e.Op == shell.Remove || e.Op == shell.WriteUnder:
		text += "You probably meant " + meant
	default:
		text += "You probably meant to run it in " + meant
	}
	hint := j.clientPlaces().EnterWorktreeHint
	// A client can move a session only into a worktree of git's.
	if n := j.probed[at.top]; hint == "" || n != nil && j.isOtherWorkspace(n) {
		hint = "start a session in it"
	}
	return text + ". To work in the other one, " + hint
}

func deniedTool(tool string) string {
	return "the tool " + Quote(tool) + " is in deny_tools in checks.toml; " + askMaintainer
}

func (j *judge) deniedCommand(pattern string) string {
	return strconv.Quote(pattern) + " is in deny_commands in " + j.configName() + "; " +
		askMaintainer + " to run it"
}

func noPath(tool string) string {
	return Quote(tool) + " writes files, but its input names no path that can be interpreted; " +
		"call it again with the file's path"
}

func overLimit(limit string) string {
	return "the guard cannot tell what this changes: " + limit + "; split it into smaller commands"
}
