//go:build bench && linux

package bench

import (
	"fmt"
	"testing"
)

// BenchmarkCopy times a partly staged commit beside many dependencies: the first, which copies them, and later ones.
func BenchmarkCopy(b *testing.B) {
	const dependencies = 22_000
	r := newRig(b)
	p := r.open(shape{name: "60 files beside 22,000 dependencies", files: 60, fill: func(p *project) {
		even(60).fill(p)
		p.generate(dependencies, func(i int) string {
			return fmt.Sprintf("node_modules/%s/%d.js", folders(i/10, 300), i)
		})
	}})
	stagePartly := func() {
		p.edit()
		p.sh("git add notes.txt")
		p.edit()
	}
	commit := p.command("turngate run --staged", `c4 +passed +\d`)

	plainCopy := timed("cp -a", p.command("cp -a node_modules ../copied", silence))
	plainCopy.prepare = func() { p.sh("sync") }
	plainCopy.after = func() { p.sh("rm -rf ../copied") }
	first := timed("run --staged", commit).preparedBy(func() {
		stagePartly()
		p.sh("sync")
	})
	first.after = func() { p.sh(`rm -rf "$HOME/.cache/turngate/staged"`) }
	firstHeat := r.race("First commit", 7, plainCopy, first.against(1, plainCopy))

	find := timed("find -newer", p.command("find node_modules -newer checks.toml", silence))
	later := timed("run --staged", commit).preparedBy(stagePartly)
	laterHeat := r.race("Later commits", 30, find, later.against(3, find))
	printRows("A partly staged commit beside 22,000 dependency files", firstHeat, laterHeat)
}
