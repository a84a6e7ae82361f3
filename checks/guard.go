package checks

import (
	"slices"
	"strings"
)

// Guard is the [guard] table. Its zero value is the default policy.
type Guard struct {
	Rules        []Rule // the short forms, and then each [[guard.rule]]
	Allow        Patterns
	Outside      Verdict // for a write outside the root
	NoVerify     Verdict // for a commit that skips its checks
	PlanUnknown  Verdict // in plan mode, for a call whose effect cannot be read
	ReadOnlyMain bool    // work is done only in linked worktrees
	Tools        []Tool
}

// A Verdict is what a key tells the guard to answer.
type Verdict uint8

// Unset leaves the key's own default.
const (
	Unset Verdict = iota
	Deny
	Ask
	Pass
)

// A Rule is one [[guard.rule]] table, or a key that is short for one.
type Rule struct {
	Key      RuleKey
	Paths    Patterns
	Commands []string
	Tools    []ToolGlob
	Asks     bool // instead of denying
	Only     Only
	Message  string // for the agent; empty if there is none
}

// A RuleKey is the way in which a rule was written.
type RuleKey string

// All but KeyRule are short forms.
const (
	KeyRule         RuleKey = "guard.rule"
	KeyProtect      RuleKey = "protect"
	KeyDenyCommands RuleKey = "deny_commands"
	KeyDenyTools    RuleKey = "deny_tools"
)

// Only narrows the changes to its paths that a rule is about.
type Only uint8

// The values of a rule's "only" key, after the one for none.
const (
	AnyChange     Only = iota
	OnlyCommitted      // a file that is not in HEAD passes
	OnlyByHand         // the file's own tool passes
)

// A Tool is one entry of [guard.tools].
type Tool struct {
	Name   ToolGlob
	Fields []string // the input fields that hold paths which it writes
}

// Watched returns patterns that match every file whose change a rule may object to, whatever made it.
// A file alone does not show whether its own tool wrote it, so the rules for edits by hand are left out.
func (g Guard) Watched() Patterns {
	return g.pathsOf(func(rule Rule) bool { return rule.Only != OnlyByHand })
}

// Protected returns patterns that match every file to which any change is denied.
func (g Guard) Protected() Patterns { return g.pathsOf(Rule.DeniesAll) }

// DeniesAll says whether the rule denies any change to its paths.
func (r Rule) DeniesAll() bool { return !r.Asks && r.Only == AnyChange }

// pathsOf joins the paths of some of the rules.
func (g Guard) pathsOf(counts func(Rule) bool) Patterns {
	var lines []string
	for _, rule := range g.Rules {
		if !counts(rule) {
			continue
		}
		isFirst := len(lines) == 0
		for _, line := range rule.Paths.Lines() {
			// A later rule's exception must not take back what an earlier rule matches.
			if isFirst || !strings.HasPrefix(line, "!") {
				lines = append(lines, line)
			}
		}
	}
	patterns, _ := Compile(lines...) // each line has been compiled before
	return patterns.Inside()
}

func guardKeys() []string {
	return []string{"protect", "allow", "deny_commands", "deny_tools", "outside", "no_verify", "main_checkout",
		"plan_unknown", "rule", "tools"}
}

func ruleKeys() []string { return []string{"paths", "commands", "tools", "verdict", "only", "message"} }

// meantForGuard spots a misspelt [guard], or one of its keys outside it.
// Such a slip must not leave files unprotected in silence.
func meantForGuard(key string) bool {
	return Nearest(key, sectionKeys()) == "guard" || slices.Contains(guardKeys(), key) || key == "rules"
}

func readGuard(table value) Guard {
	var guard Guard
	var written []Rule
	for _, v := range table.table() {
		switch v.name {
		case "protect":
			guard.Rules = append(guard.Rules, Rule{Key: KeyProtect, Paths: v.patterns().Inside()})
		case "deny_commands":
			guard.Rules = append(guard.Rules, Rule{Key: KeyDenyCommands, Commands: readCommandPatterns(v)})
		case "deny_tools":
			guard.Rules = append(guard.Rules, Rule{Key: KeyDenyTools, Tools: readToolGlobs(v)})
		case "rule":
			for _, item := range v.tables() {
				written = append(written, readRule(item))
			}
		case "allow":
			guard.Allow = v.patterns()
		case "outside":
			guard.Outside = readVerdict(v)
		case "no_verify":
			guard.NoVerify = readVerdict(v)
		case "plan_unknown":
			guard.PlanUnknown = readVerdict(v)
		case "main_checkout":
			guard.ReadOnlyMain = v.oneOf("writable", "read-only") == 1
		case "tools":
			for _, tool := range v.entries("[guard.tools]") {
				name := readToolGlob(tool, tool.spelling())
				guard.Tools = append(guard.Tools, Tool{Name: name, Fields: tool.list(`["path"]`)})
			}
		default:
			v.unknown(guardKeys()...)
		}
	}
	guard.Rules = append(guard.Rules, written...)
	return guard
}

func readVerdict(v value) Verdict { return Deny + Verdict(v.oneOf("deny", "ask", "pass")) }

func readRule(table value) Rule {
	rule := Rule{Key: KeyRule}
	mistakes := len(table.doc.mistakes)
	only := table
	for _, v := range table.table() {
		readRuleKey(v, &rule)
		if v.name == "only" {
			only = v
		}
	}
	switch {
	case len(table.doc.mistakes) > mistakes: // a misspelt "paths" is one mistake, not two
	case rule.Paths.Empty() && len(rule.Commands)+len(rule.Tools) == 0:
		table.fail(`the rule is about nothing; add paths, commands or tools, like paths = "migrations/**"`)
	case rule.Paths.Empty() && rule.Only != AnyChange:
		only.fail("this narrows paths, and the rule has none; remove it")
	}
	return rule
}

func readRuleKey(v value, rule *Rule) {
	switch v.name {
	case "paths":
		rule.Paths = v.patterns().Inside()
	case "commands":
		rule.Commands = readCommandPatterns(v)
	case "tools":
		rule.Tools = readToolGlobs(v)
	case "verdict":
		rule.Asks = v.oneOf("deny", "ask") == 1
	case "only":
		rule.Only = OnlyCommitted + Only(v.oneOf("committed", "by-hand"))
	case "message":
		rule.Message = strings.Join(strings.Fields(v.text(`"add a new migration instead"`)), " ")
	default:
		if slices.Contains(guardKeys(), v.name) {
			v.fail("unknown key here; move it above the first [[guard.rule]], under a line that says [guard]")
		} else {
			v.unknown(ruleKeys()...)
		}
	}
}

func readCommandPatterns(v value) []string { return v.list(`["git push"]`) }

func readToolGlobs(v value) []ToolGlob {
	var globs []ToolGlob
	for _, name := range v.list(`["mcp__db__*"]`) {
		globs = append(globs, readToolGlob(v, name))
	}
	return globs
}

func readToolGlob(v value, text string) ToolGlob {
	if err := validateGlob(text, text); err != nil {
		v.fail("%v", err)
	}
	return ToolGlob(text)
}
