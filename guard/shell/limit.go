package shell

import "time"

// A limit is the cause of giving up. It travels as a panic, from any depth, to Analyse.
type limit string

const (
	// Past one of these the analysis stops.
	maxCommand     = 4 << 20  // bytes of text given to the parser at once
	maxParseMemory = 40 << 20 // bytes that parsing it may allocate
	maxParseFrames = 3000     // stack frames of the parser, about ten to a level of nesting
	maxDepth       = 200      // commands, substitutions and function calls inside one another
	maxWords       = 100_000  // from one word's braces
	maxSteps       = 500_000  // commands run and words made
	maxBytes       = 32 << 20 // text made by expansion
	maxOptions     = 1000     // of one command
	maxFolders     = 256      // in one path
	maxEffects     = 20_000
	maxVisits      = 150_000 // folder entries looked at

	// Past these the analysis turns coarser, and goes on.
	sampleVisits   = 4000 // a search then enters only guarded folders
	sampleGuarded  = 64   // guarded files reported under one folder
	sampleMatches  = 256  // of a glob or a find; past them, only guarded ones count
	sampleSequence = 5000 // a longer {1..n} becomes one unknown name
	sampleRuns     = 256  // unreadable commands that are kept with their arguments
	sampleBranches = 16   // more possible states are merged
	sampleRounds   = 32   // of a loop that reads no input

	// What the user is told of each limit.
	tooLong        limit = "the command is longer than 4 MiB"
	tooComplex     limit = "the command takes more than 40 MiB to parse"
	tooDeep        limit = "the command is nested more than 200 deep"
	tooManyWords   limit = "a word expands to more than 100,000 words"
	tooManySteps   limit = "the command takes more than 500,000 steps to follow"
	tooMuchText    limit = "the command expands to more than 32 MiB"
	tooManyEffects limit = "the command has more than 20,000 effects"
	tooManyOptions limit = "a command has more than 1,000 options"
	tooManyFolders limit = "a path is more than 256 folders deep"
	tooSlow        limit = "following the command takes too long"
	tooManyVisits  limit = "the command searches more than 150,000 files"
)

// spend counts work, in steps and in bytes of text, and stops the analysis once there has been too much.
func (a *analysis) spend(steps, bytes int) {
	a.steps += steps
	if a.steps > maxSteps {
		panic(tooManySteps)
	}
	a.bytes += bytes
	if a.bytes > maxBytes {
		panic(tooMuchText)
	}
	a.spendCalls++
	// An ordinary command ends before the clock is first read, so a stalled machine cannot fail it.
	readsClock := a.spendCalls > 2000 && a.spendCalls%32 == 0
	if readsClock && a.Patience > 0 {
		if a.deadline.IsZero() {
			a.deadline = time.Now().Add(a.Patience)
		} else if time.Now().After(a.deadline) {
			panic(tooSlow)
		}
	}
}

// countVisits counts folder entries that were looked at.
func (a *analysis) countVisits(entries int) {
	a.spend(0, 0)
	a.visits += entries
	if a.visits > maxVisits {
		panic(tooManyVisits)
	}
}

// enter counts one more level of nesting. Every recursive function calls it, so that no input can overflow the stack.
func (a *analysis) enter() {
	a.spend(1, 0)
	a.depth++
	if a.depth > maxDepth {
		panic(tooDeep)
	}
}

// leave undoes enter.
func (a *analysis) leave() { a.depth-- }
