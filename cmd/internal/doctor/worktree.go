package doctor

import (
	"os"
	"strings"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/checks/detect"
	"turngate/runner/worktree"
)

// examineWorktree says early what would keep this checkout's checks from passing on its own code.
func (e *exam) examineWorktree() {
	e.subject = "tree"
	outlook := worktree.Foresee(e.Root, e.config)
	for _, obstacle := range outlook.Obstacles {
		problem, fix, _ := strings.Cut(obstacle, "; ")
		if outlook.Setup == "" {
			e.report(Fault, fix, "%s", problem)
		} else {
			e.report(Note, "", "%s", problem)
		}
	}
	if outlook.Setup != "" {
		e.report(Note, "turngate run", "this worktree's setup will run before the next check: %s", outlook.Setup)
	}
	for _, route := range outlook.Corrected {
		e.report(Warning, "", "%s", route)
	}
}

// NestedWorktrees lists the worktrees that lie within a checkout, as slash paths from its top.
func NestedWorktrees(root checkout.Checkout) []string {
	var nested []string
	for _, other := range root.Worktrees() {
		if name, inside := checkout.Within(root.Top, other.Top); inside && name != "." {
			nested = append(nested, name)
		}
	}
	return nested
}

// examineNestedWorktrees looks for worktrees in places that init could not know of.
func (e *exam) examineNestedWorktrees(check checks.Check) {
	for _, worktree := range NestedWorktrees(e.Root) {
		flags := detect.Exclusions(os.DirFS(e.Root.Top), e.Files, check.Dir, string(check.Run), worktree)
		if len(flags) > 0 {
			e.report(Warning, "unless the tool's settings exclude it, add "+strings.Join(flags, " "),
				"check %q may also check the worktree %s", check.Name, worktree)
		}
	}
}
