package worktree

import (
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/ecosystem"
	"turngate/checks/fspath"
	"turngate/runner/cache"
)

const listSeparator = string(filepath.ListSeparator)

// moveFromOtherCheckouts lists the variables that name a place in a checkout other than the user's,
// turned to that place here. A shell that was set up in the main checkout hands them on to a worktree.
func (p Place) moveFromOtherCheckouts(env []string) []string {
	return p.moveVariables(env, func(name string, found Foreign) pathRule {
		switch {
		case found.Top == p.user.Top:
			return keepPath
		case fspath.Exists(p.own(found.Rel)), loadsCode(name) && !found.holdsPackages():
			return movePath
		}
		return ruleForAbsent(name)
	})
}

// MoveIntoCopy lists the variables that name a place in the user's checkout, turned to that place in the copy,
// as in the PATH of an activated virtual environment. lacks says that the copy does without a path.
func (p Place) MoveIntoCopy(env []string, lacks func(rel string) bool) []string {
	return p.moveVariables(env, func(name string, found Foreign) pathRule {
		switch {
		case found.Top != p.user.Top:
			return keepPath
		case !lacks(found.Rel):
			return movePath
		}
		return ruleForAbsent(name)
	})
}

// A pathRule is what becomes of a path in a variable.
type pathRule int

const (
	keepPath pathRule = iota
	movePath
	preferOwnPath // the counterpart goes before it
)

// ruleForAbsent is for a path that has no counterpart here, or none yet.
func ruleForAbsent(variable string) pathRule {
	switch {
	case variable == "GOBIN":
		return movePath
	case strings.EqualFold(variable, "PATH"):
		return preferOwnPath // a program that a check builds comes first
	}
	return keepPath
}

// loadsCode knows the variables that list where a language finds modules and libraries.
func loadsCode(variable string) bool {
	switch variable {
	case "PYTHONPATH", "MYPYPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB", "CLASSPATH", "CPATH", "LIBRARY_PATH",
		"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH":
		return true
	}
	return false
}

// holdsPackages also knows vendored packages, and the folder of a "pip install --target".
func (f Foreign) holdsPackages() bool {
	return f.isInstalled() || ecosystem.InDependencies(f.Rel) || len(matches(f.path(), "*.dist-info")) > 0
}

// describesCaller knows the variables whose paths are about the user or the calling program, and not the project.
func describesCaller(variable string) bool {
	if slices.Contains([]string{"HOME", "PWD", "OLDPWD", "_", "TMPDIR", "MISE_TRUSTED_CONFIG_PATHS"}, variable) {
		return true
	}
	family, _, _ := strings.Cut(variable, "_")
	return slices.Contains([]string{"GIT", "TURNGATE", "XDG", "DIRENV"}, family)
}

func holdsOptions(variable string) bool {
	return strings.HasSuffix(variable, "FLAGS") || strings.HasSuffix(variable, "OPTIONS") ||
		strings.HasSuffix(variable, "OPTS")
}

func (p Place) moveVariables(env []string, ruleFor func(variable string, found Foreign) pathRule) []string {
	var changed []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if !p.mayBeNamedIn(value) || describesCaller(name) || cache.Getenv(env, name) != value {
			continue
		}
		moved := p.moveValue(name, value, ruleFor)
		if moved != value {
			changed = append(changed, name+"="+moved)
		}
	}
	return changed
}

func (p Place) moveValue(name, value string, ruleFor func(variable string, found Foreign) pathRule) string {
	separator := listSeparator
	if holdsOptions(name) {
		separator = " "
	}
	var parts []string
	for part := range strings.SplitSeq(value, separator) {
		start := 0
		if strings.HasPrefix(part, "-") {
			start = max(0, strings.IndexByte(part, '/')) // as in -I/path and --require=/path
		}
		rule := keepPath
		found, away := p.foreign(part[start:])
		if away {
			rule = ruleFor(name, found)
		}
		if rule != keepPath {
			parts = append(parts, part[:start]+p.own(found.Rel))
		}
		if rule != movePath {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator)
}
