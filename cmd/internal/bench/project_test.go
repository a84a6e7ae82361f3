//go:build bench && linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A shape is a kind of tree. Its name is also its folder in the cache, so change the one with the other.
type shape struct {
	name  string
	files int
	fill  func(p *project)
}

// even has ten files to a folder, and ten folders to a folder.
func even(files int) shape {
	return shape{fmt.Sprint(grouped(files), " files"), files, func(p *project) {
		p.generate(files, func(i int) string { return fmt.Sprintf("src/%s/module_%d.go", folders(i/10, 10), i) })
	}}
}

func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// folders spells a number's digits as a path.
func folders(n, base int) string {
	if n < base {
		return fmt.Sprint("package_", n)
	}
	return fmt.Sprint(folders(n/base, base), "/package_", n%base)
}

func sizes() []shape {
	var shapes []shape
	for _, files := range []int{60, 15_000, 150_000} {
		if files <= *largestFlag {
			shapes = append(shapes, even(files))
		}
	}
	return shapes
}

// otherShapes are about as large as the middle size, and otherwise unlike it.
func otherShapes() []shape {
	const files = 15_000
	if files > *largestFlag {
		return nil
	}
	return []shape{
		{"GOROOT of " + runtime.Version(), files, func(p *project) { p.sh(`cp -RL "$(go env GOROOT)/." goroot; chmod -R u+w goroot`) }},
		{"15,000 files in three folders", files, func(p *project) {
			p.generate(files, func(i int) string { return fmt.Sprintf("assets_%d/%x.svg", i%3, uint32(i)*2654435761) })
		}},
		{"15,000 files, two to a folder, beside 20,000 ignored", files, func(p *project) {
			p.generate(files, func(i int) string { return fmt.Sprintf("app/%s/component/part_%d.tsx", folders(i/2, 5), i%2) })
			p.generate(15_000, func(i int) string { return fmt.Sprintf("node_modules/%s/%d.js", folders(i/10, 300), i) })
			p.generate(5000, func(i int) string { return fmt.Sprintf("dist/%s/%d.js", folders(i/10, 10), i) })
		}},
	}
}

// rounds keeps a race to about the same time at any size.
func (s shape) rounds(most int) int {
	switch {
	case s.files > 15_000:
		return max(3, most/8)
	case s.files > 60:
		return max(5, most/2)
	}
	return most
}

// A project is a repository with the same checks set up for turngate and for each peer.
type project struct {
	*rig
	top   string
	edits int
}

// open returns a tree as it was generated, with turngate installed and the no-op checks committed.
func (r *rig) open(s shape) *project {
	p := &project{rig: r, top: filepath.Join(r.cache, "trees", strings.NewReplacer(" ", "-", ",", "").Replace(s.name))}
	if _, err := os.Stat(p.top + "/.git/refs/tags/generated"); err != nil {
		r.must(os.RemoveAll(p.top))
		p.write("notes.txt", "notes\n")
		s.fill(p)
		p.write(".gitignore", ignoreRules)
		// Everything goes straight into one pack, as after a clone.
		p.sh("git init -q; git -c core.bigFileThreshold=1 add -A; git commit -qm generated; git tag generated")
	}
	p.sh("git reset -q --hard generated; git clean -qfd; rm -rf .git/turngate .git/hooks .claude .turbo")
	p.configure(noOps(4))
	p.sh("git add -A; git commit -qm configured; turngate install --client claude,git")
	p.settle()
	return p
}

const ignoreRules = "node_modules/\ndist/\n.turbo/\n.env\n"

// settle waits out the second in which git distrusts its index, and lets it note that.
func (p *project) settle() {
	time.Sleep(1100 * time.Millisecond)
	p.sh("git status --porcelain; sync")
}

func (p *project) generate(files int, name func(i int) string) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range files {
		p.write(name(i), strings.Repeat(fmt.Sprintf("// line of file %d\n", i), 1+random.IntN(150)))
	}
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.top, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte(text), 0o644))
}

func (p *project) remove(name string) { p.must(os.RemoveAll(filepath.Join(p.top, name))) }

// novelty is a text that no cache has seen, even in an earlier run.
func (p *project) novelty() string {
	p.edits++
	return fmt.Sprint(time.Now().UnixNano(), "-", p.edits)
}

func (p *project) edit() { p.write("notes.txt", p.novelty()+"\n") }

func (p *project) sh(script string) {
	p.Helper()
	p.run(command{dir: p.top, args: []string{"sh", "-ec", script}})
}

// command splits a line at its spaces.
func (p *project) command(line string, prints ...string) command {
	return command{dir: p.top, args: strings.Fields(line), prints: prints}
}

func (p *project) gitStatus() *contender {
	return timed("git status", p.command("git status --porcelain"))
}

func (p *project) emptyProgram() *contender {
	return timed("empty Go program", p.command("empty", silence))
}

// whileBroken makes the no-op checks fail for a while.
func (p *project) whileBroken(do func()) {
	p.write("broken", "")
	defer p.remove("broken")
	do()
}

// failsIfBroken gives a contender the control that its last step must fail if the checks do.
func (p *project) failsIfBroken(c *contender) *contender {
	c.control = func() {
		p.whileBroken(func() {
			if _, exit, output := p.try(c.steps[len(c.steps)-1]); exit == 0 {
				p.Fatalf("%s passed a broken project:\n%s", c.name, output)
			}
		})
	}
	return c
}
