//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"turngate/cmd/internal/dist"
	"turngate/cmd/internal/packaged"
)

// newProjectWithPlugin is a committed project whose user has turngate as a plugin, and in no other way.
func newProjectWithPlugin(t *testing.T) *project {
	p := newProjectWithoutTurngate(t)
	p.env = append(p.env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	p.sh("git add -A && git commit -qm start")
	p.release("1.0.0")
	p.pluginCommand("marketplace add " + p.marketplace())
	p.pluginCommand("install " + pluginID())
	return p
}

func pluginID() string { return packaged.Here().Package() + "@turngate" }

func (p *project) marketplace() string { return p.dir + "/dist/" + dist.MarketplaceFolder }

func (p *project) pluginCommand(args string) string {
	p.Helper()
	return p.sh(claudeProgram() + " plugin " + args)
}

// fromPlugin runs the installed plugin's binary.
func (p *project) fromPlugin(args string) string {
	p.Helper()
	return p.sh(`"$(ls -d ~/.claude/plugins/cache/turngate/*/* | tail -1)"/bin/turngate ` + args)
}

func TestPluginIsTheGuardAloneUntilTheUserOptsIn(t *testing.T) {
	p, c := newProjectWithPlugin(t), claude{}
	for _, folder := range []string{"", "/" + packaged.Here().Package()} {
		p.wantText("validate", p.pluginCommand("validate "+p.marketplace()+folder), "Validation passed")
	}
	refused := c.write(p.path(protectedFile), "{}")
	o := p.play(c, session{script: []*step{refused, c.write(p.path("a.txt"), "a"), endTurn()}})
	p.wantAnswer(refused, "protect")
	p.wantNotice(o, "turngate install")
	p.wantSilence(p.play(c, session{script: []*step{c.write(p.path("b.txt"), "b"), endTurn()}}))
	p.wantRuns()
	p.wantText("doctor", p.fromPlugin("doctor || true"), "is the guard alone here", "refused a protected file\n")

	p.wantText("install", p.fromPlugin("install"), "the plugin "+pluginID())
	p.wantFile(".claude/settings.local.json", absent)
	p.wantText("doctor", p.fromPlugin("doctor"), "runs its checks", "blocked on a failing check", "no faults")
	p.wantSilence(p.wantGuardAndGate(c, p.top))

	// The commit hook outlives the folder of the plugin's first version.
	p.release("1.1.0")
	p.pluginCommand("marketplace update turngate")
	p.pluginCommand("update " + pluginID())
	p.sh("rm -r ~/.claude/plugins/cache/turngate/*/1.0.0 && git add -A && git commit -qm work")
	p.wantHooksAt("1.1.0")

	p.wantText("uninstall", p.fromPlugin("uninstall"), "guard alone")
	p.sh("rm ../runs")
	p.play(c, session{script: []*step{c.write(p.path("c.txt"), "c"), endTurn()}})
	p.wantRuns()
}

func TestPluginKeepsQuietBesideInstalledHooks(t *testing.T) {
	p, c := newProjectWithPlugin(t), claude{}
	p.configure("node --test", "cache = false")
	p.fromPlugin("install --shared")
	o := p.wantGuardAndGate(c, p.top)
	if count := strings.Count(o.told, "checks run when you finish"); count != 1 {
		p.Errorf("the agent was introduced to the checks %d times", count)
	}
	p.wantText("doctor", p.fromPlugin("doctor"), "keeps quiet", "no faults")
}

// The user opts in as the notice says, and the plugin's second Stop entry then finishes a slow check.
func TestPluginInATerminal(t *testing.T) {
	p, c := newProjectWithPlugin(t), claude{}
	p.configure("until test -e ../go; do sleep 0.1; done; node --test", "[stop]\nwait = \"1s\"")
	p.write(".claude/settings.local.json", `{"respondToBashCommands": false}`)
	first := endTurn()
	woken := endTurn().after(func(string) { p.write(p.dir+"/woken", "") })
	user := func(screen *terminal) {
		screen.await(`type "! turngate install"`)
		fmt.Fprint(screen.master, "!")
		screen.prompt("turngate install --client claude")
		screen.await("runs this project's checks from now on")
		screen.prompt("Go on.")
		screen.await("still running: test")
		p.write(p.dir+"/go", "")
		p.await(p.dir + "/woken")
	}
	p.play(claudeInTerminal{user: user}, session{script: []*step{c.write(p.path(source), broken), first, woken}})
	p.wantAnswer(first, assertion)
}
