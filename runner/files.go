package runner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/process"
	"turngate/runner/tree"
)

// scope says which files concern a check. Without a fingerprint, it knows of no links.
func (r *run) scope(ctx context.Context, check checks.Check) *cache.Scope {
	if r.first != nil {
		if sources, err := r.first.Sources(ctx, check); err == nil {
			return sources.Scope()
		}
	}
	return cache.NewScope(r.workplace().Top, check)
}

// respell gives the narrow jobs' changed paths as the disk spells them, which git may not.
func (r *run) respell(existing []string) {
	r.Jobs = slices.Clone(r.Jobs)
	for i, job := range r.Jobs {
		if job.Narrow {
			r.Jobs[i].Changed = tree.Respell(r.workplace().Top, job.Changed, existing)
		}
	}
}

// isIdle says that nothing changed which a narrow job checks. A check with no glob may read anything.
func (r *run) isIdle(ctx context.Context, job Job) bool {
	readsAnything := job.Check.Glob.Empty() && job.Check.Exclude.Empty()
	if !job.Narrow || readsAnything || slices.Contains(job.Changed, checkout.ConfigName) {
		return false
	}
	if r.scope(ctx, job.Check).ConcernsAny(job.Changed) {
		return false
	}
	// A changed submodule or link is named alone, without the files in it.
	return !slices.ContainsFunc(job.Changed, func(path string) bool {
		info, err := os.Stat(filepath.Join(r.workplace().Top, path))
		return err == nil && info.IsDir() && job.Check.Glob.MayMatchUnder(path)
	})
}

// filesIn picks {files} from the existing ones, which are sorted: of those that the check covers, the changed
// ones and all in the given folders. The top is ".".
func (j Job) filesIn(existing, folders []string) []string {
	var files []string
	if slices.Contains(folders, ".") {
		files = slices.Clone(existing)
	} else {
		for _, file := range j.Changed {
			if _, exists := slices.BinarySearch(existing, file); exists {
				files = append(files, file)
			}
		}
		for _, folder := range folders {
			files = append(files, under(existing, folder+"/")...)
		}
		slices.Sort(files)
	}
	covers := j.Check.Filter()
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !covers(file) })
}

// under returns the sorted paths that start with a prefix.
func under(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	end := start
	for end < len(sorted) && strings.HasPrefix(sorted[end], prefix) {
		end++
	}
	return sorted[start:end]
}

// batches turns files into the argument lists of as many commands as the system's limit calls for.
func batches(check checks.Check, files []string) [][]string {
	const overhead = 9 // a terminator and a pointer
	lists, size := [][]string{nil}, 0
	for _, file := range files {
		if check.Dir != "" {
			relative, _ := filepath.Rel(check.Dir, file) // both are relative to the top
			file = filepath.ToSlash(relative)
		}
		// Tools read these as an option, or as a file of more arguments.
		if strings.ContainsAny(file[:1], "-+@") {
			file = "./" + file
		}
		size += len(file) + overhead
		if size > process.MaxArgumentBytes {
			lists, size = append(lists, nil), len(file)+overhead
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], file)
	}
	return lists
}
