//go:build bench && linux

package bench

import "testing"

func BenchmarkGuard(b *testing.B) {
	const target = 1.6
	r := newRig(b)
	p := r.open(even(60))
	heredoc := func(size int) string { return "cat > src/new.go <<'END'\n" + source(size) + "END\ngofmt -l src" }
	empty := p.emptyProgram()
	small, large := []*contender{empty}, []*contender{p.emptyProgram()}
	for _, c := range clients() {
		s := p.session(c)
		s.works()
		small = append(small,
			timed(c.name+": write", s.writes(c.before, "src/new.go", source(kilobyte))).against(target, empty),
			timed(c.name+": shell", s.runs(heredoc(kilobyte))).against(target, empty),
			timed(c.name+": refusal", s.writes(c.before, "config/release.json", source(kilobyte)).printing(refusal)).against(target, empty))
		large = append(large,
			timed(c.name+": write", s.writes(c.before, "src/new.go", source(megabyte))).against(0, large[0]),
			timed(c.name+": shell", s.runs(heredoc(megabyte-kilobyte))).against(0, large[0]))
	}
	heats := []heat{r.race("1 KB", 200, small...), r.race("1 MB", 30, large...)}

	s := p.claude()
	s.works()
	varied := []*contender{p.emptyProgram()}
	for _, c := range []*contender{
		timed("a read", s.event(s.before, fields{"tool_name": "Read", "tool_input": fields{"file_path": p.top + "/notes.txt"}})),
		timed("an MCP tool", s.event(s.before, fields{"tool_name": "mcp__tracker__search", "tool_input": fields{"query": "flaky"}})),
		timed("a pipeline", s.runs(`git log --oneline -20 | grep -i 'fix' | awk '{print $1}' | xargs -n1 git show --stat 2>/dev/null | tail -40`)),
		timed("a loop over a glob", s.runs(`cd src && for f in package_*/*.go; do sed -i 's/line/row/' "$f"; done`)),
		timed("a commit", s.runs("git add -A && git commit -m \"$(cat <<'END'\nRename the rows\n\nThey were lines.\nEND\n)\"")),
		timed("a removal of a folder", s.runs(`rm -rf src/package_1 && mkdir -p out/{a,b} && cp -r src/package_2 out/a`)),
		timed("an inline script", s.runs(`python3 -c 'import json; json.dump({}, open("src/a.json", "w"))'`)),
		timed("a refused command", s.runs(`bash -c 'echo {} | tee config/release.json'`).printing(refusal)),
	} {
		varied = append(varied, c.against(target, varied[0]))
	}
	heats = append(heats, r.race("Other calls", 200, varied...))
	heats = append(heats, raceWithRules(p, target, heredoc(kilobyte)))

	for _, size := range sizes()[1:] {
		s := r.open(size).claude()
		s.works()
		empty := s.emptyProgram()
		heats = append(heats, r.race(size.name, 200, empty,
			timed("claude: write", s.writes(s.before, "src/new.go", source(kilobyte))).against(target, empty),
			timed("claude: shell", s.runs(heredoc(kilobyte))).against(target, empty)))
	}
	printRows("Guard calls", heats...)
}

func BenchmarkStop(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, shape := range append(sizes(), otherShapes()...) {
		p := r.open(shape)
		status, turbo := p.gitStatus(), p.turboCacheHit()
		ofStatus, ofTurbo := 0.6, 0.2
		if shape.files != 15_000 {
			ofTurbo = 0
		}
		if shape.files < 15_000 {
			ofStatus = 0
		}
		inTurn, alone := p.claude(), p.claude()
		heats = append(heats, r.race(shape.name, shape.rounds(40), status, turbo,
			inTurn.timedStop("Stop after a prompt and a script", inTurn.works, inTurn.stops("done")).against(ofStatus, status).against(ofTurbo, turbo),
			alone.timedStop("Stop as the only hook", func() {}, alone.stops("done")).against(ofStatus, status).against(ofTurbo, turbo),
			p.claude().timedPrompt("Prompt", "go on").against(ofStatus, status).against(ofTurbo, turbo)))
	}
	printRows("Nothing changed", heats...)
}

// A Stop after a change fingerprints the tree twice: before the checks, and after them.
func BenchmarkStopAfterChanges(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		s := p.claude()
		after := func(name string, change func()) *contender {
			c := s.timedStop(name, func() { s.works(); change() }, s.stops("done"))
			c.after = func() { p.run(p.command("turngate log", `c4 +passed +\d`)) }
			return c
		}
		heats = append(heats, r.race(size.name, size.rounds(24), p.gitStatus(),
			after("an edit", p.edit),
			after("a save by renaming", func() { p.edit(); p.sh("cp notes.txt temp; mv temp notes.txt") }),
			after("a new file", func() { p.write("src/"+p.novelty(), "") }),
			after("a new file, added", func() { p.write("src/"+p.novelty(), ""); p.sh("git add src") })))
	}
	printColumns("Stop with four no-op checks to run", heats...)
}

func BenchmarkEvents(b *testing.B) {
	r := newRig(b)
	events := func(size shape, label string, bytes int) heat {
		p, text := r.open(size), source(bytes)
		rows := []*contender{p.gitStatus(), p.emptyProgram()}
		for _, c := range clients() {
			s, name := p.session(c), func(event string) string { return c.name + ": " + event }
			s.works()
			turn := p.session(c)
			rows = append(rows,
				timed(name(c.start), s.event(c.start, fields{"source": "startup"}).printing("turngate run")),
				p.session(c).timedPrompt(name(c.prompt), text),
				timed(name(c.before), s.writes(c.before, "src/new.go", text)),
				turn.timedStop(name(c.stop), turn.works, turn.stops(text)))
			if c.after != "" {
				rows = append(rows, timed(name(c.after), s.writes(c.after, "src/new.go", text)), timed(name(c.finish), s.event(c.finish, nil)))
			}
		}
		return r.race(size.name+", "+label, size.rounds(20), rows...)
	}
	heats := []heat{events(even(60), "1 MB", megabyte)}
	for _, size := range sizes() {
		heats = append(heats, events(size, "1 KB", kilobyte))
	}
	printColumns("Every event of every client", heats...)
}

// Only a subagent with a worktree of its own is verified.
func BenchmarkSubagent(b *testing.B) {
	r := newRig(b)
	var heats []heat
	for _, size := range sizes() {
		p := r.open(size)
		parent := p.claude()
		parent.works()
		const worktree = ".claude/worktrees/agent-a1"
		p.sh("git worktree prune; git worktree add -q --detach " + worktree)
		s := parent
		s.project, s.agent = &project{rig: r, top: p.top + "/" + worktree}, fields{"agent_id": "a1", "agent_type": "general-purpose"}
		s.settle()
		start, stop := s.event("SubagentStart", nil), s.event("SubagentStop", fields{"stop_hook_active": false})
		begin := timed("claude: SubagentStart", start)
		begin.after = func() { s.run(stop) }
		heats = append(heats, r.race(size.name, size.rounds(30), s.gitStatus(), begin,
			s.timedStop("claude: SubagentStop", func() { s.run(start); s.run(s.runs("./generate.sh")) }, stop)))
		p.sh("git worktree remove --force " + worktree)
	}
	printColumns("A subagent in its own worktree", heats...)
}

// tenRules is a checks.toml's worth of a project's own rules, of every kind.
func tenRules() string {
	var text string
	for _, rule := range []string{
		`paths = "db/**"` + "\n" + `only = "committed"`, `paths = "package-lock.json"` + "\n" + `only = "by-hand"`,
		`paths = "deploy/**"` + "\n" + `verdict = "ask"`, `paths = "*.pem"`, `paths = ".github/**"`, `paths = "vendor/**"`,
		`commands = "npm install"`, `commands = "git push --force"`, `commands = "kubectl delete"`, `tools = "mcp__prod__*"`,
	} {
		text += "\n[[guard.rule]]\n" + rule + "\nmessage = \"ask the team that owns this before you change it\"\n"
	}
	return text
}

// raceWithRules times calls in a project that has ten rules, and a folder opened by turngate allow.
func raceWithRules(p *project, target float64, command string) heat {
	p.write("rules.toml", tenRules())
	p.sh("cat rules.toml >> checks.toml; rm rules.toml; turngate allow ../opened")
	s := p.claude()
	s.works()
	rows := []*contender{p.emptyProgram()}
	for _, c := range []*contender{
		timed("a write", s.writes(s.before, "src/new.go", source(kilobyte))),
		timed("a shell command", s.runs(command)),
		timed("a refusal", s.writes(s.before, "vendor/a.go", source(kilobyte)).printing(refusal)),
		timed("a write in the opened folder", s.writes(s.before, "../opened/new.go", source(kilobyte))),
		timed("a new file under a rule for committed ones", s.writes(s.before, "db/2.sql", source(kilobyte))),
	} {
		rows = append(rows, c.against(target, rows[0]))
	}
	return p.race("Ten rules and a grant", 200, rows...)
}
