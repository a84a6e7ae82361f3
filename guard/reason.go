package guard

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// The advice that several reasons end with.
const (
	askMaintainer = "do not look for another way; if it is needed, ask the maintainer"
	needsApproval = "that needs the user's approval"
	fixTheCause   = "If a check fails, fix its cause and leave the gate as it is"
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
	case RuleProtect, RuleProject:
		return act + ", which " + j.configName() + " protects" + j.pathRuleAdvice(r)
	case RuleMainCheckout:
		return act + ", but " + j.configName() + " makes the main checkout read-only; work in a worktree. " +
			"To make one, run `git worktree add PATH`; to move there, " + j.enterHint()
	case RuleNoVerify:
		return act + "; " + refusalOrQuestion(r, "no_verify in "+j.configName()+" forbids that") + ". " + fixTheCause
	case RuleGrant:
		return j.grantQuestion(e)
	case RulePlan:
		return act + ", but plan mode allows no changes; " + stayInPlan +
			" (the plan file and temp folders are writable)"
	case RuleGate:
		if e.Op != shell.Disarm {
			act += ", which is " + string(j.gateAt(e, at).kind)
		}
		return act + "; " + needsApproval + ". " + fixTheCause
	case RuleWorktree:
		return act + ", but " + j.worktreeAdvice(e, at, r)
	case RuleInstructions:
		return act + ", which holds the user's instructions or skills for every project; " + needsApproval
	case RulePlanUnknown:
		if e.Op != shell.Run {
			act += ", a path that is not fully known"
		}
		return act + ", and plan mode allows no changes; use commands that only read, or " + stayInPlan
	}
	lasting := "add it to allow under [guard] in checks.toml"
	if hint := j.clientPlaces().AddDirHint; hint != "" {
		lasting = hint + ", or " + lasting
	}
	advice := "work inside the root or a temp folder"
	if r.Decision == Ask {
		advice = needsApproval
	}
	return act + ", outside this session's root " + j.show(j.top) + "; " + advice + ". " +
		j.grantAdvice(e, at) + "The user can also " + lasting
}

// refusalOrQuestion returns the words of a refusal, unless the ruling only asks.
func refusalOrQuestion(r Ruling, refusal string) string {
	if r.Decision == Ask {
		return needsApproval
	}
	return refusal
}

// ruleAdvice ends the reason for one of the project's rules: with its own message, or else with the usual advice.
func (j *judge) ruleAdvice(r Ruling, usual string) string {
	message := r.source.Message
	if j.isNeighbour { // whose checks.toml may be a stranger's
		message = Words(message)
	}
	switch {
	case message == "":
		return refusalOrQuestion(r, usual)
	case r.Decision == Ask:
		return needsApproval + ": " + message
	default:
		return message
	}
}

// pathRuleAdvice follows "which checks.toml protects".
func (j *judge) pathRuleAdvice(r Ruling) string {
	scope, usual := "", askMaintainer
	switch r.source.Only {
	case checks.OnlyCommitted:
		scope, usual = " once it is committed", "add a new file instead"
	case checks.OnlyByHand:
		scope, usual = " from edits by hand", "let the tool that makes this file change it"
	case checks.AnyChange:
	}
	return scope + " (" + Quote(r.Pattern) + "); " + j.ruleAdvice(r, usual)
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
func (j *judge) worktreeAdvice(e shell.Effect, at location, r Ruling) string {
	text := j.show(at.top) + " is another worktree of this repository, " +
		"and this session works in " + j.show(j.top) + ". "
	meant := j.show(strings.TrimSuffix(paths.Join(j.top, at.rel), "/"))
	switch {
	case j.removesWhole(e, at) && r.Decision == Ask:
		return text + "It has no uncommitted changes, but someone may still be using it; " + needsApproval
	case j.removesWhole(e, at):
		return text + "It may hold someone's work; ask the user to remove it"
	case strings.HasPrefix(at.rel, ".git/"): // which has no counterpart in a linked worktree
		text += "Git's own files are not for editing by hand"
	case e.Op == shell.Write || e.Op == shell.Remove || e.Op == shell.WriteUnder:
		text += "You probably meant " + meant
	default:
		text += "You probably meant to run it in " + meant
	}
	hint := j.enterHint()
	// A client can move a session only into a worktree of git's.
	if n := j.probed[at.top]; n != nil && j.isOtherWorkspace(n) {
		hint = startSession
	}
	return text + ". " + j.grantAdvice(e, at) + "To move to the other one, " + hint
}

const startSession = "start a session in it"

// enterHint says how a session gets into a worktree.
func (j *judge) enterHint() string { return cmp.Or(j.clientPlaces().EnterWorktreeHint, startSession) }

// inRule says where a command's or a tool's pattern stands.
func (j *judge) inRule(r Ruling) string {
	place := string(r.Rule)
	if r.Rule == RuleProject {
		place = "a [[guard.rule]]"
	}
	return strconv.Quote(shorten(r.Pattern)) + " is in " + place + " in " + j.configName()
}

func (j *judge) toolReason(r Ruling) string {
	return "the tool " + Quote(j.Tool) + " is restricted: " + j.inRule(r) + "; " + j.ruleAdvice(r, askMaintainer)
}

func (j *judge) commandReason(r Ruling) string {
	return j.inRule(r) + "; " + j.ruleAdvice(r, askMaintainer+" to run it")
}

func noPath(tool string) string {
	return Quote(tool) + " writes files, but its input names no path that can be interpreted; " +
		"call it again with the file's path"
}

func overLimit(limit string) string {
	return "the guard cannot tell what this changes: " + limit + "; split it into smaller commands"
}
