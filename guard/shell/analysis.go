package shell

import (
	"strings"
	"time"

	"turngate/checks/checkout"
)

// An analysis is what all the shells of one command line share.
type analysis struct {
	Env
	effects []Effect
	seen    map[effectKey]bool // the effects already recorded; nil until there is one

	// The work done so far, which limit.go bounds.
	steps, bytes, visits, depth, spendCalls int
	// deadline is when Patience runs out. It is zero until a command has proved to be long.
	deadline time.Time
	// consumed counts the lines taken by read, so that a loop can tell that it is getting somewhere.
	consumed int
	// temporaries numbers the names that mktemp makes up.
	temporaries int
	// replaying is set while a command that was already noted runs again for its output.
	replaying bool
	// journal lists the changes made to the disk, so that those of a branch can be taken back.
	journal []change
	// diskUncertain is set once the disk holds changes that may not happen.
	diskUncertain bool
	// unnamedChanges is set once something has run that may have made files without naming them.
	unnamedChanges bool
	// usesLastArg is set if $_ appears. Keeping it otherwise would only make equal states differ.
	usesLastArg bool
	// readsDisk is set once a file's content has entered the values, so that a script may have come from one.
	readsDisk bool
	// stashed counts the entries put on git's stash, which lie above those that it had.
	stashed int
	// stashedFirst says that the one such entry was made before anything else was changed.
	stashedFirst bool
	// configured holds what "git config" has set.
	configured []checkout.Setting
}

// An effectKey is the part of an Effect that tells a repeat from a new one.
type effectKey struct {
	op                 Op
	path, origin, note string
	unmatched, mends   bool
}

// record adds an effect to the result, unless it is a repeat.
func (a *analysis) record(e Effect) {
	if a.replaying {
		return
	}
	if e.Op != Write && e.Op != Remove {
		a.unnamedChanges = true
	}
	folders := strings.Count(e.Path, "/")
	if folders > maxFolders {
		panic(tooManyFolders)
	}
	// Matching a pattern against a path and each folder above it is quadratic.
	a.spend(0, len(e.Path)+len(e.Origin)+folders*folders)
	if len(a.effects) >= sampleRuns {
		e.Args = nil
	}
	// Two runs may differ by their arguments, which the key does not hold.
	if e.Args == nil {
		key := effectKey{op: e.Op, path: e.Path, origin: e.Origin, note: e.Note, unmatched: e.Unmatched, mends: e.Mends}
		if a.seen[key] {
			return
		}
		if a.seen == nil {
			a.seen = map[effectKey]bool{}
		}
		a.seen[key] = true
	}
	if len(a.effects) == maxEffects {
		panic(tooManyEffects)
	}
	a.effects = append(a.effects, e)
}
