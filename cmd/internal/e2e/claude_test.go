//go:build e2e && linux

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

// lastMatch returns the pattern's group in its last match, for a path that the client makes up.
func (p *project) lastMatch(pattern, told string) string {
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(told, -1)
	if len(matches) == 0 {
		p.Errorf("the model was told nothing that matches %s", pattern)
		return p.dir + "/unmatched"
	}
	return matches[len(matches)-1][1]
}

func TestClaudeEditOfAProtectedFile(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	edit := call("Edit", object{"file_path": p.path(protectedFile), "old_string": "1", "new_string": "2"})
	o := p.play(c, session{script: []*step{call("Read", object{"file_path": p.path(protectedFile)}), edit, endTurn()}})
	p.wantAnswer(edit, protectedFile, "protect")
	p.wantFile(protectedFile, release)
	p.wantRuns()
	p.wantSilence(o)
}

func TestClaudeRootFollowsEnterWorktreeAndNotCd(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	p.sh("mkdir ../lib")
	feature := p.path(".claude/worktrees/feature")
	toMain, afterCd := c.shell("echo x > "+p.path(source)), c.shell("echo x > "+p.path(source))
	o := p.play(c, session{addDir: p.dir + "/lib", script: []*step{
		call("EnterWorktree", object{"name": "feature"}), toMain,
		c.shell("cd " + p.dir + "/lib"), afterCd,
		c.write(feature+"/"+source, stillWorking), endTurn(),
	}})
	p.wantAnswer(toMain, feature+"/"+source)
	p.wantAnswer(afterCd, feature+"/"+source)
	p.wantFile(source, working)
	p.wantRuns(feature)
	p.wantSilence(o)
}

func TestClaudeWorkLeftInAWorktreeIsVerified(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	feature, blocked := p.path(".claude/worktrees/feature"), endTurn()
	o := p.play(c, session{script: []*step{
		call("EnterWorktree", object{"name": "feature"}), c.write(feature+"/"+source, broken),
		call("ExitWorktree", object{"action": "keep"}), blocked, endTurn(),
	}})
	p.wantAnswer(blocked, assertion, feature)
	p.wantNotice(o, warning)
	p.wantRuns(feature, feature)
}

func TestClaudeBackgroundWorktreeSubagent(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	// The subagent starts its work only once the main thread's own has been verified.
	toMain := c.shell("echo x > " + p.path(source)).after(func(string) { p.await(p.turnEnded(0)) })
	where, blocked := c.shell("pwd"), endTurn()
	o := p.play(c, session{
		turns: 2, // the subagent's report starts the second
		script: []*step{
			call("Agent", object{
				"description": "work", "prompt": "ISOLATED-TASK", "subagent_type": "general-purpose",
				"isolation": "worktree", "run_in_background": true,
			}),
			c.write(p.path("notes.txt"), "x\n"), endTurn(), endTurn(),
		},
		subagents: map[string][]*step{"ISOLATED-TASK": {
			toMain, where, c.shell("sed -i 's/+/*/' " + source), blocked, c.shell("sed -i 's/a [*] b/b + a/' " + source), endTurn(),
		}},
	})
	worktree := p.lastMatch(`(/\S+/agent-\w+)`, where.answer)
	p.wantAnswer(toMain, worktree+"/"+source)
	p.wantAnswer(blocked, assertion)
	p.wantFile(source, working)
	p.wantRuns(p.top, worktree, worktree)
	p.wantSilence(o)
}

func TestClaudeWaitsForABackgroundSubagentInTheSameCheckout(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	o := p.play(c, session{
		turns: 2,
		script: []*step{
			call("Agent", object{"description": "work", "prompt": "SHARED-TASK", "subagent_type": "general-purpose", "run_in_background": true}),
			c.write(p.path(source), broken), endTurn(), endTurn(),
		},
		subagents: map[string][]*step{"SHARED-TASK": {
			c.shell("sed -i 's/a [*] b/b + a/' " + source).after(func(string) { p.await(p.turnEnded(0)) }), endTurn(),
		}},
	})
	p.wantNotice(o, "not checked yet")
	p.wantFile(source, stillWorking)
	p.wantRuns(p.top)
}

func TestClaudeIsNotBlockedTwiceForOneFailure(t *testing.T) {
	p, c := newProject(t), claude{}
	p.install(c)
	o := p.play(c, session{prompts: 3, script: []*step{
		c.write(p.path(source), broken), endTurn(), endTurn(),
		endTurn(),
		c.write(p.path("notes.txt"), "x\n"), endTurn(),
	}})
	p.wantNotice(o, warning)
	p.wantRuns(p.top, p.top, p.top)
}

func TestClaudePlanMode(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{"plan at home": "{}", "plan in the repository": `{"plansDirectory":"docs"}`} {
		t.Run(name, func(t *testing.T) {
			p, c := newProject(t), claude{}
			p.write(".claude/settings.json", settings)
			p.write("docs/guide.md", "x\n")
			p.write("tidy.js", `require("fs").rmSync("`+source+`");`)
			p.install(c)
			var planFile string
			plan := c.write("", "# Plan\n")
			plan.after(func(told string) {
				planFile = p.lastMatch(`plan at (/\S+\.md)`, told)
				plan.input["file_path"] = planFile
			})
			look, byTool := c.shell("git log --format=%s | head -1"), c.write(p.path("docs/other.md"), "x\n")
			byShell, unreadable := c.shell("echo x > "+source), c.shell("node tidy.js")
			o := p.play(c, session{plan: true, script: []*step{look, byTool, byShell, unreadable, plan, endTurn()}})
			p.wantAnswer(look, "start")
			p.wantAnswer(byTool, "hook", "plan mode")
			p.wantAnswer(byShell, "hook", "plan mode")
			if len(o.asked) != 1 || !strings.Contains(o.asked[0], "tidy.js") {
				p.Errorf("the user was asked %q, want one question, about the unreadable command", o.asked)
			}
			p.wantFile("docs/other.md", absent)
			p.wantFile(source, working)
			p.wantFile(planFile, "# Plan\n")
			p.wantRuns()
			p.wantSilence(o)
		})
	}
}

func TestClaudeCheckRunsWhileTheModelAnswers(t *testing.T) {
	p, c := newProject(t), claude{}
	p.configure(fmt.Sprintf("sleep 3; touch '%s/checked'", p.dir), "ahead = true")
	p.install(c)
	// On a busy machine the answer takes longer than 5 s, so that order is tested and not speed.
	answer := endTurn().after(func(string) {
		time.Sleep(5 * time.Second)
		p.await(p.dir + "/checked")
	})
	o := p.play(c, session{script: []*step{c.write(p.path(source), stillWorking), answer}})
	p.wantRuns(p.top)
	p.wantSilence(o)
	p.Logf("from the answer to the end of the turn: %v", o.endedAt.Sub(answer.playedAt).Round(time.Millisecond))
}

func TestClaudeStaleCheckDoesNotOutliveTheSession(t *testing.T) {
	p, c := newProject(t), claude{}
	// The run on the first edit holds a lock for as long as it lives.
	p.configure(fmt.Sprintf("grep -q 'b + a' %s || { touch '%s/started'; exec flock '%[2]s/lock' sleep 100; }", source, p.dir), "ahead = true")
	p.install(c)
	o := p.play(c, session{script: []*step{
		c.write(p.path(source), broken),
		c.write(p.path(source), stillWorking).after(func(string) { p.await(p.dir + "/started") }),
		endTurn(),
	}})
	p.sh("flock --timeout 10 ../lock true")
	p.wantRuns(p.top, p.top)
	p.wantSilence(o)
}
