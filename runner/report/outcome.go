package report

import "turngate/runner"

// An Outcome is what a Stop has to say. Its zero value says nothing.
type Outcome struct {
	Root      string
	Block     []Case // failures for the agent to fix
	Failing   []Case // failures that the agent has had its retries on
	Old       []Case // failures that are not this turn's, and reminders
	Advisory  []Case // failures that only warn
	Unchecked []Case // timeouts and broken environments
	Held      []Case // not run, because a check that they need did not pass
	Disturbed []Case // passed, but their files were touched meanwhile
	Flaky     []Case // passed on the inputs on which they had failed
	Running   []Case // they have outlasted the wait, and go on in the background
	Notes     []Note
}

// A Case is one check's result in one checkout.
type Case struct {
	Top    string
	Result runner.Result
	Origin Origin
}

// An Origin is where a failure came from.
type Origin int

// Unknown is the zero Origin: without an earlier result, a failure may be the turn's or older.
const (
	Unknown      Origin = iota
	ThisTurn            // the check did not fail so when the turn began
	Warned              // the user has been told of it in an earlier turn
	Earlier             // it was there before the turn
	Arrived             // it came with older commits, by a switch, a pull or a merge
	BetweenTurns        // it came from what was written after the last Stop
)

// A Note is something for the user that is no check's result.
type Note struct {
	Kind  NoteKind
	Top   string
	Paths []string
	Text  string
}

// A NoteKind is the subject of a Note.
type NoteKind int

// A kind that is about files has Paths. Fault, and those from Weakened on, have Text.
const (
	Fault NoteKind = iota // bad config, or an internal error
	NotCheckedYet
	ProtectedChanged
	PlanChanged
	ConfigChanged
	ConfigVanished
	ConfigPassedOver
	Rewritten    // by autofix
	Weakened     // how a pass came about
	FromSubagent // what a subagent's own stop had to tell the user
	Late         // the notice of checks that ended after their Stop
	Outdated     // the name of a late check whose files changed after it began
)
