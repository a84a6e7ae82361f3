package doctor

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner"
	"turngate/runner/git"
)

func (e *exam) examineConfig(ctx context.Context) {
	e.examineState()
	config, err := checks.Load(e.Root.ConfigPath())
	e.config = checks.Default()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.report(Warning, "turngate init",
			"there is no checks.toml, so nothing is verified and the guard uses its defaults")
		return
	case err != nil:
		e.report(Fault, "", "%v", err)
		return
	case len(config.Checks) == 0:
		e.report(Warning, "add a [check.NAME] table", "%s has no checks, so nothing is verified", e.show(config.Path))
	default:
		e.report(OK, "", "%s: %s", e.show(config.Path), strings.Join(config.Names(), ", "))
	}
	e.config = config
	for _, check := range config.Checks {
		if !fspath.IsDir(filepath.Join(e.Root.Top, check.Dir)) {
			e.report(Fault, "correct its dir", "check %q: there is no folder %s", check.Name, check.Dir)
			continue
		}
		for _, program := range runner.MissingPrograms(e.Root.Top, check, runner.SavedPath(e.Root)) {
			e.report(Fault, "install it; if it is installed, run turngate install from a shell that finds it",
				"check %q: the program %s is missing", check.Name, program)
		}
		e.examineFiles(check)
		e.examinePipes(check)
		e.examineNestedWorktrees(check)
		e.examinePatterns(ctx, "check "+quote(check.Name)+": inputs", check.Inputs)
	}
	for _, rule := range config.Guard.Rules {
		// Such a rule may be waiting for its first file.
		if rule.Only != checks.OnlyCommitted {
			e.examinePatterns(ctx, string(rule.Key), rule.Paths)
		}
	}
}

func quote(name string) string { return `"` + name + `"` }

func (e *exam) examineFiles(check checks.Check) {
	if !check.Glob.Empty() && !slices.ContainsFunc(e.Files, check.Covers) {
		e.report(Fault, "correct its glob and exclude, which are relative to the top, not to dir",
			"check %q: glob %q matches nothing, so the check has no files",
			check.Name, strings.Join(check.Glob.Lines(), `", "`))
		return
	}
	e.warnOfUnmatched(check, "glob", check.Glob)
	e.warnOfUnmatched(check, "exclude", check.Exclude)
}

func (e *exam) warnOfUnmatched(check checks.Check, key string, patterns checks.Patterns) {
	for line, pattern := range eachPattern(patterns) {
		if !slices.ContainsFunc(e.Files, pattern.Match) {
			e.report(Warning, "correct or remove it", "check %q: %s %q matches nothing", check.Name, key, line)
		}
	}
}

// examinePatterns is for those that may also name ignored files, and files outside the top.
func (e *exam) examinePatterns(ctx context.Context, key string, patterns checks.Patterns) {
	for line, pattern := range eachPattern(patterns) {
		matchesUnder := func(root string) bool { return e.matchesOnDisk(pattern, root) }
		if slices.ContainsFunc(e.Files, pattern.Match) || slices.ContainsFunc(pattern.Roots(), matchesUnder) {
			continue
		}
		// An ignored file, such as .env, is rightly absent from a fresh clone.
		level := Fault
		if _, err := git.Run(ctx, e.Root.Top, "check-ignore", "-q", "--", strings.TrimPrefix(line, "/")); err == nil {
			level = Warning
		}
		e.report(level, "correct or remove it", "%s %q matches nothing", key, line)
	}
}

// eachPattern yields each line that selects files, compiled by itself.
func eachPattern(patterns checks.Patterns) iter.Seq2[string, checks.Patterns] {
	return func(yield func(string, checks.Patterns) bool) {
		for _, line := range patterns.Lines() {
			pattern, err := checks.Compile(line)
			if err != nil || strings.HasPrefix(line, "!") {
				continue
			}
			if !yield(line, pattern) {
				return
			}
		}
	}
}

func (e *exam) matchesOnDisk(pattern checks.Patterns, root string) bool {
	start := fspath.Resolve(fspath.From(e.Root.Top, root))
	found, budget := false, 200_000
	// What cannot be read shows no match.
	_ = filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		below := strings.TrimPrefix(strings.TrimPrefix(file, start), string(filepath.Separator))
		name := path.Join(root, filepath.ToSlash(below))
		budget--
		switch {
		case err != nil || name == "":
		case budget < 0, pattern.Match(name), entry.IsDir() && pattern.MatchDir(name):
			found = true // a search that was cut short proves nothing against the pattern
			return fs.SkipAll
		case entry.IsDir() && (entry.Name() == ".git" && file != start || !pattern.MayMatchUnder(name)):
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// examineNestedConfigs names each checks.toml in a subfolder, which looks as if it were in force and is not.
func (e *exam) examineNestedConfigs() {
	const fix = "move its checks, each with a dir, and its [guard] rules to the checks.toml at the top; then remove it"
	for _, file := range e.Files {
		if path.Base(file) != checkout.ConfigName {
			continue
		}
		for _, unread := range checkout.PassedOver(e.Root, path.Dir(file)) {
			e.report(Warning, fix, "%s is not read, so its checks never run and it protects nothing", unread)
		}
	}
}
