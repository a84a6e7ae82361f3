package guard

import (
	"slices"

	"turngate/guard/commit"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// Judge rules on a call.
func Judge(call Call, policy Policy) Verdict {
	j := newJudge(call, policy)
	j.applyToolRules()
	result := j.effects()
	if len(result.Effects) > 0 {
		j.detectCase()
	}
	for _, e := range result.Effects {
		if top := j.addedWorktree(e); top != "" {
			j.added = append(j.added, top)
			j.verdict.AddsWorktrees = append(j.verdict.AddsWorktrees, j.native(top))
		}
	}
	j.verdict.Findings = make([]Finding, 0, len(result.Effects))
	for _, e := range result.Effects {
		j.judgeEffect(e)
	}
	j.applyNeighboursCommands()
	if result.Limit != "" {
		j.verdict.MayWrite, j.verdict.RunsProgram = true, true
		j.record(j.askAtLeast(RuleLimit), func() string { return overLimit(result.Limit) })
	}
	return j.verdict
}

// A judge holds the verdict so far on one call, and what has been looked up for it.
type judge struct {
	Call
	Policy
	verdict Verdict

	style       paths.Style
	caseKnown   bool     // style.Fold has been set
	top         string   // the root's, with slashes
	added       []string // worktrees that the call itself adds
	isNeighbour bool     // Root is a neighbour of the session's root

	probed    map[string]*neighbour // by folder; nil for one that is no checkout's top
	consulted []*neighbour          // those whose rules were applied to an effect
	below     search
	commits   map[string]*commit.Commit // each checkout's HEAD, by its git directory

	// disk is the real one: the analysis has its own, on which the call has already run.
	disk      lazy[*paths.Disk]
	places    lazy[Places]
	gates     lazy[[]gate]
	worktrees lazy[[]worktree]
	config    lazy[string]         // the path of the checks.toml in force
	checkRuns lazy[[]shell.Effect] // the effects of the configured checks' commands

	// The policy's lists of places, with their symlinks resolved.
	ownWorktrees, temporary, addedDirs, granted, scratch, instructions lazy[[]string]
}

func newJudge(call Call, policy Policy) *judge {
	style := paths.Style{Windows: policy.Windows}
	return &judge{Call: call, Policy: policy, style: style, top: style.Slash(policy.Root.Top)}
}

// A lazy value is found on first use. It is sync.OnceValue without the allocations, for one goroutine.
type lazy[T any] struct {
	value T
	done  bool
}

// get calls find the first time. With a nil find, the value is zero.
func (l *lazy[T]) get(find func() T) T {
	if !l.done && find != nil {
		l.value, l.done = find(), true
	}
	return l.value
}

// record makes a ruling the verdict if it is stricter than all before it. Only then is its reason worded.
func (j *judge) record(r Ruling, reason func() string) {
	if r.Decision > j.verdict.Decision {
		j.verdict.Ruling, j.verdict.Reason = r, reason()
	}
}

// addedWorktree returns the worktree or jj workspace that an effect adds to the root's repository, or "".
func (j *judge) addedWorktree(e shell.Effect) string {
	if e.Op == shell.AddWorktree && j.isOfRepository(e.Origin) {
		return e.Path
	}
	return j.addedWorkspace(e)
}

// judgeEffect rules on one effect, by the root's rules and then by its neighbours', and adds it to the verdict.
func (j *judge) judgeEffect(e shell.Effect) {
	if e.Op == shell.Disturb {
		j.judgeShared(e)
		return
	}
	at := j.locate(e.Path, e.IsDir)
	ruling := j.decide(e, at)
	j.record(ruling, func() string { return j.reason(e, at, ruling) })
	inNoCheckout := ruling.Rule == RuleScratch && at.zone == outside && len(at.neighbours) == 0

	if ruling.Decision != Deny {
		for _, n := range j.concerned(e, at) {
			theirs := j.consult(n, e)
			if theirs.Decision > ruling.Decision {
				ruling = theirs
			}
			j.touch(n.top, e)
		}
	}
	if at.zone == ownWorktree && !j.removesOwnWorktree(e, at) {
		j.touch(at.top, e)
	}

	j.verdict.Findings = append(j.verdict.Findings, Finding{Effect: e, Ruling: ruling})
	if e.Op != shell.Push && !inNoCheckout {
		j.verdict.MayWrite = true
	}
	changesFiles := e.Op == shell.Write || e.Op == shell.Remove || e.Op == shell.WriteUnder
	if changesFiles && !inNoCheckout {
		j.verdict.NamesWrite = true
	}
	if e.Op == shell.Install || e.Op == shell.Run && !isTurngate(e) {
		j.verdict.RunsProgram = true
	}
}

// touch notes that an effect takes place in the checkout at top.
func (j *judge) touch(top string, e shell.Effect) {
	top = j.native(top)
	if e.Op != shell.AddWorktree && e.Op != shell.Push && !slices.Contains(j.verdict.Touched, top) {
		j.verdict.Touched = append(j.verdict.Touched, top)
	}
}
