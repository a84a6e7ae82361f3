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
	"turngate/runner/git"
	"turngate/runner/process"
)

// ChangedSinceHead lists the paths that differ from HEAD, with untracked and deleted ones.
func ChangedSinceHead(ctx context.Context, c checkout.Checkout) ([]string, error) {
	out, err := git.Run(ctx, c.Top, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	entries := git.Fields(out)
	for i, entry := range entries {
		entries[i] = strings.TrimSuffix(entry[len("XY "):], "/")
	}
	return entries, err
}

// whole says that the job looks at all the check's files.
func (j Job) whole() bool { return !j.Narrow || cache.TouchesInputs(j.Check, j.Changed) }

// isIdle says that nothing changed which a narrow job checks. A check with no glob may read anything.
func (j Job) isIdle(top string) bool {
	if j.whole() || slices.Contains(j.Changed, checkout.ConfigName) ||
		j.Check.Glob.Empty() && j.Check.Exclude.Empty() || slices.ContainsFunc(j.Changed, j.Check.Filter()) {
		return false
	}
	// A changed submodule is named alone, without its files.
	return !slices.ContainsFunc(j.Changed, func(path string) bool {
		info, err := os.Lstat(filepath.Join(top, path))
		return err == nil && info.IsDir() && j.Check.Glob.MayMatchUnder(path)
	})
}

// selectFiles picks {files} from the existing ones, which are sorted: all that the check covers, or the changed ones.
func (j Job) selectFiles(existing []string, whole bool) []string {
	covers := j.Check.Filter()
	if whole {
		return slices.DeleteFunc(slices.Clone(existing), func(file string) bool { return !covers(file) })
	}
	files := slices.DeleteFunc(slices.Clone(j.Changed), func(file string) bool {
		_, exists := slices.BinarySearch(existing, file)
		return !exists || !covers(file)
	})
	slices.Sort(files)
	return slices.Compact(files)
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
		if size += len(file) + overhead; size > process.MaxArgumentBytes {
			lists, size = append(lists, nil), len(file)+overhead
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], file)
	}
	return lists
}
