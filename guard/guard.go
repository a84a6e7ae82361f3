// Package guard judges a tool call before it runs. Every call is reduced to the paths that it would
// change, and one policy judges each of them. It reads the disk, and starts no process.
//
// Judge, in judge.go, takes the steps in order: call.go finds a call's effects, location.go finds whose
// each path is, policy.go rules on it with the project's own rules from rules.go, neighbour.go adds the rules
// of other checkouts that hold it, and reason.go words the strictest ruling.
package guard

import (
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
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
	Granted      func() []string // that the user opened with turngate allow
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
	CannotAsk         bool   // the client turns a question into a refusal
}

// A Decision is what the client is told to do with a call. Decisions are ordered by strictness.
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
	RuleProject      Rule = "guard.rule"
	RulePlan         Rule = "plan-mode"
	RuleMainCheckout Rule = "main_checkout"
	RuleGate         Rule = "gate"
	RuleNoVerify     Rule = "no_verify"
	RuleGrant        Rule = "turngate-allow"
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

// A Ruling is a decision and its rule.
// The zero value has no opinion, which leaves the call to the client's own permission rules.
type Ruling struct {
	Decision Decision
	Rule     Rule
	// Pattern is the path, command or tool name in one of the project's rules that matched, or "".
	Pattern string

	source *checks.Rule // the one that has the Pattern
}

// stricter returns the other ruling only if it is stricter.
func (r Ruling) stricter(other Ruling) Ruling {
	if other.Decision > r.Decision {
		return other
	}
	return r
}

// asSet is the ruling that a key of checks.toml gives, or its default.
func asSet(verdict checks.Verdict, byDefault Decision, rule Rule) Ruling {
	decisions := [...]Decision{checks.Unset: byDefault, checks.Deny: Deny, checks.Ask: Ask, checks.Pass: NoOpinion}
	return Ruling{Decision: decisions[verdict], Rule: rule}
}

func noOpinion(rule Rule) Ruling { return Ruling{Decision: NoOpinion, Rule: rule} }
func ask(rule Rule) Ruling       { return Ruling{Decision: Ask, Rule: rule} }
func deny(rule Rule) Ruling      { return Ruling{Decision: Deny, Rule: rule} }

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
	// NamesWrite says that it writes or removes files in a checkout by itself, and not through a program that it runs.
	NamesWrite bool
	// RunsProgram says that it runs a build, a test, a script or an unknown program, other than turngate.
	RunsProgram bool
	// Touched lists the tops of the checkouts, other than the root, that it writes or runs a program in.
	// They may be anybody's, and a worktree that the call adds does not exist yet.
	Touched []string
	// AddsWorktrees lists the worktrees that it would add to the repository.
	AddsWorktrees []string
}
