//go:build bench && linux

// Package bench times whole processes side by side, in shuffled rounds, and prints Markdown tables.
//
//	make bench
//	go test -tags bench -run '^$' -bench Stop -benchtime 1x ./cmd/internal/bench -rounds 3 -largest 15000
//
// Every timed command's outcome is checked, and a wrong one fails the benchmark. A missed target does not:
// it is printed. Peers and generated trees stay in turngate-bench in the user's cache folder.
package bench

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"turngate/cmd/internal/pinned"
	"turngate/runner/state"
)

var (
	roundsFlag  = flag.Int("rounds", 0, "rounds of every race, in place of each one's own number")
	largestFlag = flag.Int("largest", 150_000, "leave out trees with more files than this")
)

// A rig has the programs, and a home and an environment that owe nothing to the user's.
type rig struct {
	*testing.B
	cache string // outlives the run
	dir   string // does not
	env   []string
}

func newRig(b *testing.B) *rig {
	r := &rig{B: b}
	cache, err := os.UserCacheDir()
	r.must(err)
	r.must(os.MkdirAll(filepath.Join(cache, "turngate-bench"), 0o700))
	r.cache, err = filepath.EvalSymlinks(filepath.Join(cache, "turngate-bench"))
	r.must(err)
	unlock, err := state.Lock(b.Context(), filepath.Join(r.cache, "lock"), func() { fmt.Println("waiting for another benchmark to end") })
	r.must(err)
	b.Cleanup(unlock)
	r.dir = filepath.Join(r.cache, "run")
	r.must(os.RemoveAll(r.dir))
	r.must(os.MkdirAll(r.dir+"/home", 0o700))
	b.Cleanup(func() { r.must(os.RemoveAll(r.dir)) })
	r.env = []string{
		"PATH=" + r.dir + "/bin:" + os.Getenv("PATH"), "HOME=" + r.dir + "/home", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + r.cache + "/go-build", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false", "CGO_ENABLED=0",
		"TURBO_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1", "PREK_CONCURRENT_HOOKS=8", "npm_config_update_notifier=false",
	}
	r.must(os.WriteFile(r.dir+"/home/.gitconfig", []byte("[user]\nname = test\nemail = test@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"), 0o600))
	r.build()
	r.linkPeers()
	b.ReportMetric(0, "ns/op") // the tables are the result
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// build copies all three programs into place, as how a file was written changes how fast it is mapped.
func (r *rig) build() {
	build := exec.Command("sh", "-ec", `make -s -C ../../.. build
CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o "$0/built/" ./testdata/empty ./testdata/stopwatch
mkdir "$0/bin"
cp ../../../bin/turngate "$0"/built/* "$0/bin"`, r.dir)
	if output, err := build.CombinedOutput(); err != nil {
		r.Fatalf("cannot build: %v\n%s", err, output)
	}
}

// linkPeers puts the native programs on PATH, and not their Node.js wrappers.
func (r *rig) linkPeers() {
	natives := []string{
		"lefthook-linux-" + pinned.Arch() + "/bin/lefthook",
		"@j178/prek-linux-" + pinned.Arch() + "-gnu/prek",
		"@turbo/linux-" + strings.TrimPrefix(pinned.Arch(), "x") + "/bin/turbo",
	}
	modules, err := pinned.Install(r.cache, []string{"lefthook@2.2.4", "@j178/prek@0.5.3", "turbo@2.11.13"}, natives)
	if err != nil {
		r.Fatalf("cannot install the peers, which takes npm: %v", err)
	}
	for _, native := range natives {
		r.must(os.Symlink(filepath.Join(modules, native), filepath.Join(r.dir, "bin", filepath.Base(native))))
	}
}

// A command is one process, and what it must be seen to do.
type command struct {
	dir   string
	args  []string
	stdin []byte
	exit  int
	// Regular expressions, of which the output must match every one.
	prints []string
}

// silence matches no output, or the empty object that stands for it.
const silence = `\A(\{\})?\s*\z`

// A cost is what one command took, or several in a row.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes, of the largest process
}

// run fails the benchmark unless the command does what it must.
func (r *rig) run(c command) cost {
	r.Helper()
	took, exit, output := r.try(c)
	wrong := exit != c.exit
	for _, pattern := range c.prints {
		wrong = wrong || !regexp.MustCompile(pattern).Match(output)
	}
	if wrong {
		r.Fatalf("%q in %s with %.400q\nwant exit %d and %q, got exit %d and\n%.3000s", c.args, c.dir, c.stdin, c.exit, c.prints, exit, output)
	}
	return took
}

func (r *rig) try(c command) (took cost, exit int, output []byte) {
	r.Helper()
	program, err := exec.LookPath(filepath.Join(r.dir, "bin", c.args[0]))
	if err != nil {
		program, err = exec.LookPath(c.args[0])
	}
	r.must(err)
	figures, toFigures, err := os.Pipe()
	r.must(err)
	defer figures.Close()
	var printed bytes.Buffer
	cmd := exec.CommandContext(r.Context(), r.dir+"/bin/stopwatch", append([]string{program}, c.args[1:]...)...)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = cmp.Or(c.dir, r.dir), r.env, []*os.File{toFigures}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.stdin), &printed, &printed
	err = cmd.Run()
	toFigures.Close()
	report, _ := io.ReadAll(figures) // what is missing shows when it is scanned
	if _, scanErr := fmt.Sscan(string(report), &took.wall, &took.cpu, &took.peak, &exit); err != nil || scanErr != nil {
		r.Fatalf("cannot time %q: %v, %v\n%s", c.args, err, scanErr, &printed)
	}
	return took, exit, printed.Bytes()
}
