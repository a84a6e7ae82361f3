// Package guard judges a tool call before it runs. Every call is reduced to the paths that it would
// change, and one policy judges each of them. It reads the disk, and starts no process.
package guard

import (
	"slices"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/guard/paths"
	"turngate/guard/shell"
)

// An Action is the way in which a tool can change files.
type Action int

// Unknown is the zero Action: only the tool's name and the configuration can tell what it does.
const (
	Unknown     Action = iota
	Reads              // changes no file
	EditsFiles         // Writes and Removes say which
	RunsShell          // Command is bash or zsh
	RunsForeign        // Command is in another language
)

// A Call is one use of a tool.
type Call struct {
	Tool    string
	Action  Action
	Cwd     string // absolute
	Plan    bool
	Writes  []string
	Removes []string
	Command string
	// Field returns the strings in one of the tool's input fields.
	Field func(name string) []string
	// Patchers are the client's own shell commands that apply a patch.
	Patchers map[string]func(patch string) (writes, removes []string)
}

// A Policy is what calls are judged against. Its functions may read files, so each is called at most
// once, and only for a call that needs it. A nil one stands for an empty answer.
type Policy struct {
	Root  checkout.Checkout
	Rules checks.Guard
	// Broken is why the rules could not be loaded. Writes are then denied.
	Broken error
	Checks func() []checks.Check

	Patience    time.Duration // as in shell.Env
	Windows     bool
	IgnoresCase func() bool
	Getenv      func(name string) string // must not be nil

	Temporary    func() []string // temp and cache folders, and devices
	Places       func() Places
	AddedDirs    func() []string // that the user added to the session
	OwnWorktrees func() []string // that the session added
}

// Places are the files and folders that belong to the client or to turngate, as absolute paths.
type Places struct {
	Scratch, Plans []string // writable in every mode
	Instructions   []string
	Settings       []string // hook settings
	Turngate       []string // its binary, and its state outside git
	// ProjectSettings are hook settings relative to a project: a checkout's top, or the folder Project.
	ProjectSettings []string
	Project         string

	AddDirHint        string // completes "ask the user to ..."
	EnterWorktreeHint string // completes "to work there, ..."
}

// A Decision is ordered by strictness.
type Decision int

// There is no way to allow: that would override the user's own permission rules.
const (
	NoOpinion Decision = iota
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"no opinion", "ask", "deny"}[d] }

// A Rule names the row of the policy that fitted. Where a key of checks.toml decides, it is that key.
type Rule string

// The rules, in the order in which they are tried.
const (
	RuleBroken       Rule = "broken-config"
	RuleProtect      Rule = "protect"
	RuleDenyCommands Rule = "deny_commands"
	RuleDenyTools    Rule = "deny_tools"
	RulePlan         Rule = "plan-mode"
	RuleGate         Rule = "gate"
	RuleAllow        Rule = "allow"
	RuleWorktree     Rule = "other-worktree"
	RuleScratch      Rule = "scratch"
	RuleAddedDir     Rule = "added-directory"
	RuleInstructions Rule = "instructions"
	RuleOutside      Rule = "outside-root"
	RuleNoPath       Rule = "no-path"
	RuleLimit        Rule = "limit"
	RuleCheck        Rule = "configured-check"
	RulePlanUnknown  Rule = "plan_unknown"
	RuleUnreadable   Rule = "unreadable"
	RuleInside       Rule = "inside-root"
)

// A Ruling is a decision and its rule. The zero value has no opinion, which leaves the call to the client's own permission rules.
type Ruling struct {
	Decision Decision
	Rule     Rule
}

// A Finding is one effect of a call, and the ruling on it.
type Finding struct {
	shell.Effect
	Ruling
}

// A Verdict is the strictest ruling on a call's effects.
type Verdict struct {
	Ruling
	Reason   string // for the agent: what was refused, and what to do instead
	Findings []Finding

	// MayWrite is false only if the call provably changes no file in any checkout.
	MayWrite bool
	// RunsProgram says that it runs a build, a test, a script or an unknown program, other than turngate.
	RunsProgram bool
	// Touched lists the tops of the checkouts, other than the root, that it writes or runs a program in.
	// They may be anybody's, and a worktree that the call adds does not exist yet.
	Touched []string
	// AddsWorktrees lists the worktrees that it would add to the repository.
	AddsWorktrees []string
}

// Judge rules on a call.
func Judge(call Call, policy Policy) Verdict {
	j := newJudge(call, policy)
	if slices.ContainsFunc(policy.Rules.DenyTools, func(glob checks.ToolGlob) bool { return glob.Match(call.Tool) }) {
		j.rule(Ruling{Deny, RuleDenyTools}, func() string { return deniedTool(call.Tool) })
	}
	result := j.effects()
	if len(result.Effects) > 0 {
		j.settleCase()
	}
	for _, e := range result.Effects {
		if top := j.addedWorktree(e); top != "" {
			j.added = append(j.added, top)
			j.verdict.AddsWorktrees = append(j.verdict.AddsWorktrees, j.native(top))
		}
	}
	j.verdict.Findings = make([]Finding, 0, len(result.Effects))
	for _, e := range result.Effects {
		j.weigh(e)
	}
	j.applyNeighboursCommands()
	if result.Limit != "" {
		j.verdict.MayWrite, j.verdict.RunsProgram = true, true
		ruling := Ruling{max(Ask, j.planUnknown()), RuleLimit}
		j.rule(ruling, func() string { return overLimit(result.Limit) })
	}
	return j.verdict
}

// A judge holds what has been looked up for one call.
type judge struct {
	Call
	Policy
	verdict Verdict

	style       paths.Style
	caseSettled bool
	top         string   // the root's
	added       []string // worktrees that the call itself adds
	isNeighbour bool     // Root is a neighbour of the session's root

	probed    map[string]*neighbour // by folder; nil for one that is no checkout's top
	consulted []*neighbour
	below     search

	// disk is the real one: the analysis has its own, on which the call has already run.
	disk                      lazy[*paths.Disk]
	places                    lazy[Places]
	gates                     lazy[[]gate]
	worktrees                 lazy[[]worktree]
	own, temporary, addedDirs lazy[[]string]
	scratch, instructions     lazy[[]string]
	config                    lazy[string]
	checkRuns                 lazy[[]shell.Effect]
}

func newJudge(call Call, policy Policy) *judge {
	style := paths.Style{Windows: policy.Windows}
	return &judge{Call: call, Policy: policy, style: style, top: style.Slash(policy.Root.Top)}
}

// A lazy value is sync.OnceValue without its allocations, for a judge that runs on one goroutine.
type lazy[T any] struct {
	value T
	done  bool
}

func (l *lazy[T]) get(find func() T) T {
	if !l.done && find != nil {
		l.value, l.done = find(), true
	}
	return l.value
}

// rule keeps the first of the strictest rulings. Only that one's reason is ever worded.
func (j *judge) rule(r Ruling, reason func() string) {
	if r.Decision > j.verdict.Decision {
		j.verdict.Ruling, j.verdict.Reason = r, reason()
	}
}

// addedWorktree returns the worktree or jj workspace that an effect adds to the root's repository, or "".
func (j *judge) addedWorktree(e shell.Effect) string {
	if e.Op == shell.AddWorktree && j.isOurs(e.Origin) {
		return e.Path
	}
	return j.addedWorkspace(e)
}

// weigh rules on one effect, by the root's rules and then by its neighbours', and adds it to the verdict.
func (j *judge) weigh(e shell.Effect) {
	at := j.locate(e.Path, e.IsDir)
	ruling := j.decide(e, at)
	j.rule(ruling, func() string { return j.reason(e, at, ruling) })
	inNoCheckout := ruling.Rule == RuleScratch && at.zone == outside && len(at.neighbours) == 0

	if ruling.Decision != Deny {
		for _, n := range j.concerned(e, at) {
			if theirs := j.consult(n, e); theirs.Decision > ruling.Decision {
				ruling = theirs
			}
			j.touch(n.top, e)
		}
	}
	if at.zone == ownWorktree && !j.disposes(e, at) {
		j.touch(at.top, e)
	}

	v := &j.verdict
	v.Findings = append(v.Findings, Finding{Effect: e, Ruling: ruling})
	if e.Op != shell.Push && !inNoCheckout {
		v.MayWrite = true
	}
	if e.Op == shell.Install || e.Op == shell.Run && !isTurngate(e) {
		v.RunsProgram = true
	}
}

// touch notes that an effect takes place in the checkout at top.
func (j *judge) touch(top string, e shell.Effect) {
	top = j.native(top)
	if e.Op != shell.AddWorktree && e.Op != shell.Push && !slices.Contains(j.verdict.Touched, top) {
		j.verdict.Touched = append(j.verdict.Touched, top)
	}
}
