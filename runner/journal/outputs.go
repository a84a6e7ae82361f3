package journal

import (
	"path"
	"path/filepath"
	"slices"
	"time"

	"turngate/checks/ecosystem"
	"turngate/runner/tree"
)

// An output is the files of one kind under an ignored root, or an installed package, that checks may write.
//
// Those under a root that first appears while checks run are the checks' own. Any others may have been written by
// something beside the run, such as a watcher that follows an edit. They count as changes until they change again
// in a second run on the very same tree, which a watcher would have had no cause for.
type output struct {
	Confirmed bool
	Tree      tree.Digest // on which it last changed during a run
	Written   time.Time   // when that was
	By        []string    // the checks of that run, once it has ended
	Shared    bool        // something else writes it too
}

// outputOf names the output that a difference belongs to.
func outputOf(d tree.Difference) string {
	if name, installed := ecosystem.PackageOf(d.Path); installed {
		return name
	}
	// One program on PATH says nothing of the next.
	isOutside := filepath.IsAbs(filepath.FromSlash(d.Root))
	if d.Root == d.Path || isOutside && d.Root == path.Dir(d.Path)+"/" {
		return d.Path
	}
	return d.Root + "*" + path.Ext(d.Path)
}

// dropOutputs returns those of the differences found during a run that are not the checks' own doing, and learns
// from all of them. on is the tree that the checks run on.
func (j *Journal) dropOutputs(differences []tree.Difference, on tree.Digest, now time.Time) []tree.Difference {
	return slices.DeleteFunc(slices.Clone(differences), func(d tree.Difference) bool {
		name := outputOf(d)
		o := j.Outputs[name]
		isNew := d.NewRoot && !ecosystem.InDependencies(d.Path) && !ecosystem.IsSetting(path.Base(d.Root))
		isRepeat := o.Tree == on && o.By != nil
		o.Shared = o.Shared || !o.Confirmed && !isNew
		o.Confirmed = o.Confirmed || isNew || isRepeat
		o.Tree, o.Written, o.By = on, now, nil
		j.Outputs[name] = o
		return o.Confirmed
	})
}

// shareOutputs notes the outputs among differences that were found while no check ran.
func (j *Journal) shareOutputs(differences []tree.Difference) {
	for _, d := range differences {
		if o, known := j.Outputs[outputOf(d)]; known {
			o.Shared = true
			j.Outputs[outputOf(d)] = o
		}
	}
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
