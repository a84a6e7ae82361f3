// Package turn knows what a session's turns changed and still owe, and decides how a Stop is answered.
//
// The decisions, in decide.go and blame.go, are pure functions of a Record, of results and of evidence.
// A Session reads and writes around them.
package turn

import (
	"time"

	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

// A Record is what is remembered of one thread: a session's main one, or a subagent with its own worktree.
type Record struct {
	Prompted bool      // the prompt event is registered, so Checkouts can be trusted
	Began    time.Time // when the latest prompt came
	ToolSeen bool      // the tool hook has fired
	End      End
	// Background says that a task or a process outlived the last turn, and may write with no call to show for it.
	Background bool
	Leftovers  []int // those processes

	Turn   string // the turn that Blocks and Unblocked belong to
	Blocks int
	// Woken counts the blocks of the turn whose late failure woke the agent. The client starts a new turn for that.
	Woken int
	// Unblocked says that turngate has answered a Stop of this turn, and has blocked none.
	Unblocked bool
	Echoes    bool // the client may send the last block's reason back as a prompt

	Checkouts []*CheckoutRecord
}

// An End is how the latest turn ended.
type End int

// A turn that was blocked or interrupted is still Open.
const (
	Open End = iota
	Verified
	Planned
	Deferred
)

// A CheckoutRecord is a thread's record in one checkout.
type CheckoutRecord struct {
	Top    string
	Active bool // worked in during this turn
	// Opened is false if the checkout was entered before it existed, and the rest is then unknown.
	Opened bool
	Tree   tree.Digest // at the prompt or entry with which the turn began
	Plan   bool        // the turn began in plan mode
	Config *string     // the text of checks.toml then; nil if there was none
	// TreeAtBadConfig is the tree at the first prompt that found mistakes in checks.toml, until the checks have
	// run again.
	TreeAtBadConfig tree.Digest
	// IgnoredRoots are the outermost ignored files and folders at the prompt; nil if they are not known.
	IgnoredRoots []string
	Stamped      bool // they had been stamped before then
	Audit        Audit
	Checks       map[string]CheckRecord
}

// A Moment is a checkout at a prompt, or when a turn entered it. Its zero value is unknown.
type Moment struct {
	Time     time.Time
	FileTime time.Time // the same by the clock that stamps files
	Tree     tree.Digest
	Reflog   int64 // the size of HEAD's log
}

// An Audit is where the watch over protected files and weakened tests began.
type Audit struct {
	Moment
	Protect   []string
	Protected tree.Digest
	Asked     []string // the paths that a rule has had the user asked about
}

// A Point is a Moment, with what one check depended on then.
type Point struct {
	Moment
	Mark cache.Mark
}

// A CheckRecord is what a thread knows of one check in one checkout.
type CheckRecord struct {
	// Baseline is the last point with nothing left to check. What differs from it is owed.
	// Its Mark is zero if something is owed that no mark shows, such as a change to an ignored file.
	Baseline Point
	// Start is where the changes begin that the agent answers for: this turn's prompt, or that of an earlier
	// turn that got no last word.
	Start    Point
	AtPrompt cache.Mark
	// Settled says that the check passed or had nothing to check, so the next prompt moves the baseline.
	Settled   bool
	Doubted   bool        // it passed, but its files were touched meanwhile
	BlockedAt tree.Digest // the tree on which it blocked, until it passes or the user is warned
	Warning   *Warning    // nil unless the user has been told that it doesn't pass
	Running   *Running    // nil unless it outlasted the last Stop's wait
	// Rewrites are the files that changed under its last late run. If they do again, it writes them itself.
	Rewrites []string
}

// Running is the point on which a check was left to run in the background, and who runs it.
type Running struct {
	Point
	Worker string
}

// Owed says that work from before this turn has not passed.
func (c CheckRecord) Owed() bool { return !c.Settled && c.Baseline.Mark != c.AtPrompt }

// A Warning is what the user was told of a check.
type Warning struct {
	Mark    cache.Mark // it stands until the agent changes this
	Status  runner.Status
	Log     string
	Earlier bool // it was given before this turn
}

// close records how a Stop was answered, after that many blocks in the turn.
func (r *Record) close(ending Ending, blocking bool, blocks int) {
	r.Turn, r.Blocks, r.Echoes = ending.Turn, blocks, false
	r.Unblocked = !blocking && blocks == 0
	r.Background = ending.Background || ending.Subagents > 0 || len(r.Leftovers) > 0
	if ending.RetryUnreliable {
		r.Blocks = 0 // nothing else may tell the next turn from this one
	}
	switch {
	case blocking:
		r.End, r.Blocks, r.Echoes = Open, blocks+1, true
	case ending.Subagents > 0:
		r.End = Deferred
	case ending.Plan:
		r.End = Planned
	default:
		r.End = Verified
	}
}

// store keeps the checks' new records, which go with them by index.
func (r *Record) store(list []CheckAtStop, records []CheckRecord) {
	for i, c := range list {
		if in := r.checkout(c.Top); r.Prompted && in.Opened {
			in.store(c, records[i])
		}
	}
}

func (in *CheckoutRecord) store(c CheckAtStop, record CheckRecord) {
	name := currentName(c.Result.Check)
	// A check as it was before checks.toml changed has no record of its own, and can only keep the new one's open.
	if isFormer(c.Result.Check) {
		if record.Settled {
			return
		}
		record = c.Record
		record.Settled = false
	}
	if c.Action != Rest {
		in.TreeAtBadConfig = tree.Digest{}
	}
	if in.Checks == nil {
		in.Checks = map[string]CheckRecord{}
	}
	in.Checks[name] = record
	// With no fingerprint there is nothing to compare the next turn with.
	if c.Now.Mark == (cache.Mark{}) {
		delete(in.Checks, name)
	}
}

// claimLate returns the late checks that no later Stop has taken over, with their records as they are now.
func (r *Record) claimLate(late []CheckAtStop, worker string) []CheckAtStop {
	var claimed []CheckAtStop
	for _, c := range late {
		record, exists := r.checkout(c.Top).Checks[currentName(c.Result.Check)]
		isOwn := record.Running != nil && record.Running.Worker == worker
		passedAtStop := record.Running == nil && record.Baseline.Mark == c.Now.Mark
		if exists && !isOwn && !passedAtStop {
			continue
		}
		c.Record = record
		claimed = append(claimed, c)
	}
	return claimed
}

// noteRewrites keeps the files that changed under a late check whose result was dropped.
func (r *Record) noteRewrites(c CheckAtStop) {
	records, name := r.checkout(c.Top).Checks, c.Result.Check.Name
	if record, exists := records[name]; exists {
		record.Rewrites = c.Record.Rewrites
		records[name] = record
	}
}

// storeLate is store for results that came after their Stop. A turn that has begun since is not settled by them.
func (r *Record) storeLate(late []CheckAtStop, records []CheckRecord) {
	for i, c := range late {
		records[i].Settled = records[i].Settled && r.End != Open
		if records[i].Warning != nil {
			records[i].Warning.Earlier = r.Began.After(c.Now.Time)
		}
	}
	r.store(late, records)
}

// hasLateCheck says that a check was left running in the checkout, and has not been concluded.
func (in *CheckoutRecord) hasLateCheck() bool {
	for _, check := range in.Checks {
		if check.Running != nil {
			return true
		}
	}
	return false
}

// excuse closes an interrupted turn in which the agent wrote nothing, as if it had had nothing to check.
func (r *Record) excuse() {
	r.End = Verified
	r.eachCheck(func(check *CheckRecord) { check.Settled = !check.Owed() })
}

// reopen takes back the end of a turn, after which the agent or a task of its own may have written.
func (r *Record) reopen() {
	r.End = Open
	r.eachCheck(func(check *CheckRecord) { check.Settled = false })
}

func (r *Record) eachCheck(change func(*CheckRecord)) {
	for _, in := range r.Checkouts {
		for name, check := range in.Checks {
			change(&check)
			in.Checks[name] = check
		}
	}
}

// checkout finds the record of the checkout at top, or adds an empty one.
func (r *Record) checkout(top string) *CheckoutRecord {
	for _, in := range r.Checkouts {
		if in.Top == top {
			return in
		}
	}
	r.Checkouts = append(r.Checkouts, &CheckoutRecord{Top: top})
	return r.Checkouts[len(r.Checkouts)-1]
}
