//go:build e2e && linux

package e2e

import "testing"

// Two hooks of the user's load a toolchain as direnv and nvm do. The later one overrides the earlier.
func TestClaudeEnvironmentFileReachesTheChecks(t *testing.T) {
	p, c := newProject(t), claude{}
	p.write(p.dir+"/toolchain/only-here", "#!/bin/sh\ntest \"$FLAVOUR\" = second\n")
	p.sh("chmod +x ../toolchain/only-here")
	appends := func(line string) object {
		return object{"type": "command", "command": "echo '" + line + `' >> "$CLAUDE_ENV_FILE"`}
	}
	p.write(".claude/settings.json", toJSON(object{"hooks": object{"SessionStart": []object{{"hooks": []object{
		appends(`export PATH="` + p.dir + `/toolchain:$PATH" FLAVOUR=first`), appends("export FLAVOUR=second"),
	}}}}}))
	p.configure("only-here && node --test", "")
	p.install(c)
	run := c.shell("turngate run && echo exit=$?")
	o := p.play(c, session{prompts: 2, script: []*step{
		c.write(p.path(source), stillWorking), run, endTurn(),
		c.write(p.path(source), stillWorking+"// again\n"), endTurn(),
	}})
	p.wantAnswer(run, "exit=0")
	p.wantRuns(p.top, p.top) // the agent's, which served the first Stop, and the second Stop's
	p.wantSilence(o)
}
