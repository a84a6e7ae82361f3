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
	"turngate/runner/cache"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// A prompt or a tool call waits no longer than this for a fingerprint. Without one, every check runs at Stop.
const surveyLimit = 20 * time.Second

// A Prompt is the start of a turn.
type Prompt struct {
	Plan bool
	Echo bool // it holds the words of a block
	Wake bool // a background task sent it, and not the user
	// SeesEveryWrite is as for a Stop.
	SeesEveryWrite func(fired bool) bool
}

// Begin starts a turn.
func (s Session) Begin(ctx context.Context, prompt Prompt) error {
	config, err := checks.Load(s.Root.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) && !s.has(s.thread) {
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
		// An interrupted turn's other checkouts are still to be verified.
		for _, work := range record.Works {
			work.Active = work.Active && record.End != Verified
		}
		record.work(s.Root.Top).open(ctx, s.Root, config, err, prompt.Plan, record.End)
		record.Prompted, record.End, record.Blocks, record.Echoes = true, Open, 0, false
	})
}

// reviewLastTurn works out whether what changed since the last Stop can be the agent's, and leaves the quiet file.
func (s Session) reviewLastTurn(record *Record, prompt Prompt) {
	switch {
	case !record.Prompted:
	case record.End == Open && s.has(quietFile) && prompt.SeesEveryWrite(record.ToolSeen):
		record.excuse()
	case record.End == Verified && (prompt.Wake && record.Background || !s.has(stoppedFile)):
		record.reopen()
	}
	if record.Background {
		s.NoteWrite()
	} else if !record.Prompted || record.End != Open {
		_ = state.WriteFile(s.path(quietFile), nil, 0o600) // without it, the turn counts as one that wrote
	}
}

// Enter records that a call of this turn works in a checkout, which may not exist yet.
// guarded says that this is the hook before the call.
func (s Session) Enter(ctx context.Context, c checkout.Checkout, plan, guarded bool) error {
	if s.has(s.enteredFile(c)) || !s.has(mainThread) {
		return nil
	}
	_, exists := checkout.At(c.Top)
	err := s.update(ctx, func(record *Record) {
		if s.thread != mainThread && !record.Prompted {
			record.Prompted = Session{dir: s.dir, thread: mainThread}.load().Prompted
		}
		record.ToolSeen = record.ToolSeen || guarded
		if !record.Prompted {
			return
		}
		// The call that created a worktree may have written in it too, and that must not become its baseline.
		work := record.work(c.Top)
		if exists && (!work.Active || !work.Opened && isPristine(ctx, c)) {
			config, err := checks.Load(c.ConfigPath())
			work.open(ctx, c, config, err, plan, Verified)
		}
		work.Active = true
	})
	if err != nil || !guarded || !exists && c.Top != s.Root.Top {
		return err
	}
	return state.WriteFile(s.path(s.enteredFile(c)), nil, 0o600)
}

// open notes the checkout as a turn finds it. configErr is what loading the config gave.
func (w *Work) open(ctx context.Context, c checkout.Checkout, config checks.Config, configErr error, plan bool, last End) {
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	// Nobody has been told what an interrupted turn changed, and a background subagent's turn goes on
	// through its parent's prompts. What they may not change is still watched from where they began.
	goesOn := w.Opened && (last == Open || last == Deferred)
	if !goesOn {
		if w.Config = &config.Text; errors.Is(configErr, fs.ErrNotExist) {
			w.Config = nil
		}
	}
	w.Active, w.Opened = true, true
	survey, err := cache.NewSurvey(ctx, c)
	if err != nil {
		w.Debts, w.Audit, w.Plan = nil, Audit{}, false
		return
	}
	_ = survey.Tree.Keep() // without it, a check looks at all its files
	if !goesOn || !w.Plan || !plan {
		w.Plan, w.Tree = plan, survey.Tree.ID()
	}
	if !goesOn || w.Audit.Time.IsZero() {
		w.Audit = beginAudit(ctx, c, survey.Tree, config.Guard.Protect)
	}
	if configErr != nil {
		if !errors.Is(configErr, fs.ErrNotExist) && w.Blind == (tree.Digest{}) {
			w.Blind = survey.Tree.ID()
		}
		return
	}
	unverified := w.changedWhileBlind(c, survey.Tree)
	debts := map[string]Debt{}
	for name, mark := range survey.Marks(ctx, config) {
		debt, exists := w.Debts[name]
		if unverified {
			debt, exists = Debt{Known: debt.Known}, true
		}
		debts[name] = debt.atPrompt(exists, mark, survey.Tree.ID(), last)
	}
	w.Debts, w.Blind = debts, tree.Digest{}
}

// changedWhileBlind says whether more than checks.toml has changed since that file could last be read.
func (w *Work) changedWhileBlind(c checkout.Checkout, now *tree.Snapshot) bool {
	if w.Blind == (tree.Digest{}) {
		return false
	}
	changed, named := changesSince(c, w.Blind, now)
	return !named || slices.ContainsFunc(changed, func(file string) bool { return file != checkout.ConfigName })
}
