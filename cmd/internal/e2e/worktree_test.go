//go:build e2e && linux

package e2e

import "testing"

// The worktree lies inside the main checkout, whose node_modules leads to that one's working package.
func TestClaudeWorktreeOfAWorkspaceIsJudgedOnItsOwnCode(t *testing.T) {
	const library, install = "packages/sum/index.js", "npm ci --offline --no-audit"
	p, c := newProject(t), claude{}
	p.write("package.json", `{"private": true, "workspaces": ["packages/*"]}`)
	p.write("packages/sum/package.json", `{"name": "sum", "version": "1.0.0"}`)
	p.write(library, working)
	p.write(source, `module.exports = require("sum");`+"\n")
	p.write(".gitignore", ".claude/worktrees/\nnode_modules/\n")
	p.env = append(p.env, "npm_config_update_notifier=false")
	p.sh("npm install --offline --no-audit")
	p.install(c)

	feature, uninstalled, failing := p.path(".claude/worktrees/feature"), endTurn(), endTurn()
	o := p.play(c, session{prompts: 2, script: []*step{
		call("EnterWorktree", object{"name": "feature"}),
		c.shell("sed -i 's/+/*/' " + library), uninstalled, c.shell(install), endTurn(),
		c.shell("sed -i 's/a [*] b/b * a + 1/' " + library), failing, c.shell("sed -i 's/b [*] a + 1/b + a/' " + library), endTurn(),
	}})
	p.wantAnswer(uninstalled, "another checkout", "npm ci")
	p.wantNotice(o, warning)
	p.wantAnswer(failing, "7 !== 5")
	p.wantFile(library, working)
	p.wantFile(feature+"/"+library, stillWorking)
	p.wantRuns(feature, feature, feature)
}
