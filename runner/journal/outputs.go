package journal

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"turngate/checks/ecosystem"
	"turngate/runner/tree"
)

// An output is an ignored file or folder, or an installed package, that checks are taken to write.
//
// One that first appears while checks run is theirs. One that was there before may have been written by
// anybody, so the first time that counts as a change, and only from then on is it expected.
type output struct {
	Written time.Time // when it last changed during a run
	By      []string  // the checks of that run
	Shared  bool      // something else writes it too
}

// outputOf names the output that a difference belongs to.
func outputOf(d tree.Difference) string {
	if name, installed := ecosystem.PackageOf(d.Path); installed {
		return name
	}
	if isOutside(d.Root) && d.Root == path.Dir(d.Path)+"/" {
		return d.Path // one program on PATH says nothing of the next
	}
	return d.Root
}

func isOutside(name string) bool { return path.IsAbs(name) || strings.Index(name, ":/") == 1 }

// dropOutputs returns the differences that are not the checks' own doing, and learns from all of them.
func (j *Journal) dropOutputs(differences []tree.Difference, duringRun bool, now time.Time) []tree.Difference {
	expected := maps.Clone(j.Outputs)
	return slices.DeleteFunc(slices.Clone(differences), func(d tree.Difference) bool {
		name := outputOf(d)
		known, isOutput := expected[name]
		isNew := d.NewRoot && !ecosystem.InDependencies(d.Path) && !ecosystem.IsSetting(path.Base(d.Root))
		switch {
		case duringRun:
			known.Written, known.Shared = now, known.Shared || !isOutput && !isNew
			j.Outputs[name] = known
		case isOutput:
			known.Shared = true
			j.Outputs[name] = known
		}
		return duringRun && (isOutput || isNew)
	})
}

// reviewOutputs follows a run of these checks. It forgets a shared output that they have now left alone, since
// whatever wrote it beside them last time, such as a watcher, may have been none of them.
func (j *Journal) reviewOutputs(ran []string, start time.Time) (changed bool) {
	for name, o := range j.Outputs {
		allRanAgain := !slices.ContainsFunc(o.By, func(check string) bool { return !slices.Contains(ran, check) })
		switch {
		case !o.Written.Before(start):
			o.By = ran
			j.Outputs[name] = o
		case o.Shared && allRanAgain, start.Sub(o.Written) > 7*retention:
			delete(j.Outputs, name)
		default:
			continue
		}
		changed = true
	}
	return changed
}
