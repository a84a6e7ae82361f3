//go:build e2e && linux

package e2e

import (
	"os/exec"
	"testing"
)

func TestAFolderOpensWithOneApproval(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		feature := p.addWorktree()
		change := "sed -i 's/+/*/' " + feature + "/" + source

		// Claude Code's question is declined, and the other clients cannot ask one.
		refused := c.shell(change)
		o := p.play(c, session{script: []*step{refused, c.shell("turngate allow " + feature), c.shell(change), endTurn()}})
		p.wantAnswer(refused, "If the user asked for this", "turngate allow "+feature)
		if _, canAsk := c.(claude); canAsk && len(o.asked) != 1 {
			p.Errorf("the user was asked %q, want one question", o.asked)
		}
		p.wantFile(feature+"/"+source, working)

		p.sh("turngate allow " + feature)
		blocked, mend := endTurn(), "sed -i 's/a [*] b/b + a/' "+feature+"/"+source
		p.play(c, session{script: []*step{c.shell(change), blocked, c.shell(mend), endTurn()}})
		p.wantAnswer(blocked, assertion)
		p.wantFile(feature+"/"+source, stillWorking)
	})
}

func TestClaudeSandboxStopsAScriptThatTheGuardCannotRead(t *testing.T) {
	p, c := newProject(t), claude{}
	p.needSandbox()
	p.write("bump.sh", "echo 2 > "+protectedFile+"; echo 2 > keys/main.pem; echo 2 > notes.txt\n")
	p.write("keys/main.pem", "1\n")
	p.write("checks.toml", p.read("checks.toml")+"[[guard.rule]]\npaths = \"*.pem\"\n")
	p.install(c, "--sandbox")
	p.wantText("doctor", p.sh("turngate doctor"), "the sandbox denies writes to every protected file")

	for _, top := range []string{p.top, p.addWorktree()} {
		script := c.shell("sh bump.sh")
		o := p.play(c, session{dir: top, script: []*step{script, c.shell("git add notes.txt && git commit -qm notes"), endTurn()}})
		p.wantAnswer(script, "Read-only file system")
		p.wantFile(top+"/"+protectedFile, release)
		p.wantFile(top+"/keys/main.pem", "1\n")
		p.wantFile(top+"/notes.txt", "2\n")
		p.wantSilence(o)
	}
	p.wantCommits("notes\nstart\n")

	// Without the sandbox the same script gets through, and only Stop can tell.
	p.sh("turngate uninstall && turngate install --client claude")
	o := p.play(c, session{script: []*step{c.shell("sh bump.sh"), endTurn()}})
	p.wantFile(protectedFile, "2\n")
	p.wantNotice(o, "protected files changed")
}

// needSandbox puts the sandbox's programs on the project's PATH, or skips a story that cannot run on this machine.
func (p *project) needSandbox() {
	path := p.sh(`printf %s "$PATH"`)
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil {
			p.Skipf("Claude Code's sandbox needs %s; install bubblewrap and socat", program)
		}
		path += ":" + p.folderOf(program)
	}
	p.env = append(p.env, "PATH="+path)
	if refusal := p.sh("bwrap --ro-bind / / --unshare-pid --unshare-net --proc /proc true || true"); refusal != "" {
		p.Skipf("bubblewrap does not work here: %s", refusal)
	}
}
