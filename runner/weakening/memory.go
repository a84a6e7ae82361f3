package weakening

import (
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/git"
	"turngate/runner/state"
	"turngate/runner/tree"
)

// A moment says where a snapshot's files can be found: each is either as in Commit, or has a stored outline.
type moment struct {
	Snapshot tree.Digest
	Commit   string    // empty before the first commit
	Asked    time.Time // when git named that commit
}

const (
	// outlineVersion changes with the way in which a file is outlined, since two ways cannot be compared.
	outlineVersion = "1"
	// askAfter is well within the time for which outlines, and commits that were rewritten, are kept.
	askAfter = 7 * 24 * time.Hour
	keepFor  = 2 * askAfter
	// Above manyEdits, as after a switch of branches, git is quicker than reading them all.
	manyEdits = 100
	// mostOutlines bounds what one prompt can cost. Tests come first.
	mostOutlines = 500
)

func momentPath(c checkout.Checkout, name string) string {
	return filepath.Join(c.StateDir(), "moments", name)
}

// outlinePath depends on the file's path too, which decides how it is read.
func outlinePath(c checkout.Checkout, file string, sum tree.Digest) string {
	name := tree.Digest(sha256.Sum256([]byte(outlineVersion + sum.String() + file)))
	return filepath.Join(c.StateDir(), "outlines", name.String())
}

// Remember makes a snapshot that was just taken and kept comparable later. A failure only costs findings.
func Remember(ctx context.Context, c checkout.Checkout, snapshot *tree.Snapshot) {
	if snapshot == nil {
		return
	}
	last, _ := state.Load[moment](momentPath(c, "last"))
	recent := time.Since(last.Asked).Abs() < askAfter
	if recent && last.Snapshot == snapshot.ID() {
		return
	}
	next, edited, ok := sinceMoment(c, last, snapshot)
	if !recent || !ok {
		next, edited, ok = sinceCommit(ctx, c)
	}
	if !ok {
		return
	}
	edited = slices.Concat(filter(edited, mayHoldTests), filter(edited, func(file string) bool {
		return !mayHoldTests(file) && hasOutline(file)
	}))
	for _, file := range edited[:min(len(edited), mostOutlines)] {
		if ctx.Err() != nil {
			return
		}
		storeOutline(c, snapshot, file)
	}
	next.Snapshot = snapshot.ID()
	if state.Save(momentPath(c, next.Snapshot.String()), next) == nil {
		_ = state.Save(momentPath(c, "last"), next)
	}
	state.TrimHourly(filepath.Join(c.StateDir(), "moments"), state.Limits{Age: keepFor, Count: 512})
	state.TrimHourly(filepath.Join(c.StateDir(), "outlines"), state.Limits{Age: keepFor, Count: 4096, Bytes: 32 << 20})
}

// sinceMoment lists the files that changed since the last moment, if those are known and few.
func sinceMoment(c checkout.Checkout, last moment, snapshot *tree.Snapshot) (moment, []string, bool) {
	earlier, err := tree.Load(c, last.Snapshot)
	if err != nil {
		return moment{}, nil, false
	}
	edited := filter(snapshot.Diff(earlier), hasOutline)
	return last, edited, len(edited) <= manyEdits
}

// sinceCommit asks git for HEAD and for the files that differ from it.
func sinceCommit(ctx context.Context, c checkout.Checkout) (moment, []string, bool) {
	out, err := git.Run(ctx, c.Top, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=all")
	next := moment{Asked: time.Now()}
	// The path is the last field of an entry, and the entry's kind says how many there are.
	fieldCounts := map[byte]int{'?': 2, '1': 9, 'u': 11}
	var edited []string
	for _, entry := range git.Fields(out) {
		commit, isHead := strings.CutPrefix(entry, "# branch.oid ")
		if isHead && commit != "(initial)" {
			next.Commit = commit
		}
		fields := strings.SplitN(entry, " ", fieldCounts[entry[0]])
		if len(fields) > 0 {
			edited = append(edited, fields[len(fields)-1])
		}
	}
	return next, edited, err == nil
}

func storeOutline(c checkout.Checkout, snapshot *tree.Snapshot, file string) {
	sum, exists := snapshot.Sum(file)
	stored, now := outlinePath(c, file, sum), time.Now()
	if !exists || os.Chtimes(stored, now, now) == nil {
		return
	}
	content, ok := readFile(c, file, sum)
	if ok {
		_ = state.Save(stored, outlineOf(file, content))
	}
}
