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

// Begin starts a turn. echo says that the prompt holds the words of a block.
func (s Session) Begin(ctx context.Context, plan, echo bool) error {
	config, err := checks.Load(s.Root.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) && !s.has(s.thread) {
		return nil
	}
	defer state.TrimHourly(filepath.Dir(s.dir), state.Limits{Age: 30 * 24 * time.Hour, Count: 500})
	return s.update(ctx, func(record *Record) {
		if echo && record.Echoes {
			return
		}
		s.forgetEntries()
		switch {
		case s.thread != mainThread:
		case record.Background:
			s.NoteWrite()
		case !record.Prompted || record.End != Open:
			_ = state.WriteFile(s.path(quietFile), nil, 0o600) // without it, the turn counts as one that wrote
		}
		// An interrupted turn's other checkouts are still to be verified.
		for _, work := range record.Works {
			work.Active = work.Active && record.End != Verified
		}
		record.work(s.Root.Top).open(ctx, s.Root, config, err, plan, record.End)
		record.Prompted, record.End, record.Blocks, record.Echoes = true, Open, 0, false
	})
}

// Enter records that a call of this turn is about to work in a checkout, which may not exist yet.
func (s Session) Enter(ctx context.Context, c checkout.Checkout, plan bool) error {
	if s.has(s.enteredFile(c)) || !s.has(mainThread) {
		return nil
	}
	err := s.update(ctx, func(record *Record) {
		if s.thread != mainThread && !record.Prompted {
			record.Prompted = Session{dir: s.dir, thread: mainThread}.load().Prompted
		}
		record.ToolSeen = true
		if !record.Prompted {
			return
		}
		work := record.work(c.Top)
		if _, exists := checkout.At(c.Top); exists && !work.Active {
			config, err := checks.Load(c.ConfigPath())
			work.open(ctx, c, config, err, plan, Verified)
		}
		work.Active = true
	})
	if err != nil {
		return err
	}
	return state.WriteFile(s.path(s.enteredFile(c)), nil, 0o600)
}

// open notes the checkout as a turn finds it. configErr is what loading the config gave.
func (w *Work) open(ctx context.Context, c checkout.Checkout, config checks.Config, configErr error, plan bool, last End) {
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	// A background subagent's turn goes on through its parent's prompts, and so does what it may not change.
	if last != Deferred || !w.Opened {
		if w.Config = &config.Text; errors.Is(configErr, fs.ErrNotExist) {
			w.Config = nil
		}
	}
	w.Active, w.Opened, w.Plan, w.Tree = true, true, plan, tree.Digest{}
	survey, err := cache.NewSurvey(ctx, c)
	if err != nil {
		w.Debts, w.Audit = nil, Audit{}
		return
	}
	_ = survey.Tree.Keep() // without it, a check looks at all its files
	w.Tree = survey.Tree.ID()
	// Nobody has been told what an interrupted turn did to protected files.
	if last != Open || w.Audit.Time.IsZero() || !slices.Equal(w.Audit.Protect, config.Guard.Protect.Lines()) {
		w.Audit = beginAudit(ctx, c, survey.Tree, config.Guard.Protect)
	}
	if configErr != nil {
		return
	}
	debts := map[string]Debt{}
	for _, check := range config.Checks {
		if sources, err := survey.Sources(ctx, check); err == nil {
			debt, exists := w.Debts[check.Name]
			debts[check.Name] = debt.atPrompt(exists, sources.Mark, w.Tree, last)
		}
	}
	w.Debts = debts
}
