package doctor

import (
	"os"
)

func (c clientExam) examineOpenCode() {
	for _, s := range c.settings {
		if s.Altered {
			c.report(Fault, c.reinstall(s.Scope), "%s was edited, or written by another release", c.show(s.Path))
		}
	}
	for _, name := range []string{"OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"} {
		if value := os.Getenv(name); value == "1" || value == "true" {
			c.report(Fault, "unset it", "with %s set, OpenCode does not load the project's plugin", name)
		}
	}
	if others := c.otherWorktreesWithout(c.hasOwnHooks); c.installed() && others != "" {
		c.report(Warning, "turngate install --client opencode in each, or commit a --shared install",
			"OpenCode reads each worktree's own plugins, and these have none: %s", others)
	}
}
