//go:build bench && linux

package bench

import (
	"fmt"
	"testing"
)

// A hit stamps every ignored file, and a question none.
func BenchmarkIgnoredFiles(b *testing.B) {
	r := newRig(b)
	p := r.open(shape{"60 files, beside 22,000 ignored", 60, func(p *project) {
		even(60).fill(p)
		p.generate(22_000, func(i int) string { return fmt.Sprintf("node_modules/%s/%d.js", folders(i/8, 50), i) })
	}})
	find := timed("find -newer", p.command("find node_modules -newer notes.txt"))
	hit := timed("run, cached", p.command("turngate run", "cached")).against(1, find)
	hit.control = func() {
		p.write("node_modules/package_0/0.js", p.novelty())
		p.run(p.command("turngate run", `c4 +passed +\d`))
	}
	p.run(p.command("turngate run"))
	worked, asked, bare := p.claude(), p.claude(), r.open(even(60)).claude()
	question := func(s session, name string) *contender { return timed(name, s.prompts("why?"), s.stops("because")) }
	without := question(bare, "a question with no ignored files")
	printRows("Ignored files", r.race("22,000 ignored", 40, find, hit,
		timed("Stop after a script", worked.stops("done")).preparedBy(worked.works).against(1, find),
		without, question(asked, "a question: prompt and Stop").against(1.1, without)))
}
