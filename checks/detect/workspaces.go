package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
)

var folderFlags = []string{"-C", "--directory", "--prefix", "--cwd", "--dir", "--working-dir"}

// A package manager runs one script, and each of the starters several.
var (
	packageManagers = []string{"npm", "pnpm", "yarn", "bun", "nr"}
	scriptStarters  = []string{"run-s", "run-p", "npm-run-all", "concurrently", "start-server-and-test"}
)

func (c command) runsScripts() bool {
	return c.runs(packageManagers...) || c.runs(scriptStarters...)
}

// delegates says whether the command runs the scripts of a workspace's members.
func (c command) delegates() bool {
	selectsMembers := c.has("-r", "--recursive", "--filter", "-F", "--workspaces", "-ws", "workspaces",
		"--workspace", "-w", "workspace")
	return c.runs("turbo", "nx", "lerna") || c.runsScripts() && selectsMembers
}

// selects says whether a delegating command's filters, if it has any, name a member or its folder.
func (c command) selects(member folder) bool {
	filters := slices.DeleteFunc(c.values("--filter", "-F", "--workspace"), func(filter string) bool {
		return strings.HasPrefix(filter, "!")
	})
	name := gjson.Get(member.read("package.json"), "name").Str
	return len(filters) == 0 || slices.ContainsFunc(filters, func(filter string) bool {
		pattern := strings.TrimPrefix(strings.TrimSuffix(filter, "..."), "./")
		byFolder, _ := doublestar.Match(pattern, member.dir) // a pattern that is none matches nothing
		return byFolder || matches(pattern, name) || matches(pattern, path.Base(name))
	})
}

// callsOneScript says whether the words after a script's name are its arguments.
func (c command) callsOneScript() bool {
	return c.runsScripts() && !c.delegates() && !c.runs(scriptStarters...)
}

func (c command) leavesFolder() bool {
	startsOthers := c.runsScripts() || c.runs("make", "task", "mise", "composer")
	return c[0] == "cd" || c.delegates() || startsOthers && c.has(folderFlags...)
}
