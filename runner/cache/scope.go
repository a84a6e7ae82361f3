package cache

import (
	"maps"
	"path"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/ecosystem"
)

// A Scope says which of the project's files concern a check: those that it checks, and its inputs, which can
// change its verdict on the others. Paths are relative to the top.
type Scope struct {
	check checks.Check
	named map[string]Role // the files that its command and its scripts name
	links []link
}

// NewScope reads the check's command and scripts in a checkout. Unlike a Project's scope, it knows of no links.
func NewScope(top string, check checks.Check) *Scope {
	scope := &Scope{check: check, named: map[string]Role{}}
	for file, role := range readMentions(top, check, nil).paths {
		if name, inside := checkout.Within(top, file); inside {
			scope.named[name] = role
		}
	}
	return scope
}

func (p *Project) scopeOf(check checks.Check) *Scope {
	scope := NewScope(p.Checkout.Top, check)
	if !checksEveryFile(check) {
		scope.links = p.linksOf(check)
	}
	return scope
}

func checksEveryFile(check checks.Check) bool { return check.Glob.Empty() && check.Exclude.Empty() }

// mayCheckUnder says whether a check's patterns could pick a file in a folder. The top is ".".
func mayCheckUnder(check checks.Check, dir string) bool {
	return !check.Exclude.MatchDir(dir) && (check.Glob.Empty() || check.Glob.MayMatchUnder(dir))
}

// ConcernsAny says whether a change to one of the files could change the check's verdict.
func (s *Scope) ConcernsAny(files []string) bool {
	covers := s.check.Filter()
	return slices.ContainsFunc(files, func(file string) bool {
		return covers(file) || s.isInput(file) || s.configuresFolder(file)
	})
}

// Widened lists the folders in which the changed files could alter the verdict on files that did not change.
// The top is ".".
func (s *Scope) Widened(changed []string) []string {
	var folders []string
	for _, file := range changed {
		if s.isInput(file) {
			return []string{"."}
		}
		if s.configuresFolder(file) {
			folders = append(folders, path.Dir(file))
		}
	}
	return folders
}

// IsScriptOrConfig says whether a file tells the check what to run, or how.
func (s *Scope) IsScriptOrConfig(file string) bool {
	_, named := s.named[file]
	return named || s.configuresCheck(file) || s.configuresFolder(file)
}

// isInput says whether a file could change the verdict on every file that the check checks.
func (s *Scope) isInput(file string) bool {
	// A checked file that a script merely mentions is one of many, as the main program in a makefile is.
	if role, named := s.named[file]; named && (role != Mentioned || !s.check.Covers(file)) {
		return true
	}
	return s.configuresCheck(file) || s.check.Inputs.Match(file) || s.isBehindLink(file)
}

// mayBeOutput says that a file is only an argument, which the check may write as well as read.
func (s *Scope) mayBeOutput(file string) bool {
	role, named := s.named[file]
	return named && role == Argument && !s.configuresCheck(file)
}

// configuresCheck knows the tool configs in the check's own folder and in those above it.
func (s *Scope) configuresCheck(file string) bool {
	dir, name := path.Split(file)
	return strings.HasPrefix(s.check.Dir+"/", dir) && ecosystem.IsToolConfig(name)
}

// configuresFolder knows the tool configs in any folder that may hold checked files.
func (s *Scope) configuresFolder(file string) bool {
	return ecosystem.IsToolConfig(path.Base(file)) && mayCheckUnder(s.check, path.Dir(file))
}

func (s *Scope) isBehindLink(file string) bool {
	return slices.ContainsFunc(s.links, func(l link) bool { return l.leadsTo(s.check, file) })
}

// readsIgnored says whether a change to an ignored file, or to anything in a folder, could change the verdict.
func (s *Scope) readsIgnored(name string) bool {
	if checksEveryFile(s.check) || ecosystem.InDependencies(name) {
		return true
	}
	if dir, isFolder := strings.CutSuffix(name, "/"); isFolder {
		return s.mayReadUnder(dir)
	}
	if s.check.Covers(name) || s.check.Inputs.Match(name) || s.isBehindLink(name) || s.namesItOrAbove(name) {
		return true
	}
	return ecosystem.IsSetting(path.Base(name)) && (s.configuresCheck(name) || s.configuresFolder(name))
}

func (s *Scope) mayReadUnder(dir string) bool {
	within := func(name string) bool { return strings.HasPrefix(name+"/", dir+"/") }
	linked := slices.ContainsFunc(s.links, func(l link) bool {
		return within(l.target) || strings.HasPrefix(dir, l.target+"/")
	})
	named := s.namesItOrAbove(dir) || slices.ContainsFunc(slices.Collect(maps.Keys(s.named)), within)
	return linked || named || mayCheckUnder(s.check, dir) || s.check.Inputs.MayMatchUnder(dir)
}

// namesItOrAbove says whether the command names a file or a folder that holds it, other than the top.
func (s *Scope) namesItOrAbove(name string) bool {
	for ; name != "." && name != s.check.Dir; name = path.Dir(name) {
		if _, named := s.named[name]; named {
			return true
		}
	}
	return false
}

// id is the same for two scopes that pick the same files from any tree.
func (s *Scope) id() string {
	gap := []string{""}
	parts := slices.Concat([]string{s.check.Dir}, s.check.Glob.Lines(), gap, s.check.Exclude.Lines(), gap)
	parts = append(parts, slices.Sorted(maps.Keys(s.named))...)
	for _, l := range s.links {
		parts = append(parts, "", l.name, l.target)
	}
	return SumOfNames(parts).String()[:32]
}
