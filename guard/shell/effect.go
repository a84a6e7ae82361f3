package shell

import (
	"time"

	"turngate/guard/paths"
)

// An Op is one way in which a command acts on a path.
type Op uint8

// Run is the zero Op, since it claims the least knowledge.
const (
	Run         Op = iota // does something unreadable, in the folder Path
	Write                 // creates or changes Path
	Remove                // deletes Path, or moves it away
	WriteUnder            // changes files in the folder Path that the command does not name
	Install               // a package manager changes Path, or files under it
	ChangeGit             // changes the index, HEAD or refs of the checkout at Path
	Push                  // pushes from the checkout at Path
	AddWorktree           // makes Path a worktree of the checkout at Origin
	Disarm                // turns the gate off, in the way that Note says
	Disturb               // changes what the checkout that holds Path relies on, in the way that Note says
)

// String is the verb that reports use.
func (op Op) String() string {
	return [...]string{
		Run:         "run",
		Write:       "write",
		Remove:      "remove",
		WriteUnder:  "write under",
		Install:     "install in",
		ChangeGit:   "change git state of",
		Push:        "push from",
		AddWorktree: "add worktree",
		Disarm:      "disarm",
		Disturb:     "disturb",
	}[op]
}

// An Effect is one thing that a command would do.
type Effect struct {
	Op Op
	// Path is absolute, with symlinks resolved, and with * for text that is not known.
	// It is empty for a Run in a folder that is not known.
	Path  string
	IsDir bool
	// Open says that a * in Path may name a folder, so that the real path could lead anywhere below it.
	Open bool
	// Unmatched says that the command looks for files here and finds none.
	Unmatched bool
	// Origin is what the command named, if that is not Path: a symlink, or a folder above Path.
	Origin string
	// Mends says that the command aborts or resolves a merge.
	Mends bool
	// Remote says that a Run changes something on a server, and nothing in its folder.
	Remote bool
	By     string   // the program, as in "sed" or "git commit"
	Args   []string // the whole command of a Run; nil after hundreds of effects
	Note   string   // why a Run cannot be read, or how a Disarm or a Disturb works
}

// UnknownMarks are the bytes that stand, in an Effect's Args, for text that could not be worked out.
const UnknownMarks = unknown + unknownName

// An Env is what a command starts with.
type Env struct {
	Dir    string // absolute
	Disk   *paths.Disk
	Getenv func(name string) string
	// Guarded says whether a path, or anything under it, may be judged otherwise than the folder that
	// holds it. Recursive commands are followed into such paths, and only sampled elsewhere.
	Guarded func(path string, isDir bool) bool
	// IsClean, unless nil, says whether a checkout is known to have nothing that "git stash" would take.
	IsClean func(top string) bool
	// Patchers are further commands that apply the patch in their argument or on stdin.
	Patchers map[string]func(patch string) (writes, removes []string)
	// Watch, unless nil, is shown each simple command, wrapped ones included. The program comes
	// without its folder, and git without its global options.
	Watch func(command []string)
	// Patience bounds the time taken where the limits that count work do not, as on a slow disk. Zero is no bound.
	Patience time.Duration
}

// A Result holds a command's effects in order, each once.
type Result struct {
	Effects []Effect
	// Limit names the limit that cut the analysis short. Effects then holds what was found before.
	Limit string
}

// Analyse finds the effects of a bash or zsh command line.
func Analyse(command string, env Env) Result {
	return analyse(env, func(sh shell) { sh.finish(sh.script(command)) })
}

// Edits finds the effects of a tool that writes and removes the given paths, which are taken literally.
func Edits(tool string, written, removed []string, env Env) Result {
	return analyse(env, func(sh shell) {
		sh.by = tool
		for _, name := range written {
			sh.note(Effect{Op: Write}, name, true)
		}
		each(removed, sh.remove)
	})
}

// analyse calls run with a new shell and collects its effects. It is where the panic of a limit ends.
func analyse(env Env, run func(shell)) (result Result) {
	a := &analysis{Env: env}
	defer func() {
		result.Effects = a.effects
		if cause := recover(); cause != nil {
			exceeded, ok := cause.(limit)
			if !ok {
				panic(cause)
			}
			result.Limit = string(exceeded)
		}
	}()
	run(shell{analysis: a, state: state{dir: env.Dir}})
	return result
}
