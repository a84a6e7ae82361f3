package turn

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"turngate/checks"
	"turngate/checks/checkout"
	"turngate/runner/git"
	"turngate/runner/tree"
)

func reflogPath(c checkout.Checkout) string { return filepath.Join(c.GitDir, "logs", "HEAD") }

func beginAudit(ctx context.Context, c checkout.Checkout, now *tree.Snapshot, protect checks.Patterns) Audit {
	audit := Audit{Protect: protect.Lines(), Time: time.Now()}
	if info, err := os.Stat(reflogPath(c)); err == nil {
		audit.Reflog = info.Size()
	}
	if protected, err := now.Beyond(ctx, protect); err == nil && !protect.Empty() {
		audit.Protected = protected.ID()
		_ = protected.Keep() // without it, a change is still seen, but not named
	}
	return audit
}

// protectedChanges names the protected files that differ from the audit's start, ignored ones included.
func (a Audit) protectedChanges(ctx context.Context, c checkout.Checkout, now *tree.Snapshot) []string {
	protect, err := checks.Compile(a.Protect...)
	if err != nil || a.Protected == (tree.Digest{}) {
		return nil
	}
	protected, err := now.Beyond(ctx, protect.Inside())
	if err != nil {
		return nil
	}
	changed, named := changesSince(c, a.Protected, protected)
	if !named {
		return []string{"a file that matches " + strings.Join(a.Protect, " or ")}
	}
	return a.madeHere(ctx, c, changed)
}

// changesSince is false if something changed and the earlier snapshot is no longer there to say what.
func changesSince(c checkout.Checkout, earlier tree.Digest, now *tree.Snapshot) ([]string, bool) {
	if now.ID() == earlier {
		return nil, true
	}
	old, err := tree.Load(c, earlier)
	if err != nil {
		return nil, false
	}
	return now.Diff(old), true
}

// madeHere leaves out the changed files that only arrived with commits older than the turn, as by a pull
// or a switch. In doubt it leaves them in.
func (a Audit) madeHere(ctx context.Context, c checkout.Checkout, changed []string) []string {
	if len(changed) == 0 || a.Time.IsZero() {
		return changed
	}
	reflog, _ := os.ReadFile(reflogPath(c))
	if int64(len(reflog)) <= a.Reflog {
		return changed
	}
	start, authored := readReflog(string(reflog[a.Reflog:]))
	failed := false
	ask := func(args ...string) []string {
		out, err := git.Run(ctx, c.Top, args...)
		failed = failed || err != nil
		return git.Fields(out)
	}
	arrived := map[string]bool{}
	for _, file := range ask("diff-tree", "-r", "-z", "--name-only", start, "HEAD", "--") {
		arrived[file] = true
	}
	for _, entry := range ask("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all") {
		delete(arrived, entry[len("XY "):])
	}
	for _, commit := range ask("log", "-z", "--no-show-signature", "--format=%H %ct", start+"..HEAD", "--") {
		id, date, _ := strings.Cut(commit, " ")
		if seconds, _ := strconv.ParseInt(date, 10, 64); seconds > a.Time.Unix() || slices.Contains(authored, id) {
			// For a merge, -c lists only what it changed by itself.
			for _, file := range ask("diff-tree", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", id, "--") {
				delete(arrived, file)
			}
		}
	}
	return slices.DeleteFunc(changed, func(file string) bool { return arrived[file] && !failed })
}

// readReflog returns where HEAD was before the entries, and the commits that they made. Commit dates
// have only whole seconds, too coarse to tell a turn's first commit from one made just before it.
func readReflog(entries string) (start string, authored []string) {
	for line := range strings.Lines(entries) {
		move, action, _ := strings.Cut(line, "\t")
		ids := strings.Fields(move)
		if len(ids) < 2 {
			continue
		}
		if start == "" {
			start = ids[0]
		}
		verb, _, _ := strings.Cut(strings.Replace(action, ":", " ", 1), " ")
		if verb == "commit" || verb == "cherry-pick" || verb == "revert" || verb == "am" {
			authored = append(authored, ids[1])
		}
	}
	return start, authored
}
