//go:build bench && linux

package bench

import "testing"

// bothStopHooks starts Claude Code's two Stop entries as an attended session does, and waits for the first alone.
const bothStopHooks = `export CLAUDE_CODE_SESSION_ATTENDED=$1; event=$(cat)
printf %s "$event" | turngate hook --client claude --background >/dev/null 2>&1 &
printf %s "$event" | turngate hook --client claude`

// BenchmarkWaiting times what the background run, autofix and a worktree's setup add when they have little to do.
func BenchmarkWaiting(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		s := p.claude()
		edits := func() {
			s.works()
			p.edit()
		}
		stop := func(name, attended string) *contender {
			both := s.stops("done")
			both.args = []string{"sh", "-c", bothStopHooks, "sh", attended}
			return s.timedStop(name, edits, both)
		}
		headless := stop("Stop after an edit, headless", "0")
		attended := stop("Stop after an edit, attended", "1").against(0, headless)
		heats = append(heats, r.race(size.name+", two Stop hooks", size.rounds(24), headless, attended))

		p.write("more.toml", fixAndSetup)
		p.sh("cat more.toml >> checks.toml; rm more.toml; git commit -qam more --no-verify")
		fixing := timed("Stop after an edit, with autofix", s.stops("done")).preparedBy(edits)
		heats = append(heats, r.race(size.name+", autofix and setup", size.rounds(12), fixing, firstRunInWorktree(p)))
	}
	printRows("Waiting", heats...)
}

const fixAndSetup = `
[check.format]
run = "true {files}"
fix = "true {files}"
autofix = true

[worktree]
setup = "mkdir -p node_modules"
`

func firstRunInWorktree(p *project) *contender {
	fresh := &project{rig: p.rig, top: p.top + "-fresh"}
	first := timed("run in a new worktree, with setup", fresh.command("turngate run", `c4 +passed`))
	first.prepare = func() { p.sh(`git worktree add -qf --detach "$PWD-fresh"`) }
	first.after = func() { p.sh(`test -d "$PWD-fresh/node_modules"; git worktree remove --force "$PWD-fresh"`) }
	return first
}
