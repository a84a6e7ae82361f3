package doctor

import (
	"strings"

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
