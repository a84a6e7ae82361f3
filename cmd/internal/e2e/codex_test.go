//go:build e2e && linux

package e2e

import "testing"

func TestCodexPatchesByEveryRoute(t *testing.T) {
	p, c := newProject(t), codex{}
	p.write("old.json", "x\n")
	p.install(c)
	feature := p.addWorktree()
	elsewhere := c.shell("echo x > " + source)
	elsewhere.input["workdir"] = feature
	refused := []*step{
		applyPatch("*** Add File: new.txt", "+x", "*** Delete File: "+protectedFile),
		applyPatch("*** Update File: old.json", "*** Move to: "+protectedFile, "@@", "-x", "+y"),
		applyPatch("*** Update File: "+protectedFile, "*** Move to: new.txt", "@@", `-{"version": 1}`, "+y"),
		c.shell("cd config && apply_patch <<'EOF'\n" + patchText("*** Delete File: release.json") + "EOF\n"),
	}
	o := p.play(c, session{script: append(refused, elsewhere, endTurn())})
	for _, each := range refused {
		p.wantAnswer(each, protectedFile, "protect")
	}
	p.wantAnswer(elsewhere, p.path(source))
	p.wantFile(protectedFile, release)
	p.wantFile("new.txt", absent)
	p.wantFile(feature+"/"+source, working)
	p.wantSilence(o)
}

// Codex itself lets every write through in plan mode.
func TestCodexPlanMode(t *testing.T) {
	p, c := newProject(t), codex{}
	p.install(c)
	look, byPatch, byShell := c.shell("cat "+source), c.write(source, broken), c.shell("echo x > "+source)
	o := p.play(c, session{plan: true, script: []*step{look, byPatch, byShell, endTurn()}})
	p.wantAnswer(look, "a + b")
	p.wantAnswer(byPatch, "plan mode")
	p.wantAnswer(byShell, "plan mode")
	p.wantFile(source, working)
	p.wantRuns()
	p.wantSilence(o)
}

// The default sandbox makes .git, and with it turngate's state, read-only for the agent's shell.
func TestCodexRunsTheChecksInsideItsSandbox(t *testing.T) {
	p, c := newProject(t), codex{}
	p.write("checks.toml", "[check.sum]\nrun = \"node -e 'assert.strictEqual(require(`./sum.js`)(2, 3), 5)'\"\n")
	p.install(c)
	const command = "turngate run; echo exit=$?"
	failing, passing := c.shell(command), c.shell(command)
	o := p.play(c, session{sandbox: true, script: []*step{c.write(source, broken), failing, c.write(source, stillWorking), passing, endTurn()}})
	p.wantAnswer(failing, assertion, "exit=1")
	p.wantAnswer(passing, "exit=0")
	p.wantSilence(o)
}
