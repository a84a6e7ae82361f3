// Package inline reads the Python or JavaScript of a command line for the files that it would change.
//
// It is no interpreter. It goes over every token, follows the few values that paths are made of, and takes each
// branch to run. A script counts as understood only if all its imports, its global names and, in Python, its
// attributes are in the tables, and nothing that can write is passed around. Anything else is a doubt.
//
//	lex.go         text to tokens, with brackets nested
//	python.go      Python's statements
//	javascript.go  JavaScript's statements
//	expression.go  expressions, which both share
//	variable.go    assignments, loops and the script's own functions
//	library.go     what the calls in the tables do
//	table.go       the names that are known
package inline

import "strings"

// Unknown stands for text that is not known, in a Script and in a Change.
const Unknown = "\x01"

// The bounds on work. Past one, the rest of the script is a doubt.
const (
	maxTokens = 30_000
	maxDepth  = 100     // of brackets, blocks and calls
	maxWork   = 400_000 // tokens looked at, each time that they are
	maxPath   = 4096    // longer text is no path
)

// A Language is what a script is written in.
type Language uint8

// TypeScript counts as JavaScript.
const (
	Python Language = iota
	JavaScript
)

// A Script is a program and what it starts with.
type Script struct {
	Language Language
	Text     string
	Dir      string   // absolute
	OwnDir   string   // Node's __dirname
	Args     []string // sys.argv or process.argv
	Getenv   func(name string) string
}

// An Op is one way to change a path.
type Op uint8

// The Ops from Move on have a source.
const (
	Write Op = iota
	Remove
	MakeDir
	Move
	Copy
	CopyTree
	Link
)

// A Change is one thing that a script may do. Its paths are absolute, except for the source of a Link.
type Change struct {
	Op         Op
	Path, From string
}

// A Result holds a script's changes in order.
type Result struct {
	Changes []Change
	// Doubt says why the script may do more than that. It is empty if the script is understood.
	Doubt string
	// Imports lists the Python modules that it loads. A file of the same name would run in their place.
	Imports []string
	// Work counts the tokens looked at.
	Work int
}

// A reader holds what is known of a script so far.
type reader struct {
	Script
	Result
	*dialect
	depth int

	variables map[string]value
	library   map[string]value // the names that stand for something in the tables; they have no scope
	mentioned map[string]bool
	declared  map[string]bool
	free      []string // names that had no value where they were first used

	// defining is set while a function is read where it is defined. Its changes are then only counted.
	defining  bool
	attempted int
	// guessed is set once a value is taken that may be another when the script runs.
	guessed bool
}

// Read finds what a script would change.
func Read(script Script) Result {
	r := &reader{
		Script:    script,
		dialect:   &dialects[script.Language],
		variables: map[string]value{},
		library:   map[string]value{},
		mentioned: map[string]bool{},
		declared:  map[string]bool{},
	}
	if strings.Contains(script.Text, Unknown) {
		r.doubt("part of its script is not known")
	}
	tokens, ok := lex(script.Language, script.Text)
	r.Work = len(script.Text) / 16
	if !ok {
		r.doubt("its script cannot be parsed")
		return r.Result
	}
	r.block(tokens)
	for _, name := range r.free {
		if !r.declared[name] && !inList(r.globals, name) {
			r.doubtName(name)
		}
	}
	if r.guessed && len(r.Changes) > 0 {
		r.doubt("its script may change other paths too")
	}
	return r.Result
}

// doubt keeps the first reason why the script is not understood.
func (r *reader) doubt(why string) {
	if r.Doubt == "" {
		r.Doubt = why
	}
}

func (r *reader) doubtName(name string) { r.doubt("its script uses " + name) }

// enter counts one more level and its tokens. It returns false, and counts no level, once there has been too much.
func (r *reader) enter(tokens []token) bool {
	r.Work += 1 + len(tokens)
	if r.Work > maxWork || r.depth == maxDepth {
		r.doubt("its script is too large to follow")
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

// block reads statements.
func (r *reader) block(tokens []token) {
	if !r.enter(tokens) {
		return
	}
	defer r.leave()
	if r.Language == Python {
		r.pythonBlock(tokens)
	} else {
		r.javaScriptBlock(tokens)
	}
}

// inList says whether a word is in a list that spaces separate. Lists are strings so that they cost nothing when
// the binary starts.
func inList(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return word != ""
		}
	}
	return false
}
