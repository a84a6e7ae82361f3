package guard

import (
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// decide returns the first row of the policy that fits an effect.
func (j *judge) decide(e shell.Effect, at location) Ruling {
	switch e.Op {
	case shell.Run:
		return j.decideRun(e, at)
	case shell.Disarm:
		// A scratch repository's hooks, or a submodule's, are not the gate.
		if e.Path == "" || at.zone != outside && at.rel == "" {
			return Ruling{Ask, RuleGate}
		}
		return Ruling{NoOpinion, RuleScratch}
	}
	changes := !e.Unmatched && !j.disposes(e, at) && e.Op != shell.Push
	adds := e.Op == shell.AddWorktree && slices.Contains(j.added, e.Path)
	switch {
	case j.Broken != nil:
		return j.decideBroken(e, at)
	case changes && j.protects(e, at):
		return Ruling{Deny, RuleProtect}
	case j.Plan && (e.Op == shell.Push || at.inRoot() && !j.isScratch(e.Path, at)):
		return Ruling{Deny, RulePlan}
	case changes && e.Op != shell.ChangeGit && j.gateAt(e, at) != nil:
		return Ruling{Ask, RuleGate}
	case adds:
		return Ruling{NoOpinion, RuleInside}
	case at.inRoot() && (!j.mayBeSetUp(e.Path, at) || !j.isInstructions(e.Path) || j.allows(e)):
		return Ruling{NoOpinion, RuleInside}
	case j.allows(e):
		return Ruling{NoOpinion, RuleAllow}
	// The client's plan folder may lie in the main checkout while the session is in a worktree.
	case at.zone == otherWorktree && !j.isScratch(e.Path, at):
		if e.Op == shell.Install {
			return Ruling{max(Ask, j.planUnknown()), RuleWorktree}
		}
		return Ruling{Deny, RuleWorktree}
	case at.zone == outside && j.isTemporary(e.Path) || j.isScratch(e.Path, at):
		return Ruling{NoOpinion, RuleScratch}
	case at.zone == outside && j.isInAddedDir(e.Path):
		return Ruling{NoOpinion, RuleAddedDir}
	case j.isInstructions(e.Path):
		return Ruling{Ask, RuleInstructions}
	case e.Open && j.mayReachRoot(e.Path):
		return j.decideRun(shell.Effect{}, location{})
	}
	return Ruling{Deny, RuleOutside}
}

// disposes says whether an effect is part of removing a whole worktree that the session added.
func (j *judge) disposes(e shell.Effect, at location) bool {
	return e.Op == shell.Remove && at.zone == ownWorktree && (at.rel == "" || j.style.Holds(e.Origin, at.top))
}

func (j *judge) decideRun(e shell.Effect, at location) Ruling {
	switch {
	case at.zone == otherWorktree && !j.allows(e):
		return Ruling{max(Ask, j.planUnknown()), RuleWorktree}
	case !j.Plan:
		return Ruling{NoOpinion, RuleUnreadable}
	case j.isCheck(e, at):
		return Ruling{NoOpinion, RuleCheck}
	}
	return Ruling{j.planUnknown(), RulePlanUnknown}
}

// decideBroken leaves open the ways to mend checks.toml, which a merge may have left in conflict.
func (j *judge) decideBroken(e shell.Effect, at location) Ruling {
	switch {
	case j.Plan && at.inRoot():
	case at.inRoot() && (e.Mends || e.By == "git commit" && j.isMerging()):
		return Ruling{NoOpinion, RuleInside}
	case j.isConfig(e.Path) || j.isConfig(e.Origin):
		return Ruling{Ask, RuleBroken}
	}
	return Ruling{Deny, RuleBroken}
}

func (j *judge) isMerging() bool {
	_, head := j.realDisk().Resolve(j.style.Slash(j.Root.GitDir)+"/MERGE_HEAD", false)
	return head.Kind == paths.File
}

func (j *judge) planUnknown() Decision {
	switch {
	case !j.Plan || j.Rules.PlanUnknown == checks.PlanPass:
		return NoOpinion
	case j.Rules.PlanUnknown == checks.PlanDeny:
		return Deny
	}
	return Ask
}

// protects also looks at a symlink that the write goes through, since the pattern may name that.
func (j *judge) protects(e shell.Effect, at location) bool {
	if j.Rules.Protect.Empty() {
		return false
	}
	if e.Op == shell.AddWorktree {
		return j.names(j.Rules.Protect, e.Path, true)
	}
	link, inside := j.style.Rel(at.top, e.Origin)
	if at.zone == outside {
		link, inside = j.style.Rel(j.top, e.Origin)
	}
	return j.isProtected(e.Path, at, e.IsDir) || inside && !j.style.Holds(e.Origin, e.Path) && j.fits(j.Rules.Protect, link, e.IsDir)
}

func (j *judge) isProtected(name string, at location, isDir bool) bool {
	return j.fits(j.Rules.Protect, at.rel, isDir) || !at.inRoot() && j.names(j.Rules.Protect, name, isDir)
}

// allows also follows symlinks in the patterns, since the paths that it is given have none.
func (j *judge) allows(e shell.Effect) bool {
	if j.Rules.Allow.Empty() {
		return false
	}
	return j.names(j.Rules.Allow, e.Path, e.IsDir) || slices.ContainsFunc(j.Rules.Allow.Roots(), func(root string) bool {
		rel, inside := j.style.Rel(j.real(j.style.Abs(j.top, root)), e.Path)
		return root != "" && inside && j.fits(j.Rules.Allow, path.Join(root, rel), e.IsDir)
	})
}

// names tries both spellings of a path: from the root, and absolute.
func (j *judge) names(patterns checks.Patterns, name string, isDir bool) bool {
	return j.fits(patterns, j.style.Between(j.top, name), isDir) || j.fits(patterns, name, isDir)
}

// fits takes a folder to match if all that it could hold does, as migrations does for "migrations/**".
func (j *judge) fits(patterns checks.Patterns, name string, isDir bool) bool {
	if name = j.folded(name); !isDir || name == "" {
		return patterns.Match(name)
	}
	return patterns.MatchDir(name) || patterns.Match(paths.Join(name, "\x00"))
}

func (j *judge) folded(name string) string {
	if j.style.Fold {
		return strings.ToLower(name)
	}
	return name
}

// mayReachRoot says whether the unknown text in a path could spell the way down to the root.
func (j *judge) mayReachRoot(name string) bool {
	wanted := strings.Split(j.folded(j.top), "/")
	for i, part := range strings.Split(j.folded(name), "/") {
		if i == len(wanted) || !fitsWord(part, wanted[i]) {
			return false
		}
		if strings.Contains(part, "*") {
			return true
		}
	}
	return false
}

// guarded tells the analysis which paths a recursive command must be followed into.
func (j *judge) guarded(name string, isDir bool) bool {
	j.settleCase()
	at := j.locate(name, isDir)
	return j.guards(name, isDir, at) || j.neighboursGuard(name, isDir, at)
}

// guards is guarded for the root's own rules.
func (j *judge) guards(name string, isDir bool, at location) bool {
	switch {
	case j.isProtected(name, at, isDir) && !j.isDependency(at):
		return true
	case !isDir:
		return j.gateAt(shell.Effect{Path: name}, at) != nil || j.isNested(at)
	case j.mayHoldProtected(name, at) || j.isNested(at) && !j.isDependency(at):
		return true
	}
	related := func(other string) bool { return j.style.Holds(name, other) }
	return slices.ContainsFunc(j.listWorktrees(), func(w worktree) bool { return related(w.top) }) ||
		slices.ContainsFunc(j.listGates(), func(g gate) bool { return related(g.path) || j.style.Holds(g.path, name) })
}

func (j *judge) isNested(at location) bool {
	return at.zone == otherWorktree && j.style.Holds(j.top, at.top)
}

func (j *judge) mayHoldProtected(dir string, at location) bool {
	protect := j.Rules.Protect
	if at.zone == outside {
		return protect.MayMatchUnder(j.folded(dir)) || protect.MayMatchUnder(j.folded(j.style.Between(j.top, dir)))
	}
	return protect.MayMatchUnder(j.folded(at.rel)) && !j.isDependency(at)
}

// isDependency says whether a path lies in a folder of installed packages that no pattern names. A
// pattern such as "*.lock" is not meant for those, and must not stop "rm -rf node_modules".
func (j *judge) isDependency(at location) bool {
	end := 0
	for name := range strings.SplitSeq(at.rel, "/") {
		end += len(name) + 1
		switch name {
		case "node_modules", ".venv", "venv", ".tox", ".terraform", ".git":
			dir := j.folded(at.rel[:end-1])
			return !j.Rules.Protect.MatchDir(dir) && !slices.ContainsFunc(j.Rules.Protect.Roots(), func(root string) bool { return j.style.Holds(dir, root) })
		}
	}
	return false
}
