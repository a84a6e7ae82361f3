package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

func sectionKeys(c *Config) []key {
	return []key{
		field("check", &c.Checks, kind[[]Check]{read: readChecks, schema: checksSchema},
			"The checks, each under a name of your choice, like [check.test]."),
		subtable("stop", &c.Stop, stopKeys, "What happens when the agent ends its turn."),
		subtable("commit", &c.Commit, commitKeys, "What happens at a git commit."),
		subtable("worktree", &c.Worktree, worktreeKeys, "How a linked worktree gets its dependencies."),
		subtable("cache", &c.Cache, cacheKeys, "When a pass is reused."),
		field("guard", &c.Guard, kind[Guard]{read: readGuard, schema: guardSchema},
			"What the agent may not do, or must ask about."),
	}
}

func checkKeys(c *Check) []key {
	return []key{
		field("run", &c.Run, oneText(readCommand),
			"A command for sh. Exit code 0 passes. {files} stands for the files to check."),
		field("fix", &c.Fix, kind[Command]{read: readCommand, schema: anyText[Command]},
			"A command that mends what the check finds. It runs only under --fix or autofix."),
		field("timeout", &c.Timeout, duration(), `How long it may take, like "90s". A bare number is seconds.`),
		field("dir", &c.Dir, kind[string]{read: readDir, schema: dirSchema},
			"The folder in which it runs, relative to the top of the project."),
		field("env", &c.Env, kind[[]string]{read: readEnv, schema: envSchema},
			`Extra variables, like { CI = "1" }. Values are literal, except for $PATH in PATH.`),
		field("glob", &c.Glob, texts(readGlob),
			"The files that it checks. Without {files}, this claims that the command reads nothing else."),
		field("exclude", &c.Exclude, texts(value.patterns), "Files that it does not check."),
		field("inputs", &c.Inputs, texts(value.patterns),
			"Other files that it depends on: ignored ones, or outside the project."),
		field("needs", &c.Needs, texts(readNeeds), "Checks that must pass before this one runs."),
		field("exclusive", &c.Exclusive, boolean(), "Run with no other check beside it, in any worktree."),
		field("fail_on_output", &c.FailOnOutput, boolean(), "Any output is a failure, as with gofmt -l."),
		field("cache", &c.Cache, boolean(),
			"Reuse a pass. Turn it off for a check that depends on a database, the clock or the network."),
		field("on", &c.On, occasions("stop", "commit", "run", "push"),
			`When it applies; by default on stop, commit and run. "turngate run NAME" runs it regardless.`),
		field("ahead", &c.Ahead, boolean(), "It may start in the background after an edit."),
		field("autofix", &c.Autofix, boolean(), "Stop first runs fix on the files that the turn changed."),
		field("advisory", &c.Advisory, boolean(), "Report a failure, without blocking or failing."),
	}
}

func stopKeys(s *Stop) []key {
	return []key{
		field("retries", &s.Retries, kind[int]{read: readRetries, schema: retriesSchema},
			"How many times a turn may be blocked. 0 only warns."),
		field("timeout", &s.Timeout, duration(), `For the whole run. After raising it, run "turngate install".`),
		field("wait", &s.Wait, kind[time.Duration]{read: readWait, schema: waitSchema},
			`How long a person waits before slow checks go on in the background. "all" waits for the verdict.`),
	}
}

func commitKeys(c *Commit) []key {
	return []key{
		field("tree", &c.Tree, oneWord(TreeStaged, "staged", "working"),
			"Check what is staged, which is the default, or the working tree in place."),
	}
}

func worktreeKeys(w *Worktree) []key {
	return []key{
		field("setup", &w.Setup, kind[Command]{read: readSetup, schema: setupSchema},
			"A command that installs dependencies: before the first check, and when a lock file changes."),
		field("timeout", &w.Timeout, duration(), "How long setup may take."),
	}
}

func cacheKeys(c *Cache) []key {
	return []key{
		field("ignore_env", &c.IgnoreEnv, texts(readIgnoredVariables),
			`Variables whose values make no difference to a pass, like ["EDITOR_*"].`),
	}
}

// readSections reads the top of the file.
func readSections(top value, config *Config) {
	keys := sectionKeys(config)
	cache := &keys[indexOf(keys, "cache")]
	readCache := cache.read
	cache.read = func(v value) {
		// At the top of the file, a check's cache = false would be taken for that table.
		if _, isBool := v.raw.(bool); isBool {
			unknownSection(v)
		} else {
			readCache(v)
		}
	}
	readTableOr(top, keys, unknownSection)
}

func unknownSection(v value) {
	switch {
	case v.name == "rule" || v.name == "rules":
		v.fail("unknown key here; start each rule with a line that says [[guard.rule]]")
	case hasKey(guardKeys(&Guard{}), v.name):
		v.fail("unknown key here; put it under a line that says [guard]")
	case v.name == "setup":
		v.fail("unknown key here; put it under a line that says [worktree]")
	case hasKey(checkKeys(&Check{}), v.name):
		v.fail("unknown key here; put it under a line like [check.test]")
	default:
		v.unknown(namesOf(sectionKeys(&Config{}))...)
	}
}

func readChecks(section value) []Check {
	entries := section.entries("[check.test]")
	list := make([]Check, len(entries))
	for i, entry := range entries {
		list[i] = readCheck(entry)
	}
	validateNeeds(list, entries)
	return list
}

func checksSchema([]Check) schema {
	check := tableSchema(checkKeys(new(defaultCheck(""))))
	check.Required = []string{"run"}
	check.If = &schema{Required: []string{"autofix"}, Properties: map[string]schema{"autofix": {Const: encode(true)}}}
	check.Then = &schema{Required: []string{"fix"}, Properties: map[string]schema{"fix": {Pattern: filesPattern}}}
	return entriesSchema(`^[^-,\s]([^,]*[^,\s])?$`, check)
}

// filesPattern matches a command that is given files.
const filesPattern = `\{files\}`

func defaultCheck(name string) Check {
	return Check{Name: name, Timeout: DefaultTimeout, Cache: true, On: OnStop | OnCommit | OnRun}
}

func readCheck(table value) Check {
	check := defaultCheck(table.spelling())
	if _, ok := table.raw.(map[string]any); !ok {
		table.wrongType(`a table with a name of your choice, like [check.test], and under it run = "make test"`)
		return check
	}
	if !isUsableName(check.Name) {
		table.fail("this name cannot be given on a command line or in SKIP; use letters, digits, _ and -")
	}
	mistakes := len(table.doc.mistakes)
	readTable(table, checkKeys(&check))
	if check.Autofix && !check.Fix.TakesFiles() {
		table.fail(`autofix needs a fix that rewrites only the files that it is given, like fix = "gofmt -w {files}"`)
	}
	// A misspelt "run" is one mistake, not two.
	if check.Run == "" && len(table.doc.mistakes) == mistakes {
		table.fail(`the check has no command; add a line like run = "make test"`)
	}
	return check
}

// isUsableName says whether a check's name can be given as an argument, and in a list with commas.
func isUsableName(name string) bool {
	if name == "" || name[0] == '-' || strings.TrimSpace(name) != name {
		return false
	}
	return !strings.ContainsFunc(name, func(r rune) bool { return r == ',' || !unicode.IsPrint(r) })
}

// occasions takes its words in the order of the constants.
func occasions(words ...string) kind[Occasion] {
	read := func(v value) (on Occasion) {
		for _, word := range v.list(`["stop", "commit", "run"]`) {
			on |= 1 << v.choice(word, words...)
		}
		return on
	}
	return kind[Occasion]{read: read, schema: func(Occasion) schema { return oneOrList(schema{Enum: words}) }}
}

func readNeeds(v value) []string { return v.list(`["build"]`) }

func readGlob(v value) Patterns {
	glob := v.patterns()
	if !glob.Empty() && len(glob.Roots()) == 0 {
		v.fail(`every pattern starts with "!", so no file matches; list them in exclude, without the "!"`)
	} else if glob.Inside().LeaveTop() {
		v.fail("a pattern names files outside the project, which are never checked; list it in inputs")
	}
	return glob
}

func readCommand(v value) Command {
	command := Command(strings.TrimSpace(v.text(`"make test"`)))
	if _, err := command.Script(); err != nil {
		v.fail("%v", err)
	}
	return command
}

func readDir(v value) string {
	text := strings.ReplaceAll(v.text(`"web"`), `\`, "/")
	dir := path.Clean(text)
	if !filepath.IsLocal(dir) {
		v.fail(`%q is not inside the project; name a folder relative to its top, like "web"`, text)
	}
	if dir == "." {
		return ""
	}
	return dir
}

func dirSchema(string) schema {
	return schema{Type: "string", Not: &schema{Pattern: `^(/|\.\.(/|$))`}}
}

func envSchema([]string) schema {
	return entriesSchema(`^[^=]+$`, schema{AnyOf: []schema{{Type: "string"}, {Type: "integer"}, {Type: "boolean"}}})
}

func readEnv(table value) []string {
	var env []string
	for _, v := range table.entries(`{ CI = "1" }`) {
		if name := v.spelling(); name == "" || strings.ContainsAny(name, "=\x00") {
			v.fail("not a variable's name; use letters, digits and _")
		}
		switch v.raw.(type) {
		case int64, bool:
			env = append(env, fmt.Sprintf("%s=%v", v.spelling(), v.raw))
		default:
			env = append(env, v.spelling()+"="+v.text(`"1"`))
		}
	}
	return env
}

const mostRetries = 100

func readRetries(v value) int {
	n, ok := v.raw.(int64)
	if !ok || n < 0 || n > mostRetries {
		v.wrongType(fmt.Sprintf("a whole number from 0 to %d, without quotes", mostRetries))
	}
	return int(n)
}

func retriesSchema(standard int) schema {
	return schema{Type: "integer", Minimum: new(0), Maximum: new(mostRetries), Default: encode(standard)}
}

func waitSchema(standard time.Duration) schema {
	wait := durationSchema(standard)
	wait.AnyOf = append(wait.AnyOf, schema{Enum: []string{"all", "0", "0s"}}, schema{Const: encode(0)})
	return wait
}

func readWait(v value) time.Duration {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(v.raw)))
	switch {
	case text == "all":
		return WaitForAll
	case text == "0" || text == "0s":
		return 0
	case text == "" || !unicode.IsDigit(rune(text[0])):
		v.wrongType(`a duration like "10s", or "all" to wait for every check`)
		return DefaultWait
	}
	return v.duration()
}

func readIgnoredVariables(v value) []string {
	names := v.list(`["EDITOR_*"]`)
	for _, name := range names {
		if strings.ContainsAny(name, `=$ ,[\`) {
			v.fail(`%q is not a variable's name; write one like "EDITOR_WINDOW" or "EDITOR_*"`, name)
		}
	}
	return names
}

func setupSchema(Command) schema { return schema{Type: "string", Not: &schema{Pattern: filesPattern}} }

func readSetup(v value) Command {
	setup := Command(strings.TrimSpace(v.text(`"npm ci"`)))
	if setup.TakesFiles() {
		v.fail("setup is given no files; remove {files}")
	}
	return setup
}
