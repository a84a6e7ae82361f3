package shell

import (
	"slices"
	"strings"
)

// Values are strings with a mark wherever text is not known. The marks survive the parser,
// so a partly known value can itself be run as a script.
const (
	unknown     = "\x01" // any text, slashes included
	unknownName = "\x02" // text within one file name, such as a date or a number
)

// known says whether a value has no unknown part.
func known(value string) bool {
	return !strings.Contains(value, unknown) && !strings.Contains(value, unknownName)
}

// withStars spells the parts of a value that are not known as *.
func withStars(value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(value, unknown, "*"), unknownName, "*")
}

// Bindings that are not variables have names that no variable can have.
const (
	positionalKey = "@"         // $1, $2 and so on
	zeroKey       = "0"         // the script's name
	dirStackKey   = "(dirs)"    // the folders that pushd left, the latest first
	trapKey       = "(trap)"    // the scripts to run when the shell ends
	localsKey     = "(locals)"  // the names to restore when the function returns
	dotGlobKey    = "(dotglob)" // bound if wildcards match hidden files
	functionMark  = "()"        // after the name of a function
	keyedMark     = "[]"        // after the name of an array whose indexes are not 0, 1, 2...
)

// A shell is a process at one moment. It is passed by value, so a copy is a subshell.
type shell struct {
	*analysis
	state
	in, out *stream  // nil for input that is not known, and for output that nobody reads
	by      string   // the program being run
	argv    []string // its whole command
	// inScript stops a script that calls itself from being followed without end.
	inScript bool
	// inLoop makes a test of a file's content worth reading the file: it may spare a guarded one.
	inLoop bool
}

// A state is a shell's folder and variables. It is never changed in place, so a copy is cheap, and two states are
// the same if they are ==.
type state struct {
	dir  string // as cd spells it, symlinks included
	vars *binding
}

// A binding is a variable or a function, and one link in the list of them. States share the tail of their lists.
type binding struct {
	name     string
	values   []string // one, unless it is an array
	exported bool
	body     *function // nil for a variable
	next     *binding
}

// same says whether two bindings hold the same thing, whatever their names.
func (b *binding) same(other *binding) bool {
	return b.exported == other.exported && b.body == other.body && slices.Equal(b.values, other.values)
}

// binding finds a name in the list. It returns nil if the command line has not bound it.
func (sh *shell) binding(name string) *binding {
	passed := 0
	b := sh.vars
	for ; b != nil && b.name != name; b = b.next {
		passed++
	}
	sh.spend(passed/32, 0)
	return b
}

// bind replaces the binding of a name, copying the part of the list that leads to it.
func (sh *shell) bind(fresh binding) {
	old := sh.binding(fresh.name)
	if old != nil && old.same(&fresh) {
		return
	}
	sh.unbind(fresh.name)
	fresh.next = sh.vars
	sh.vars = &fresh
}

// unbind drops the binding of a name, copying the part of the list that leads to it.
func (sh *shell) unbind(name string) {
	old := sh.binding(name)
	if old == nil {
		return
	}
	b, link := sh.vars, &sh.vars
	for ; b != old; b = b.next {
		sh.spend(0, 16)
		clone := *b
		*link = &clone
		link = &clone.next
	}
	*link = old.next
}

// restore gives a name the binding that it had in an earlier state.
func (sh *shell) restore(name string, earlier shell) {
	if old := earlier.binding(name); old != nil {
		sh.bind(*old)
	} else {
		sh.unbind(name)
	}
}

// set assigns to a variable. One that was exported, or that came from the environment, stays exported.
func (sh *shell) set(name string, values ...string) {
	old := sh.binding(name)
	wasExported := old != nil && old.exported
	sh.bind(binding{name: name, values: values, exported: wasExported || sh.inherited(name) != ""})
}

// export assigns to a variable and hands it to the programs that the shell starts.
func (sh *shell) export(name, value string) {
	sh.bind(binding{name: name, values: []string{value}, exported: true})
}

// values returns what the command line itself gave a name.
func (sh *shell) values(name string) []string {
	if b := sh.binding(name); b != nil {
		return b.values
	}
	return nil
}

// exported returns a variable that the command line hands to the programs that it runs.
func (sh *shell) exported(name string) string {
	if b := sh.binding(name); b != nil && b.exported && len(b.values) > 0 {
		return b.values[0]
	}
	return ""
}

// lookup returns a parameter's values. A name that is not found may have been set elsewhere.
func (sh *shell) lookup(name string) (values []string, found bool) {
	if name == "*" {
		name = positionalKey
	}
	if b := sh.binding(name); b != nil {
		return b.values, true
	}
	switch name {
	case "PWD":
		return []string{sh.dir}, true
	case "$", "!", "?", "RANDOM", "SRANDOM", "BASHPID", "PPID", "UID", "EUID",
		"SECONDS", "EPOCHSECONDS", "LINENO", "HOSTNAME":
		return []string{unknownName}, true
	}
	if value := sh.inherited(name); value != "" {
		return []string{value}, true
	}
	return nil, false
}

// value is lookup for a plain variable.
func (sh *shell) value(name string) string {
	values, found := sh.lookup(name)
	switch {
	case !found:
		return unknown
	case len(values) == 0:
		return ""
	}
	return values[0]
}

// inherited reads the guard's own environment, which is the agent's too except where a shell keeps its own.
func (sh *shell) inherited(name string) string {
	switch name {
	case "OLDPWD", "IFS", "_", "SHLVL":
		return ""
	}
	return sh.Getenv(name)
}

// child returns the shell as a program that it starts would see it.
func (sh shell) child() shell {
	b := sh.vars
	sh.vars = nil
	for ; b != nil; b = b.next {
		if b.exported {
			sh.spend(1, 0)
			clone := *b
			clone.next = sh.vars
			sh.vars = &clone
		}
	}
	return sh
}

// unreadable notes that the current command does something that cannot be worked out.
func (sh *shell) unreadable(why string) { sh.record(sh.asRun(why)) }

// asRun is the current command as a Run.
func (sh *shell) asRun(why string) Effect {
	e := Effect{Op: Run, IsDir: true, By: withStars(sh.by), Args: sh.argv, Note: why}
	if known(sh.dir) {
		e.Path, _ = sh.Disk.Resolve(sh.dir, true)
	}
	return e
}
