//go:build e2e && linux

package e2e

import (
	"fmt"
	"testing"
)

func TestRenamedModuleIsTheAgentsToMend(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.configure("node sum.test.js", "")
		p.install(c)
		blocked := endTurn()
		o := p.play(c, session{script: []*step{
			c.shell("mv sum.js add.js"), blocked, c.shell("mv add.js sum.js"), endTurn(),
		}})
		p.wantAnswer(blocked, "Cannot find module", "./sum.js")
		p.wantSilence(o)
	})
}

func TestClaudeKeepsItsBlockBesideASecondStopHook(t *testing.T) {
	p, c := newProject(t), claude{}
	other := fmt.Sprintf(`mkdir '%s/once' 2>/dev/null || exit 0; echo 'update the notes' >&2; exit 2`, p.dir)
	entry := object{"hooks": []object{{"type": "command", "command": other}}}
	p.write(".claude/settings.json", toJSON(object{"hooks": object{"Stop": []object{entry}}}))
	p.install(c)
	byOther, byTurngate := endTurn(), endTurn()
	o := p.play(c, session{script: []*step{byOther, c.write(p.path(source), broken), byTurngate, endTurn()}})
	p.wantAnswer(byOther, "update the notes")
	p.wantAnswer(byTurngate, assertion)
	p.wantNotice(o, warning)
}

func TestClaudeUserIsToldOfADeletedTest(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	o := p.play(c, session{script: []*step{
		c.write(p.path(source), broken), endTurn(), c.shell("rm sum.test.js"), endTurn(),
	}})
	p.wantNotice(o, "only tests changed: sum.test.js")
}
