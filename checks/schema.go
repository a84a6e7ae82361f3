package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

func sectionKeys() []string { return []string{"check", "stop", "commit", "worktree", "cache", "guard"} }

func checkKeys() []string {
	return []string{"run", "fix", "timeout", "dir", "env", "glob", "exclude", "inputs", "needs",
		"exclusive", "fail_on_output", "cache", "on", "ahead", "autofix", "advisory"}
}

func unknownSection(v value) {
	switch {
	case v.name == "rule" || v.name == "rules":
		v.fail("unknown key here; start each rule with a line that says [[guard.rule]]")
	case slices.Contains(guardKeys(), v.name):
		v.fail("unknown key here; put it under a line that says [guard]")
	case v.name == "setup":
		v.fail("unknown key here; put it under a line that says [worktree]")
	case slices.Contains(checkKeys(), v.name):
		v.fail("unknown key here; put it under a line like [check.test]")
	default:
		v.unknown(sectionKeys()...)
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

func readCheck(table value) Check {
	check := Check{Name: table.spelling(), Timeout: DefaultTimeout, Cache: true, On: OnStop | OnCommit | OnRun}
	if _, ok := table.raw.(map[string]any); !ok {
		table.wrongType(`a table with a name of your choice, like [check.test], and under it run = "make test"`)
		return check
	}
	if !isUsableName(check.Name) {
		table.fail("this name cannot be given on a command line or in SKIP; use letters, digits, _ and -")
	}
	mistakes := len(table.doc.mistakes)
	for _, v := range table.table() {
		readCheckKey(v, &check)
	}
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

func readCheckKey(v value, check *Check) {
	switch v.name {
	case "run":
		check.Run = readCommand(v)
	case "fix":
		check.Fix = readCommand(v)
	case "timeout":
		check.Timeout = v.duration()
	case "dir":
		check.Dir = readDir(v)
	case "env":
		check.Env = readEnv(v)
	case "glob":
		check.Glob = readGlob(v)
	case "exclude":
		check.Exclude = v.patterns()
	case "inputs":
		check.Inputs = v.patterns()
	case "needs":
		check.Needs = v.list(`["build"]`)
	case "exclusive":
		check.Exclusive = v.boolean()
	case "fail_on_output":
		check.FailOnOutput = v.boolean()
	case "cache":
		check.Cache = v.boolean()
	case "autofix":
		check.Autofix = v.boolean()
	case "ahead":
		check.Ahead = v.boolean()
	case "advisory":
		check.Advisory = v.boolean()
	case "on":
		check.On = 0
		for _, word := range v.list(`["stop", "commit", "run"]`) {
			check.On |= 1 << v.choice(word, "stop", "commit", "run", "push")
		}
	default:
		v.unknown(checkKeys()...)
	}
}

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

func readStop(table value, stop *Stop) {
	for _, v := range table.table() {
		switch v.name {
		case "retries":
			n, ok := v.raw.(int64)
			if !ok || n < 0 || n > 100 {
				v.wrongType("a whole number from 0 to 100, without quotes")
			}
			stop.Retries = int(n)
		case "timeout":
			stop.Timeout = v.duration()
		case "wait":
			stop.Wait = readWait(v)
		default:
			v.unknown("retries", "timeout", "wait")
		}
	}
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

func readCache(table value) Cache {
	var cache Cache
	// At the top of the file, a check's cache = false would be taken for this table.
	if _, isBool := table.raw.(bool); isBool {
		table.fail("unknown key here; put it under a line like [check.test]")
		return cache
	}
	for _, v := range table.table() {
		if v.name != "ignore_env" {
			v.unknown("ignore_env")
			continue
		}
		cache.IgnoreEnv = v.list(`["EDITOR_*"]`)
		for _, name := range cache.IgnoreEnv {
			if strings.ContainsAny(name, `=$ ,[\`) {
				v.fail(`%q is not a variable's name; write one like "EDITOR_WINDOW" or "EDITOR_*"`, name)
			}
		}
	}
	return cache
}

func readCommit(table value, commit *Commit) {
	for _, v := range table.table() {
		if v.name == "tree" {
			commit.Tree = Tree(v.choice(fmt.Sprint(v.raw), "staged", "working"))
		} else {
			v.unknown("tree")
		}
	}
}

func readWorktree(table value, worktree *Worktree) {
	for _, v := range table.table() {
		switch v.name {
		case "setup":
			worktree.Setup = readSetup(v)
		case "timeout":
			worktree.Timeout = v.duration()
		default:
			v.unknown("setup", "timeout")
		}
	}
}

func readSetup(v value) Command {
	setup := Command(strings.TrimSpace(v.text(`"npm ci"`)))
	if setup.TakesFiles() {
		v.fail("setup is given no files; remove {files}")
	}
	return setup
}
