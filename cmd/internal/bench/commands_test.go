//go:build bench && linux

package bench

import (
	"fmt"
	"testing"
)

func BenchmarkNoOpChecks(b *testing.B) {
	r := newRig(b)
	checks := noOps(4)
	turngate, lefthook, prek, _ := runners(checks)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		target := map[int]float64{60: 0.5, 15_000: 1}[size.files]
		first, second := p.failsIfBroken(p.runsAll(lefthook, checks)), p.failsIfBroken(p.runsAll(prek, checks))
		heats = append(heats, r.race(size.name, size.rounds(60), p.gitStatus(), first, second,
			p.failsIfBroken(p.runsAll(turngate, checks, "--no-cache")).against(target, first).against(target, second)))
	}
	printRows("Four no-op checks", heats...)
}

func BenchmarkCommands(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		p.write("go.mod", "module app\n")
		cached := func(name, line string) *contender {
			return timed(name, p.command(line, `c4 +passed +cached`)).preparedBy(func() { p.run(p.command(line)) })
		}
		initialize := timed("init", p.command("turngate init", `go test`, `registered`))
		initialize.prepare = func() { p.sh("turngate uninstall; rm checks.toml") }
		initialize.after = func() { p.configure(noOps(4)) }
		uninstall := timed("uninstall", p.command("turngate uninstall", `removed`))
		uninstall.after = func() { p.sh("turngate install") }
		// doctor rightly objects to a protected file that does not exist.
		for _, name := range []string{"config/release.json", "migrations/1.sql", ".env", "a.secret"} {
			p.write(name, "")
		}
		heats = append(heats, r.race(size.name, size.rounds(20), p.gitStatus(), p.emptyProgram(),
			p.failsIfBroken(cached("run, cached", "turngate run")),
			p.failsIfBroken(cached("run --changed, cached", "turngate run --changed")),
			timed("log", p.command("turngate log", `c4 +passed`)),
			timed("explain PATH", p.command("turngate explain config/release.json", `verdict: +deny`)),
			timed("explain -c", command{dir: p.top, args: []string{"turngate", "explain", "-c", "rm -rf migrations"}, prints: []string{`verdict: +deny`}}),
			timed("allow", p.command("turngate allow ../opened", `opened`)),
			timed("completion", p.command("turngate completion bash", `complete`)),
			timed("schema", p.command("turngate schema", `properties`)),
			timed("doctor", p.command("turngate doctor", `no faults`)),
			initialize,
			timed("install", p.command("turngate install", `registered`)).preparedBy(func() { p.sh("turngate uninstall") }),
			uninstall))
		p.remove(".env")
	}
	printColumns("Commands", heats...)
}

// The round that warms the caches makes the private copy, so each timed commit is a later one.
func BenchmarkStaged(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		target := map[int]float64{15_000: 3}[size.files]
		stage := func() { p.edit(); p.sh("git add notes.txt") }
		partly := func() { stage(); p.edit() }
		const ran = `c4 +passed +\d`
		// Left to itself, git would also rewrite the index, which would flatter the ratio.
		status := timed("git status", p.command("git --no-optional-locks status --porcelain", `MM notes`)).preparedBy(partly)
		inCopy := timed("run --staged, one file partly staged", p.command("turngate run --staged", ran)).preparedBy(partly)
		inCopy.control = func() {
			p.whileBroken(func() { p.sh("git add broken") })
			failing := p.command("turngate run --staged", `c4 +(?i:fail)`)
			failing.exit = 1
			p.run(failing)
			p.sh("git rm -q --cached broken")
		}
		unhooked := timed("git commit --no-verify", p.command("git commit -qm change --no-verify", silence)).preparedBy(partly)
		heats = append(heats, r.race(size.name, size.rounds(30), status,
			timed("run --staged, all staged", p.command("turngate run --staged", ran)).preparedBy(stage).against(0, status),
			inCopy.against(target, status),
			unhooked,
			timed("git commit, one file partly staged", p.command("git commit -qm change", ran)).preparedBy(partly).against(0, status)))
	}
	printRows("Commits with four no-op checks to run", heats...)
}

// The remote is a folder beside the project, so a push costs git little beyond its hook.
func BenchmarkBranch(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		p.sh(`sed -i '/^\[check\./a on = ["run", "push"]' checks.toml && turngate install --client git`)
		p.sh("git commit -qam push --no-verify && git tag -f base")
		p.sh(`rm -rf "$PWD.git"; git remote remove bench || true; git clone -q --bare . "$PWD.git"`)
		p.sh(`git remote add bench "$PWD.git" && git fetch -q bench`)
		commit := func() {
			p.edit()
			p.sh("git add notes.txt && git commit -qm change --no-verify")
		}
		commitAndEdit := func() {
			commit()
			p.edit()
		}
		const ran = `c4 +passed +\d`
		since := timed("run --since", p.command("turngate run --since base", ran)).preparedBy(commitAndEdit)
		unhooked := timed("git push --no-verify", p.command("git push -q --no-verify bench HEAD", silence))
		push := p.command("git push -q bench HEAD", ran)
		heats = append(heats, r.race(size.name, size.rounds(20), p.gitStatus(), p.failsIfBroken(since),
			unhooked.preparedBy(commit),
			timed("git push, clean tree", push).preparedBy(commit).against(0, unhooked),
			timed("git push, one file edited", push).preparedBy(commitAndEdit).against(0, unhooked)))
		p.sh(`git remote remove bench && git tag -d base && rm -rf "$PWD.git"`)
	}
	printRows("A branch with four no-op checks to run", heats...)
}

func BenchmarkGrowth(b *testing.B) {
	r := newRig(b)
	tenfold := func(name string, rounds int, small, large *contender) heat {
		// A tenth is allowed for noise.
		large.ratios = []ratio{{to: []*contender{small}, atMost: 11}, {to: []*contender{small}, atMost: 11, memory: true}}
		return r.race(name, rounds, small, large)
	}
	small, large := even(*largestFlag/10), even(*largestFlag)
	first, second := r.open(small), r.open(large)
	fresh := func(p *project, size shape) *contender {
		return timed(size.name, p.command("turngate run", `c4 +passed +\d`)).preparedBy(func() { p.remove(".git/turngate") })
	}
	cached := func(p *project, size shape) *contender {
		return timed(size.name, p.command("turngate run", `c4 +passed +cached`))
	}
	heats := []heat{
		tenfold("Files, first run", 3, fresh(first, small), fresh(second, large)),
		tenfold("Files, cached", 10, cached(first, small), cached(second, large)),
	}

	withChecks := func(count int) *contender {
		p := r.scratch(noOps(count))
		return p.failsIfBroken(timed(fmt.Sprint(count, " checks"), p.command("turngate run", fmt.Sprintf(`c%d +passed +\d`, count), fmt.Sprint(count, " passed"))).preparedBy(p.edit))
	}
	withOutput := func(megabytes int) *contender {
		p := r.scratch([]check{{"loud", "cat ../output-" + fmt.Sprint(megabytes) + "; echo 'main.go:3:1: undefined: needle'; exit 1"}})
		p.sh(fmt.Sprintf(`seq -f 'ok   example.com/app/package_%%.0f 0.012s' 100000000 | head -c %d000000 >../output-%[1]d; echo >>../output-%[1]d`, megabytes))
		failing := p.command("turngate run", `undefined: needle`)
		failing.exit = 1
		return timed(fmt.Sprint(megabytes, " MB"), failing)
	}
	printRows("Ten times as much", append(heats,
		tenfold("Checks", 10, withChecks(20), withChecks(200)),
		tenfold("Output of a failing check", 3, withOutput(20), withOutput(200)))...)
}

// scratch returns a new project that lasts for this benchmark, with nothing committed.
func (r *rig) scratch(checks []check) *project {
	p := &project{rig: r}
	p.top = r.dir + "/project-" + p.novelty()
	p.write(".gitignore", ignoreRules)
	p.configure(checks)
	p.sh("git init -q")
	return p
}
