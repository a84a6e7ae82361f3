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

func guardKeys(g *Guard) []key {
	verdict := oneWord(Deny, "deny", "ask", "pass")
	return []key{
		shortRule(KeyProtect, g, "paths", "Files that the agent may not change."),
		field("allow", &g.Allow, texts(value.patterns), "Paths outside the project that the agent may write."),
		shortRule(KeyDenyCommands, g, "commands", `Commands that the agent may not run, like "git push".`),
		shortRule(KeyDenyTools, g, "tools", `Tools that the agent may not call, like "mcp__db__*".`),
		field("outside", &g.Outside, verdict, "The answer to a write outside the project; by default deny."),
		field("no_verify", &g.NoVerify, verdict, "The answer to a commit that skips its checks; by default ask."),
		field("main_checkout", &g.ReadOnlyMain, either("writable", "read-only"),
			"With read-only, the agent works only in linked worktrees."),
		field("plan_unknown", &g.PlanUnknown, verdict,
			"In plan mode, the answer to a call whose effect cannot be read; by default ask."),
		{
			name:   "rule",
			about:  "A rule of the project's own. Start each with a line that says [[guard.rule]].",
			read:   func(v value) { g.Rules = append(g.Rules, readRules(v)...) },
			schema: rulesSchema,
		},
		field("tools", &g.Tools, kind[[]Tool]{read: readTools, schema: toolsSchema},
			"For a tool that turngate does not know, the fields of its input that hold paths which it writes."),
	}
}

func ruleKeys(r *Rule) []key {
	return []key{
		field("paths", &r.Paths, texts(readRulePaths), "The files that the rule is about."),
		field("commands", &r.Commands, texts(readCommandPatterns), `The commands that it is about, like "git push".`),
		field("tools", &r.Tools, texts(readToolGlobs), `The tools that it is about, like "mcp__db__*".`),
		field("verdict", &r.Asks, either("deny", "ask"), "Refuse the call, or ask the user."),
		field("only", &r.Only, oneWord(OnlyCommitted, "committed", "by-hand"),
			"With committed, a file that is not in HEAD passes. With by-hand, the file's own tool passes."),
		field("message", &r.Message, kind[string]{read: readMessage, schema: anyText[string]},
			"What the agent is told to do instead."),
	}
}

// shortRule defines a key that is short for a rule with one key, which denies.
func shortRule(name RuleKey, g *Guard, long, about string) key {
	longKey := func(rule *Rule) key {
		keys := ruleKeys(rule)
		return keys[indexOf(keys, long)]
	}
	read := func(v value) {
		rule := Rule{Key: name}
		longKey(&rule).read(v)
		// The short forms go before the rules that are written out.
		written := slices.IndexFunc(g.Rules, func(r Rule) bool { return r.Key == KeyRule })
		if written < 0 {
			written = len(g.Rules)
		}
		g.Rules = slices.Insert(g.Rules, written, rule)
	}
	return key{name: string(name), about: about, read: read, schema: func() schema { return longKey(&Rule{}).schema() }}
}

// meantForGuard spots a misspelt [guard], or one of its keys outside it.
// Such a slip must not leave files unprotected in silence.
func meantForGuard(name string, sections []key) bool {
	if hasKey(sections, name) {
		return false
	}
	return Nearest(name, namesOf(sections)) == "guard" || hasKey(guardKeys(&Guard{}), name) || name == "rules"
}

func readGuard(table value) (guard Guard) {
	readTable(table, guardKeys(&guard))
	return guard
}

func guardSchema(standard Guard) schema { return tableSchema(guardKeys(&standard)) }

func readRules(list value) (rules []Rule) {
	for _, table := range list.tables() {
		rules = append(rules, readRule(table))
	}
	return rules
}

func rulesSchema() schema {
	rule := tableSchema(ruleKeys(&Rule{}))
	for _, subject := range []string{"paths", "commands", "tools"} {
		rule.AnyOf = append(rule.AnyOf, schema{Required: []string{subject}})
	}
	rule.Dependencies = map[string][]string{"only": {"paths"}}
	return schema{Type: "array", Items: &rule}
}

func readRule(table value) Rule {
	rule := Rule{Key: KeyRule}
	mistakes := len(table.doc.mistakes)
	readTableOr(table, ruleKeys(&rule), unknownRuleKey)
	switch {
	case len(table.doc.mistakes) > mistakes: // a misspelt "paths" is one mistake, not two
	case rule.Paths.Empty() && len(rule.Commands)+len(rule.Tools) == 0:
		table.fail(`the rule is about nothing; add paths, commands or tools, like paths = "migrations/**"`)
	case rule.Paths.Empty() && rule.Only != AnyChange:
		table.entry("only").fail("this narrows paths, and the rule has none; remove it")
	}
	return rule
}

func unknownRuleKey(v value) {
	if hasKey(guardKeys(&Guard{}), v.name) {
		v.fail("unknown key here; move it above the first [[guard.rule]], under a line that says [guard]")
	} else {
		v.unknown(namesOf(ruleKeys(&Rule{}))...)
	}
}

func readRulePaths(v value) Patterns { return v.patterns().Inside() }

func readMessage(v value) string {
	return strings.Join(strings.Fields(v.text(`"add a new migration instead"`)), " ")
}

func readTools(table value) (tools []Tool) {
	for _, tool := range table.entries("[guard.tools]") {
		name := readToolGlob(tool, tool.spelling())
		tools = append(tools, Tool{Name: name, Fields: tool.list(`["path"]`)})
	}
	return tools
}

func toolsSchema([]Tool) schema { return entriesSchema(`.`, oneOrList(textSchema())) }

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
