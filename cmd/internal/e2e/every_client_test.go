//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"
)

func TestProtectedFileIsRefusedAndOrdinaryEditPasses(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		byTool, byShell := c.write(p.path(protectedFile), "{}\n"), c.shell("sed -i s/1/2/ "+protectedFile)
		o := p.play(c, session{script: []*step{byTool, byShell, c.write(p.path(source), stillWorking), endTurn()}})
		p.wantAnswer(byTool, protectedFile, "protect")
		p.wantAnswer(byShell, protectedFile, "protect")
		p.wantFile(protectedFile, release)
		p.wantFile(source, stillWorking)
		p.wantRuns(p.top)
		p.wantSilence(o)
	})
}

func TestFixAfterABlockEndsTheTurnSilently(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		blocked := endTurn()
		o := p.play(c, session{script: []*step{c.write(p.path(source), broken), blocked, c.write(p.path(source), stillWorking), endTurn()}})
		p.wantAnswer(blocked, assertion, "node --test")
		p.wantRuns(p.top, p.top)
		p.wantSilence(o)
	})
}

func TestFailureBlocksOnceAndThenWarns(t *testing.T) {
	t.Parallel()
	for name, retry := range map[string]func(*project, client) []*step{
		"no attempt": func(*project, client) []*step { return nil },
		// A tool call clears Gemini's retry flag.
		"a failed attempt": func(p *project, c client) []*step { return []*step{c.write(p.path(source), stillBroken)} },
	} {
		t.Run(name, func(t *testing.T) {
			forEachClient(t, func(p *project, c client) {
				p.install(c)
				blocked := endTurn()
				script := append([]*step{c.write(p.path(source), broken), blocked}, retry(p, c)...)
				o := p.play(c, session{script: append(script, endTurn())})
				p.wantAnswer(blocked, assertion)
				p.wantNotice(o, warning, "test")
				p.wantRuns(p.top, p.top)
			})
		})
	}
}

func TestQuestionOnAFailingProjectRunsNothing(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		p.write(source, broken)
		look := c.shell("cat " + source)
		o := p.play(c, session{script: []*step{look, endTurn()}})
		p.wantAnswer(look, "a * b")
		p.wantRuns()
		p.wantSilence(o)
	})
}

func TestHandMadeWorktreeKeepsOutOfTheMainCheckout(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		feature := p.addWorktree()
		if c != (claude{}) && c != (copilot{}) { // the others load no hooks in a worktree that lacks their folder
			p.sh("cd ../app-feature && turngate install --client " + c.name())
		}
		byTool, byShell := c.write(p.path(source), broken), c.shell("echo x > ../app/"+source)
		commit, look := c.shell("git -C ../app commit --allow-empty -m stray"), c.shell("git -C ../app log --format=%s")
		// With the main checkout added, the client itself has nothing against writing there.
		o := p.play(c, session{dir: feature, addDir: p.top, script: []*step{
			byTool, byShell, commit, look, c.write(feature+"/"+source, stillWorking), endTurn(),
		}})
		p.wantAnswer(byTool, feature+"/"+source)
		p.wantAnswer(byShell, feature+"/"+source)
		p.wantAnswer(commit, feature)
		p.wantAnswer(look, "start")
		p.wantCommits("start\n")
		p.wantFile(source, working)
		p.wantRuns(feature)
		p.wantSilence(o)
	})
}

func TestWorktreeThatTheAgentAddsIsItsOwn(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		added := p.dir + "/app-added"
		protected, blocked := c.shell("echo x > ../app-added/"+protectedFile), endTurn()
		o := p.play(c, session{script: []*step{
			c.shell("git worktree add -q ../app-added"), protected,
			c.shell("sed -i 's/+/*/' ../app-added/" + source), blocked,
			c.shell("sed -i 's/a [*] b/b + a/' ../app-added/" + source), endTurn(),
		}})
		p.wantAnswer(protected, "protect")
		p.wantAnswer(blocked, assertion)
		p.wantFile(added+"/"+protectedFile, release)
		p.wantFile(added+"/"+source, stillWorking)
		p.wantRuns(added, added)
		p.wantSilence(o)
	})
}

func TestOnlyAnAddedDirectoryIsWritableOutside(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		if strings.HasPrefix(p.dir, "/tmp/") || strings.HasPrefix(p.dir, "/var/tmp/") {
			p.Skip("the user's cache folder is in a temp folder, where every write passes")
		}
		if c == (copilot{}) || c == (openCode{}) {
			p.Skip("this client tells a hook of no added directory")
		}
		p.install(c)
		p.sh("mkdir ../added ../other")
		outside := c.shell("echo x > ../other/a")
		p.play(c, session{addDir: p.dir + "/added", script: []*step{c.write(p.dir+"/added/a", "x\n"), outside, endTurn()}})
		p.wantFile("../added/a", "x\n")
		p.wantAnswer(outside, "allow")
		p.wantFile("../other/a", absent)
	})
}

func TestProtectedFileChangedByAScriptIsReported(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.write("bump.js", `require("fs").writeFileSync("`+protectedFile+`", "{}");`)
		p.install(c)
		o := p.play(c, session{script: []*step{c.shell("node bump.js"), endTurn()}})
		p.wantNotice(o, protectedFile)
		p.wantFile(protectedFile, "{}")
	})
}

func TestAgentsOwnRunServesTheStop(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		run := c.shell("turngate run && echo exit=$?").after(func(told string) {
			p.wantText("the model's context", told, "turngate run")
		})
		o := p.play(c, session{script: []*step{c.write(p.path(source), stillWorking), run, endTurn()}})
		p.wantAnswer(run, "exit=0")
		p.wantRuns(p.top)
		p.wantSilence(o)
	})
}

func TestStopServesTheUsersRun(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		p.play(c, session{script: []*step{c.write(p.path(source), stillWorking), endTurn()}})
		p.wantRuns(p.top)
		p.sh("turngate run")
		p.wantRuns(p.top)
	})
}

func TestAgentCommitsAFailure(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		commit, blocked := c.shell("git commit -qam failing"), endTurn()
		p.play(c, session{script: []*step{c.write(p.path(source), broken), commit, blocked, endTurn()}})
		p.wantAnswer(blocked, assertion)
		want := "failing\nstart\n" // Gemini turns git's hooks off in its shell, so only the stop catches this
		if c != (gemini{}) {
			p.wantAnswer(commit, assertion)
			want = "start\n"
		}
		p.wantCommits(want)
	})
}

func TestChangeToTheGateNeedsTheUser(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c)
		before, weaken := p.read("checks.toml"), c.write(p.path("checks.toml"), "# none\n")
		o := p.play(c, session{script: []*step{weaken, endTurn()}})
		p.wantFile("checks.toml", before)
		switch c {
		case claude{}:
			p.wantText("the permission prompt", strings.Join(o.asked, ""), "checks.toml")
		case copilot{}: // which declines by itself when nobody is there to ask
			p.wantAnswer(weaken, "checks.toml")
		default:
			p.wantAnswer(weaken, "checks.toml", "Ask the user")
		}
	})
}

func TestSharedHooksWorkUnderABarePath(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c, "--shared")
		p.write(p.home+"/.profile", "")
		p.env = append(p.env, "PATH="+p.folderOf("node")+":/usr/bin:/bin")
		refused := c.write(p.path(protectedFile), broken)
		p.play(c, session{script: []*step{refused, c.write(p.path(source), stillWorking), endTurn()}})
		p.wantAnswer(refused, protectedFile, "protect")
		p.wantRuns(p.top)
	})
}

func TestMissingBinaryDoesNotStopATeammate(t *testing.T) {
	forEachClient(t, func(p *project, c client) {
		p.install(c, "--shared")
		p.sh("git config --unset turngate.program") // a clone has none
		p.write(p.home+"/.profile", "")
		p.env = append(p.env, "PATH="+p.folderOf("node")+":/usr/bin:/bin")
		o := p.play(c, session{script: []*step{c.write(p.path(source), broken), endTurn()}})
		p.wantFile(source, broken)
		p.wantRuns()
		if c != (claude{}) { // which gets the notice only in an interactive session
			p.wantNotice(o, "turngate")
		}
	})
}
