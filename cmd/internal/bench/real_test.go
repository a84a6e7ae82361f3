//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"testing"
)

// goChecks go through a script that notes each run, since a Stop that passes says nothing.
func goChecks(testFlags string) []check {
	return []check{
		{"test", "sh check.sh go test " + testFlags + "./..."},
		{"vet", "sh check.sh go vet ./..."},
		{"format", "sh check.sh sh format.sh"},
	}
}

// goProject has four packages whose tests each compute for a moment, and one on which they all depend.
func (r *rig) goProject(checks []check) *project {
	p := r.scratch(checks)
	p.write("check.sh", `"$@" && echo "$1" >>"$PWD.passed"`+"\n")
	p.write("format.sh", `test -z "$(gofmt -l .)"`+"\n")
	p.write("go.mod", "module app\n\ngo 1.22\n")
	for i := range 4 {
		p.write(fmt.Sprintf("p%d/p.go", i), fmt.Sprintf("package p%d\n\nimport (\n\t\"fmt\"\n\n\t\"app/base\"\n)\n\n%sfunc name() string { return base.Name }\n", i, source(20*kilobyte)))
		p.write(fmt.Sprintf("p%d/p_test.go", i), fmt.Sprintf(`package p%d

import "testing"

func TestSteps(t *testing.T) {
	for range 300_000 {
		if step0(name()) == nil {
			t.Fatal("no error")
		}
	}
}
`, i))
	}
	p.editGo()
	p.sh("git add -A; git commit -qm start")
	return p
}

// editGo leaves Go's own cache nothing of the project's.
func (p *project) editGo() {
	p.write("base/base.go", fmt.Sprintf("package base\n\nconst Name = %q\n", p.novelty()))
	p.must(os.RemoveAll(p.top + ".passed"))
}

// passed fails the benchmark unless that many checks ran and passed since the last edit.
func (p *project) passed(count int) { p.sh(fmt.Sprintf(`test "$(wc -l <"$PWD.passed")" = %d`, count)) }

func BenchmarkRealChecks(b *testing.B) {
	r := newRig(b)
	checks := goChecks("")
	p := r.goProject(checks)
	edited := func(c *contender) *contender {
		c.after = func() { p.passed(len(checks)) }
		return c.preparedBy(p.editGo)
	}
	turngate, lefthook, prek, turbo := runners(checks)
	parallel := ""
	for _, c := range checks {
		parallel += c.run + " & "
	}
	floor := edited(timed("a shell, in parallel", command{dir: p.top, args: []string{"sh", "-c", parallel + "wait"}}))
	peers := []*contender{edited(p.runsAll(lefthook, checks)), edited(p.runsAll(prek, checks)), edited(p.runsAll(turbo, checks))}
	ours := edited(p.runsAll(turngate, checks)).against(1.03, peers...).against(0, floor)
	printRows("go test, go vet and gofmt after an edit", r.race("Nothing cached", 9, floor, peers[0], peers[1], peers[2], ours))
}

// Go caches passing tests itself, which spares the peers most of the second and third run. Most other
// test runners do not, and neither does Go under -count=1.
func BenchmarkLoop(b *testing.B) {
	r := newRig(b)
	race := func(testFlags string) heat {
		checks := goChecks(testFlags)
		loop := func(with runner, runs int) *contender {
			p := r.goProject(checks)
			p.write("Makefile", "verify:\n\t"+with.all+"\n")
			p.write(".git/hooks/pre-commit", "#!/bin/sh\nexec "+with.commit+"\n")
			p.sh("chmod +x .git/hooks/pre-commit; git add -A; git commit -qm verify --no-verify")
			c := timed(with.name, p.command(with.all), p.command("git commit -qam change"), p.command("make -s verify")).preparedBy(p.editGo)
			if with.name == "turngate" {
				s := p.claude()
				c.steps[0], c.prepare = s.stops("done"), func() { s.works(); p.editGo() }
			}
			c.after = func() { p.passed(runs * len(checks)) }
			return c
		}
		turngate, lefthook, prek, turbo := runners(checks)
		first, second, caching := loop(lefthook, 3), loop(prek, 3), loop(turbo, 1)
		return r.race("go test "+testFlags+"./...", 5, first, second, caching,
			loop(turngate, 1).against(0.5, first).against(0.5, second).against(0.5, caching))
	}
	printRows("Edit, Stop, commit, make verify", race(""), race("-count=1 "))
}
