// Package checks reads and validates checks.toml.
package checks

import (
	"slices"
	"time"
)

// Defaults for keys that the file leaves out.
const (
	DefaultTimeout      = 2 * time.Minute
	DefaultStopTimeout  = 9 * time.Minute // under the ten minutes after which clients drop a hook in silence
	DefaultWait         = 10 * time.Second
	DefaultRetries      = 1
	DefaultSetupTimeout = 5 * time.Minute
)

// A Config is one checks.toml.
type Config struct {
	Path     string
	Text     string  // what it was parsed from
	Checks   []Check // in file order
	Stop     Stop
	Cache    Cache
	Commit   Commit
	Worktree Worktree
	Guard    Guard
}

// Default is the Config of a project that has no checks.toml.
func Default() Config {
	return Config{
		Stop:     Stop{Retries: DefaultRetries, Timeout: DefaultStopTimeout, Wait: DefaultWait},
		Worktree: Worktree{Timeout: DefaultSetupTimeout},
	}
}

// Check finds a check by name.
func (c Config) Check(name string) (Check, bool) {
	i := slices.IndexFunc(c.Checks, func(check Check) bool { return check.Name == name })
	if i < 0 {
		return Check{}, false
	}
	return c.Checks[i], true
}

// Names lists the checks in file order.
func (c Config) Names() []string {
	names := make([]string, len(c.Checks))
	for i, check := range c.Checks {
		names[i] = check.Name
	}
	return names
}

// On lists the checks that apply on an occasion.
func (c Config) On(occasion Occasion) []Check {
	return slices.DeleteFunc(slices.Clone(c.Checks), func(check Check) bool { return check.On&occasion == 0 })
}

// An Occasion is a set of the moments at which checks run.
type Occasion uint8

// The values of a check's "on" key.
const (
	OnStop Occasion = 1 << iota
	OnCommit
	OnRun
	OnPush
)

// A Check is one [check.NAME] table.
type Check struct {
	Name         string
	Run, Fix     Command // Fix is empty if there is none
	Timeout      time.Duration
	Dir          string   // a clean slash path relative to the top; empty for the top itself
	Env          []string // NAME=value, in file order
	Glob         Patterns // empty for every file
	Exclude      Patterns
	Inputs       Patterns
	Needs        []string
	Exclusive    bool
	FailOnOutput bool
	Cache        bool
	Autofix      bool // Stop runs Fix first, on the files that the turn changed
	Ahead        bool
	Advisory     bool // whatever becomes of it, it only warns
	On           Occasion
}

// Covers says whether a file, named relative to the top, is one that the check checks.
func (c Check) Covers(path string) bool { return c.Filter()(path) }

// Filter returns a Covers that is quick on many paths in order. It is not safe for concurrent use.
func (c Check) Filter() func(path string) bool {
	glob, exclude := c.Glob.Matcher(), c.Exclude.Matcher()
	return func(path string) bool {
		included := c.Glob.Empty() || glob(path)
		return included && (c.Exclude.Empty() || !exclude(path))
	}
}

// Stop is the [stop] table.
type Stop struct {
	Retries int
	Timeout time.Duration
	// Wait is how long a person is kept waiting, where the checks can finish in the background.
	Wait time.Duration
}

// WaitForAll is the Wait of a Stop that always waits for the verdict.
const WaitForAll time.Duration = -1

// Cache is the [cache] table.
type Cache struct {
	IgnoreEnv []string // names of variables that split no pass; "*" stands for any text
}

// Commit is the [commit] table.
type Commit struct {
	Tree Tree
}

// A Tree is what a commit's checks look at.
type Tree int

// The values of [commit] tree.
const (
	TreeStaged Tree = iota
	TreeWorking
)

// Worktree is the [worktree] table.
type Worktree struct {
	Setup   Command // installs a linked worktree's dependencies; empty if there is none
	Timeout time.Duration
}
