package guard

import (
	"turngate/guard/shell"
)

// judgeShared rules on a change to what another checkout relies on: its stash entry, its branch or its installed
// packages. No file of the effect's path is written, so the rules on paths have no say.
func (j *judge) judgeShared(e shell.Effect) {
	at := j.locate(e.Path, true)
	// A link may also lead into a separate clone, whose stash and branches are its own affair.
	isLinkedClone := at.zone == outside && len(at.neighbours) > 0 && e.Origin != ""
	ruling := noOpinion(RuleInside)
	if (at.zone == otherWorktree || isLinkedClone) && !j.mayWorkIn(e, at) {
		ruling = ask(RuleWorktree)
	}
	j.record(ruling, func() string { return j.sharedReason(e) })
	j.verdict.Findings = append(j.verdict.Findings, Finding{Effect: e, Ruling: ruling})
}

func (j *judge) sharedReason(e shell.Effect) string {
	act := "`" + Words(e.By) + "` " + Words(e.Note)
	if e.Origin != "" {
		return act + " and change " + j.show(e.Path) + ", which another checkout uses; remove the link " +
			j.show(e.Origin) + " first, so that this one gets packages of its own"
	}
	return act + ", which belongs to the worktree " + j.show(e.Path) + ". Worktrees share one stash and " +
		"one set of branches; use only the entries and branches that were made in " + j.show(j.top)
}
