// Package turn knows what a session's turns changed and still owe, and decides how a Stop is answered.
// The decisions are pure functions of a Record and of results; a Session reads and writes around them.
package turn

import (
	"time"

	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/tree"
)

// A Record is what is remembered of one thread: a session's main one, or a subagent with its own worktree.
type Record struct {
	Prompted bool // the prompt event is registered, so Works can be trusted
	ToolSeen bool // the tool hook has fired
	End      End
	// Background says that a task outlived the last turn, and may write in this one with no call to show for it.
	Background bool

	Turn   string // the turn that Blocks belongs to
	Blocks int
	Echoes bool // the client may send the last block's reason back as a prompt

	Works []*Work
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

// Work is a thread's record in one checkout.
type Work struct {
	Top    string
	Active bool // worked in during this turn
	// Opened is false if the checkout was entered before it existed, and the rest is then unknown.
	Opened bool
	Tree   tree.Digest // at the prompt or entry with which the turn began
	Plan   bool        // the turn began in plan mode
	Config *string     // the text of checks.toml then; nil if there was none
	// Blind is the tree at the first prompt that found mistakes in checks.toml, until the checks have run again.
	Blind tree.Digest
	Audit Audit
	Debts map[string]Debt
}

// An Audit is where the watch over protected files began.
type Audit struct {
	Protect   []string
	Protected tree.Digest
	Time      time.Time
	Reflog    int64 // the size of HEAD's log
}

// A Debt is one check's account.
type Debt struct {
	Baseline     cache.Mark
	BaselineTree tree.Digest
	AtPrompt     cache.Mark
	// Settled says that the check passed or had nothing to check, so the next prompt moves the baseline.
	Settled bool
	Doubted bool     // it passed, but its files were touched meanwhile
	Warning *Warning // nil unless the user has been told that it doesn't pass
	Known   []uint64 // the failing lines of the warnings so far, sorted
}

// Owed says that work from before this turn has not passed.
func (d Debt) Owed() bool { return !d.Settled && d.Baseline != d.AtPrompt }

// A Warning is what the user was told of a check.
type Warning struct {
	Mark    cache.Mark // it stands until the agent changes this
	Status  runner.Status
	Log     string
	Earlier bool // it was given before this turn
}

// close records how a Stop was answered, after that many blocks in the turn.
func (r *Record) close(ending Ending, blocking bool, blocks int) {
	r.Turn, r.Blocks, r.Echoes, r.Background = ending.Turn, blocks, false, ending.Background || ending.Subagents > 0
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

// book stores the trials' new accounts. A former check has none of its own, and can only keep its heir's open.
func (r *Record) book(trials []Trial, debts []Debt) {
	if !r.Prompted {
		return
	}
	for i, t := range trials {
		work, name := r.work(t.Top), accountOf(t.Result.Check)
		if !work.Opened || name != t.Result.Check.Name && debts[i].Settled {
			continue
		}
		if t.Action != Rest {
			work.Blind = tree.Digest{}
		}
		if work.Debts == nil {
			work.Debts = map[string]Debt{}
		}
		if name != t.Result.Check.Name {
			debts[i] = t.Debt
			debts[i].Settled = false
		}
		// With no fingerprint there is nothing to compare the next turn with.
		if work.Debts[name] = debts[i]; t.Now == (cache.Mark{}) {
			delete(work.Debts, name)
		}
	}
}

// excuse closes an interrupted turn in which the agent wrote nothing, as if it had had nothing to check.
func (r *Record) excuse() {
	r.End = Verified
	r.eachDebt(func(debt *Debt) { debt.Settled = !debt.Owed() })
}

// reopen takes back the end of a turn, after which the agent or a task of its own may have written.
func (r *Record) reopen() {
	r.End = Open
	r.eachDebt(func(debt *Debt) { debt.Settled = false })
}

func (r *Record) eachDebt(change func(*Debt)) {
	for _, work := range r.Works {
		for name, debt := range work.Debts {
			change(&debt)
			work.Debts[name] = debt
		}
	}
}

func (r *Record) work(top string) *Work {
	for _, work := range r.Works {
		if work.Top == top {
			return work
		}
	}
	r.Works = append(r.Works, &Work{Top: top})
	return r.Works[len(r.Works)-1]
}
