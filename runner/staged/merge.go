package staged

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/runner/git"
)

// NoteMerge finds the staged files that a merge takes unchanged from another parent. It does nothing outside one.
//
// env is the hook's. Before a merge without conflicts, git names the other parents only there.
func (x *Index) NoteMerge(ctx context.Context, env []string) {
	heads, _ := os.ReadFile(filepath.Join(x.user.GitDir, "MERGE_HEAD"))
	parents := strings.Fields(string(heads))
	for _, variable := range env {
		name, _, _ := strings.Cut(variable, "=")
		if parent, ok := strings.CutPrefix(name, "GITHEAD_"); ok && len(heads) == 0 {
			parents = append(parents, parent)
		}
	}
	x.merged = pathSet{}
	for _, parent := range parents {
		out, err := x.git(ctx, "diff-index", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none",
			"-z", "--end-of-options", parent, "--")
		if err != nil {
			continue // in doubt, a file is checked
		}
		differing := setOf(git.Fields(out))
		for _, name := range x.staged {
			if !differing[name] {
				x.merged[name] = true
			}
		}
	}
}

// Authored lists the staged paths that differ from every parent. Outside a merge, that is all of them.
func (x *Index) Authored() []string {
	return slices.DeleteFunc(slices.Clone(x.staged), func(name string) bool { return x.merged[name] })
}
