package turn

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/cache"
)

// formerly marks a check as checks.toml had it at the prompt. No real name can hold a comma.
const formerly = " (old, now changed)"

func accountOf(check checks.Check) string { return strings.TrimSuffix(check.Name, formerly) }

// An inspection is one checkout as a Stop finds it.
type inspection struct {
	checkout checkout.Checkout
	work     *Work
	config   checks.Config // with the former checks too, if they changed
	survey   *cache.Survey // nil if there is no fingerprint
	marks    map[string]cache.Mark
	trials   []Trial // one per check that applies, with Result.Check set
	notes    []Note
}

func inspect(ctx context.Context, c checkout.Checkout, work *Work) *inspection {
	in := &inspection{checkout: c, work: work}
	in.readConfig(ctx)
	if len(in.config.Checks) > 0 || work.Opened {
		in.survey, _ = cache.NewSurvey(ctx, c) // without one, the checks simply run
	}
	if in.survey != nil && work.Opened {
		in.marks = in.survey.Marks(ctx, in.config)
	}
	for _, check := range in.config.On(checks.OnStop) {
		in.trials = append(in.trials, in.trial(check))
	}
	return in
}

func (in *inspection) note(kind NoteKind, paths []string, err error) {
	in.notes = append(in.notes, Note{kind, in.checkout.Top, paths, err})
}

// readConfig keeps the checks of the prompt beside the new ones, so that weakening a check gains nothing.
func (in *inspection) readConfig(ctx context.Context) {
	var err error
	in.config, err = checks.Load(in.checkout.ConfigPath())
	vanished := errors.Is(err, fs.ErrNotExist)
	if err != nil && !vanished {
		in.note(Fault, nil, err)
	}
	before := in.work.Config
	if before == nil || !vanished && *before == in.config.Text ||
		len(in.work.Audit.madeHere(ctx, in.checkout, []string{checkout.ConfigName})) == 0 {
		return
	}
	old, _ := checks.Parse(in.config.Path, *before) // a config with mistakes had no checks
	if vanished {
		in.note(ConfigVanished, nil, nil)
	} else {
		in.note(ConfigChanged, nil, nil)
	}
	if err != nil {
		in.config = old
		return
	}
	in.config.Stop.Retries = max(in.config.Stop.Retries, old.Stop.Retries)
	in.config.Stop.Timeout = max(in.config.Stop.Timeout, old.Stop.Timeout)
	in.config.Checks = append(in.config.Checks, formerChecks(old, in.config)...)
}

// formerChecks lists the old checks that the new config doesn't run as they were, under names of their own.
func formerChecks(old, current checks.Config) []checks.Check {
	survives := func(name string) bool {
		was, _ := old.Check(name)
		is, ok := current.Check(name)
		return ok && cache.Definition(is) == cache.Definition(was) && is.On&checks.OnStop >= was.On&checks.OnStop
	}
	var former []checks.Check
	for _, check := range old.Checks {
		if survives(check.Name) {
			continue
		}
		check.Name, check.Needs = check.Name+formerly, slices.Clone(check.Needs)
		check.Fix = "" // turngate run does not know this name, so a block must not offer it
		for i, need := range check.Needs {
			if !survives(need) {
				check.Needs[i] += formerly
			}
		}
		former = append(former, check)
	}
	return former
}

func (in *inspection) trial(check checks.Check) Trial {
	t := Trial{Top: in.checkout.Top, Result: runner.Result{Check: check, Status: runner.Skipped}}
	if mark, known := in.marks[check.Name]; known {
		t.Now, t.Snapshot = mark, in.survey.Tree.ID()
		if debt, exists := in.work.Debts[accountOf(check)]; exists {
			t.Debt, t.Action = debt, debt.action(t.Now)
		}
	}
	return t
}

// jobs has each check look at what changed since its baseline. One with nothing to check stands by.
func (in *inspection) jobs() []runner.Job {
	jobs := make([]runner.Job, len(in.trials))
	for i, t := range in.trials {
		job := runner.Job{Check: t.Result.Check, CachedOnly: t.Action == Remind, Standby: t.Action == Rest}
		if job.Check.Run.TakesFiles() && t.Now != (cache.Mark{}) && t.Now.Inputs == t.Debt.Baseline.Inputs {
			job.Changed, job.Narrow = changesSince(in.checkout, t.Debt.BaselineTree, in.survey.Tree)
		}
		jobs[i] = job
	}
	return jobs
}

func (in *inspection) request() runner.Request {
	request := runner.Request{Checkout: in.checkout, Config: in.config, Jobs: in.jobs()}
	if in.survey != nil {
		request.Snapshot = in.survey.Tree
	}
	return request
}

// audit notes what the guard could not see coming: changes to protected files, and any in plan mode.
func (in *inspection) audit(ctx context.Context, plan bool, isPlanFile func(top, file string) bool) {
	if in.survey == nil || !in.work.Opened {
		return
	}
	if changed := in.work.Audit.protectedChanges(ctx, in.checkout, in.survey.Tree); len(changed) > 0 {
		in.note(ProtectedChanged, changed, nil)
	}
	if plan && in.work.Plan {
		changed, _ := changesSince(in.checkout, in.work.Tree, in.survey.Tree)
		changed = slices.DeleteFunc(changed, func(file string) bool { return isPlanFile(in.checkout.Top, file) })
		if changed = in.work.Audit.madeHere(ctx, in.checkout, changed); len(changed) > 0 {
			in.note(PlanChanged, changed, nil)
		}
	}
}

// Pending returns the run that a Stop would start now in the session's root.
func (s Session) Pending(ctx context.Context) runner.Request {
	record := s.load()
	return inspect(ctx, s.Root, record.work(s.Root.Top)).request()
}
