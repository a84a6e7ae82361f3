package turn

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/git"
	"turngate/runner/tree"
)

func reflogPath(c checkout.Checkout) string { return filepath.Join(c.GitDir, "logs", "HEAD") }

// momentOf describes a checkout now, but for its Tree, which the scan that follows gives.
func momentOf(c checkout.Checkout) Moment {
	moment := Moment{Time: time.Now(), FileTime: tree.Now()}
	if info, err := os.Stat(reflogPath(c)); err == nil {
		moment.Reflog = info.Size()
	}
	return moment
}

// movesSince returns the entries that HEAD's log has gained.
func (m Moment) movesSince(c checkout.Checkout) string {
	if info, err := os.Stat(reflogPath(c)); err != nil || info.Size() <= m.Reflog || m.Time.IsZero() {
		return ""
	}
	reflog, _ := os.ReadFile(reflogPath(c))
	return string(reflog[min(m.Reflog, int64(len(reflog))):])
}

// commit names the commit at which HEAD was.
func (m Moment) commit(c checkout.Checkout) string {
	if start, _ := readReflog(m.movesSince(c)); start != "" {
		return start
	}
	return "HEAD"
}

// arrivedSince is the set of files that only arrived with commits older than the moment, as by a pull or a switch,
// or with a merge that is still in progress. In doubt a file is not in it.
func (m Moment) arrivedSince(ctx context.Context, c checkout.Checkout) map[string]bool {
	arrived := map[string]bool{}
	moves := m.movesSince(c)
	// Taking commits back is the turn's own doing, although the files are then as an older commit has them.
	tookBack := strings.Contains(moves, "\treset: moving to HEAD~") || strings.Contains(moves, "\treset: moving to HEAD^")
	if start, authored := readReflog(moves); start != "" && !tookBack {
		arrived = m.arrivedWithHead(ctx, c, start, authored)
	}
	maps.Copy(arrived, runner.Theirs(ctx, c))
	return arrived
}

// arrivedWithHead compares HEAD with the commit at the start. authored are the commits made here since.
func (m Moment) arrivedWithHead(
	ctx context.Context, c checkout.Checkout, start string, authored []string,
) map[string]bool {
	own, err := runner.ChangedSinceHead(ctx, c)
	failed := err != nil
	ask := func(args ...string) []string {
		out, err := git.Run(ctx, c.Top, args...)
		failed = failed || err != nil
		return git.Fields(out)
	}
	for _, commit := range ask("log", "-z", "--no-show-signature", "--format=%H %ct %P", start+"..HEAD", "--") {
		fields := strings.Fields(commit)
		id, parents := fields[0], fields[2:]
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		// A merge that git made by itself has nothing of its own. For one made by hand, -c lists what differs
		// from both sides.
		isNew := seconds > m.Time.Unix() && len(parents) < 2
		if isNew || slices.Contains(authored, id) {
			own = append(own, ask("diff-tree", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", id, "--")...)
		}
	}
	arrived := map[string]bool{}
	for _, file := range ask("diff-tree", "-r", "-z", "--name-only", start, "HEAD", "--") {
		arrived[file] = true
	}
	for _, file := range own {
		delete(arrived, file)
	}
	if failed {
		clear(arrived)
	}
	return arrived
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
		switch verb {
		case "commit", "cherry-pick", "revert", "am":
			authored = append(authored, ids[1])
		}
	}
	return start, authored
}
