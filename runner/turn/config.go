package turn

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/report"
)

// formerly marks a check as checks.toml had it at the prompt. No real name can hold a comma.
const formerly = " (old, now changed)"

func isFormer(check checks.Check) bool { return strings.HasSuffix(check.Name, formerly) }

// currentName is the name under which a check, or the one that replaced it, is on record.
func currentName(check checks.Check) string { return strings.TrimSuffix(check.Name, formerly) }

// readConfig keeps the checks of the prompt beside the new ones, so that weakening a check gains nothing.
func (in *inspection) readConfig(ctx context.Context) {
	var err error
	in.config, err = checks.Load(in.checkout.ConfigPath())
	vanished := errors.Is(err, fs.ErrNotExist)
	if err != nil && !vanished {
		in.note(report.Note{Kind: report.Fault, Text: err.Error()})
	}
	before := in.record.Config
	if before == nil || !vanished && *before == in.config.Text {
		return
	}
	if len(in.sortChanges(ctx, in.record.Audit.Moment, []string{checkout.ConfigName}).own) == 0 {
		return
	}
	old, _ := checks.Parse(in.config.Path, *before) // a config with mistakes had no checks
	if vanished {
		in.note(report.Note{Kind: report.ConfigVanished})
	} else {
		in.note(report.Note{Kind: report.ConfigChanged})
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
		is, exists := current.Check(name)
		stillAtStop := is.On&checks.OnStop >= was.On&checks.OnStop
		stillBlocks := was.Advisory || !is.Advisory
		return exists && stillAtStop && stillBlocks && cache.Definition(is) == cache.Definition(was)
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
