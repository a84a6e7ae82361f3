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
	"turngate/runner"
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
	dirty, err := runner.ChangedSinceHead(ctx, c)
	for _, file := range dirty {
		delete(arrived, file)
	}
	for _, commit := range ask("log", "-z", "--no-show-signature", "--format=%H %ct %P", start+"..HEAD", "--") {
		fields := strings.Fields(commit)
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		// A merge that git made by itself has nothing of its own. For one made by hand, -c lists what both sides changed.
		if merge := len(fields) > 3; seconds > a.Time.Unix() && !merge || slices.Contains(authored, fields[0]) {
			for _, file := range ask("diff-tree", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", fields[0], "--") {
				delete(arrived, file)
			}
		}
	}
	failed = failed || err != nil
	return slices.DeleteFunc(changed, func(file string) bool { return arrived[file] && !failed })
}

// isPristine says that a linked worktree is as git made it: no change, and no commit or move since.
func isPristine(ctx context.Context, c checkout.Checkout) bool {
	reflog, err := os.ReadFile(reflogPath(c))
	if err != nil || !c.Linked() {
		return false
	}
	visited := map[string]bool{}
	for line := range strings.Lines(string(reflog)) {
		if ids := strings.Fields(line); len(ids) > 1 {
			visited[ids[1]] = true
		}
	}
	changed, err := runner.ChangedSinceHead(ctx, c)
	return len(visited) == 1 && err == nil && len(changed) == 0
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
