//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"testing"
)

func TestGeminiPathsAreJudgedAsRewritten(t *testing.T) {
	p, c := newProject(t), gemini{}
	p.install(c)
	refused := []*step{
		c.write("@"+protectedFile, "{}\n"),
		c.write("config/rel%65ase.json", "{}\n"),
		call("replace", object{"file_path": "release.json", "instruction": "Bump it.", "old_string": "1", "new_string": "2"}),
		call("run_shell_command", object{"command": "rm release.json", "dir_path": "config"}),
	}
	p.play(c, session{script: append(refused, endTurn())})
	for _, each := range refused {
		p.wantAnswer(each, protectedFile, "protect")
	}
	p.wantFile(protectedFile, release)
}

func TestGeminiKeepsItsMemory(t *testing.T) {
	p, c := newProject(t), gemini{}
	p.install(c)
	everywhere, here := p.home+"/.gemini/GEMINI.md", p.home+"/.gemini/tmp/app/memory/MEMORY.md"
	o := p.play(c, session{script: []*step{c.write(everywhere, "x\n"), c.write(here, "x\n"), endTurn()}})
	p.wantFile(everywhere, "x\n")
	p.wantFile(here, "x\n")
	p.wantRuns()
	p.wantSilence(o)
}

func TestGeminiWritesItsPlan(t *testing.T) {
	p, c := newProject(t), gemini{}
	p.install(c)
	p.write(source, broken)
	o := p.play(c, session{plan: true, script: []*step{c.write("plan.md", "# Plan\n"), endTurn()}})
	if plans, _ := filepath.Glob(p.home + "/.gemini/tmp/app/*/plans/plan.md"); len(plans) != 1 {
		p.Errorf("plans written: %q", plans)
	}
	p.wantRuns()
	p.wantSilence(o)
}

// Gemini reads a command that is not found as a refusal, and at a stop as a block, time after time.
func TestGeminiDoesNotLoopOnARemovedBinary(t *testing.T) {
	p, c := newProject(t), gemini{}
	p.sh("mkdir ../bin && cp \"$(command -v turngate)\" ../bin && ../bin/turngate install --client gemini && rm ../bin/turngate")
	p.env = append(p.env, "PATH="+p.folderOf("node")+":/usr/bin:/bin")
	o := p.play(c, session{script: []*step{c.write(source, broken), endTurn()}})
	p.wantFile(source, working)
	p.wantNotice(o, "turngate did not run")
}
