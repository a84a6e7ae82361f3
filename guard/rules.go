package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/guard/shell"
)

// byRule is the ruling of one of the project's rules, in which a pattern has matched.
func byRule(rule *checks.Rule, pattern string) Ruling {
	ruling := Ruling{Decision: Deny, Rule: Rule(rule.Key), Pattern: pattern, source: rule}
	if rule.Asks {
		ruling.Decision = Ask
	}
	return ruling
}

// applyToolRules compares the tool's name with the root's rules.
func (j *judge) applyToolRules() {
	for i, rule := range j.Rules.Rules {
		for _, glob := range rule.Tools {
			if glob.Match(j.Tool) {
				ruling := byRule(&j.Rules.Rules[i], string(glob))
				j.record(ruling, func() string { return j.toolReason(ruling) })
			}
		}
	}
}

// watch returns what compares each command with the root's rules, or nil if none is about commands.
func (j *judge) watch() func([]string) {
	if !slices.ContainsFunc(j.Rules.Rules, func(rule checks.Rule) bool { return len(rule.Commands) > 0 }) {
		return nil
	}
	return func(command []string) { j.applyCommandRules(j, command) }
}

// applyCommandRules compares a command with the rules of owner, which is j or a neighbour's judge.
func (j *judge) applyCommandRules(owner *judge, command []string) {
	for i, rule := range owner.Rules.Rules {
		for _, pattern := range rule.Commands {
			if matchesCommand(strings.Fields(pattern), command) {
				ruling := byRule(&owner.Rules.Rules[i], pattern)
				j.record(ruling, func() string { return owner.commandReason(ruling) })
			}
		}
	}
}

// decideByRules returns the strictest ruling of the project's rules on the path that an effect changes.
// Of equals, one with a message says more.
func (j *judge) decideByRules(e shell.Effect, at location) Ruling {
	var strictest Ruling
	for i := range j.Rules.Rules {
		rule := &j.Rules.Rules[i]
		if rule.Paths.Empty() {
			continue
		}
		pattern := j.matchEffect(rule.Paths, e, at)
		if pattern == "" || !j.isAbout(rule.Only, e) {
			continue
		}
		ruling := byRule(rule, pattern)
		saysMore := ruling.Decision == strictest.Decision && strictest.source.Message == "" && rule.Message != ""
		if ruling.Decision > strictest.Decision || saysMore {
			strictest = ruling
		}
	}
	return strictest
}

// isAbout says whether an effect is the kind of change that a rule is narrowed to.
func (j *judge) isAbout(only checks.Only, e shell.Effect) bool {
	switch only {
	case checks.OnlyCommitted:
		return j.changesCommitted(e)
	case checks.OnlyByHand:
		return !isByOwnTool(e)
	default:
		return true
	}
}

// isByOwnTool says whether a change is the work of a program that makes such files: a package manager,
// a compiler or a generator. Git counts where it puts back what one of those made.
func isByOwnTool(e shell.Effect) bool {
	program, subcommand, _ := strings.Cut(e.By, " ")
	switch program {
	case "git":
		verb, _, _ := strings.Cut(subcommand, " ")
		return slices.Contains([]string{"checkout", "restore", "reset", "stash", "switch"}, verb)
	case "npm", "pnpm", "yarn", "bun", "uv", "pip", "poetry", "pipenv", "pdm", "hatch", "rye", "bundle", "composer",
		"go", "cargo", "helm":
		// Without a subcommand, bun runs a script; and a formatter is nobody's own tool.
		return e.Op == shell.Install || subcommand != "" && subcommand != "fmt" && subcommand != "fix"
	case "protoc", "tsc", "esbuild", "vite", "tsup", "rollup", "webpack", "swc", "babel", "cmake", "ctags",
		"cc", "c++", "gcc", "g++", "clang", "clang++", "ld", "rustc", "swiftc", "javac":
		return true
	}
	return e.Op == shell.Install
}

// changesMainCheckout says whether an effect changes the files, the index or the HEAD of the main checkout.
// Making a worktree does not, even inside it.
func (j *judge) changesMainCheckout(e shell.Effect, at location) bool {
	main := j.Root.Main()
	inMain := main.InGit() && !main.Linked() && j.style.Same(at.top, j.style.Slash(main.Top))
	if !inMain || e.Op == shell.Push || e.Op == shell.AddWorktree {
		return false
	}
	if e.Op == shell.ChangeGit {
		verb, _, _ := strings.Cut(strings.TrimPrefix(e.By, "git "), " ")
		// From another worktree, the row for those decides.
		return !slices.Contains([]string{"worktree", "branch", "tag", "fetch", "remote"}, verb)
	}
	leadsToWorktree := func(top string) bool { return j.style.Holds(e.Path, top) }
	makesRoom := e.Op == shell.Write && e.IsDir && path.Base(e.By) == "mkdir" &&
		slices.ContainsFunc(j.added, leadsToWorktree)
	return !makesRoom && !j.isScratch(e.Path, at) && (at.inRoot() || !j.allows(e))
}

// AskedPaths lists the paths about which one of the project's rules asks.
func (v Verdict) AskedPaths() []string {
	var asked []string
	for _, finding := range v.Findings {
		if finding.Decision == Ask && finding.Pattern != "" {
			asked = append(asked, filepath.FromSlash(finding.Path))
		}
	}
	return asked
}
