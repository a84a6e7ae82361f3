package guard

import (
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// decide returns the first row of the policy that fits an effect. docs/development.md has their order.
func (j *judge) decide(e shell.Effect, at location) Ruling {
	switch {
	case e.Op == shell.Run:
		return j.decideRun(e, at)
	case e.Op == shell.Disarm:
		return j.decideDisarm(e, at)
	case j.Broken != nil:
		return j.decideBroken(e, at)
	}
	changesFiles := !e.Unmatched && e.Op != shell.Push && !j.removesOwnWorktree(e, at)
	var own Ruling
	if changesFiles {
		own = j.decideByRules(e, at)
	}
	switch {
	case own.Decision == Deny:
		return own
	case j.Plan && j.changesProject(e, at):
		return deny(RulePlan)
	case j.Rules.ReadOnlyMain && j.changesMainCheckout(e, at):
		return deny(RuleMainCheckout)
	case changesFiles && e.Op != shell.ChangeGit && j.gateAt(e, at) != nil:
		return ask(RuleGate)
	case own.Decision == Ask: // which must not open a place that is closed
		return own.stricter(j.decideByPlace(e, at))
	}
	return j.decideByPlace(e, at)
}

// decideByPlace holds the rows for an ordinary write, of which only its place matters. Each row may read
// files, so the commonest come first.
func (j *judge) decideByPlace(e shell.Effect, at location) Ruling {
	switch {
	case e.Op == shell.AddWorktree && slices.Contains(j.added, e.Path):
		return noOpinion(RuleInside)
	case at.inRoot() && !j.changesInstructionsInRoot(e, at):
		return noOpinion(RuleInside)
	case j.allows(e):
		return noOpinion(RuleAllow)
	case j.isOpenedWork(e, at):
		return noOpinion(RuleGrant)
	// The client's plan folder may lie in the main checkout while the session is in a worktree.
	case at.zone == otherWorktree && !j.isScratch(e.Path, at):
		return j.decideInOtherWorktree(e, at)
	case at.zone == outside && j.isTemporary(e.Path), j.isScratch(e.Path, at):
		return noOpinion(RuleScratch)
	case at.zone == outside && j.isInAddedDir(e.Path):
		return noOpinion(RuleAddedDir)
	case j.isInstructions(e.Path):
		return ask(RuleInstructions)
	case e.Open && j.mayReachRoot(e.Path):
		return j.decideRun(shell.Effect{}, location{})
	}
	ruling := j.outsideRoot()
	if j.Plan && (ruling.Decision != Deny || j.isGranted(e.Path, at)) {
		return deny(RulePlan)
	}
	return ruling
}

func (j *judge) outsideRoot() Ruling { return asSet(j.Rules.Outside, Deny, RuleOutside) }

// decideInOtherWorktree rules on a change to another worktree of the root's repository.
func (j *judge) decideInOtherWorktree(e shell.Effect, at location) Ruling {
	switch {
	case j.removesWhole(e, at):
		if !j.Plan && e.By == "git worktree remove" && j.isClean(at.top) {
			return ask(RuleWorktree)
		}
	case j.Plan && j.isGranted(e.Path, at):
		return deny(RulePlan)
	case e.Op == shell.Install:
		return j.askAtLeast(RuleWorktree)
	}
	return deny(RuleWorktree)
}

// decideRun rules on a program whose writes cannot be read from its command line.
func (j *judge) decideRun(e shell.Effect, at location) Ruling {
	switch request := j.grantRequestOf(e); {
	case request == opensFolder:
		return j.askAtLeast(RuleGrant)
	case request == listsOrCloses:
		return noOpinion(RuleGrant)
	case at.zone == otherWorktree && !e.Remote && !j.mayWorkIn(e, at):
		return j.askAtLeast(RuleWorktree)
	case !j.Plan:
		return noOpinion(RuleUnreadable)
	case j.isCheck(e, at):
		return noOpinion(RuleCheck)
	}
	return Ruling{Decision: j.planUnknown(), Rule: RulePlanUnknown}
}

// decideDisarm rules on turning hooks off. Those of a scratch repository or of a submodule are not the root's gate.
func (j *judge) decideDisarm(e shell.Effect, at location) Ruling {
	switch {
	case e.Path != "" && !at.isTop():
		return noOpinion(RuleScratch)
	case e.By == "git push" && !j.checksPushes():
		return noOpinion(RuleInside)
	case (e.By == "git commit" || e.By == "git push") && j.Rules.NoVerify != checks.Unset:
		return asSet(j.Rules.NoVerify, Ask, RuleNoVerify)
	}
	return ask(RuleGate)
}

// decideBroken rules while checks.toml cannot be read. It leaves open the ways to mend that file,
// which a merge may have left in conflict.
func (j *judge) decideBroken(e shell.Effect, at location) Ruling {
	switch {
	case j.Plan && at.inRoot():
		return deny(RuleBroken)
	case at.inRoot() && j.endsMerge(e):
		return noOpinion(RuleInside)
	case j.isConfig(e.Path) || j.isConfig(e.Origin):
		return ask(RuleBroken)
	}
	return deny(RuleBroken)
}

// endsMerge says whether an effect is a step in aborting, resolving or concluding a merge.
func (j *judge) endsMerge(e shell.Effect) bool {
	if e.Mends {
		return true
	}
	if e.By != "git commit" {
		return false
	}
	_, head := j.realDisk().Resolve(j.style.Slash(j.Root.GitDir)+"/MERGE_HEAD", false)
	return head.Kind == paths.File
}

// changesProject says whether an effect is one that plan mode forbids.
func (j *judge) changesProject(e shell.Effect, at location) bool {
	return e.Op == shell.Push || at.inRoot() && !j.isScratch(e.Path, at)
}

// changesInstructionsInRoot says whether a path in the root is one of the user's instructions for every
// project, and is not allowed. They lie in the root when that is the home folder.
func (j *judge) changesInstructionsInRoot(e shell.Effect, at location) bool {
	return j.mayBeSettings(e.Path, at) && j.isInstructions(e.Path) && !j.allows(e)
}

// removesOwnWorktree says whether an effect is part of removing a whole worktree that the session added.
func (j *judge) removesOwnWorktree(e shell.Effect, at location) bool {
	return at.zone == ownWorktree && j.removesWhole(e, at)
}

// removesWhole says whether an effect is part of removing all of the checkout that holds it.
func (j *judge) removesWhole(e shell.Effect, at location) bool {
	return e.Op == shell.Remove && (at.rel == "" || j.style.Holds(e.Origin, at.top))
}

// planUnknown is the decision on what cannot be read. Outside plan mode there is none.
func (j *judge) planUnknown() Decision {
	if !j.Plan {
		return NoOpinion
	}
	return asSet(j.Rules.PlanUnknown, Ask, RulePlanUnknown).Decision
}

// askAtLeast asks about something unreadable, unless plan_unknown denies it.
func (j *judge) askAtLeast(rule Rule) Ruling {
	return Ruling{Decision: max(Ask, j.planUnknown()), Rule: rule}
}

// mayReachRoot says whether the unknown text in a path could spell the way down to the root.
func (j *judge) mayReachRoot(name string) bool {
	wanted := strings.Split(j.folded(j.top), "/")
	for i, part := range strings.Split(j.folded(name), "/") {
		if i == len(wanted) || !matchesWord(part, wanted[i]) {
			return false
		}
		if strings.Contains(part, "*") {
			return true
		}
	}
	return false
}
