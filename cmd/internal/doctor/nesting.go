package doctor

import (
	"os"
	"path/filepath"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/detect"
)

// NestedWorktrees lists the worktrees that lie within a checkout, as slash paths from its top.
func NestedWorktrees(root checkout.Checkout) []string {
	var nested []string
	for _, other := range root.Worktrees() {
		name, err := filepath.Rel(root.Top, other.Top)
		if err == nil && name != "." && filepath.IsLocal(name) {
			nested = append(nested, filepath.ToSlash(name))
		}
	}
	return nested
}

// examineNesting looks for worktrees in places that init could not know of.
func (e *exam) examineNesting(check checks.Check) {
	for _, worktree := range NestedWorktrees(e.Root) {
		flags := detect.Exclusions(os.DirFS(e.Root.Top), e.Files, check.Dir, string(check.Run), worktree)
		if len(flags) > 0 {
			e.report(Warning, "unless the tool's settings exclude it, add "+strings.Join(flags, " "),
				"check %q may also check the worktree %s", check.Name, worktree)
		}
	}
}
