package turn

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/fspath"
	"turngate/runner"
	"turngate/runner/cache"
	"turngate/runner/journal"
	"turngate/runner/state"
	"turngate/runner/tree"
	"turngate/runner/weakening"
)

// A prompt or a tool call waits no longer than this for a fingerprint. Without one, every check runs at Stop.
const scanLimit = 20 * time.Second

// A Prompt is the start of a turn.
type Prompt struct {
	Plan bool
	Echo bool // it holds the words of a block
	Wake bool // a background task sent it, and not the user
	// Sight is as for a Stop.
	Sight func(fired bool) Sight
}

// Begin starts a turn.
func (s Session) Begin(ctx context.Context, prompt Prompt) error {
	config, configErr := checks.Load(s.Root.ConfigPath())
	// A repository with no checks gets no state. A plain folder's is in the user's cache, and it may hold others.
	if errors.Is(configErr, fs.ErrNotExist) && s.Root.InGit() && !s.has(s.thread) {
		return nil
	}
	defer state.TrimHourly(filepath.Dir(s.dir), state.Limits{Age: 30 * 24 * time.Hour, Count: 500})
	return s.update(ctx, func(record *Record) {
		if prompt.Echo && record.Echoes {
			return
		}
		s.forgetEntries()
		if s.thread == mainThread {
			s.reviewLastTurn(record, prompt)
		}
		// An interrupted turn's other checkouts are still to be verified, and so are those where something runs on.
		for _, in := range record.Checkouts {
			in.Active = in.Active && (record.End != Verified || record.Background || in.hasLateCheck())
		}
		record.Began = time.Now()
		entry := entry{config: config, configErr: configErr, plan: prompt.Plan}
		entry.last = lastTurn{end: record.End, background: record.Background}
		record.checkout(s.Root.Top).open(ctx, s.Root, entry)
		record.Prompted, record.End = true, Open
		if !prompt.Wake && !prompt.Echo {
			record.Woken = 0
		}
		record.Blocks, record.Unblocked, record.Echoes = 0, false, false
	})
}

// reviewLastTurn works out whether what changed since the last Stop can be the agent's, and leaves the quiet file.
func (s Session) reviewLastTurn(record *Record, prompt Prompt) {
	wokenByTask := prompt.Wake && record.Background
	switch {
	case !record.Prompted:
	case record.End == Open && s.has(quietFile) && prompt.Sight(record.ToolSeen) == SeesEveryWrite:
		record.excuse()
	case record.End == Verified && (wokenByTask || !s.has(stoppedFile)):
		record.reopen()
	}
	switch {
	case record.Background:
		s.NoteWrite()
	case !record.Prompted || record.End == Verified:
		s.leave(quietFile) // without it, the turn counts as one that wrote
		s.remove(programFile)
	}
}

// Enter records that a call of this turn works in a checkout, which may not exist yet.
// guarded says that this is the hook before the call.
func (s Session) Enter(ctx context.Context, c checkout.Checkout, plan, guarded bool) error {
	isRoot := c.Top == s.Root.Top
	if s.has(s.enteredFile(c)) || isRoot && !s.has(mainThread) {
		return nil
	}
	_, exists := checkout.At(c.Top)
	err := s.update(ctx, func(record *Record) {
		if !record.Prompted {
			record.Prompted = s.hasPrompts()
		}
		record.ToolSeen = record.ToolSeen || guarded
		in := record.checkout(c.Top)
		// The call that created a worktree may have written in it too, and that must not become its baseline.
		mayOpen := record.Prompted && exists
		if mayOpen && (!in.Active || !in.Opened && isPristine(ctx, c)) {
			entry := entry{plan: plan, last: lastTurn{end: Verified}}
			entry.config, entry.configErr = checks.Load(c.ConfigPath())
			in.open(ctx, c, entry)
		}
		in.Active = true
	})
	if err != nil || !guarded || !exists && !isRoot {
		return err
	}
	return state.WriteFile(s.path(s.enteredFile(c)), nil, 0o600)
}

// hasPrompts says whether the prompt event is registered, for a thread whose own record does not show it.
// In a root with no checks it leaves no trace, and is taken to be.
func (s Session) hasPrompts() bool {
	main := Session{Root: s.Root, dir: s.dir, thread: mainThread}
	return main.load().Prompted || !fspath.Lexists(s.Root.ConfigPath())
}

// An entry is a turn's arrival in a checkout.
type entry struct {
	config    checks.Config
	configErr error // what loading the config gave
	plan      bool
	last      lastTurn
}

// open notes the checkout as a turn finds it.
func (in *CheckoutRecord) open(ctx context.Context, c checkout.Checkout, e entry) {
	ctx, cancel := context.WithTimeout(ctx, scanLimit)
	defer cancel()
	// Nobody has been told what an interrupted turn changed, and a background subagent's turn goes on
	// through its parent's prompts. What they may not change is still watched from where they began.
	goesOn := in.Opened && (e.last.end == Open || e.last.end == Deferred)
	hasConfig := !errors.Is(e.configErr, fs.ErrNotExist)
	if !goesOn {
		in.Config = nil
		if hasConfig {
			in.Config = &e.config.Text
		}
	}
	in.Active, in.Opened = true, true
	now := momentOf(c)
	project, err := runner.Scan(ctx, c, e.config)
	if err != nil {
		in.Checks, in.Audit, in.Plan = nil, Audit{}, false
		return
	}
	_ = project.Tree.Keep() // without it, a check looks at all its files
	now.Tree = project.Tree.ID()
	if !goesOn || !in.Plan || !e.plan {
		in.Plan, in.Tree = e.plan, now.Tree
	}
	if !goesOn || in.Audit.Time.IsZero() {
		in.Audit = beginAudit(ctx, now, project.Tree, e.config.Guard.Watched())
		in.IgnoredRoots, in.Stamped = ignoredRootsOf(project.Tree), journal.Exists(c)
	}
	switch {
	case e.configErr == nil:
		in.openChecks(ctx, project, now, e.last)
		weakening.Remember(ctx, c, project.Tree)
	case hasConfig && in.TreeAtBadConfig == (tree.Digest{}):
		in.TreeAtBadConfig = now.Tree
	}
}

// openChecks carries the checks' records into the turn.
func (in *CheckoutRecord) openChecks(ctx context.Context, project *cache.Project, now Moment, last lastTurn) {
	unverified := in.changedUnderBadConfig(project.Checkout, project.Tree)
	records := map[string]CheckRecord{}
	for name, mark := range project.Marks(ctx) {
		point := Point{Moment: now, Mark: mark}
		switch record, exists := in.Checks[name]; {
		case unverified:
			records[name] = CheckRecord{AtPrompt: mark}
		case exists:
			records[name] = record.atPrompt(point, last)
		default:
			records[name] = newCheckRecord(point)
		}
	}
	in.Checks, in.TreeAtBadConfig = records, tree.Digest{}
}

// changedUnderBadConfig says whether more than checks.toml has changed since that file could last be read.
func (in *CheckoutRecord) changedUnderBadConfig(c checkout.Checkout, now *tree.Snapshot) bool {
	if in.TreeAtBadConfig == (tree.Digest{}) {
		return false
	}
	changed, named := changesSince(c, in.TreeAtBadConfig, now)
	return !named || slices.ContainsFunc(changed, func(file string) bool { return file != checkout.ConfigName })
}
